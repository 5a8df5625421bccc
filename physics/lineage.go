package physics

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// placeQuery matches whatever can be an ancestor.
type placeQuery struct {
	ecs.Query
	Local     ecs.Read[transform.Local]
	Parent    ecs.Read[transform.Parent] `ecs:"optional"`
	Dynamic   ecs.Read[Dynamic]          `ecs:"optional"`
	Kinematic ecs.Read[Kinematic]        `ecs:"optional"`
	_         ecs.With[ecs.Inactive]     `ecs:"optional"`
	_         ecs.With[ecs.Prefab]       `ecs:"optional"`
}

// A lineage tells which bodies have an ancestor that has changed. It mirrors the
// part of the hierarchy that has bodies below it, and compares the mirror with the
// chunks that have been written, so a level that stands still costs nothing.
//
// It may report a body that is as it was, and so results never depend on it.
type lineage struct {
	numbers index
	all     []*kin
	chunks  []chunkMarks // by ID
	checked ecs.Version  // the order version of transform.Local, when all were last known to have one
	// restored means that the world has been restored since the last round, and
	// recovering that it was before this one. No chunk tells what a restore has changed.
	restored, recovering bool
	round                uint64 // counts steps
	stack                []*kin
}

type chunkMarks struct {
	watched bool   // whether it may hold kin
	stale   uint64 // the last round in which one of them was
}

// Kin is a body in a hierarchy, or an ancestor of one.
type kin struct {
	entity ecs.Entity
	chunk  int
	seen   placing
	stale  uint64 // the last round in which it or an ancestor changed

	parent   *kin // nil also if seen.parent has no transform
	bereft   bool // whether that has only just been dropped
	children []*kin
	at       int // in its parent's children
}

// A placing is all that an entity means to those below it.
type placing struct {
	local              geom.TRS
	parent             ecs.Entity
	dynamic, kinematic bool
}

func (q *placeQuery) placing(c ecs.Chunk, row int) placing {
	p := placing{local: q.Local.Read(c)[row].TRS, dynamic: q.Dynamic.Has(c), kinematic: q.Kinematic.Has(c)}
	if q.Parent.Has(c) {
		p.parent = q.Parent.Read(c)[row].Entity
	}
	return p
}

func (l *lineage) get(e ecs.Entity) *kin {
	if i, ok := l.numbers.get(e); ok {
		return l.all[i]
	}
	return nil
}

// update begins a round, in which all that is below a change is stale.
func (l *lineage) update(q *placeQuery) {
	l.round++
	l.recovering, l.restored = l.restored, false
	if len(l.all) == 0 {
		return
	}
	if version := 1 + q.Local.OrderVersion(); version != l.checked || l.recovering {
		l.recount(q)
		l.checked = version
	}
	for c := range q.Chunks() {
		if !l.marks(c.ID()).watched {
			continue
		}
		if written := c.OrderChanged() || q.Local.Changed(c) || q.Parent.Changed(c); written || l.recovering {
			l.compare(q, c, written && l.recovering)
		}
	}
}

// recount finds the kin anew, drops those that have lost their transform, and links the parents that have gained one.
func (l *lineage) recount(q *placeQuery) {
	for _, r := range slices.Backward(l.all) {
		if c, _, ok := q.Locate(r.entity); ok {
			r.chunk, l.marks(c.ID()).watched = c.ID(), true
		} else {
			l.drop(r)
		}
	}
	for _, r := range l.all {
		if r.parent == nil && r.seen.parent != 0 && (r.bereft || l.recovering || q.Contains(r.seen.parent)) {
			r.bereft = false
			l.link(q, r)
			l.spoil(r)
		}
	}
}

func (l *lineage) drop(r *kin) {
	r.unlink()
	for _, child := range r.children {
		child.parent, child.bereft = nil, true
	}
	i, _ := l.numbers.take(r.entity)
	last := len(l.all) - 1
	if int(i) != last {
		l.all[i] = l.all[last]
		l.numbers.set(l.all[i].entity, i)
	}
	l.all[last] = nil
	l.all = l.all[:last]
}

// compare spoils the kin of a chunk that differ from the mirror, or else all.
func (l *lineage) compare(q *placeQuery, c ecs.Chunk, all bool) {
	l.marks(c.ID()).watched = false
	for row, e := range c.Entities() {
		r := l.get(e)
		if r == nil {
			continue
		}
		l.marks(c.ID()).watched = true
		if now := q.placing(c, row); now != r.seen || all {
			r.seen = now
			l.link(q, r)
			l.spoil(r)
		}
	}
}

// watch adds an entity and its ancestors.
func (l *lineage) watch(q *placeQuery, e ecs.Entity) {
	if !l.numbers.has(e) {
		l.link(q, l.add(q, e))
	}
}

// add returns nil if e has no transform.
func (l *lineage) add(q *placeQuery, e ecs.Entity) *kin {
	c, row, ok := q.Locate(e)
	if !ok {
		return nil
	}
	r := &kin{entity: e, chunk: c.ID(), seen: q.placing(c, row), stale: l.round}
	l.marks(r.chunk).watched = true
	l.numbers.set(e, int32(len(l.all)))
	l.all = append(l.all, r)
	return r
}

// link puts r below its parent, adding the ancestors that are new.
func (l *lineage) link(q *placeQuery, r *kin) {
	for r != nil && (r.parent == nil || r.parent.entity != r.seen.parent) {
		r.unlink()
		parent := l.get(r.seen.parent)
		var added *kin
		if parent == nil {
			added = l.add(q, r.seen.parent)
			parent = added
		}
		if parent != nil {
			r.parent, r.at = parent, len(parent.children)
			parent.children = append(parent.children, r)
		}
		r = added
	}
}

func (r *kin) unlink() {
	if p := r.parent; p != nil {
		last := p.children[len(p.children)-1]
		p.children[r.at], last.at = last, r.at
		p.children, r.parent = p.children[:len(p.children)-1], nil
	}
}

// spoil makes r, which may be nil, stale with all that is below it.
func (l *lineage) spoil(r *kin) {
	if r == nil {
		return
	}
	l.stack = append(l.stack[:0], r)
	for len(l.stack) > 0 {
		last := len(l.stack) - 1
		r, l.stack = l.stack[last], l.stack[:last]
		if r.stale != l.round {
			r.stale, l.marks(r.chunk).stale = l.round, l.round
			l.stack = append(l.stack, r.children...)
		}
	}
}

func (l *lineage) marks(chunk int) *chunkMarks {
	for chunk >= len(l.chunks) {
		l.chunks = append(l.chunks, chunkMarks{})
	}
	return &l.chunks[chunk]
}

func (l *lineage) hasStale(c ecs.Chunk) bool {
	return l.marks(c.ID()).stale == l.round || l.recovering
}

// isStale reports whether an entity has to be read. That is also so of a child that a restore has brought back.
func (l *lineage) isStale(e ecs.Entity, child bool) bool {
	if r := l.get(e); r != nil {
		return r.stale == l.round
	}
	return child
}
