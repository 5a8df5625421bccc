package query

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// A join makes a row match by what it links to:
//
//	outer query            inner query
//	  source ---- link ----> target
//
// For one entity that is a matter of following its links, which this file does. A loop
// wants a mask for each chunk, and gets it by walking back from the targets (joined.go).
// A change filter walks back likewise, from the targets that have changed (news.go).

// Join is a condition on the targets of a query's rows.
type Join struct {
	// Name is the field that declared it, as in "game.Burn.Enemy".
	Name string
	// Type is the relation, or the component whose field names the target.
	Type *store.Type
	// Inner is the query that a target has to match. It is nil if any will do.
	Inner *Query
	// Up makes the target the first that matches along a chain of links.
	Up bool
	// Optional makes rows match without a target too, and Without only those.
	Optional, Without bool
	// Watches makes it a change filter on the links.
	Watches bool

	// Links is set for a relation. Otherwise Sources has the entities that name each target; the owner has a term that reads every Type.
	Links   *relation.Links
	Sources index.Any

	outer *Query
	slot  int // in outer.Joins
	only  Only
	watch watch
}

// sourcesOf returns j.Sources with its own type. If a field or a method of Join had that
// type, every package that uses a query would compile the whole generic index again.
func sourcesOf(j *Join) *index.Index[store.Entity] { return j.Sources.(*index.Index[store.Entity]) }

// AddJoin adds a join, before the query's first use. Its inner query is complete.
func (q *Query) AddJoin(j *Join) {
	j.outer, j.slot = q, len(q.Joins)
	q.Joins = append(q.Joins, j)
	if j.Links != nil {
		j.Links.Watch()
	} else {
		q.Add(Term{Type: j.Type, Role: With, Name: j.Name, Optional: !j.demands(), IgnoreBit: true})
	}
	if j.Inner != nil {
		j.Inner.outer = q
		j.Watches = j.Watches || j.Inner.FiltersChanges()
		q.knobs = append(append(q.knobs, knob{only: &j.only}), j.Inner.knobs...)
	}
	q.watchesLinks = q.watchesLinks || j.Watches
	q.watches = q.watches || j.Watches
	q.remembers, q.Owner.joins = true, true
}

// demands reports whether only rows with a target match.
func (j *Join) demands() bool { return !j.Optional && !j.Without }

// single reports whether a source has one link at most.
func (j *Join) single() bool { return j.Links == nil || j.Type.Exclusive }

// nobody is the setting for the zero entity, which as a setting would mean any. No world issues it.
var nobody = entity.New(1, 0)

// SetOnly makes e the only target that counts, if restrict is set, and otherwise any.
func (j *Join) SetOnly(e store.Entity, restrict bool) {
	if j == nil {
		Unbound("Only")
	}
	j.outer.checkSetting(j.Name)
	j.outer.Store.Guard.RefusePlaceholder("Only", e)
	if restrict && e == 0 {
		e = nobody
	}
	j.only = Only{Target: e}
	j.outer.rehash()
}

// Target returns the target of row i of a run, or zero.
func (j *Join) Target(c Chunk, i int) store.Entity {
	if j == nil || !c.current() || c.Match.Query != j.outer || uint(i) >= uint(c.N) {
		j.refuse(c, i)
	}
	t, row := c.Match.Table, int(c.At.Lo)+i
	if sel := j.outer.selectionOf(c); sel != nil {
		if target := sel.joins[j.slot].target(j.outer.Store, t.Chunks[c.At.Index].ID, row); target != 0 || !j.demands() {
			return target
		}
	}
	return j.target(store.Place{Table: t, Chunk: int(c.At.Index), Row: row})
}

func (j *Join) refuse(c Chunk, i int) {
	const op = "Target"
	if j == nil {
		Unbound(op)
	}
	c.Header(op)
	guard := &j.outer.Store.Guard
	if c.Match.Query != j.outer {
		guard.Fail(op+" on "+j.Name, "the chunk belongs to another query, %s; pass one of %s", c.Match.Query.Name, j.outer.Name)
	}
	guard.Fail(op+" on "+j.Name, "row %d is outside the chunk, which has %d", i, c.N)
}

// target returns the first entity that a row links to and the join accepts, or zero.
func (j *Join) target(at store.Place) store.Entity {
	switch {
	case j.outer.Owner.Phase == Parallel:
		return j.outer.selection.joins[j.slot].target(j.outer.Store, at.Table.Chunks[at.Chunk].ID, at.Row)
	case j.Up:
		return j.climb(j.step(at))
	case j.single():
		if t := j.step(at); j.accepts(t) {
			return t
		}
		return 0
	}
	return j.firstAccepted(at.Entity())
}

func (j *Join) firstAccepted(source store.Entity) store.Entity {
	if only := j.only.Target; only != 0 {
		if j.Links.Find(source, only) != 0 && j.accepts(only) {
			return only
		}
		return 0
	}
	first := j.Links.First(source, relation.Source)
	for at := first; at != 0; at = j.Links.Next(at, first, relation.Source) {
		if t := j.Links.Entity(at, relation.Target); j.accepts(t) {
			return t
		}
	}
	return 0
}

// step returns what the single link of a row leads to, or zero. The row may have no table.
func (j *Join) step(at store.Place) store.Entity {
	if at.Table == nil {
		return 0
	}
	if j.Links != nil {
		return j.Links.Entity(j.Links.First(at.Entity(), relation.Source), relation.Target)
	}
	if col := at.Table.Column(j.Type); col != nil && col.Enabled(at.Chunk, at.Row) {
		return *mem.As[store.Entity](mem.Add(col.Cell(at.Chunk, at.Row), sourcesOf(j).Offset))
	}
	return 0
}

// climb returns the first accepted entity from e on. It notices a cycle by Brent's method.
func (j *Join) climb(e store.Entity) store.Entity {
	var mark store.Entity
	for steps := 1; e != 0 && e != mark; steps++ {
		if j.accepts(e) {
			return e
		}
		if steps&(steps-1) == 0 {
			mark = e
		}
		e = j.step(j.outer.Store.Find(e))
	}
	return 0
}

// accepts reports whether e will do as a target, change filters aside.
func (j *Join) accepts(e store.Entity) bool {
	if only := j.only.Target; e == 0 || e == nobody || only != 0 && e != only {
		return false
	}
	if j.Inner == nil {
		return true
	}
	j.Inner.Refresh()
	m, at := j.Inner.locate("Target", e)
	return m != nil && !at.Table.Has(store.Lingering) && m.yields(at)
}

// joinsHold reports whether a row satisfies every join of its query.
func (q *Query) joinsHold(at store.Place) bool {
	for _, j := range q.Joins {
		if !j.Optional && (j.target(at) != 0) == j.Without {
			return false
		}
	}
	return true
}

// eachSource calls visit with the entities that link to a target, for as long as it returns true, and reports whether it always did.
func (j *Join) eachSource(target store.Entity, visit func(store.Entity) bool) bool {
	if j.Links != nil {
		first := j.Links.First(target, relation.Target)
		for at := first; at != 0; at = j.Links.Next(at, first, relation.Target) {
			if !visit(j.Links.Entity(at, relation.Source)) {
				return false
			}
		}
		return true
	}
	if !j.Type.Has(store.Enableable) {
		return sourcesOf(j).Each(target, visit)
	}
	return sourcesOf(j).Each(target, func(e store.Entity) bool {
		switchedOff := j.step(j.outer.Store.Find(e)) == 0
		return switchedOff || visit(e)
	})
}

// Unseen calls see with the link stamps that the owner's change filters have yet to see, if it last ran at a version.
func (j *Join) Unseen(links *relation.Links, last store.Version, see func(index uint32, stamp store.Version)) {
	q := j.outer
	for !q.watches && q.outer != nil {
		q = q.outer
	}
	if q.watches && last > 0 {
		links.Changed(last-1, see)
	}
}
