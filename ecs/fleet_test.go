package ecs_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/scene"
)

// This is a model test of required components and of access without static types. Components of every kind
// require each other, in a cycle too. They come and go by every route, typed or not, and a map says what should be there.

type (
	Frigate struct{ N int }
	Keel    struct{ N int }
	Logbook struct{ Steps []int }
	Armour  struct {
		ecs.Enableable
		N int
	}
	Fleet struct {
		ecs.Shared
		N int
	}
	Cargo struct {
		ecs.Element `ecs:"inline=1"`
		N           int
	}
	Boiler struct {
		ecs.Tracked
		N int
	}
	Steam struct {
		ecs.Tracked
		N int
	}
)

func (Frigate) RequiredComponents() []any {
	return []any{Keel{5}, ecs.Off(Armour{N: 7}), []Cargo{{N: 1}, {N: 2}}}
}
func (*Keel) RequiredComponents() []any {
	return []any{Fleet{N: 3}, Logbook{[]int{4}}, Frigate{9}, Armour{N: 6}}
}
func (Boiler) RequiredComponents() []any { return []any{Steam{N: 4}, Armour{N: 2}} }
func (Cargo) RequiredComponents() []any  { return []any{Steam{N: 8}} }
func (Fleet) RequiredComponents() []any  { return []any{Logbook{[]int{1}}} }

// The model calls a type by its name, and reduces its value to a list of numbers.
type (
	part struct {
		numbers []int
		off     bool
	}
	vessel map[string]part
	given  struct {
		name string
		part
	}
)

func one(name string, n int) given { return given{name, part{numbers: []int{n}}} }

// comesWith is worked out by hand from the methods above.
var comesWith = map[string][]given{
	"Frigate": {one("Keel", 5), {"Armour", part{[]int{7}, true}}, {"Cargo", part{numbers: []int{1, 2}}}, one("Fleet", 3), one("Logbook", 4), one("Steam", 8)},
	"Keel":    {one("Fleet", 3), one("Logbook", 4), one("Frigate", 9), one("Armour", 6), {"Cargo", part{numbers: []int{1, 2}}}, one("Steam", 8)},
	"Boiler":  {one("Steam", 4), one("Armour", 2)},
	"Cargo":   {one("Steam", 8)},
	"Fleet":   {one("Logbook", 1)},
}

func (v vessel) add(parts ...given) vessel {
	for _, g := range parts {
		_, had := v[g.name]
		v[g.name] = g.part
		for _, d := range comesWith[g.name] {
			if _, has := v[d.name]; !has && !had {
				v[d.name] = d.part
			}
		}
	}
	return v
}

var (
	partNames   = []string{"Armour", "Boiler", "Cargo", "Crew", "Flag", "Fleet", "Frigate", "Keel", "Logbook", "Mana", "Port", "Steam"}
	definitions = map[string]string{
		"Mana": "struct{ N int; ecs.Tracked }", "Flag": "struct{ ecs.Enableable; N int }",
		"Crew": "struct{ ecs.Element; N int }", "Port": "struct{ ecs.Shared; N int }",
	}
)

func switchable(name string) bool { return name == "Armour" || name == "Flag" }

// yard is a world and its model. An entity is known by the number in its Value.
type yard struct {
	t       *testing.T
	w       *ecs.World
	types   map[string]ecs.Component
	vessels map[int]vessel
	handles map[int]ecs.Entity
	next    int
	rng     *rand.Rand
	keels   *having[Keel]
	heard   map[ecs.Entity]bool // the frigates, by the observers' account
}

func (y *yard) value(g given) reflect.Value {
	v := y.types[g.name].New()
	switch {
	case g.name == "Logbook":
		v.Field(0).Set(reflect.ValueOf(slices.Clone(g.numbers)))
	case v.Kind() == reflect.Slice:
		v = reflect.MakeSlice(v.Type(), len(g.numbers), len(g.numbers))
		for i, n := range g.numbers {
			v.Index(i).FieldByName("N").SetInt(int64(n))
		}
	default:
		v.FieldByName("N").SetInt(int64(g.numbers[0]))
	}
	return v
}

func numbersOf(v reflect.Value) (numbers []int) {
	if book, ok := reflect.TypeAssert[Logbook](v); ok {
		return book.Steps
	}
	if v.Kind() != reflect.Slice {
		return []int{int(v.FieldByName("N").Int())}
	}
	for i := range v.Len() {
		numbers = append(numbers, numbersOf(v.Index(i))...)
	}
	return numbers
}

func (y *yard) boxed(parts []given) (values []any) {
	for _, g := range parts {
		if v := y.value(g).Interface(); g.off {
			values = append(values, ecs.Off(v))
		} else {
			values = append(values, v)
		}
	}
	return values
}

// draw returns up to some parts of distinct types.
func (y *yard) draw(most int) (parts []given) {
	for _, i := range y.rng.Perm(len(partNames))[:1+y.rng.IntN(most)] {
		g := one(partNames[i], 10+y.rng.IntN(3))
		g.off = switchable(g.name) && y.rng.IntN(2) == 0
		parts = append(parts, g)
	}
	return parts
}

// pick returns a few entities that are older than the round, or now and then all.
func (y *yard) pick() (ids []int, entities []ecs.Entity) {
	all := y.rng.IntN(4) == 0
	for _, id := range slices.Sorted(maps.Keys(y.handles)) {
		if y.vessels[id] != nil && (all || y.rng.IntN(len(y.handles)) < 5) {
			ids, entities = append(ids, id), append(entities, y.handles[id])
		}
	}
	return ids, entities
}

func (y *yard) born(parts ...given) Value {
	y.next++
	y.vessels[y.next] = vessel{}.add(parts...)
	return Value{y.next}
}

type steamer struct {
	Value
	Boiler Boiler
	Keel   Keel
}

func (y *yard) spawn(to ecs.Target) {
	steamers := ecs.NewArchetype[steamer](y.w)
	launch := func() steamer { return steamer{y.born(one("Boiler", 1), one("Keel", 2)), Boiler{N: 1}, Keel{2}} }
	switch parts := y.draw(3); y.rng.IntN(5) {
	case 0:
		steamers.Spawn(to, launch())
	case 1:
		steamers.SpawnFunc(to, []int{3, 70}[y.rng.IntN(2)], func(_ int, s *steamer) { *s = launch() })
	case 2:
		for _, e := range y.w.SpawnN([]int{2, 150}[y.rng.IntN(2)], y.boxed(parts)...) {
			ecs.Add(to, e, y.born(parts...))
		}
	default:
		to.Spawn(append(y.boxed(parts), y.born(parts...))...)
	}
}

// change removes and adds at once, by list or by query.
func (y *yard) change(to ecs.Target) {
	lost, gained := y.draw(3), y.draw(2)
	change := ecs.Change{Add: y.boxed(gained)}
	for _, g := range lost {
		change.Remove = append(change.Remove, y.value(g).Interface())
	}
	ids, entities := y.pick()
	if y.rng.IntN(3) > 0 {
		ecs.Apply(to, change, entities...)
	} else {
		ecs.ApplyAll(to, change, y.keels)
		ids = slices.DeleteFunc(slices.Collect(maps.Keys(y.vessels)), func(id int) bool { return y.vessels[id]["Keel"].numbers == nil })
	}
	for _, id := range ids {
		for _, g := range lost {
			delete(y.vessels[id], g.name)
		}
		y.vessels[id].add(gained...)
	}
}

func (y *yard) addTyped(to ecs.Target) {
	ids, entities := y.pick()
	var g given
	switch y.rng.IntN(4) {
	case 0:
		g = one("Frigate", 20)
		ecs.AddMany(to, entities, Frigate{20})
	case 1:
		g = one("Keel", 21)
		ecs.AddEach(to, entities, slices.Repeat([]Keel{{21}}, len(entities)))
	case 2:
		g = one("Boiler", 22)
		for _, e := range entities {
			ecs.Add(to, e, Boiler{N: 22})
		}
	default:
		for i, e := range entities {
			v := y.vessels[ids[i]]
			ecs.Append(to, e, Cargo{N: 23})
			v.add(given{"Cargo", part{numbers: append(slices.Clone(v["Cargo"].numbers), 23)}})
		}
		return
	}
	for _, id := range ids {
		y.vessels[id].add(g)
	}
}

func (y *yard) byHandle(to ecs.Target) {
	ids, entities := y.pick()
	g, call := y.draw(1)[0], y.rng.IntN(4)
	c := y.types[g.name]
	for i, e := range entities {
		v := y.vessels[ids[i]]
		switch old, has := v[g.name]; {
		case call == 0:
			c.Remove(to, e)
			delete(v, g.name)
		case call == 1 && has:
			must(y.t, c.Set(to, e, y.value(g)))
			v[g.name] = part{g.numbers, old.off}
		case call == 2 && has && switchable(g.name):
			c.SetEnabled(to, e, !g.off)
			v[g.name] = part{old.numbers, g.off}
		default:
			must(y.t, c.Add(to, e, y.value(g)))
			v.add(given{g.name, part{numbers: g.numbers}})
		}
	}
}

func (y *yard) destroy(to ecs.Target) {
	ids, entities := y.pick()
	to.Destroy(entities[:len(entities)/2]...)
	for _, id := range ids[:len(ids)/2] {
		delete(y.vessels, id)
	}
}

// shipwright has no static types. It counts up the mana of those without a flag, writes in their logbooks, and fits boilers.
type shipwright struct {
	ecs.Query
	Terms      ecs.Terms
	Mana, Book ecs.Column
	Cmd        ecs.Commands
	boiler     ecs.Component
}

func (j *shipwright) UpdateParallel(c ecs.Chunk) {
	mana := j.Mana.Write(c)
	for i, e := range c.Entities() {
		n := mana.Index(i).FieldByName("N")
		n.SetInt(n.Int() + 1)
		if j.Book.Has(c) {
			j.Book.Write(c).Index(i).Field(0).Index(0).SetInt(n.Int()) // in place, so that a default which was shared would show
		}
		if n.Int()%2 == 0 {
			if err := j.boiler.Add(j.Cmd.For(c), e, j.boiler.New()); err != nil {
				panic(err)
			}
		}
	}
}

func (y *yard) update() {
	step(y.t, y.w)
	for _, v := range y.vessels {
		if flag, has := v["Flag"]; v["Mana"].numbers == nil || has && !flag.off {
			continue
		}
		n := v["Mana"].numbers[0] + 1
		v.add(one("Mana", n))
		if v["Logbook"].numbers != nil {
			v.add(one("Logbook", n))
		}
		if n%2 == 0 {
			v.add(one("Boiler", 0))
		}
	}
}

func (y *yard) round(seed uint64, n int) {
	y.rng = rand.New(rand.NewPCG(seed, uint64(n)))
	cmd := ecs.NewCommands(y.w)
	to := []ecs.Target{y.w, cmd}[y.rng.IntN(2)]
	for range y.rng.IntN(3) {
		y.spawn(to)
	}
	actions := []func(ecs.Target){y.change, y.change, y.addTyped, y.byHandle, y.byHandle, y.destroy}
	for range 6 {
		actions[y.rng.IntN(len(actions))](to)
	}
	must(y.t, cmd.Playback())
	y.check()
	y.update()
	y.check()
	y.checkQuery()
}

func (y *yard) check() {
	y.t.Helper()
	must(y.t, y.w.Check())
	same(y.t, y.w.Len(), len(y.vessels))
	y.handles = map[int]ecs.Entity{}
	for _, e := range ecs.NewQuery[having[Value]](y.w).AppendEntities(nil) {
		id, got := get[Value](y.t, y.w, e).N, vessel{}
		for _, c := range y.w.Components(e) {
			if v, _ := c.Get(y.w, e); c.Name() != "Value" {
				got[c.Name()] = part{numbersOf(v), !c.IsEnabled(y.w, e)}
			}
		}
		if !reflect.DeepEqual(got, y.vessels[id]) {
			y.t.Fatalf("vessel %d is %v; want %v", id, got, y.vessels[id])
		}
		if y.handles[id] = e; y.heard != nil && y.heard[e] != (got["Frigate"].numbers != nil) {
			y.t.Fatalf("the observers are wrong about vessel %d, %v", id, got)
		}
	}
}

// checkQuery compares a query of random terms with a walk over the model.
func (y *yard) checkQuery() {
	var terms ecs.Terms
	parts := y.draw(3)
	tags := [][]string{nil, {"present"}}[y.rng.IntN(2)]
	ids, column := terms.Read(y.types["Value"]), terms.Read(y.types[parts[0].name], "optional")
	want := maps.Clone(y.vessels)
	for _, g := range parts[1:] {
		with := y.rng.IntN(2) == 0
		if with {
			terms.With(y.types[g.name], tags...)
		} else {
			terms.Without(y.types[g.name], tags...)
		}
		maps.DeleteFunc(want, func(_ int, v vessel) bool {
			p, has := v[g.name]
			return with != (has && (!p.off || tags != nil))
		})
	}
	for c := range terms.NewQuery(y.w).Chunks() {
		for i := range c.Len() {
			id, got := numbersOf(ids.Read(c).Index(i))[0], part{}
			if column.Has(c) {
				got = part{numbersOf(column.Get(c, i)), !column.IsEnabled(c, i)}
			}
			if want[id] == nil || !reflect.DeepEqual(got, want[id][parts[0].name]) {
				y.t.Fatalf("a query of %v finds vessel %d with %v; want %v", parts, id, got, want[id])
			}
			delete(want, id)
		}
	}
	same(y.t, len(want), 0)
}

// harbourmaster keeps the list of frigates.
type harbourmaster struct {
	y        *yard
	arriving bool
}

func (h *harbourmaster) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		if h.y.heard[e] == h.arriving {
			h.y.t.Errorf("entity %v is reported twice", e)
		}
		h.y.heard[e] = h.arriving
	}
}

func newYard(t *testing.T, workers int, watched bool) *yard {
	y := &yard{t: t, w: newWorld(t, ecs.Workers(workers)), types: map[string]ecs.Component{}, vessels: map[int]vessel{}}
	y.w.Destroy(y.w.Spawn(Value{}, Frigate{}, Boiler{}))
	for _, name := range append([]string{"Value"}, partNames...) {
		var err error
		if text := definitions[name]; text != "" {
			_, err = y.w.Define("mod."+name, text)
			must(t, err)
		}
		y.types[name], err = y.w.Component(name)
		must(t, err)
	}
	j := &shipwright{boiler: y.types["Boiler"]}
	j.Mana, j.Book = j.Terms.Write(y.types["Mana"]), j.Terms.Write(y.types["Logbook"], "optional")
	j.Terms.Without(y.types["Flag"])
	y.w.AddSystem("build", j)
	y.keels = ecs.NewQuery[having[Keel]](y.w)
	if watched {
		y.heard = map[ecs.Entity]bool{}
		y.w.AddObserver("in", ecs.OnAdd[Frigate](), &harbourmaster{y, true})
		y.w.AddObserver("out", ecs.OnRemove[Frigate](), &harbourmaster{y, false})
	}
	return y
}

// mark returns a function that takes the world and the model back to the present.
func (y *yard) mark(byCheckpoint bool) func() {
	vessels, handles, heard, next := maps.Clone(y.vessels), y.handles, maps.Clone(y.heard), y.next
	for id, v := range vessels {
		vessels[id] = maps.Clone(v)
	}
	types, path := scene.Types{}, filepath.Join(y.t.TempDir(), "yard")
	for _, c := range y.types {
		types[c.String()] = c
	}
	snapshot, err := y.w.Snapshot()
	must(y.t, err)
	if byCheckpoint {
		must(y.t, scene.SaveCheckpoint(path, y.w, types))
	}
	return func() {
		y.vessels, y.handles, y.heard, y.next = vessels, handles, heard, next
		if byCheckpoint {
			must(y.t, scene.LoadCheckpoint(path, y.w, types))
		} else {
			y.w.Restore(snapshot)
		}
	}
}

// state digests the entities, and the version of every column.
func (y *yard) state() uint64 {
	sum := y.w.Hash()
	for _, name := range partNames {
		var terms ecs.Terms
		column := terms.Read(y.types[name], "present")
		for c := range terms.NewQuery(y.w).Chunks() {
			sum = (sum*31+uint64(column.Version(c)))*31 + uint64(c.OrderVersion())
		}
	}
	return sum
}

func TestRandomRunsOfRequiredAndDefinedComponentsMatchTheModel(t *testing.T) {
	const rounds = 8
	var traces bytes.Buffer
	for i := range max(effort.Cases(*modelSeeds)/4, 1) {
		seed := *modelFirst + uint64(i)
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			alone, watched, rewound := newYard(t, 1, false), newYard(t, 2+i%4, true), newYard(t, 3, false)
			for n := range rounds {
				if n%3 == 2 {
					rewind := rewound.mark(n > rounds/2)
					rewound.round(seed, rounds+n)
					rewind()
				}
				for _, y := range []*yard{alone, watched, rewound} {
					y.round(seed, n)
				}
				same(t, watched.state(), alone.state())
				same(t, rewound.w.Hash(), alone.w.Hash())
				fmt.Fprintln(&traces, seed, alone.state())
			}
		})
	}
	if *modelTraces != "" {
		must(t, os.WriteFile(*modelTraces+".fleet", traces.Bytes(), 0o600))
	}
}
