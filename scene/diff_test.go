package scene_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/scene"
)

func lines[A, B scene.State](a A, b B, types scene.Types) (all []string) {
	for d := range must(scene.Diff(a, b, types)) {
		all = append(all, d.String())
	}
	return all
}

func differingHashes[A, B scene.State](a A, b B, types scene.Types) (names []string) {
	left, right := must(scene.Hashes(a, types)), must(scene.Hashes(b, types))
	both := maps.Clone(left)
	maps.Copy(both, right)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if left[name] != right[name] {
			names = append(names, name)
		}
	}
	return names
}

func TestDiffNamesEachKindOfDifference(t *testing.T) {
	type (
		memory = menagerie.Memory
		likes  = menagerie.Likes
	)
	const wolf, sheep, lamb = ecs.Entity(1), ecs.Entity(1<<32 | 1), ecs.Entity(2<<32 | 1)
	build := func() *ecs.World {
		w := newWorld(t)
		w.Spawn(ecs.Name("wolf"), menagerie.Beast{Speed: float32(math.NaN())}, menagerie.Asleep{}, menagerie.Herd{},
			memory{Seen: map[string]uint8{"b": 1}}, []menagerie.Meal{{Size: 1}})
		w.SpawnN(2, menagerie.Aim{})
		ecs.Relate(w, wolf, sheep, likes{})
		ecs.Relate(w, wolf, lamb, likes{})
		ecs.Resource[menagerie.Weather](w)
		return w
	}
	const about = `entity 0:1 "wolf": `
	for _, c := range []struct {
		change func(*ecs.World)
		want   []string
		hashes []string
	}{
		{func(w *ecs.World) { ecs.Set(w, wolf, menagerie.Beast{Speed: math.Float32frombits(0xffc00001)}) }, nil, nil},
		{func(w *ecs.World) { ecs.Set(w, wolf, menagerie.Beast{Age: 2}) }, []string{about + "zoo.Beast.Age: 0 != 2", about + "zoo.Beast.Speed: NaN != 0"}, []string{"zoo.Beast"}},
		{func(w *ecs.World) { ecs.Set(w, sheep, menagerie.Aim{At: wolf}) }, []string{"entity 1:1: zoo.Aim.At: none != 0:1"}, []string{"zoo.Aim"}},
		{func(w *ecs.World) { ecs.SetEnabled[menagerie.Asleep](w, wolf, false) }, []string{about + "zoo.Asleep.(enabled): true != false"}, []string{"zoo.Asleep"}},
		{func(w *ecs.World) { ecs.Append(w, wolf, menagerie.Meal{Size: 4}) }, []string{about + "zoo.Meal[1]: absent != {From: none, Size: 4}"}, []string{"zoo.Meal"}},
		{
			func(w *ecs.World) { ecs.Set(w, wolf, memory{Seen: map[string]uint8{"a": 7, "b": 2}}) },
			[]string{about + "zoo.Memory.Seen[a]: absent != 7", about + "zoo.Memory.Seen[b]: 1 != 2"}, []string{"zoo.Memory"},
		},
		{func(w *ecs.World) { ecs.Relate(w, wolf, lamb, likes{Much: 1}) }, []string{about + "zoo.Likes[2:1].Much: 0 != 1"}, []string{"zoo.Likes"}},
		{func(w *ecs.World) { ecs.Unrelate[likes](w, wolf, sheep) }, []string{about + "zoo.Likes[1:1]: {Much: 0, Via: none} != absent"}, []string{"zoo.Likes"}},
		{
			func(w *ecs.World) { ecs.Unrelate[likes](w, wolf, sheep); ecs.Relate(w, wolf, sheep, likes{}) },
			[]string{"zoo.Likes.(order)[0]: [0:1 1:1] != [0:1 2:1]"}, []string{"zoo.Likes"},
		},
		{func(w *ecs.World) { ecs.Add(w, lamb, menagerie.Marked{}) }, []string{"entity 2:1: zoo.Marked: absent != {}", "(world).(chunk ends)[1]: 3 != 2"}, []string{"(order)", "zoo.Marked"}},
		{
			func(w *ecs.World) { ecs.Set(w, wolf, menagerie.Herd{Number: 3}) },
			[]string{about + "zoo.Herd.Number: 0 != 3", "(world).(order)[0]: 0:1 != 1:1"}, []string{"(order)", "zoo.Herd"},
		},
		{func(w *ecs.World) { w.Destroy(w.Spawn()) }, []string{"(world).NextEntities[0]: 3:1 != 3:2"}, []string{"(world)"}},
		{
			func(w *ecs.World) { w.Spawn(menagerie.Aim{}) },
			[]string{"(world).NextEntities[0]: 3:1 != 4:1", "entity 3:1: absent != {zoo.Aim}"}, []string{"(order)", "(world)", "zoo.Aim"},
		},
		{func(w *ecs.World) { succeed(t, w.Update(0)) }, []string{"(world).Tick: 0 != 1"}, []string{"(world)"}},
		{func(w *ecs.World) { ecs.Resource[menagerie.Weather](w).Rain = []float32{2} }, []string{"zoo.Weather.Rain[0]: absent != 2"}, []string{"zoo.Weather"}},
	} {
		a, b := build(), build()
		c.change(b)
		stored := must(scene.CaptureCheckpoint(a, menagerie.Types))
		sameList(t, "two worlds", lines(a, b, menagerie.Types), c.want...)
		sameList(t, "a checkpoint and a world", lines(stored, b, menagerie.Types), c.want...)
		sameList(t, "hashes", differingHashes(stored, b, menagerie.Types), c.hashes...)
		if !slices.Contains(c.hashes, "zoo.Weather") {
			sameList(t, "two snapshots", lines(must(a.Snapshot()), must(b.Snapshot()), menagerie.Types), c.want...)
		}
	}
}

func TestDiffNamesOtherSchedules(t *testing.T) {
	build := func(step time.Duration, systems ...string) *ecs.World {
		w := newWorld(t)
		g := w.AddGroup("g", ecs.FixedStep(step, 2))
		for _, name := range systems {
			g.AddSystem(name, func(*ecs.World) {})
		}
		return w
	}
	usual := build(5, "a", "b")
	for want, other := range map[string]*ecs.World{
		`(world).Schedule[3]: "system g/b" != absent`:       build(5, "a"),
		`(world).Schedule[2]: "system g/a" != "system g/b"`: build(5, "b", "a"),
		`(world)[group "g"].Step: 5 != 6`:                   build(6, "a", "b"),
	} {
		sameList(t, "differences", lines(usual, other, nil), want)
		sameList(t, "hashes", differingHashes(usual, other, nil), "(world)")
	}
}

func TestDiffTakesAResourceThatWasNeverUsedForZero(t *testing.T) {
	a, b, types := newWorld(t), newWorld(t), scene.Types{"Counter": Counter{}}
	counter := ecs.Resource[Counter](a)
	sameList(t, "while it is zero", append(lines(a, b, types), differingHashes(a, b, types)...))
	counter.N = 4
	sameList(t, "on the left", lines(a, b, types), "Counter.N: 4 != 0")
	sameList(t, "on the right", lines(must(scene.CaptureCheckpoint(b, types)), a, types), "Counter.N: 0 != 4")
	sameList(t, "against a snapshot", lines(a, must(a.Snapshot()), types))

	a.AddSystem("s", &counting{})
	b.AddSystem("s", &counting{})
	sameList(t, "with no name, once a job writes it", lines(a, b, nil), "scene_test.Counter.N: 4 != 0")
}

func TestDiffMakesNothingForElementsThatAreEqual(t *testing.T) {
	type grid struct {
		Cells []float32
		Marks map[uint16]struct{}
	}
	types := scene.Types{"grid": grid{}}
	build := func(odd float32, marks ...uint16) *scene.Checkpoint {
		w := newWorld(t)
		g := ecs.Resource[grid](w)
		*g = grid{make([]float32, 100_000), map[uint16]struct{}{}}
		g.Cells[77] = odd
		for _, mark := range marks {
			g.Marks[mark] = struct{}{}
		}
		return must(scene.CaptureCheckpoint(w, types))
	}
	a, b := build(1, 2, 3, 9), build(2, 1, 3)
	allocations := testing.AllocsPerRun(1, func() {
		sameList(t, "differences", lines(a, b, nil),
			"grid.Cells[77]: 1 != 2", "grid.Marks[1]: absent != {}", "grid.Marks[2]: {} != absent", "grid.Marks[9]: {} != absent")
	})
	equal(t, "it allocates under 1,000 times", allocations < 1000, true)
}

func TestDiffNeedsNoNamesAndRefusesNothing(t *testing.T) {
	type odd struct {
		N  int
		To *int
	}
	a, b := newWorld(t), newWorld(t)
	e := a.Spawn(odd{1, new(1)})
	b.Spawn(odd{2, new(2)})
	found := slices.Collect(must(scene.Diff(a, b, nil)))
	equal(t, "differences", len(found), 2)
	equal(t, "the first", found[0], scene.Difference{Entity: e, Type: "scene_test.odd", Field: "N", A: int64(1), B: int64(2)})
	equal(t, "the second", found[1].Field, "To")
}

func TestDiffFindsSomethingJustWhenTheRunsDiffer(t *testing.T) {
	for seed := range uint64(6) {
		w := zoo(t, seed, 2, 60)
		menagerie.Populate(w, 60)
		run(t, w, 5+int(seed))
		then, stored := must(w.Snapshot()), must(scene.CaptureCheckpoint(w, menagerie.Types))
		run(t, w, 3)
		later := must(scene.CaptureCheckpoint(w, menagerie.Types))
		sameList(t, "a snapshot and its checkpoint", lines(then, stored, menagerie.Types))
		equal(t, "the world has moved on", len(lines(then, w, menagerie.Types)) > 10, true)
		w.Restore(then)
		sameList(t, "a snapshot and its world", lines(then, w, menagerie.Types))
		must(stored.Load(w, menagerie.Types))
		run(t, w, 3) // with other stamps
		sameList(t, "a replay", lines(later, w, menagerie.Types))
		sameList(t, "its hashes", differingHashes(later, w, menagerie.Types))
	}
}

func TestDiffComparesScenesOfTwoVersions(t *testing.T) {
	type (
		v1 struct{ N, Gone int16 }
		v2 struct{ N, New int64 }
	)
	a, b := newWorld(t), newWorld(t)
	a.Spawn(v1{5, 1})
	b.Spawn(v2{5, 2})
	sameList(t, "differences", lines(capture(t, a, scene.Types{"T": v1{}}), capture(t, b, scene.Types{"T": v2{}}), nil),
		"entity 0:1: T.Gone: 1 != absent", "entity 0:1: T.New: absent != 2")
}
