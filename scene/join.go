package scene

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/world"
)

// graft moves staged sections, none of which is loaded, into the instance's world.
func (in *Instance) graft(st *Staged) {
	core, renamed := coreOf(in.world), in.issue(st)
	core.Store.Graft(coreOf(st.world).Store, &in.handles, core.Editor().Born)
	if len(renamed) > 0 {
		mend(core, in.Entities(), renamed) // which are as yet those of the other sections
	}
	in.finish(st)
	core.End()
}

// issue gives the staged entities new handles. If other sections may
// refer to them, it returns the new handle for each old one.
func (in *Instance) issue(st *Staged) map[ecs.Entity]ecs.Entity {
	h, tables := &in.handles, st.scene.tablesIn(st.sections)
	h.count = st.scene.file.Entities()
	if len(tables) == len(st.scene.file.Tables) {
		h.issueAll()
		return nil
	}
	if h.listed == nil { // it is a new instance
		h.listed = make([]ecs.Entity, h.count)
	}
	renamed := map[ecs.Entity]ecs.Entity{}
	for _, t := range tables {
		fresh := h.list()[t.First : t.First+t.Rows]
		var old []ecs.Entity
		if len(in.sections) > 0 {
			old = slices.Clone(fresh)
		}
		h.table.IssueMany(fresh)
		for i, e := range old {
			if e != 0 {
				renamed[e] = fresh[i]
			}
		}
	}
	h.standIn(st.outside)
	return renamed
}

// finish makes the staged links whose ends are both there, and uses st up.
func (in *Instance) finish(st *Staged) {
	core, translate := coreOf(in.world), in.handles.Rename
	for _, links := range coreOf(st.world).Editor().Links.Kinds {
		to := core.Editor().Links.Of(core.Store.Types.Of(links.Type.Value.Type))
		for _, at := range links.All() {
			if in.lives(translate(links.Entity(at, relation.Source))) && in.lives(translate(links.Entity(at, relation.Target))) {
				edit.CopyLink(to, links, at, translate)
			}
		}
	}
	in.sections, st.world = union(in.sections, st.sections), nil
	in.losses = slices.Compact(slices.Sorted(slices.Values(append(in.losses, st.losses...))))
}

// mend renames the references that entities hold, in their components and in the data of their links.
func mend(core *world.Core, entities []ecs.Entity, renamed map[ecs.Entity]ecs.Entity) {
	m := mender{core: core}
	m.rename = func(e ecs.Entity) ecs.Entity {
		if to, ok := renamed[e]; ok {
			m.changed = true
			return to
		}
		return e
	}
	for _, e := range entities {
		m.components(e)
		m.links(e)
	}
}

type mender struct {
	core    *world.Core
	rename  func(ecs.Entity) ecs.Entity
	changed bool // set by rename
}

func (m *mender) components(e ecs.Entity) {
	s := m.core.Store
	at := s.Find(e)
	to := at.Table
	for i := range at.Table.Cols {
		col := &at.Table.Cols[i]
		switch m.changed = false; {
		case !col.Type.Value.Refs():
		case col.Shared != nil:
			if v := s.Remapped(col.Type, col.Shared, m.rename); m.changed {
				to = s.WithValue(to, v)
			}
		default:
			if col.Type.Remap(col.Cell(at.Chunk, at.Row), 1, m.rename); m.changed {
				col.Stamp(at.Chunk, at.Row, 1, s.Now())
			}
		}
	}
	if to != at.Table {
		m.core.Editor().Move(e, at, to)
	}
}

func (m *mender) links(e ecs.Entity) {
	for _, links := range m.core.Editor().Links.Kinds {
		first := links.First(e, relation.Source)
		for at := first; at != 0 && links.Type.Value.Refs(); at = links.Next(at, first, relation.Source) {
			m.changed = false
			if links.Type.RemapValues(links.Data(at), 1, m.rename); m.changed {
				links.Relate(e, links.Entity(at, relation.Target)) // tells snapshots of the change
			}
		}
	}
}
