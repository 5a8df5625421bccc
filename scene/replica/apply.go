package replica

import (
	"maps"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
)

// applier carries out a delta.
type applier struct {
	*Client
	*delta
	patch *content.Patch
	id    content.Type

	renamed map[ecs.Entity]ecs.Entity // new handles for the ghosts that have arrived, by their dead handles
	locals  []ecs.Entity              // for the entities of all groups
	// incomplete is set if the world has lost something that the delta takes for granted.
	incomplete bool
}

func (a *applier) apply() error {
	s := &a.state
	a.incomplete = s.Incomplete && a.base > 0
	if a.base == 0 {
		a.gone = a.absentees()
	}
	// It stays incomplete if an observer panics.
	s.Run = a.run
	s.View = a.view
	s.Frame = a.frame
	s.Tick = a.tick
	s.Incomplete = true
	a.keepTables()
	a.destroy()
	a.issue()
	for i := range a.groups {
		a.group(&a.groups[i])
	}
	for i := range a.links {
		a.relation(&a.links[i])
	}
	if len(a.renamed) > 0 {
		a.patch.Rename(a.renamed)
	}
	a.sweep()
	s.Incomplete = a.incomplete
	return a.patch.End()
}

// absentees returns the entities that the client has, and that a full state does not list.
func (a *applier) absentees() []ecs.Entity {
	if a.state.Handles.Len == 0 {
		return nil
	}
	listed := map[ecs.Entity]bool{}
	for _, g := range a.groups {
		for _, e := range g.entities {
			listed[e] = true
		}
	}
	return a.state.Handles.find(func(remote ecs.Entity, entry handle) bool { return !entry.Ghost && !listed[remote] })
}

// keepTables takes over the names of the types and the blobs. Snapshots may share the old ones.
func (a *applier) keepTables() {
	s := &a.state
	switch {
	case a.base == 0:
		s.Names, s.Blobs = a.names(), a.blobs
	case len(a.blobs)+len(a.droppedBlobs) > 0:
		kept := maps.Collect(maps.All(s.Blobs))
		for _, n := range a.droppedBlobs {
			delete(kept, n)
		}
		maps.Copy(kept, a.blobs)
		s.Blobs = kept
	}
}

func (a *applier) destroy() {
	var doomed []ecs.Entity
	for _, remote := range a.gone {
		if local, ok := a.Entity(ID(remote)); ok {
			a.state.Handles.set(remote, handle{local, true})
			doomed = append(doomed, local)
		}
	}
	if len(doomed) == 0 {
		return
	}
	a.patch.Destroy(doomed, func(member ecs.Entity) bool {
		id, _ := ecs.Get[ID](a.world, member)
		local, _ := a.Entity(id)
		return local == member
	})
}

// issue finds the client's entity for each of the groups', or a handle for a new one.
func (a *applier) issue() {
	world := content.Of(a.world)
	for _, g := range a.groups {
		for _, remote := range g.entities {
			entry := a.state.Handles.get(remote)
			if entry.Ghost || !world.Lives(entry.Local) {
				fresh := a.patch.Issue()
				if entry.Local != 0 {
					a.renamed[entry.Local] = fresh
				}
				entry = handle{Local: fresh}
				a.state.Handles.set(remote, entry)
			}
			a.locals = append(a.locals, entry.Local)
		}
	}
}

// local returns the handle for a reference to a server's entity.
func (a *applier) local(remote ecs.Entity) ecs.Entity {
	entry := a.state.Handles.get(remote)
	if entry.Local == 0 && remote != 0 {
		entry = handle{a.patch.StandIn(), true}
		a.state.Handles.set(remote, entry)
	}
	return entry.Local
}

func (a *applier) group(g *group) {
	parts := make([]content.Part, len(g.columns), len(g.columns)+1)
	for i := range g.columns {
		g.columns[i].values.Remap(a.local)
		parts[i].Type = g.columns[i].Type
	}
	parts = append(parts, content.Part{Type: a.id})
	next := make([]int, len(g.columns)) // of each column's values
	for row, remote := range g.entities {
		for i := range g.columns {
			if c := &g.columns[i]; c.Kind() == content.Shared {
				parts[i].Shared = nil
				if c.rows.Has(row) {
					parts[i].Shared = &c.values
				}
			}
		}
		at := a.patch.Shape(a.locals[row], parts)
		if at.Gained(a.id) {
			content.Set(at, a.id, ID(remote))
		}
		for i := range g.columns {
			if c := &g.columns[i]; c.rows.Has(row) {
				a.patch.Put(at, &c.values, next[i], c.on.Has(row), c.writer)
				next[i]++
			} else if at.Gained(c.Type) {
				a.incomplete = true
			}
		}
		a.patch.Received(at)
	}
	a.locals = a.locals[len(g.entities):]
}

func (a *applier) relation(l *links) {
	world := content.Of(a.world)
	l.values.Remap(a.local)
	listed, first := map[ecs.Entity]bool{}, 0
	for i, remote := range l.sources {
		source, _ := a.Entity(ID(remote))
		whole := world.Lives(source)
		for k, target := range l.targets[i] {
			l.targets[i][k], _ = a.Entity(ID(target))
			whole = whole && world.Lives(l.targets[i][k])
		}
		if world.Lives(source) {
			a.patch.Link(l.Type, source, l.targets[i], &l.values, first, l.writer)
		}
		first += len(l.targets[i])
		a.incomplete = a.incomplete || !whole
		listed[remote] = a.base == 0
	}
	for i := 0; i < len(a.groups) && a.base == 0; i++ {
		for _, remote := range a.groups[i].entities {
			if !listed[remote] {
				a.patch.Link(l.Type, a.local(remote), nil, nil, 0, nil)
			}
		}
	}
}

// sweep forgets the ghosts that nothing refers to, once there are enough to pay for looking.
func (a *applier) sweep() {
	const few = 1024
	h := &a.state.Handles
	if h.Ghosts < few+2*h.Kept+(h.Len-h.Ghosts)/2 {
		return
	}
	world, dead := content.Of(a.world), map[ecs.Entity]bool{}
	err := a.patch.References(func(e ecs.Entity) {
		if !world.Lives(e) {
			dead[e] = true
		}
	})
	for _, remote := range h.find(func(_ ecs.Entity, entry handle) bool { return err == nil && entry.Ghost && !dead[entry.Local] }) {
		h.set(remote, handle{})
	}
	h.Kept = h.Ghosts
}
