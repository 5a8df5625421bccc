package physics

import (
	"cmp"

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

// A lineage tells which bodies have an ancestor that has changed, and so need their transform
// read again. It mirrors the part of the hierarchy that has bodies below it, and compares the
// mirror with the chunks that have been written, so a level that stands still costs nothing.
//
// It may report a body that has not changed, which only costs time, so results never depend on its history.
type lineage struct {
	numbers index
	all     []*lineageNode
	// missing has the parents that have no transform, and may be dead. They are not in all.
	missing map[ecs.Entity]*lineageNode
	chunks  []chunkMarks // by ID
	roster  roster       // of all that has a transform; kept up only while there are nodes
	checked ecs.Version  // the order version of transform.Local at the last look at the roster
	// restored means that the world has been restored since the last round, and
	// recovering that it was before this one. No chunk tells what a restore has changed.
	restored, recovering bool
	round                uint64 // counts steps
	stack                []*lineageNode
}

type chunkMarks struct {
	watched bool   // whether it may hold nodes
	stale   uint64 // the last round in which one of them was
}

// A lineageNode mirrors a body in a hierarchy, or an ancestor of one.
type lineageNode struct {
	entity ecs.Entity
	chunk  int // may be out of date in a chunk whose order has changed, which is read whole anyway
	seen   placing
	stale  uint64 // the last round in which it or an ancestor changed

	parent   *lineageNode
	children []*lineageNode
	at       int // in its parent's children
}

// A placing is all that an entity contributes to the placement of its descendants.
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

func (l *lineage) get(e ecs.Entity) *lineageNode {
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
	if version := q.Local.OrderVersion(); version != l.checked || l.recovering {
		l.checked = version
		for _, e := range l.roster.departures(q.Query, l.recovering) {
			l.drop(e)
		}
	}
	if l.recovering { // a parent may have gone between the last step and the snapshot
		for _, r := range l.missing {
			l.markStale(r)
		}
	}
	for c := range q.Chunks() {
		written := c.OrderChanged() || l.marks(c.ID()).watched && (q.Local.Changed(c) || q.Parent.Changed(c))
		if written || l.recovering {
			l.compare(q, c, written && l.recovering)
		}
	}
}

// drop takes out an entity that has lost its transform, if it is mirrored.
func (l *lineage) drop(e ecs.Entity) {
	i, ok := l.numbers.take(e)
	if !ok {
		return
	}
	r, last := l.all[i], len(l.all)-1
	if int(i) != last {
		l.all[i] = l.all[last]
		l.numbers.set(l.all[i].entity, i)
	}
	l.all[last] = nil
	l.all = l.all[:last]

	l.unlink(r)
	if len(r.children) > 0 {
		l.missing[e] = r
		l.markStale(r)
	}
}

// compare marks as stale the nodes in a chunk that differ from the mirror, or if all is set, every one.
func (l *lineage) compare(q *placeQuery, c ecs.Chunk, all bool) {
	l.marks(c.ID()).watched = false
	for row, e := range c.Entities() {
		r := l.get(e)
		if r == nil {
			if l.missing[e] != nil {
				l.watch(q, e)
			}
			continue
		}
		r.chunk = c.ID()
		l.marks(c.ID()).watched = true
		if now := q.placing(c, row); now != r.seen || all {
			r.seen = now
			l.link(q, r)
			l.markStale(r)
		}
	}
}

// watch adds an entity and its ancestors.
func (l *lineage) watch(q *placeQuery, e ecs.Entity) {
	if l.numbers.has(e) {
		return
	}
	if len(l.all) == 0 {
		l.roster.departures(q.Query, true)
		l.checked = q.Local.OrderVersion()
		l.missing = map[ecs.Entity]*lineageNode{}
	}
	l.link(q, l.add(q, e))
}

// add returns nil if e has no transform. If e was missing, it gets its children back.
func (l *lineage) add(q *placeQuery, e ecs.Entity) *lineageNode {
	c, row, ok := q.Locate(e)
	if !ok {
		return nil
	}
	r := l.missing[e]
	if r == nil {
		r = &lineageNode{entity: e}
	}
	delete(l.missing, e)
	r.chunk, r.seen = c.ID(), q.placing(c, row)
	l.marks(r.chunk).watched = true
	l.numbers.set(e, int32(len(l.all)))
	l.all = append(l.all, r)
	l.markStale(r)
	return r
}

// link puts r below its parent, adding the ancestors that are new.
func (l *lineage) link(q *placeQuery, r *lineageNode) {
	for r != nil && (r.parent == nil || r.parent.entity != r.seen.parent) {
		l.unlink(r)
		e := r.seen.parent
		if e == 0 {
			return
		}
		parent := l.get(e)
		var added *lineageNode
		if parent == nil {
			added = l.add(q, e)
			parent = cmp.Or(added, l.missing[e])
		}
		if parent == nil {
			parent = &lineageNode{entity: e}
			l.missing[e] = parent
		}
		r.parent, r.at = parent, len(parent.children)
		parent.children = append(parent.children, r)
		r = added
	}
}

func (l *lineage) unlink(r *lineageNode) {
	p := r.parent
	if p == nil {
		return
	}
	last := p.children[len(p.children)-1]
	p.children[r.at] = last
	last.at = r.at
	p.children = p.children[:len(p.children)-1]
	r.parent = nil
	if len(p.children) == 0 {
		delete(l.missing, p.entity)
	}
}

// markStale marks r, which may be nil, and all its descendants as stale.
func (l *lineage) markStale(r *lineageNode) {
	if r == nil {
		return
	}
	l.stack = append(l.stack[:0], r)
	for len(l.stack) > 0 {
		last := len(l.stack) - 1
		r = l.stack[last]
		l.stack = l.stack[:last]
		if r.stale != l.round {
			r.stale = l.round
			l.marks(r.chunk).stale = l.round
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
