package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// joined is the rows that have a target by one join. Its entries for rows outside the outer query's tables mean nothing.
type joined struct {
	rowSet
	targets [][store.Rows]uint32 // their indices, beside the masks; only those of rows in the set mean anything
	basis   basis
	asOf    store.Version // no later change has a lower stamp

	// accepted has every entity that would do as a target, if listed is set.
	accepted, before []store.Entity
	listed           bool
	rounds           entity.Map[uint64] // the last in which each of those was seen
	round            uint64
}

// basis is all that the outcome of a join depends on, but for enabled bits. Its zero value matches none.
type basis struct {
	listing, settings uint64
	// outer and links rise with changes to the outer query's tables and to the links. inner differs after any to the targets.
	outer, links, inner uint64
	// These say which enabled bits matter.
	linkBits, innerBits bool
}

func (j *Join) basis() basis {
	b := basis{listing: j.outer.Store.Listing + 1, outer: j.outer.newest(), links: j.linkVersion(), linkBits: j.Type.Has(store.Enableable)}
	if j.Inner == nil {
		return b
	}
	b.settings, b.inner = j.only.hash(j.Inner.hashFilters(), 0), j.Inner.newest()
	b.innerBits = slices.ContainsFunc(j.Inner.Fields, (*Field).readsBit)
	for _, nested := range j.Inner.Joins {
		n := nested.basis()
		b.inner = mix(mix(b.inner, n.links), n.inner)
		b.innerBits = b.innerBits || n.linkBits || n.innerBits
	}
	return b
}

// holds reports whether what was found on one basis is sure to be right on another.
func (b basis) holds(now basis) bool { return b == now && !b.linkBits && !b.innerBits }

func (j *Join) linkVersion() uint64 {
	if j.Links != nil {
		return j.Links.Version()
	}
	if owner := j.outer.Owner; owner.Phase != Parallel {
		j.Sources.Refresh(owner.Clock)
	}
	return sourcesOf(j).Version()
}

// newest returns the store's count at the last structural change to a matching table.
func (q *Query) newest() (v store.Version) {
	q.Refresh()
	for i := range q.Matches {
		v = max(v, q.Matches[i].Table.Changed())
	}
	return v
}

// refresh brings the rows up to date, given the join's present basis.
func (j *Join) refresh(part *joined, now basis) {
	was := part.basis
	if was.holds(now) {
		return
	}
	part.basis = basis{}
	if was.listing != now.listing || was.settings != now.settings || j.Up || j.only.Target != 0 || !j.mend(part, was, now) {
		j.evaluate(part)
	}
	owner := j.outer.Owner
	part.basis, part.asOf = now, owner.Clock.Now()
	if owner.Phase == Outside && j.outer.Store.Guard.Busy() == store.Running {
		part.asOf = owner.Last // diagnostics look ahead of jobs whose numbers are lower
	}
}

// target returns that of a row, or zero.
func (part *joined) target(s *store.Store, chunk uint32, row int) store.Entity {
	if i := part.find(chunk); i >= 0 && part.masks[i].Has(row) {
		return s.Entities.At(part.targets[i][uint8(row)])
	}
	return 0
}

// put gives a source its target, or takes it away if that is zero. It reports whether the source had none.
func (part *joined) put(s *store.Store, source, target store.Entity) (hadNone bool) {
	at, alive := s.Entities.Locate(source)
	if !alive || target == 0 && part.find(at/store.Rows) < 0 {
		return true
	}
	i, row := part.place(at/store.Rows), int(at%store.Rows)
	if i >= len(part.targets) {
		part.targets = mem.Lengthen(part.targets, i+1)
	}
	hadNone = !part.masks[i].Has(row)
	part.masks[i].Put(row, target != 0)
	part.targets[i][row] = target.Index()
	return hadNone
}

// evaluate finds the rows that have a target: back from the targets, unless that takes more steps than there are rows.
func (j *Join) evaluate(part *joined) {
	part.clear()
	part.listed = false
	switch rows := j.outer.rows(); {
	case rows == 0 && (j.Up || j.only.Target != 0):
	case j.Up:
		j.eachTarget(func(target store.Entity) bool {
			j.walkDown(target, func(e store.Entity) bool { return part.put(j.outer.Store, e, target) })
			return true
		})
	case j.Inner == nil || j.only.Target == 0 && j.Inner.rows() > rows || !j.walkBack(part, rows):
		part.clear()
		j.walkForth(part)
	}
}

// rows returns the number of entities in the matching tables.
func (q *Query) rows() (n int) {
	for i := range q.Matches {
		n += q.Matches[i].Table.Len
	}
	return n
}

// eachTarget calls visit with the entities that the join accepts, for as long as it returns true, and reports whether it always did.
func (j *Join) eachTarget(visit func(store.Entity) bool) bool {
	if only := j.only.Target; only != 0 {
		return !j.accepts(only) || visit(only)
	}
	return j.Inner.eachStanding(func(t *store.Table, chunk int, rows store.Mask) bool {
		return t.Has(store.Lingering) || eachEntity(&t.Chunks[chunk], &rows, visit)
	})
}

// walkBack goes from each target to its sources. It gives up after so many links.
func (j *Join) walkBack(part *joined, links int) bool {
	s := j.outer.Store
	part.accepted, part.rounds = part.accepted[:0], entity.Map[uint64]{}
	part.listed = j.eachTarget(func(target store.Entity) bool {
		part.accepted = append(part.accepted, target)
		return j.eachSource(target, func(source store.Entity) bool {
			if !part.put(s, source, target) {
				part.put(s, source, j.firstAccepted(source))
			}
			links--
			return links >= 0
		})
	})
	return part.listed
}

func (j *Join) walkForth(part *joined) {
	q := j.outer
	for i := range q.Matches {
		t := q.Matches[i].Table
		for chunk := range t.Chunks {
			j.redoChunk(part, t, chunk)
		}
	}
}

func (j *Join) redoChunk(part *joined, t *store.Table, chunk int) {
	if i := part.find(t.Chunks[chunk].ID); i >= 0 {
		part.masks[i] = store.Mask{}
	}
	for row, source := range t.Chunks[chunk].Entities() {
		if target := j.target(store.Place{Table: t, Chunk: chunk, Row: row}); target != 0 {
			part.put(j.outer.Store, source, target)
		}
	}
}

// walkDown visits the sources of top, and theirs in turn unless visit returns false or the join accepts them.
func (j *Join) walkDown(top store.Entity, visit func(store.Entity) bool) {
	stack := j.watch.stack[:0]
	stack = append(stack, top)
	for len(stack) > 0 {
		parent := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		j.eachSource(parent, func(e store.Entity) bool {
			if visit(e) && !j.accepts(e) {
				stack = append(stack, e)
			}
			return true
		})
	}
	j.watch.stack = stack
}
