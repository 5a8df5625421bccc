package ecs_test

import (
	"math/rand/v2"
	"slices"

	"github.com/weft/weft/ecs"
)

// Links of the kinds that Aim and Likes are not.
type (
	Under struct {
		ecs.Relation `ecs:"exclusive"`
	}
	Tether struct {
		ecs.Enableable
		Length int
		To     ecs.Entity
	}
)

// upheaval changes a world at random, by every route. What it does depends only on its dice and on the world.
type upheaval struct {
	w    *ecs.World
	dice *rand.Rand
	// extras are the components that every new entity has besides.
	extras []any
	all    *everyone
	values *writing[Value]
	aims   *writing[Aim]
	tagged *having[Tag]
	cmd    ecs.Commands
}

type everyone struct {
	ecs.Query
	_ ecs.With[ecs.Prefab]   `ecs:"optional"`
	_ ecs.With[ecs.Inactive] `ecs:"optional"`
	_ ecs.Without[ecs.Destroyed]
}

const upheavalValues = 40

func newUpheaval(w *ecs.World, extras ...any) *upheaval {
	return &upheaval{
		w: w, extras: extras, all: ecs.NewQuery[everyone](w), cmd: ecs.NewCommands(w),
		values: ecs.NewQuery[writing[Value]](w), aims: ecs.NewQuery[writing[Aim]](w), tagged: ecs.NewQuery[having[Tag]](w),
	}
}

func (u *upheaval) seed(a, b int) { u.dice = rand.New(rand.NewPCG(uint64(a), uint64(b))) }

func (u *upheaval) value() Value { return Value{u.dice.IntN(upheavalValues)} }

func (u *upheaval) pick() ecs.Entity {
	if u.all.IsEmpty() {
		u.spawn(1)
	}
	e, _ := u.all.Nth(u.dice.IntN(u.all.Count()))
	return e
}

// some returns a few neighbours, or now and then several chunks' worth.
func (u *upheaval) some() []ecs.Entity {
	first, all := u.pick(), u.all.AppendEntities(nil)
	all = all[slices.Index(all, first):]
	return all[:min(len(all), []int{1, 1, 2, 5, 20, 400}[u.dice.IntN(6)])]
}

func (u *upheaval) spawn(n int) {
	parts := append([]any{u.value()}, u.extras...)
	for _, part := range []any{Tag{}, Shield{}, Team{N: u.dice.IntN(2)}, Score{}, Aim{}, Tether{}} {
		if u.dice.IntN(3) > 0 {
			parts = append(parts, part)
		}
	}
	u.w.SpawnN(n, parts...)
}

// change makes one direct change, or plays a few commands.
func (u *upheaval) change(t failer) {
	switch u.dice.IntN(4) {
	case 0:
		for range 1 + u.dice.IntN(6) {
			u.record(u.cmd)
		}
		_ = u.cmd.Playback() // some find their components gone
	case 1:
		u.direct(t)
	default:
		u.record(u.w)
	}
}

func (u *upheaval) record(to ecs.Target) {
	some, other, on := u.some(), u.pick(), u.dice.IntN(2) == 0
	for _, e := range some[:min(len(some), 40)] {
		switch u.dice.IntN(9) {
		case 0:
			ecs.Relate(to, e, other, Likes{})
		case 1:
			ecs.Relate(to, e, u.pick(), Under{})
		case 2:
			ecs.Add(to, e, Aim{u.pick()})
		case 3:
			ecs.Add(to, e, Tether{To: other})
		case 4:
			u.unlink(to, e)
		default:
		}
	}
	switch e := some[0]; u.dice.IntN(14) {
	case 0:
		ecs.AddMany(to, some, u.value())
	case 1:
		ecs.AddMany(to, some, Tag{})
	case 2:
		ecs.RemoveMany[Tag](to, some)
	case 3:
		ecs.AddMany(to, some, Team{N: u.dice.IntN(2)})
	case 4:
		ecs.Apply(to, ecs.Change{Add: []any{Shield{}, u.value()}, Remove: []any{Aim{}}}, some...)
	case 5:
		ecs.Remove[Value](to, e)
	case 6:
		ecs.SetActive(to, on, e)
	case 7:
		ecs.Add(to, e, Score{N: u.dice.Int()})
	case 8:
		ecs.Add(to, e, Handle{})
	case 9:
		ecs.SetEnabledMany[Shield](to, holding[Shield](u.w, some), on)
	case 10:
		ecs.SetEnabledMany[Tether](to, holding[Tether](u.w, some), on)
	case 11:
		for _, e := range holding[Value](u.w, some) {
			ecs.Set(to, e, u.value())
		}
	case 12:
		for _, e := range holding[Value](u.w, some[:1]) {
			ecs.Modify(to, e, u.value(), func(v *Value, to Value) { *v = to })
		}
	default:
		if cmd, deferred := to.(ecs.Commands); deferred {
			cmd.Destroy(some[:min(len(some), 3)]...)
		}
	}
}

func (u *upheaval) unlink(to ecs.Target, e ecs.Entity) {
	if liked, ok := ecs.NewRelated[Likes](u.w).Target(e); ok {
		ecs.Unrelate[Likes](to, e, liked)
	} else if above, ok := ecs.NewRelated[Under](u.w).Target(e); ok {
		ecs.Unrelate[Under](to, e, above)
	}
}

func holding[T any](w *ecs.World, entities []ecs.Entity) []ecs.Entity {
	return slices.DeleteFunc(slices.Clone(entities), func(e ecs.Entity) bool { return !ecs.Has[T](w, e) })
}

func (u *upheaval) direct(t failer) {
	switch e := u.pick(); u.dice.IntN(10) {
	case 0:
		u.spawn([]int{1, 3, 30, 300}[u.dice.IntN(4)])
	case 1:
		u.w.Destroy(u.some()...)
	case 2:
		ecs.InstantiateN(u.w, e, 1+u.dice.IntN(3))
	case 3:
		ecs.Add(u.w, e, ecs.Prefab{})
	case 4:
		if v := u.values.W.Ref(e); v != nil {
			*v = u.value()
		}
	case 5:
		for v := range ecs.Each(u.values.W) {
			v.N = (v.N + 1) % upheavalValues
		}
	case 6:
		if aim := u.aims.W.Ref(e); aim != nil {
			aim.At = u.pick()
		}
	case 7:
		ecs.AddAll(u.w, u.tagged, u.value())
	case 8:
		ecs.RemoveAll[Handle](u.w, ecs.NewQuery[having[Handle]](u.w))
	default:
		u.merge(t)
	}
}

func (u *upheaval) merge(t failer) {
	other := ecs.NewWorld(ecs.Workers(1))
	defer other.Close()
	born := other.SpawnN(3, append([]any{u.value(), Tag{}}, u.extras...)...)
	ecs.Add(other, born[0], Aim{born[1]})
	ecs.Relate(other, born[1], born[2], Under{})
	_, err := u.w.Merge(other)
	must(t, err)
}
