package content

import (
	"iter"
	"maps"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Previous is the version of the stored entities that an instance has. What it
// gave them is replaced by a reload; all else that they have was attached at run time, and stays.
type Previous interface {
	// Gives reports whether it gave a type to the entities of a span.
	Gives(span int, t Type) bool
	// Members yields the ids of the root and the member for each entry of a span's linked groups.
	Members(span int) iter.Seq2[int, int]
	// Links calls link for each of its links.
	Links(link func(t Type, source, target int))
	// Counterparts returns, for each id of the next version, the id here or -1.
	Counterparts() []int
}

// SectionsToReload returns the sections of another version that take the place of the
// instance's. One that is absent makes again what it had, as for any destroyed entity.
func (in *Instance) SectionsToReload(next *Outline) []uint32 {
	sections := append([]uint32{}, next.sections...)
	if len(in.loaded) == len(in.outline.sections) {
		return sections
	}
	return slices.DeleteFunc(sections, func(n uint32) bool { return !in.loaded[n] })
}

// Reload makes the instance's entities what a draft of SectionsToReload says. It is
// like Join in its errors, and in when it calls accepted.
func (in *Instance) Reload(d *Draft, previous Previous, accepted func()) error {
	if err := d.rehearse(in.world); err != nil {
		return err
	}
	accepted()
	in.mark()
	r := reloader{Instance: in, previous: previous, waiting: map[Entity]int{}, members: map[[2]Entity]bool{}, counterparts: previous.Counterparts()}
	before := in.Entities()
	r.takeStock()
	kept := r.unlink(d)
	r.succeed(d)
	r.overwrite(d)
	in.link(d, kept)
	in.admit(d)
	doomed := slices.DeleteFunc(before, func(e Entity) bool {
		_, unclaimed := r.waiting[e]
		return !unclaimed
	})
	r.spareSurvivors(doomed)
	// Deferred, so that an observer which panics leaves no entity that the instance has forgotten.
	defer in.world.core().Destroy(doomed)
	return in.end()
}

type reloader struct {
	*Instance
	previous     Previous
	counterparts []int
	// waiting has the span of each entity in the previous version, until it is overwritten.
	waiting map[Entity]int
	// members has the root and the member for each entry that the previous version gave to a linked group.
	members map[[2]Entity]bool
}

func (r *reloader) takeStock() {
	for _, i := range r.outline.Spans(slices.Collect(maps.Keys(r.loaded))) {
		s := r.outline.spans[i]
		for id := s.First; id < s.First+s.Rows; id++ {
			r.waiting[r.handles.at(id)] = i
		}
		for root, member := range r.previous.Members(i) {
			r.members[[2]Entity{r.handles.at(root), r.handles.at(member)}] = true
		}
	}
}

// liveLink names a link of a world.
type liveLink struct {
	typ            *store.Type
	source, target Entity
}

// unlink drops the links that the previous version made. Those that a draft makes
// again stay, so that observers do not hear of them, and are true in the result.
func (r *reloader) unlink(d *Draft) (kept map[liveLink]bool) {
	kept = map[liveLink]bool{}
	for _, from := range d.links() {
		t := r.world.store().Types.Of(from.Type.Value.Type)
		for _, at := range from.All() {
			source, target := r.counterparts[d.endOf(from, at, relation.Source)], r.counterparts[d.endOf(from, at, relation.Target)]
			if source >= 0 && target >= 0 {
				kept[liveLink{t, r.handles.at(source), r.handles.at(target)}] = false
			}
		}
	}
	r.previous.Links(func(t Type, source, target int) {
		link := liveLink{t.t, r.handles.at(source), r.handles.at(target)}
		if _, again := kept[link]; again {
			kept[link] = true
			return
		}
		links := r.world.core().Links(t.t)
		links.Remove(links.Find(link.source, link.target))
	})
	return kept
}

// succeed carries the handles over to the ids of the new version of the scene, and issues
// handles for new entities.
func (r *reloader) succeed(d *Draft) {
	entities := make([]Entity, d.outline.entities())
	for id, was := range r.counterparts {
		if was >= 0 {
			entities[id] = r.handles.at(was)
		}
	}
	for _, i := range d.spans {
		s := d.outline.spans[i]
		for id := s.First; id < s.First+s.Rows; id++ {
			if !r.world.Lives(entities[id]) {
				entities[id] = r.world.store().Entities.Issue()
			}
		}
	}
	r.outline = d.outline
	r.restart(handles{count: len(entities), listed: entities, whole: true})
	r.standIn(d.outside)
}

// overwrite copies the draft's rows to the instance's entities, making those that are missing.
func (r *reloader) overwrite(d *Draft) {
	for _, from := range d.world.store().Tables {
		table := r.world.store().Counterpart(from, r.handles.Rename)
		for chunk := range from.Chunks {
			for row, ref := range from.Chunks[chunk].Entities() {
				e := r.handles.Rename(ref)
				attached := r.attachedMembers(e, table)
				to, defaults := r.world.complete(r.destination(e, table, len(attached) > 0), table)
				at := r.place(e, to)
				r.world.reset(at, defaults)
				r.copyRow(at, store.Place{Table: from, Chunk: chunk, Row: row})
				r.regroup(at, table, attached)
			}
		}
	}
}

// attachedMembers returns the living members that were added to an entity's linked group at
// run time. It returns none if neither version gives the entity a group. table has the types
// that the new version gives it.
func (r *reloader) attachedMembers(e Entity, table *store.Table) (attached []Entity) {
	at, linked := r.world.store().Find(e), r.world.store().Types.Linked
	if at.Table == nil || !at.Table.Has(store.Linked) || !table.Has(store.Linked) && !r.previous.Gives(r.waiting[e], Type{linked}) {
		return nil
	}
	for _, member := range r.world.core().Editor().Members(at) {
		if !r.members[[2]Entity{e, member}] && r.world.Lives(member) {
			attached = append(attached, member)
		}
	}
	return attached
}

// destination returns the table with the types of another, and those of e's own that the
// previous version did not give it. If grouped is set, it keeps a linked group in any case.
func (r *reloader) destination(e Entity, table *store.Table, grouped bool) *store.Table {
	s := r.world.store()
	at := s.Find(e)
	if at.Table == nil {
		return table
	}
	span := r.waiting[e]
	types, values := at.Table.Signature(func(t *store.Type) bool {
		return table.Column(t) == nil && (grouped && t == s.Types.Linked || !r.previous.Gives(span, Type{t}))
	})
	if len(types) == 0 {
		return table
	}
	moreTypes, moreValues := table.Signature(func(*store.Type) bool { return true })
	return s.Table(append(types, moreTypes...), append(values, moreValues...))
}

// place gives e a row in a table.
func (r *reloader) place(e Entity, table *store.Table) store.Place {
	s, editor := r.world.store(), r.world.core().Editor()
	at := s.Find(e)
	if at.Table == nil {
		run := s.Insert(table, []Entity{e})
		editor.Born(run)
		return store.Place{Table: table, Chunk: run.Chunk, Row: run.Lo}
	}
	delete(r.waiting, e)
	if table == at.Table {
		return at
	}
	return editor.Move(e, at, table)
}

func (r *reloader) copyRow(to, from store.Place) {
	s := r.world.store()
	for i := range from.Table.Cols {
		src := &from.Table.Cols[i]
		if src.Type.Kind == store.Ticks {
			continue
		}
		dst := to.Table.Column(s.Types.Of(src.Type.Value.Type))
		if cell := src.Cell(from.Chunk, from.Row); dst.Stride > 0 {
			r.handles.RenameCells(dst.Type, cell, 1)
			dst.Type.Cell.Copy(dst.Cell(to.Chunk, to.Row), cell)
			dst.Stamp(to.Chunk, to.Row, 1, s.Now())
		}
		if dst.Has(store.Enableable) {
			dst.SwitchRow(to.Chunk, to.Row, src.Enabled(from.Chunk, from.Row), s.Now())
		}
	}
}

// regroup makes a linked group what the new version gives, followed by the attached members.
func (r *reloader) regroup(at store.Place, given *store.Table, attached []Entity) {
	if len(attached) == 0 {
		return
	}
	s := r.world.store()
	col := at.Table.Column(s.Types.Linked)
	group := mem.As[store.BufferHeader](col.Cell(at.Chunk, at.Row))
	if given.Column(col.Type) == nil {
		group.Resize(col.Type, 0)
	}
	listed := map[Entity]bool{}
	for _, member := range r.world.core().Editor().Members(at) {
		listed[member] = true
	}
	attached = slices.DeleteFunc(attached, func(member Entity) bool { return listed[member] })
	group.Append(col.Type, mem.Data(attached), len(attached))
	col.Stamp(at.Chunk, at.Row, 1, s.Now())
}

// spareSurvivors takes the instance's entities out of the linked groups of
// those that the new version lacks, so that they do not go with them.
func (r *reloader) spareSurvivors(doomed []Entity) {
	if len(doomed) == 0 {
		return
	}
	s, survives := r.world.store(), map[Entity]bool{}
	for _, e := range r.Entities() {
		survives[e] = true
	}
	for _, e := range doomed {
		at := s.Find(e)
		members := r.world.core().Editor().Members(at)
		for i, member := range members {
			if survives[member] {
				members[i] = 0
				at.Table.Column(s.Types.Linked).Stamp(at.Chunk, at.Row, 1, s.Now())
			}
		}
	}
}
