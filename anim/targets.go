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
// It holds for as long as the order of that chunk does.
type run struct {
	first  ecs.Entity
	chunk  chunkState // or zero for a target that has no Local
	row, n int32
}

// A chunkState tells apart all chunks, and all the orders that their rows have had.
type chunkState struct {
	id    int
	order ecs.Version
}

// A writer is one worker's way to the targets.
type writer struct {
	world *posed
	open  [16]openChunk // of this update, by id: neighbouring characters share their chunks
}

type openChunk struct {
	chunkState
	locals []transform.Local
}

// locals returns the Locals of a run, or false if it no longer holds.
func (w *writer) locals(r *run) ([]transform.Local, bool) {
	if r.chunk.order == 0 {
		return nil, !w.world.Locals.Contains(r.first)
	}
	open := &w.open[uint(r.chunk.id)%uint(len(w.open))]
	if open.chunkState != r.chunk {
		c, _, ok := w.world.Locals.Locate(r.first)
		if !ok || r.chunk != (chunkState{c.ID(), c.OrderVersion()}) {
			return nil, false
		}
		*open = openChunk{r.chunk, w.world.Locals.Local.Write(c)}
	}
	return open.locals[r.row:][:r.n], true
}

// findRun returns the run that starts with the first of the targets.
func (w *writer) findRun(targets []Target) run {
	r := run{first: targets[0].Entity, n: 1}
	if c, row, ok := w.world.Locals.Locate(r.first); ok {
		r.chunk, r.row = chunkState{c.ID(), c.OrderVersion()}, int32(row)
		rows := c.Entities()[row:]
		for int(r.n) < min(len(rows), len(targets)) && rows[r.n] == targets[r.n].Entity {
			r.n++
		}
	}
	return r
}

// writeTransforms sets what is covered of the targets' Locals. It keeps the runs up to date.
func (w *writer) writeTransforms(targets []Target, runs *[]run, covered coverage, e extent, p *pose) {
	for i, at := 0, 0; at < int(max(e[Translation], e[Rotation], e[Scale])); i++ {
		var locals []transform.Local
		holds := i < len(*runs)
		if holds {
			locals, holds = w.locals(&(*runs)[i])
		}
		if !holds {
			*runs = append((*runs)[:i], w.findRun(targets[at:]))
			locals, _ = w.locals(&(*runs)[i])
		}
		within := func(path Path) coverage { return covered[at:][:max(0, min(len(locals), int(e[path])-at))] }
		setRotations(locals, p.rotations[at:], within(Rotation))
		for j, paths := range within(Translation) {
			if paths.has(Translation) {
				locals[j].Translation = p.translations[at+j]
			}
		}
		for j, paths := range within(Scale) {
			if paths.has(Scale) {
				locals[j].Scale = p.scales[at+j]
			}
		}
		at += int((*runs)[i].n)
	}
}

//go:noinline
func setRotations(locals []transform.Local, rotations []geom.Quat, covered coverage) {
	locals, rotations = locals[:len(covered)], rotations[:len(covered)]
	for i, paths := range covered {
		if paths.has(Rotation) {
			locals[i].Rotation = rotations[i]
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
