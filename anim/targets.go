package anim

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// posed is the system's access to targets. Workers write to them by entity, which is safe
// since no entity is the target of two players.
type posed struct {
	Locals struct {
		ecs.Query
		Local ecs.Write[transform.Local] `ecs:"unchecked"`
	}
	Meshes struct {
		ecs.Query
		Weights ecs.WriteBuffer[skin.MorphWeight] `ecs:"unchecked"`
	}
	RestWeights ecs.LookupBuffer[RestWeight]
}

// A run is adjacent targets in adjacent rows of a chunk. A skeleton usually makes one or two.
// It holds for as long as its first entity is in that row of a chunk whose order has not changed.
type run struct {
	first  ecs.Entity
	order  ecs.Version // or zero for a target that has no Local
	row, n int32
}

// locals returns the Locals of the run, or false if it no longer holds.
func (p *posed) locals(r run) ([]transform.Local, bool) {
	c, row, ok := p.Locals.Locate(r.first)
	if !ok || r.order != c.OrderVersion() || int(r.row) != row {
		return nil, !ok && r.order == 0
	}
	return p.Locals.Local.Write(c)[row:][:r.n], true
}

// findRun returns the run that starts with the first of the targets.
func (p *posed) findRun(targets []Target) run {
	r := run{first: targets[0].Entity, n: 1}
	if c, row, ok := p.Locals.Locate(r.first); ok {
		r.order, r.row = c.OrderVersion(), int32(row)
		rows := c.Entities()[row:]
		for int(r.n) < min(len(rows), len(targets)) && rows[r.n] == targets[r.n].Entity {
			r.n++
		}
	}
	return r
}

// writeTransforms sets what is covered of the targets' Locals. It keeps the runs up to date.
func (p *posed) writeTransforms(targets []Target, runs *[]run, covered coverage, pose []geom.TRS) {
	for i, at := 0, 0; at < len(targets); i++ {
		var locals []transform.Local
		holds := i < len(*runs)
		if holds {
			locals, holds = p.locals((*runs)[i])
		}
		if !holds {
			*runs = append((*runs)[:i], p.findRun(targets[at:]))
			locals, _ = p.locals((*runs)[i])
		}
		copyCovered(locals, pose[at:], covered[at:])
		at += int((*runs)[i].n)
	}
}

func copyCovered(locals []transform.Local, pose []geom.TRS, covered coverage) {
	pose, covered = pose[:len(locals)], covered[:len(locals)]
	for i, paths := range covered {
		to, from := &locals[i], &pose[i]
		if paths.has(Rotation) {
			to.Rotation = from.Rotation
		}
		if paths.has(Translation) {
			to.Translation = from.Translation
		}
		if paths.has(Scale) {
			to.Scale = from.Scale
		}
	}
}

// appendRestWeights appends the rest value of each morph weight that a target has.
func (p *posed) appendRestWeights(weights []float32, target ecs.Entity) []float32 {
	present, _ := p.Meshes.Weights.Get(target)
	rest, _ := p.RestWeights.Get(target)
	for i := range present {
		weights = append(weights, 0)
		if i < len(rest) {
			weights[len(weights)-1] = rest[i].Weight
		}
	}
	return weights
}

// writeWeights sets all the morph weights of a target.
func (p *posed) writeWeights(target ecs.Entity, weights []float32) {
	buffer, _ := p.Meshes.Weights.Ref(target)
	to := buffer.Slice()
	for i, w := range weights {
		to[i].Weight = w
	}
}
