package content

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Unloading a section leaves dead handles in the sections that refer to it. When it loads
// again its entities get new handles, and those references must be patched, or "mended". That
// has two phases: planMending finds the stale values and may fail, and mend rewrites them.

// stale is a component or a link that refers to an entity which is about to get a new handle.
type stale struct {
	holder int
	typ    *store.Type
	target Entity // of a link
}

// planMending returns what is stale once a draft has joined, in the order of the
// ids. That calls each RemapEntities method that mending will, and changes no value.
func (in *Instance) planMending(d *Draft) (plan []stale, err error) {
	if !in.present() || len(in.loaded) == 0 {
		return nil, nil
	}
	if !in.hadHandles(d.spans) {
		in.workOffBacklog(d)
		return nil, nil
	}
	r := in.index()
	err = in.world.HoldStill(func() error {
		if err := r.update(); err != nil {
			return err
		}
		if err := r.readReaching(d); err != nil {
			return err
		}
		var holders []int32
		for _, n := range d.sections {
			holders = append(holders, r.bySection[n]...)
		}
		slices.Sort(holders)
		plan, err = in.findStale(slices.Compact(holders), func(e Entity) bool {
			id, ours := r.idOf(e)
			return ours && d.has(id)
		})
		return err
	})
	for i := 0; i < len(d.sections) && err == nil; i++ {
		r.forget(d.sections[i])
	}
	return plan, err
}

func (in *Instance) index() *referrers {
	if in.referrers == nil || in.referrers.outdated() {
		in.referrers = newReferrers(in)
	}
	return in.referrers
}

// workOffBacklog updates the index of referrers now and then during a series of small loads
// that have nothing to mend. Otherwise the first load that has would pay for indexing them
// all.
func (in *Instance) workOffBacklog(d *Draft) {
	const small, patience = store.Rows, 8 * store.Rows
	if in.backlog >= patience && in.rowsOf(d.spans) <= small {
		in.backlog = 0
		_ = in.world.HoldStill(in.index().update) // an error comes again when the index is needed
	}
}

// hadHandles reports whether anything can refer to the entities of some spans.
func (in *Instance) hadHandles(spans []int) bool {
	for _, i := range spans {
		s := in.outline.spans[i]
		for id := s.First; id < s.First+s.Rows; id++ {
			if in.handles.at(id) != 0 {
				return true
			}
		}
	}
	return false
}

// findStale returns the values of some entities that refer to one that moves accepts.
func (in *Instance) findStale(holders []int32, moves func(Entity) bool) (plan []stale, err error) {
	found := false
	see := func(e Entity) { found = found || moves(e) }
	conclude := func(s stale, visitErr error) {
		if found {
			plan = append(plan, s)
		}
		if err == nil {
			err = visitErr
		}
		found = false
	}
	for _, holder := range holders {
		id := int(holder)
		e := in.handles.at(id)
		if !in.world.Lives(e) {
			continue
		}
		at := in.world.store().Find(e)
		for i := range at.Table.Cols {
			if col := &at.Table.Cols[i]; col.Has(store.Refs) {
				conclude(stale{id, col.Type, 0}, visitRow(col, at.Chunk, at.Row, see))
			}
		}
		for _, links := range in.world.core().Editor().Links.Kinds {
			first := links.First(e, relation.Source)
			for at := first; at != 0 && links.Type.Has(store.Refs); at = links.Next(at, first, relation.Source) {
				conclude(stale{id, links.Type, links.Entity(at, relation.Target)}, links.Type.Value.Visit(links.Data(at), 1, see))
			}
		}
	}
	return plan, err
}

// mend carries out a plan.
func (in *Instance) mend(plan []stale, renamed map[Entity]Entity) {
	rename := renamer(renamed)
	for len(plan) > 0 {
		n := 1
		for n < len(plan) && plan[n].holder == plan[0].holder {
			n++
		}
		holder := plan[0].holder
		in.world.mendEntity(in.handles.at(holder), plan[:n], rename, func(t *store.Type, data mem.Ptr) { in.referrers.noteLink(holder, t, data) })
		plan = plan[n:]
	}
}

func renamer(renamed map[Entity]Entity) func(Entity) Entity {
	return func(e Entity) Entity {
		if to, ok := renamed[e]; ok {
			return to
		}
		return e
	}
}

// mendEntity moves an entity once, however many of its shared values change. It calls linked with each link's new value.
func (w *World) mendEntity(e Entity, plan []stale, rename func(Entity) Entity, linked func(*store.Type, mem.Ptr)) {
	core := w.core()
	s := core.Store
	at := s.Find(e)
	to := at.Table
	for _, value := range plan {
		switch t, col := value.typ, at.Table.Column(value.typ); t.Kind {
		case store.Relation:
			data := core.Links(t).Relate(e, value.target)
			t.RemapValues(data, 1, rename)
			linked(t, data)
		case store.Shared:
			to = s.WithValue(to, s.Remapped(t, col.Shared, rename))
		default:
			t.Remap(col.Cell(at.Chunk, at.Row), 1, rename)
			col.Stamp(at.Chunk, at.Row, 1, s.Now())
		}
	}
	if to != at.Table {
		core.Editor().Move(e, at, to)
	}
}
