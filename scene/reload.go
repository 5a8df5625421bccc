package scene

import (
	"iter"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// Reload makes the loaded sections what a scene says they are: the same scene, or
// a later version of it. An instance that has every section gets the new ones too.
// On an error nothing has changed, but see [Staged.Join] for one exception.
//
// An entity that is in both versions keeps its handle, and whatever components, links
// and members of its linked group neither version gives it. In an exclusive relation
// such a link takes the place of the scene's. Entities correspond by their [ecs.Name], or
// if they have none, by their types; among like ones, by their order. Those that only
// the old version has are destroyed, and those that have been destroyed are made again.
func (in *Instance) Reload(s *Scene) error {
	if err := in.begin("scene.Instance.Reload"); err != nil {
		return err
	}
	old, sections := in.scene.Load(), in.content.SectionsToReload(s.index.outline)
	to := into(in.world)
	to.reload = true
	st, err := s.stage(in.config, sections, to)
	if err != nil {
		return err
	}
	if in.scene.Load() != old || !slices.Equal(sections, in.content.SectionsToReload(s.index.outline)) {
		return failure(s.path, errOvertaken)
	}
	if err := in.check(); err != nil {
		return err
	}
	err = in.content.Reload(st.draft, &previous{in, old, s, map[*format.Type]content.Type{}}, func() {
		in.scene.Store(s)
		in.losses = nil
		in.noteLosses(st)
	})
	return st.outcome(err)
}

// previous is the version of a scene that a reload replaces. It is a content.Previous.
type previous struct {
	in        *Instance
	old, next *Scene
	types     map[*format.Type]content.Type
}

// typeOf returns the world's type for a stored one, or zero if that is not loaded.
func (p *previous) typeOf(stored *format.Type) content.Type {
	t, known := p.types[stored]
	if known {
		return t
	}
	if e := p.in.config.catalog.byName[stored.Name]; e != nil && !e.transient {
		if now := p.in.world.Type(e.typ); roles[now.Kind()] == stored.Role {
			t = now
		}
	}
	p.types[stored] = t
	return t
}

func (p *previous) Gives(span int, t content.Type) bool {
	return slices.ContainsFunc(p.old.file.Tables[span].Columns, func(c format.Column) bool { return p.typeOf(c.Type) == t })
}

func (p *previous) Members(span int) iter.Seq2[int, int] {
	return func(yield func(root, member int) bool) {
		table := &p.old.file.Tables[span]
		c := table.Column(linkedType)
		if c == nil || c.Type.Role != format.Buffer || c.Type.Shape.String() != "{Entity entity}" {
			return
		}
		values := shape.Cursor(c.Values)
		for row := range table.Rows {
			for range values.Count(c.Type.Shape) {
				member, ok := shape.ID(values.Uint(8), p.old.file.Entities())
				if ok && !yield(table.First+row, member) {
					return
				}
			}
		}
	}
}

func (p *previous) Links(link func(t content.Type, source, target int)) {
	for _, stored := range p.old.file.Links {
		t := p.typeOf(stored.Type)
		for i := 0; i < stored.Len() && t != (content.Type{}); i++ {
			source, target := stored.Link(i)
			link(t, source, target)
		}
	}
}

func (p *previous) Counterparts() []int {
	waiting := map[string][]int{}
	for id, key := range p.old.identities() {
		waiting[key] = append(waiting[key], id)
	}
	ids := make([]int, p.next.file.Entities())
	for id, key := range p.next.identities() {
		ids[id] = -1
		if like := waiting[key]; len(like) > 0 {
			ids[id] = like[0]
			waiting[key] = like[1:]
		}
	}
	return ids
}

// identities returns, for each entity, what it is recognised by in another version of the scene.
func (s *Scene) identities() []string {
	keys := make([]string, s.file.Entities())
	for _, t := range s.file.Tables {
		var types strings.Builder
		for _, c := range t.Columns {
			if !isSidecar(c) {
				types.WriteString("\x00" + c.Type.Name)
			}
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
