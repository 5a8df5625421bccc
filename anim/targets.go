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

// A writer is one worker's write access to the targets.
type writer struct {
	world *posed
	open  [16]openChunk // of this update, by id: neighbouring characters share their chunks
	spans []span        // of the current character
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
		r.chunk = chunkState{c.ID(), c.OrderVersion()}
		r.row = int32(row)
		rows := c.Entities()[row:]
		for int(r.n) < min(len(rows), len(targets)) && rows[r.n] == targets[r.n].Entity {
			r.n++
		}
	}
	return r
}

// A span is the Locals of adjacent targets.
type span struct {
	first  int
	locals []transform.Local
}

// openSpans finds the Locals of the first n targets, and keeps their runs up to date.
func (w *writer) openSpans(targets []Target, n int, runs *[]run) {
	w.spans = w.spans[:0]
	for i, at := 0, 0; at < n; i++ {
		var locals []transform.Local
		holds := i < len(*runs)
		if holds {
			locals, holds = w.locals(&(*runs)[i])
		}
		if !holds {
			*runs = append((*runs)[:i], w.findRun(targets[at:]))
			locals, _ = w.locals(&(*runs)[i])
		}
		w.spans = append(w.spans, span{at, locals})
		at += int((*runs)[i].n)
	}
}

// writePose writes the covered channels to the open spans.
func (w *writer) writePose(p *pose, covered coverage, e extent) {
	for _, s := range w.spans {
		within := func(path Path) coverage { return covered[s.first:][:max(0, min(len(s.locals), int(e[path])-s.first))] }
		setRotations(s.locals, p.rotations[s.first:], within(Rotation))
		for i, paths := range within(Translation) {
			if paths.has(Translation) {
				s.locals[i].Translation = p.translations[s.first+i]
			}
		}
		for i, paths := range within(Scale) {
			if paths.has(Scale) {
				s.locals[i].Scale = p.scales[s.first+i]
			}
		}
	}
}

// setRotations is a function of its own so that its loop has the registers to itself.
//
//go:noinline
func setRotations(locals []transform.Local, rotations []geom.Quat, covered coverage) {
	locals, rotations = locals[:len(covered)], rotations[:len(covered)]
	for i, paths := range covered {
		if paths.has(Rotation) {
			moveQuat(&locals[i].Rotation, &rotations[i])
		}
	}
}

// writeClip samples a playback straight into the open spans: a lone clip needs no pose.
func (w *writer) writeClip(from *Playback, b *buffers) {
	strips := stripsOf(from.Clip)
	for i := range strips {
		if !strips[i].hasTransforms() {
			continue
		}
		at := strips[i].at(from.Clip, float32(from.Time), from.cursor.hint(i, new(uint32)))
		if n := at.rotated.Len(); n > 0 {
			w.putRotations(at.targets(at.clip, Rotation), at.rotations(b.quats, 0, n))
		}
		if n := at.translated.Len(); n > 0 {
			w.putVectors(Translation, at.targets(at.clip, Translation), at.vectors(b.vectors, Translation, 0, n))
		}
		if n := at.scaled.Len(); n > 0 {
			w.putVectors(Scale, at.targets(at.clip, Scale), at.vectors(b.vectors, Scale, 0, n))
		}
	}
}

// putRotations and putVectors set each of some ascending targets, if it is in a span.
//
//go:noinline
func (w *writer) putRotations(targets []uint32, values []geom.Quat) {
	values, j := values[:len(targets)], uint(0)
	for _, s := range w.spans {
		for j < uint(len(targets)) && int(targets[j]) < s.first {
			j++
		}
		for ; j < uint(len(targets)); j++ {
			row := uint(targets[j]) - uint(s.first)
			if row >= uint(len(s.locals)) {
				break
			}
			moveQuat(&s.locals[row].Rotation, &values[j])
		}
	}
}

func (w *writer) putVectors(path Path, targets []uint32, values []geom.Vec3) {
	values, j := values[:len(targets)], 0
	for _, s := range w.spans {
		for ; j < len(targets) && int(targets[j]) < s.first+len(s.locals); j++ {
			switch row := int(targets[j]) - s.first; {
			case row < 0:
			case path == Translation:
				s.locals[row].Translation = values[j]
			default:
				s.locals[row].Scale = values[j]
			}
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
