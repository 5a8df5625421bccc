package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

// everywhere holds an entity in each place where the world finds one by itself.
type everywhere struct {
	plain  ecs.Entity
	Nested struct{ Array [2][2]ecs.Entity }
	Slices [][]Aim
}

func pointingAt(e ecs.Entity) everywhere {
	v := everywhere{plain: e, Slices: [][]Aim{{{e}}}}
	v.Nested.Array[1][1] = e
	return v
}

func (v everywhere) all() []ecs.Entity {
	return []ecs.Entity{v.plain, v.Nested.Array[1][1], v.Slices[0][0].At}
}

type grudges struct{ Against map[ecs.Entity]int }

// friends is like grudges, but remaps itself.
type friends struct{ Of map[string]ecs.Entity }

func (f *friends) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	for name, e := range f.Of {
		f.Of[name] = remap(e)
	}
}

func TestInstantiationRemapsInnerReferences(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		outside := w.Spawn()
		root := w.Spawn(ecs.Prefab{}, ecs.Name("root"))
		leaf := w.Spawn(ecs.Prefab{}, pointingAt(root), Squad{Leader: root}, Aim{outside}, friends{map[string]ecs.Entity{"": root}})
		branch := w.Spawn(ecs.Prefab{}, []ecs.Linked{{Entity: leaf}}, Shield{}, []Item{{A: 1}, {A: 2}, {A: 3}, {A: 4}})
		ecs.SetEnabled[Shield](w, branch, false)
		ecs.Append(w, root, ecs.Linked{Entity: branch})
		ecs.Append(w, root, ecs.Export{Entity: leaf}, ecs.Export{Entity: branch})
		ecs.Relate(w, leaf, branch, ChildOf{})
		to.Instantiate(root)
		ecs.InstantiateN(to, root, 300)
		flush()

		copies := ecs.NewQuery[having[ecs.Name]](w).AppendEntities(nil)
		same(t, []int{len(copies), w.Len()}, []int{301, 1 + 3*302})
		for _, e := range append(copies, root) {
			exports := ecs.Elements[ecs.Export](w, e)
			leaf, branch := exports[0].Entity, exports[1].Entity
			parent, _ := ecs.NewRelated[ChildOf](w).Target(leaf)
			same(t, append(get[everywhere](t, w, leaf).all(), get[Squad](t, w, leaf).Leader, get[friends](t, w, leaf).Of[""]), []ecs.Entity{e, e, e, e, e})
			same(t, []ecs.Entity{get[Aim](t, w, leaf).At, parent, ecs.Elements[ecs.Linked](w, e)[0].Entity}, []ecs.Entity{outside, branch, branch})
			same(t, []bool{ecs.IsEnabled[Shield](w, branch), ecs.Has[ecs.Prefab](w, leaf)}, []bool{false, e == root})
		}
		ecs.Append(w, ecs.Elements[ecs.Export](w, copies[0])[1].Entity, Item{})
		same(t, len(ecs.Elements[Item](w, branch)), 4)
	})
}

func TestACopyOfALoneEntityRefersToItself(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		prefab := w.Spawn(ecs.Prefab{}, Value{1})
		ecs.Add(w, prefab, Aim{prefab})
		to.Instantiate(prefab)
		ecs.Set(to, prefab, Value{2}) // too late for the copy
		flush()
		e, _ := ecs.NewQuery[having[Aim]](w).Single()
		same(t, []any{get[Aim](t, w, e).At, get[Value](t, w, e).N}, []any{e, 1})
	})
}

func TestHiddenReferencesAreRefusedByName(t *testing.T) {
	w := newWorld(t)
	prefab := w.Spawn(grudges{})
	panics(t, func() { w.Instantiate(prefab) }, "grudges.Against", "RemapEntities")
	cmd := ecs.NewCommands(w)
	cmd.Instantiate(prefab)
	says(t, cmd.Playback(), "grudges.Against")
	ecs.Set(cmd, prefab, grudges{map[ecs.Entity]int{prefab: 1}})
	panics(t, func() { ecs.Set(cmd, prefab, grudges{map[ecs.Entity]int{cmd.Spawn(): 1}}) }, "grudges.Against")
	ecs.Set(cmd, prefab, grudges{map[ecs.Entity]int{prefab: 2}})
	must(t, cmd.Playback())
	same(t, []int{w.Len(), get[grudges](t, w, prefab).Against[prefab]}, []int{2, 2})
}

func TestALinkedGroupMayListTheDeadOrNoOne(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		prefab := w.Spawn(ecs.Prefab{}, Tag{}, []ecs.Linked{{Entity: w.Spawn(ecs.Prefab{})}, {Entity: w.Spawn(ecs.Prefab{})}})
		root := w.Instantiate(prefab)
		c1, c2 := ecs.Elements[ecs.Linked](w, root)[0].Entity, ecs.Elements[ecs.Linked](w, root)[1].Entity
		empty := w.Spawn([]ecs.Linked{})
		ecs.Add(to, c1, Handle{})
		to.Destroy(c1)
		to.DestroyAll(ecs.NewQuery[having[Tag]](w))
		to.Destroy(empty)
		flush()
		same(t, []bool{w.Alive(root), w.Alive(c2), w.Alive(empty), w.Alive(c1)}, []bool{false, false, false, true})
		ecs.Remove[Handle](to, c1)
		flush()
		same(t, w.Alive(c1), false)
	})
}

func TestGroupsAreDeactivatedAsOne(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		root := w.Spawn(Value{}, ecs.Linked{Entity: w.Spawn(Value{})})
		ecs.SetActive(to, false, root)
		flush()
		same(t, []int{count[Value](w), count[ecs.Inactive](w)}, []int{0, 2})
		ecs.SetActive(to, true, root)
		flush()
		same(t, count[Value](w), 2)
	})
}

func TestArchetypesSpawnEveryKind(t *testing.T) {
	type unit struct {
		Value Value
		Team  Team
		Items []Item
		Tag   Tag
	}
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		units := ecs.NewArchetype[unit](w)
		units.SpawnFunc(to, 600, func(i int, u *unit) { u.Value.N, u.Team.N, u.Items = u.Value.N+i, i%2, make([]Item, i%5) })
		ecs.Remove[Tag](to, units.Spawn(to, unit{Value: Value{600}}))
		panics(t, func() { units.SpawnFunc(to, 1, func(int, *unit) { panic("oops") }) }, "oops")
		flush()
		same(t, []int{w.Len(), count[Tag](w)}, []int{601, 600})
		for _, e := range ecs.NewQuery[having[Value]](w).AppendEntities(nil) {
			i := get[Value](t, w, e).N
			same(t, []int{get[Team](t, w, e).N, len(ecs.Elements[Item](w, e))}, []int{i % 2, i % 5})
		}
	})
}
