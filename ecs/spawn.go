package ecs

import (
	"slices"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Spawn creates an entity with the given components. A buffer is given as a
// slice of its elements. Passing values as any allocates; [Archetype] does not.
func (w *World) Spawn(components ...any) Entity { return w.core().Spawn(components) }

// Off makes an [Enableable] component start switched off, among those passed to
// Spawn or SpawnN or listed in a [Change]. For an [Archetype], tag the field `ecs:"off"`.
func Off(component any) any { return world.Off{Component: component} }

// Spawn is [World.Spawn], later. It returns a placeholder.
func (c Commands) Spawn(components ...any) Entity {
	core, lane := c.target()
	var buf [8]edit.Arg
	args := core.Args(lane, "Spawn", buf[:0], components)
	e := lane.Spawn()
	for _, arg := range args {
		if arg.Type.Kind == store.Buffer || arg.Off {
			lane.PushArg(arg, e)
		} else {
			lane.Push(command.Add, lane.Stage(arg), 1, e)
		}
	}
	return e
}

// SpawnN creates n entities with the given components. Each gets its own copy
// of the slices and maps in them.
func (w *World) SpawnN(n int, components ...any) []Entity { return w.core().SpawnN(n, components) }

// Instantiate copies an entity and its [Linked] group, in time proportional to
// the group's size, and returns the copy of the entity.
//
// References within the group refer to the copies. Buffers, slices, maps and the
// links that start in the group are copied; [Prefab] and [Cleanup] components are not.
func (w *World) Instantiate(prefab Entity) Entity {
	var root [1]Entity
	return w.core().Instantiate(prefab, 1, root[:0])[0]
}

// Instantiate is [World.Instantiate], later. It returns a placeholder.
func (c Commands) Instantiate(prefab Entity) Entity {
	return c.bound().InstantiateOne(prefab)
}

// InstantiateN makes n copies of an entity and its group at once, and returns the copies of the entity.
func InstantiateN(to Target, prefab Entity, n int) []Entity {
	core, lane := to.target()
	core.Count("InstantiateN", n)
	if lane != nil {
		return slices.Clone(lane.Instantiate(prefab, n))
	}
	return core.Instantiate(prefab, n, nil)
}

// Destroy destroys entities, with their [Linked] groups and the sources of
// their cascading links. It ignores those that are dead already.
func (w *World) Destroy(entities ...Entity) {
	if len(entities) != 1 || !w.core().DestroyQuickly(entities[0]) {
		w.core().Destroy(entities)
	}
}

// Destroy is [World.Destroy], later.
func (c Commands) Destroy(entities ...Entity) {
	if lane := c.bound(); len(entities) == 1 {
		lane.PushTarget(command.Destroy, 0, entities[0])
	} else {
		lane.PushEach(command.Destroy, nil, 0, entities)
	}
}

// DestroyAll destroys the entities that match a query.
func (w *World) DestroyAll(q Querier) {
	if !w.core().DestroyAllQuickly(q.query()) {
		w.core().DestroyAll(q.query())
	}
}

// DestroyAll destroys the entities that match a query at playback.
func (c Commands) DestroyAll(q Querier) { byQuery(record(c), command.DestroyAll, nil, q) }

// SetActive takes [Inactive] from entities and their [Linked] groups, or gives it to them.
func SetActive(to Target, active bool, entities ...Entity) {
	core, lane := to.target()
	switch {
	case lane == nil:
		core.SetActive(active, entities)
	case active:
		lane.PushEach(command.Activate, nil, 0, entities)
	default:
		lane.PushEach(command.Deactivate, nil, 0, entities)
	}
}
