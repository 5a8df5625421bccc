package scene

import (
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
	"github.com/weft/weft/scene/internal/format"
)

// Reload makes the loaded sections what a scene says they are: the same scene, or
// a later version of it. An instance that has every section gets the new ones too.
// On an error nothing has changed.
//
// An entity that is in both versions keeps its handle, and whatever components and
// links neither version gives it. Entities correspond by their [ecs.Name], or if they
// have none, by their types; among like ones, by their order. Those that only the
// old version has are destroyed, and those that have been destroyed are made again.
func (in *Instance) Reload(s *Scene) error {
	core, old := coreOf(in.world), in.scene.Load()
	core.Begin("scene.Instance.Reload")
	sections := union(s.sections(), nil)
	if len(in.sections) < len(old.sections()) {
		sections = slices.DeleteFunc(sections, func(n uint32) bool { return !in.has(n) })
	}
	st, err := s.stage(in.config, sections)
	if err != nil {
		return err
	}
	r := reloader{Instance: in, core: core, given: map[ecs.Entity]*format.Table{}}
	for _, t := range old.tablesIn(in.sections) {
		for _, e := range in.handles.list()[t.First : t.First+t.Rows] {
			r.given[e] = t
		}
	}
	before := in.Entities()
	r.unlink(old)
	entities := correspond(old, in.handles.list(), s)
	in.handles.listed, in.handles.count, in.sections, in.losses = entities, len(entities), nil, nil
	in.scene.Store(s)
	r.overwrite(st)
	in.finish(st)
	doomed := slices.DeleteFunc(before, func(e ecs.Entity) bool { return r.given[e] == nil })
	r.spareSurvivors(doomed)
	core.End()
	in.world.Destroy(doomed...)
	return nil
}

// identities returns, for each entity, what it is recognised by in another version of the scene.
func (s *Scene) identities() []string {
	keys := make([]string, s.file.Entities())
	for _, t := range s.file.Tables {
		var types strings.Builder
		for _, c := range t.Columns {
			types.WriteString("\x00" + c.Type.Name)
		}
		for row := range t.Rows {
			keys[t.First+row] = types.String()
		}
	}
	for id, name := range s.file.Names {
		keys[id] = "\x01" + string(name)
	}
	return keys
}

// correspond returns the handles for the entities of next, given those for old. New entities have zero.
func correspond(old *Scene, handles []ecs.Entity, next *Scene) []ecs.Entity {
	waiting := map[string][]ecs.Entity{}
	for id, key := range old.identities() {
		waiting[key] = append(waiting[key], handles[id])
	}
	entities := make([]ecs.Entity, next.file.Entities())
	for id, key := range next.identities() {
		if like := waiting[key]; len(like) > 0 {
			entities[id], waiting[key] = like[0], like[1:]
		}
	}
	return entities
}

type reloader struct {
	*Instance
	core *world.Core
	// given says which types the old version gave to each entity, until it is overwritten.
	given map[ecs.Entity]*format.Table
}

// typeNamed returns the world's type for a stored one, or nil if that is not loaded.
func (r *reloader) typeNamed(stored *format.Type) *store.Type {
	if e := r.config.catalog.byName[stored.Name]; e != nil && !e.transient {
		if t := r.core.Store.Types.Of(e.typ); roles[t.Kind] == stored.Role {
			return t
		}
	}
	return nil
}

// unlink drops the links that the old version made.
func (r *reloader) unlink(old *Scene) {
	for _, stored := range old.file.Links {
		if t := r.typeNamed(stored.Type); t != nil {
			links := r.core.Editor().Links.Of(t)
			for i := range stored.Len() {
				source, target := stored.Link(i)
				links.Remove(links.Find(r.handles.at(source), r.handles.at(target)))
			}
		}
	}
}

// overwrite copies the staged rows to the instance's entities, making those that are missing.
func (r *reloader) overwrite(st *Staged) {
	entities := r.handles.list()
	for _, t := range st.scene.tablesIn(st.sections) {
		for id := t.First; id < t.First+t.Rows; id++ {
			if !r.lives(entities[id]) {
				entities[id] = r.core.Store.Entities.Issue()
			}
		}
	}
	r.handles.standIn(st.outside)
	for _, from := range coreOf(st.world).Store.Tables {
		to := r.core.Store.Counterpart(from, r.handles.Rename)
		for chunk := range from.Chunks {
			for row, ref := range from.Chunks[chunk].Entities() {
				r.copyRow(r.place(r.handles.Rename(ref), to), store.Place{Table: from, Chunk: chunk, Row: row})
			}
		}
	}
}

// place gives e a row with the types of a table, and those of its own that the old version did not give it.
func (r *reloader) place(e ecs.Entity, table *store.Table) store.Place {
	s := r.core.Store
	at := s.Find(e)
	if at.Table == nil {
		run := s.Insert(table, []ecs.Entity{e})
		r.core.Editor().Born(run)
		return store.Place{Table: table, Chunk: run.Chunk, Row: run.Lo}
	}
	types, values := at.Table.Signature(func(t *store.Type) bool {
		fromScene := func(c format.Column) bool { return r.typeNamed(c.Type) == t }
		return table.Column(t) == nil && (r.given[e] == nil || !slices.ContainsFunc(r.given[e].Columns, fromScene))
	})
	delete(r.given, e)
	if len(types) > 0 {
		moreTypes, moreValues := table.Signature(func(*store.Type) bool { return true })
		table = s.Table(append(types, moreTypes...), append(values, moreValues...))
	}
	if table == at.Table {
		return at
	}
	return r.core.Editor().Move(e, at, table)
}

func (r *reloader) copyRow(to, from store.Place) {
	s := r.core.Store
	for i := range from.Table.Cols {
		src := &from.Table.Cols[i]
		if src.Type.Kind == store.Ticks {
			continue
		}
		dst := to.Table.Column(s.Types.Of(src.Type.Value.Type))
		if cell := dst.Cell(to.Chunk, to.Row); dst.Stride > 0 {
			dst.Type.Cell.Copy(cell, src.Cell(from.Chunk, from.Row))
			r.handles.RenameCells(dst.Type, cell, 1)
			dst.Stamp(to.Chunk, to.Row, 1, s.Now())
		}
		if dst.Type.Has(store.Enableable) {
			dst.SwitchRow(to.Chunk, to.Row, src.Enabled(from.Chunk, from.Row), s.Now())
		}
	}
}

// spareSurvivors takes the instance's entities out of the linked groups of
// those that the new version lacks, so that they do not go with them.
func (r *reloader) spareSurvivors(entities []ecs.Entity) {
	if len(entities) == 0 {
		return
	}
	survives := map[ecs.Entity]bool{}
	for _, e := range r.Entities() {
		survives[e] = true
	}
	for _, e := range entities {
		members := r.core.Editor().Members(r.core.Store.Find(e))
		for i, member := range members {
			if survives[member] {
				members[i] = 0
			}
		}
	}
}
