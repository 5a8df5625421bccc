package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

// pointer is a component that refers to one entity.
type pointer interface{ target() ecs.Entity }

// Master is an entity under another name.
type Master ecs.Entity

func (Master) IsEntity() {}

type (
	owned  struct{ By Master }
	pledge struct {
		To ecs.Entity `ecs:"immutable"`
	}
	parcel struct{ Content any }
	trail  struct{ Marks []ecs.Entity }
	banner struct {
		ecs.Shared
		Of ecs.Entity
	}
	debt struct {
		ecs.Relation
		Witness ecs.Entity
	}
)

func (v Aim) target() ecs.Entity     { return v.At }
func (v Master) target() ecs.Entity  { return ecs.Entity(v) }
func (v owned) target() ecs.Entity   { return ecs.Entity(v.By) }
func (v pledge) target() ecs.Entity  { return v.To }
func (v trail) target() ecs.Entity   { return v.Marks[0] }
func (v banner) target() ecs.Entity  { return v.Of }
func (f friends) target() ecs.Entity { return f.Of[""] }

func (v parcel) target() ecs.Entity {
	inner, _ := v.Content.(pointer)
	return inner.target()
}

func befriending(e ecs.Entity) friends { return friends{map[string]ecs.Entity{"": e}} }

// resolvesByEveryRoute gives a value with a placeholder in it to one entity, to a few, and to a whole chunk.
func resolvesByEveryRoute[T pointer](t *testing.T, value func(ecs.Entity) T) {
	t.Helper()
	type bundle struct{ Value T }
	each := func(give func(ecs.Commands, ecs.Entity, T)) func(*ecs.World, ecs.Commands, []ecs.Entity, ecs.Entity) {
		return func(_ *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity) {
			for _, e := range entities {
				give(cmd, e, value(p))
			}
		}
	}
	for route, record := range map[string]func(w *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity){
		"Add":   each(func(cmd ecs.Commands, e ecs.Entity, v T) { ecs.Add(cmd, e, v) }),
		"Set":   each(func(cmd ecs.Commands, e ecs.Entity, v T) { ecs.Add(cmd, e, value(0)); ecs.Set(cmd, e, v) }),
		"Spawn": each(func(cmd ecs.Commands, _ ecs.Entity, v T) { cmd.Spawn(v) }),
		"Apply": each(func(cmd ecs.Commands, e ecs.Entity, v T) { ecs.Apply(cmd, ecs.Change{Add: []any{v}}, e) }),
		"AddMany": func(_ *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity) {
			ecs.AddMany(cmd, entities, value(p))
		},
		"AddEach": func(_ *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity) {
			ecs.AddEach(cmd, entities, slices.Repeat([]T{value(p)}, len(entities)))
		},
		"AddAll": func(w *ecs.World, cmd ecs.Commands, _ []ecs.Entity, p ecs.Entity) {
			ecs.AddAll(cmd, ecs.NewQuery[having[Value]](w), value(p))
		},
		"Archetype.SpawnN": func(w *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity) {
			ecs.NewArchetype[bundle](w).SpawnN(cmd, len(entities), bundle{value(p)})
		},
		"Archetype.SpawnFunc": func(w *ecs.World, cmd ecs.Commands, entities []ecs.Entity, p ecs.Entity) {
			ecs.NewArchetype[bundle](w).SpawnFunc(cmd, len(entities), func(_ int, b *bundle) { b.Value = value(p) })
		},
	} {
		t.Run(fmt.Sprintf("%T/%s", value(0), route), func(t *testing.T) {
			for _, n := range []int{1, 2, 256} {
				w := newWorld(t, ecs.Workers(1))
				entities, cmd, holders := w.SpawnN(n, Value{}), ecs.NewCommands(w), ecs.NewQuery[having[T]](w)
				foreign := ecs.NewCommands(w).Spawn()
				panics(t, func() { record(w, cmd, entities, foreign) }, "placeholder")
				record(w, cmd, entities, cmd.Spawn(Tag{}))
				must(t, cmd.Playback())
				want, _ := ecs.NewQuery[having[Tag]](w).Single()
				same(t, holders.Count(), n)
				for _, e := range holders.AppendEntities(nil) {
					same(t, get[T](t, w, e).target(), want)
				}
			}
		})
	}
}

func TestPlaybackResolvesAPlaceholderByEveryRoute(t *testing.T) {
	resolvesByEveryRoute(t, func(e ecs.Entity) Aim { return Aim{e} })
	resolvesByEveryRoute(t, func(e ecs.Entity) Master { return Master(e) })
	resolvesByEveryRoute(t, func(e ecs.Entity) owned { return owned{Master(e)} })
	resolvesByEveryRoute(t, func(e ecs.Entity) pledge { return pledge{e} })
	resolvesByEveryRoute(t, func(e ecs.Entity) trail { return trail{[]ecs.Entity{e}} })
	resolvesByEveryRoute(t, func(e ecs.Entity) parcel { return parcel{Aim{e}} })
	resolvesByEveryRoute(t, func(e ecs.Entity) banner { return banner{Of: e} })
	resolvesByEveryRoute(t, befriending)
}

func TestPlaybackResolvesAPlaceholderInArgumentsElementsAndLinks(t *testing.T) {
	w := newWorld(t)
	e, cmd := w.Spawn(Aim{}), ecs.NewCommands(w)
	p := cmd.Spawn(Tag{})
	ecs.Modify(cmd, e, p, func(a *Aim, at ecs.Entity) { a.At = at })
	ecs.SetBuffer(cmd, e, Roll{Entity: p})
	ecs.Append(cmd, e, Roll{Entity: p})
	ecs.Relate(cmd, e, p, debt{Witness: p})
	must(t, cmd.Playback())
	want, _ := ecs.NewQuery[having[Tag]](w).Single()
	link, _ := ecs.NewRelated[debt](w).Get(e, want)
	same(t, []ecs.Entity{get[Aim](t, w, e).At, link.Witness}, []ecs.Entity{want, want})
	same(t, ecs.Elements[Roll](w, e), []Roll{{Entity: want}, {Entity: want}})
}

func TestAPlaceholderReachesNoResult(t *testing.T) {
	w := newWorld(t)
	e, cmd := w.Spawn(Aim{}, []Roll{}), ecs.NewCommands(w)
	p, before := cmd.Spawn(), w.Hash()
	f := ecs.NewQuery[struct {
		ecs.Query
		Aim   ecs.Write[Aim]
		Any   ecs.Lookup[Aim]
		Rand  ecs.Rand
		Out   ecs.Send[Aim]
		Debts ecs.Related[debt]
	}](w)
	type bundle struct{ Aim Aim }
	aims := ecs.NewArchetype[bundle](w)
	for name, use := range map[string]func(){
		"Rand.For":        func() { f.Rand.For(p) },
		"Send":            func() { f.Out.Send(Aim{p}) },
		"Lookup.Get":      func() { f.Any.Get(p) },
		"Contains":        func() { f.Contains(p) },
		"Locate":          func() { f.Locate(p) },
		"Ref":             func() { f.Aim.Ref(p) },
		"Related.Target":  func() { f.Debts.Target(p) },
		"Related.Get":     func() { f.Debts.Get(e, p) },
		"EntityMap.Put":   func() { new(ecs.EntityMap[int]).Put(p) },
		"Set":             func() { ecs.Set(w, e, Aim{p}) },
		"Add":             func() { ecs.Add(w, e, owned{Master(p)}) },
		"Add, shared":     func() { ecs.Add(w, e, banner{Of: p}) },
		"Add, in a map":   func() { ecs.Add(w, e, grudges{map[ecs.Entity]int{p: 1}}) },
		"Add, boxed":      func() { ecs.Add(w, e, parcel{&Aim{p}}) },
		"Append":          func() { ecs.Append(w, e, Roll{Entity: p}) },
		"Modify":          func() { ecs.Modify(w, e, p, func(a *Aim, at ecs.Entity) { a.At = at }) },
		"Relate":          func() { ecs.Relate(w, e, e, debt{Witness: p}) },
		"SpawnN":          func() { w.SpawnN(2, trail{[]ecs.Entity{p}}) },
		"SetSingleton":    func() { ecs.SetSingleton(w, pledge{p}) },
		"Archetype.Spawn": func() { aims.Spawn(w, bundle{Aim{p}}) },
		"SpawnFunc":       func() { aims.SpawnFunc(w, 2, func(_ int, b *bundle) { b.Aim.At = p }) },
		"Import":          func() { _, _ = newWorld(t).Import(w, p) },
	} {
		t.Run(name, func(t *testing.T) {
			panics(t, use, "placeholder")
			same(t, w.Hash(), before)
		})
	}
	panics(t, func() { ecs.Add(cmd, e, grudges{map[ecs.Entity]int{p: 1}}) }, "grudges.Against", "RemapEntities")
	panics(t, func() { ecs.Add(cmd, e, parcel{&Aim{p}}) }, "parcel.Content", "RemapEntities")
}
