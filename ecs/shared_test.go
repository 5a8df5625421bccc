package ecs_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/weft/weft/ecs"
)

type palette struct {
	ecs.Shared
	Colours []int
	Named   map[string][]int
}

func newPalette() palette { return palette{Colours: []int{1}, Named: map[string][]int{"": {1}}} }

func (p palette) spoil() {
	p.Colours[0] = 2
	p.Named[""][0] = 2
}

type palettes struct {
	ecs.Query
	Palette ecs.ReadShared[palette]
	Any     ecs.Lookup[palette]
}

func TestNoRouteLetsAUserAlterASharedValue(t *testing.T) {
	type bundle struct{ Palette palette }
	given := func(give func(*ecs.World, ecs.Entity, palette)) func(*ecs.World, *palettes, ecs.Entity) palette {
		return func(w *ecs.World, _ *palettes, e ecs.Entity) palette {
			w.Destroy(e)
			p := newPalette()
			give(w, w.Spawn(), p)
			return p
		}
	}
	for route, obtain := range map[string]func(*ecs.World, *palettes, ecs.Entity) palette{
		"Get":          func(w *ecs.World, _ *palettes, e ecs.Entity) palette { return get[palette](t, w, e) },
		"Singleton":    func(w *ecs.World, _ *palettes, _ ecs.Entity) palette { p, _ := ecs.Singleton[palette](w); return p },
		"Lookup":       func(_ *ecs.World, q *palettes, e ecs.Entity) palette { p, _ := q.Any.Get(e); return p },
		"SharedValues": func(w *ecs.World, _ *palettes, _ ecs.Entity) palette { return ecs.SharedValues[palette](w)[0] },
		"Values":       func(_ *ecs.World, q *palettes, _ ecs.Entity) palette { return slices.Collect(q.Palette.Values())[0] },
		"Read": func(_ *ecs.World, q *palettes, e ecs.Entity) palette {
			c, _, _ := q.Locate(e)
			return q.Palette.Read(c)
		},
		"Add":       given(func(w *ecs.World, e ecs.Entity, p palette) { ecs.Add(w, e, p) }),
		"AddEach":   given(func(w *ecs.World, e ecs.Entity, p palette) { ecs.AddEach(w, []ecs.Entity{e}, []palette{p}) }),
		"Spawn":     given(func(w *ecs.World, _ ecs.Entity, p palette) { w.Spawn(p) }),
		"Archetype": given(func(w *ecs.World, _ ecs.Entity, p palette) { ecs.NewArchetype[bundle](w).Spawn(w, bundle{p}) }),
	} {
		t.Run(route, func(t *testing.T) {
			w := newWorld(t)
			q := ecs.NewQuery[palettes](w)
			p := obtain(w, q, w.Spawn(newPalette()))
			before := w.Hash()
			p.spoil()
			same(t, w.Hash(), before)
			same(t, ecs.SharedValues[palette](w), []palette{newPalette()})
		})
	}
}

func TestGetChangeAndSetGiveOneEntityANewSharedValue(t *testing.T) {
	w := newWorld(t)
	pair := w.SpawnN(2, newPalette())
	saved, before := snapshot(t, w), w.Hash()
	p := get[palette](t, w, pair[0])
	p.spoil()
	ecs.Set(w, pair[0], p)
	same(t, get[palette](t, w, pair[0]).Colours, []int{2})
	same(t, get[palette](t, w, pair[1]), newPalette())
	same(t, get[palette](t, w, w.Spawn(newPalette())), newPalette())
	w.Restore(saved)
	same(t, w.Hash(), before)
}

func TestSharedInterfaceValuesAreComparedByContent(t *testing.T) {
	type paint struct {
		ecs.Shared
		Content any
	}
	w := newWorld(t)
	for n := range 6 {
		w.Spawn(paint{Content: 1000 + n/6}) // each is boxed anew
		w.Spawn(paint{Content: int64(1000 + n/6)})
		w.Spawn(paint{Content: []string{strconv.Itoa(1000)}})
		w.Spawn(paint{})
	}
	same(t, ecs.SharedValues[paint](w), []paint{{Content: 1000}, {Content: int64(1000)}, {Content: []string{"1000"}}, {}})
}

func TestOnlyPicksTheEntitiesOfEachOfManyValues(t *testing.T) {
	w := newWorld(t)
	q := ecs.NewQuery[struct {
		teams
		Banner ecs.ReadShared[banner] `ecs:"optional"`
		_      ecs.Without[Lost]
	}](w)
	lord, want := w.Spawn(), map[int][]ecs.Entity{}
	for n := range 500 {
		w.Spawn(Team{N: n}, Lost{})
		want[n] = append(w.SpawnN(n%3, Team{N: n}), w.Spawn(Team{N: n}, banner{Of: lord}))
	}
	check := func() {
		t.Helper()
		for n := range 501 {
			q.Team.Only(Team{N: n})
			q.Banner.Any()
			same(t, sorted(q.AppendEntities(nil)...), want[n])
			q.Banner.Only(banner{Of: lord})
			same(t, q.Count(), min(len(want[n]), 1))
		}
	}
	check()
	saved, all := snapshot(t, w), maps.Clone(want)
	for n := range 250 {
		q.Team.Only(Team{N: n})
		q.Banner.Any()
		w.DestroyAll(q)
		delete(want, n)
	}
	for range 70 { // long enough to retire their tables
		step(t, w)
	}
	check()
	w.Restore(saved)
	want = all
	check()
}
