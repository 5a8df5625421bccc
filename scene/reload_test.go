package scene_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sameList[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are %v, want %v", what, got, want)
	}
}

func members(w *ecs.World, root ecs.Entity) (entities []ecs.Entity) {
	for _, member := range ecs.Elements[ecs.Linked](w, root) {
		entities = append(entities, member.Entity)
	}
	return entities
}

// stable has a knight, a horse, a dog and a barn. The knight's linked group is those that are named.
func stable(t *testing.T, group ...string) *scene.Scene {
	w, named := newWorld(t), map[string]ecs.Entity{}
	for _, name := range []string{"knight", "horse", "dog", "barn"} {
		named[name] = w.Spawn(ecs.Name(name), transform.At(0, 0, 0), transform.World{})
	}
	for _, name := range group {
		ecs.Append(w, named["knight"], ecs.Linked{Entity: named[name]})
	}
	ecs.Relate(w, named["horse"], named["barn"], ChildOf{})
	ecs.Relate(w, named["dog"], named["barn"], ChildOf{})
	return capture(t, w, types.With(transform.Types()))
}

func TestReloadKeepsWhatWasAttached(t *testing.T) {
	s, w := stable(t, "horse"), newWorld(t)
	transform.AddSystems(w.Root())
	in := must(s.Load(w, types.With(transform.Types())))
	knight, horse, dog := find(t, in, "knight"), find(t, in, "horse"), find(t, in, "dog")
	hat := w.Spawn(transform.At(0, 1, 0), transform.World{}, transform.Parent{Entity: knight})
	purse, sword, paddock := w.Spawn(), w.Spawn(), w.Spawn()
	ecs.Relate(w, purse, knight, ChildOf{})
	ecs.Relate(w, horse, paddock, ChildOf{})
	ecs.Unrelate[ChildOf](w, dog, find(t, in, "barn"))
	ecs.Relate(w, knight, dog, Likes{Weight: 2})
	ecs.Append(w, knight, ecs.Linked{Entity: sword})
	ecs.Add(w, knight, Frozen{Since: 4})
	ecs.SetEnabled[Frozen](w, knight, false)
	ecs.SetActive(w, false, dog)
	for range 2 {
		succeed(t, in.Reload(s))
		succeed(t, w.Update(time.Millisecond))
		sameList(t, "the knight's members", members(w, knight), horse, sword)
		sameList(t, "his children", transform.Children(w, knight), hat)
		equal(t, "his own component", get[Frozen](t, w, knight).Since, 4)
		equal(t, "whether it is on", ecs.IsEnabled[Frozen](w, knight), false)
		equal(t, "whether the dog is inactive", ecs.Has[ecs.Inactive](w, dog), true)
		link, _ := ecs.NewRelated[Likes](w).Get(knight, dog)
		equal(t, "the weight of his own link", link.Weight, 2)
		home, _ := ecs.NewRelated[ChildOf](w).Target(horse)
		equal(t, "where the horse was moved to", home, paddock)
		home, _ = ecs.NewRelated[ChildOf](w).Target(dog)
		equal(t, "where the dog is back", home, find(t, in, "barn"))
	}
	w.Destroy(knight)
	equal(t, "whether the purse or the sword outlives him", w.Alive(purse) || w.Alive(sword), false)
}

func TestReloadMergesLinkedGroups(t *testing.T) {
	w := newWorld(t)
	in := must(stable(t).Load(w, types.With(transform.Types())))
	knight, horse, dog, sword := find(t, in, "knight"), find(t, in, "horse"), find(t, in, "dog"), w.Spawn()
	ecs.Append(w, knight, ecs.Linked{Entity: sword}, ecs.Linked{Entity: dog})
	for _, step := range []struct {
		given []string
		want  []ecs.Entity
	}{
		{nil, []ecs.Entity{sword, dog}},
		{[]string{"horse"}, []ecs.Entity{horse, sword, dog}},
		{[]string{"dog"}, []ecs.Entity{dog, sword}},
		{nil, []ecs.Entity{sword}},
	} {
		succeed(t, in.Reload(stable(t, step.given...)))
		sameList(t, fmt.Sprint("the members with ", step.given), members(w, knight), step.want...)
	}
}

// tally follows Score through observers.
type tally struct {
	ecs.Query
	Score ecs.Read[Score]
	note  func(ecs.Entity, int)
}

func (o *tally) Observe(c ecs.Chunk) {
	for i, score := range o.Score.Read(c) {
		o.note(c.Entities()[i], score.Points)
	}
}

// replica follows it through change tracking.
type replica struct {
	ecs.Query
	Score  ecs.Read[Score]
	_      ecs.ChangedEntity[Score]
	Gone   ecs.Removed[Score]
	points map[ecs.Entity]int
	world  *ecs.World
}

func (j *replica) Update() {
	for _, e := range j.Gone.All() {
		delete(j.points, e)
	}
	for _, e := range j.AppendEntities(nil) {
		score, _ := ecs.Get[Score](j.world, e)
		j.points[e] = score.Points
	}
}

func TestWatchersFollowLoadsAndReloads(t *testing.T) {
	version := func(points map[string]int) *scene.Scene {
		w := newWorld(t)
		for i, name := range []string{"a", "b", "c", "d"} {
			if n, ok := points[name]; n > 0 {
				w.Spawn(ecs.Name(name), scene.Section{Number: uint32(i % 2)}, Score{Points: n})
			} else if ok {
				w.Spawn(ecs.Name(name), scene.Section{Number: uint32(i % 2)})
			}
		}
		return capture(t, w, types)
	}
	w, mirror := newWorld(t), map[ecs.Entity]int{}
	var heard []string
	for verb, trigger := range map[string]ecs.Trigger{"+": ecs.OnAdd[Score](), "-": ecs.OnRemove[Score]()} {
		w.AddObserver(verb, trigger, &tally{note: func(_ ecs.Entity, points int) { heard = append(heard, fmt.Sprint(verb, points)) }})
	}
	w.AddSystem("replica", &replica{points: mirror, world: w})
	added := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Added[Score]
	}](w)
	in := must(version(map[string]int{"a": 1, "b": 2, "c": 3, "d": 0}).Load(w, types))
	expect := func(gained int, calls ...string) {
		t.Helper()
		slices.Sort(heard)
		sameList(t, "the observers' calls", heard, calls...)
		equal(t, "the number added", added.Count(), gained)
		added.Advance()
		heard = nil
		succeed(t, w.Update(time.Millisecond))
		want := map[ecs.Entity]int{}
		for _, e := range in.Entities() {
			if score, ok := ecs.Get[Score](w, e); ok {
				want[e] = score.Points
			}
		}
		equal(t, "the replica", fmt.Sprint(mirror), fmt.Sprint(want))
	}
	expect(3, "+1", "+2", "+3")
	succeed(t, in.Reload(version(map[string]int{"a": 5, "b": 0, "d": 8})))
	expect(1, "+8", "-2", "-3")
	in.Unload(0)
	expect(0, "-5")
	succeed(t, in.Load(0))
	expect(1, "+5")
}

func TestAPanickingObserverLeavesNoEntityBehindAReload(t *testing.T) {
	v1, v2, w := newWorld(t), newWorld(t), newWorld(t)
	v1.Spawn(ecs.Name("old"))
	v2.Spawn(ecs.Name("new"), Score{})
	in := must(capture(t, v1, types).Load(w, types))
	w.AddObserver("angry", ecs.OnAdd[Score](), &tally{note: func(ecs.Entity, int) { panic("no") }})
	wantError(t, panicOf(func() { _ = in.Reload(capture(t, v2, types)) }), "angry")
	sameList(t, "the instance's entities", in.Entities(), find(t, in, "new"))
	equal(t, "the number in the world", w.Len(), 1)
}

func panicOf(f func()) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = fmt.Errorf("%v", raised)
		}
	}()
	f()
	return nil
}
