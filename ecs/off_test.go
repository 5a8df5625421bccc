package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

type (
	cargo struct {
		ecs.Element
		ecs.Enableable
		N int
	}
	dormant struct {
		Value  Value
		Shield Shield  `ecs:"off"`
		Cargo  []cargo `ecs:"off"`
		Lit    lit
	}
)

// offWatch counts the entities that are spawned with their shield on.
type offWatch struct {
	ecs.Query
	Shield  ecs.Read[Shield] `ecs:"present"`
	on, all int
}

func (o *offWatch) Observe(c ecs.Chunk) {
	o.on += o.Shield.Enabled(c).Len()
	o.all += c.Len()
}

func TestComponentsCanStartSwitchedOff(t *testing.T) {
	value := dormant{Shield: Shield{N: 7}, Cargo: []cargo{{N: 1}}}
	parts := []any{Value{}, ecs.Off(value.Shield), ecs.Off(value.Cargo), lit{}}
	for _, n := range []int{1, 5, 600} {
		for name, create := range map[string]func(*ecs.World, ecs.Target){
			"Spawn": func(_ *ecs.World, to ecs.Target) {
				for range n {
					to.Spawn(parts...)
				}
			},
			"SpawnN": func(w *ecs.World, _ ecs.Target) { w.SpawnN(n, parts...) },
			"Archetype.Spawn": func(w *ecs.World, to ecs.Target) {
				for range n {
					ecs.NewArchetype[dormant](w).Spawn(to, value)
				}
			},
			"Archetype.SpawnN": func(w *ecs.World, to ecs.Target) { ecs.NewArchetype[dormant](w).SpawnN(to, n, value) },
			"Archetype.SpawnFunc": func(w *ecs.World, to ecs.Target) {
				ecs.NewArchetype[dormant](w).SpawnFunc(to, n, func(_ int, d *dormant) { *d = value })
			},
			"Apply": func(w *ecs.World, to ecs.Target) { ecs.Apply(to, ecs.Change{Add: parts}, w.SpawnN(n)...) },
			"ApplyAll": func(w *ecs.World, to ecs.Target) {
				w.SpawnN(n, Tag{})
				ecs.ApplyAll(to, ecs.Change{Add: parts}, ecs.NewQuery[having[Tag]](w))
			},
		} {
			for _, watched := range []bool{false, true} {
				t.Run(name, func(t *testing.T) {
					bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
						watch := &offWatch{}
						if watched {
							w.AddObserver("watch", ecs.OnAdd[Shield](), watch)
						}
						create(w, to)
						flush()
						same(t, []int{count[Value](w), count[lit](w), count[Shield](w), count[cargo](w)}, []int{n, n, 0, 0})
						for _, e := range ecs.NewQuery[having[Value]](w).AppendEntities(nil) {
							same(t, get[Shield](t, w, e).N, 7)
							same(t, len(ecs.Elements[cargo](w, e)), 1)
						}
						same(t, watch.on, 0)
						same(t, watch.all > 0, watched)
					})
				})
			}
		}
	}
}

func TestOffSwitchesOffWhatIsThereUntilALaterAdd(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		entities := w.SpawnN(300, Shield{})
		ecs.Apply(to, ecs.Change{Add: []any{ecs.Off(Shield{N: 1})}}, entities...)
		ecs.Add(to, entities[7], Shield{N: 2})
		flush()
		same(t, ecs.NewQuery[having[Shield]](w).AppendEntities(nil), entities[7:8])
		same(t, get[Shield](t, w, entities[8]).N, 1)
	})
}

func TestOffRefusesWhatCannotBeSwitched(t *testing.T) {
	w := newWorld(t)
	panics(t, func() { w.Spawn(ecs.Off(Value{})) }, "Value", "ecs.Enableable")
	panics(t, func() { ecs.Apply(w, ecs.Change{Remove: []any{ecs.Off(Shield{})}}) }, "ecs.Off is for components to add")
	panics(t, func() { ecs.Add(w, w.Spawn(), ecs.Off(Shield{})) }, "Off")
	type bundle struct {
		Value Value `ecs:"off"`
	}
	panics(t, func() { ecs.NewArchetype[bundle](w) }, "Value", "ecs.Enableable")
	type mistyped struct {
		Shield Shield `ecs:"Off"`
	}
	panics(t, func() { ecs.NewArchetype[mistyped](w) }, "Shield", `unknown tag "Off"`)
}

func TestLookupsOfBuffersAndBits(t *testing.T) {
	w := newWorld(t)
	on, off := w.Spawn([]cargo{{N: 1}, {N: 2}}, Shield{}), w.Spawn(ecs.Off([]cargo{{N: 3}}), ecs.Off(Shield{}))
	bare, dead := w.Spawn(), w.Spawn([]cargo{{}})
	w.Destroy(dead)
	type lookups struct {
		Cargo  ecs.LookupBuffer[cargo]
		Shield ecs.Lookup[Shield]
	}
	var lengths []int
	var bits []bool
	w.AddSystem("look", job(func(l *lookups) {
		for _, e := range []ecs.Entity{on, off, bare, dead} {
			if elements, ok := l.Cargo.Get(e); ok {
				lengths = append(lengths, len(elements))
			}
			bits = append(bits, l.Cargo.IsEnabled(e), l.Shield.IsEnabled(e))
		}
	}))
	step(t, w)
	same(t, lengths, []int{2, 1})
	same(t, bits, []bool{true, true, false, false, false, false, false, false})
}
