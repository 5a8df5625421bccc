package ecs_test

import (
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/weft/weft/ecs"
)

func TestEntitiesPrintSortAndMarshal(t *testing.T) {
	w := newWorld(t)
	entities := w.SpawnN(3)
	w.Destroy(entities[1])
	entities[1] = w.Spawn()
	same(t, slices.IsSorted(entities), true)
	text, err := json.Marshal(append(entities, 0))
	must(t, err)
	same(t, string(text), `["0:1","1:2","2:1","none"]`)
	var back []ecs.Entity
	must(t, json.Unmarshal(text, &back))
	same(t, back, append(entities, 0))
	same(t, w.Alive(0), false)
	for _, bad := range []string{"", "1", "1:0", "a:1", "1:2147483649", "4294967296:1"} {
		says(t, new(ecs.Entity).UnmarshalText([]byte(bad)), "is not an entity")
	}
}

func TestStaleHandlesReachNothing(t *testing.T) {
	for _, n := range []int{1, 100_000} {
		w := newWorld(t)
		old := w.SpawnN(n, Value{1})
		w.Destroy(old...)
		fresh := w.SpawnN(n, Value{9})
		same(t, len(slices.Compact(sorted(slices.Concat(old, fresh)...))), 2*n)
		a := old[0]
		_, found := ecs.Get[Value](w, a)
		same(t, []bool{found, w.Alive(a), ecs.Has[Value](w, a), ecs.IsEnabled[Value](w, a)}, make([]bool, 4))
		panics(t, func() { ecs.Set(w, a, Value{2}) }, "dead")
		panics(t, func() { ecs.Add(w, a, Tag{}) }, "dead")
		panics(t, func() { ecs.Remove[Value](w, a) }, "dead")
		w.Destroy(old...)
		same(t, ecs.NewQuery[reading[Value]](w).R.AppendTo(nil), slices.Repeat([]Value{{9}}, n))
	}
}

func TestTagsOfSizeZeroStayApart(t *testing.T) {
	type other struct{}
	w := newWorld(t)
	tagged := w.SpawnN(10_000, Tag{})
	w.SpawnN(5, other{})
	first := w.Spawn(Tag{}, Value{1})
	w.Spawn(Tag{}, Value{2})
	w.Spawn(Tag{}, Value{3})
	w.Destroy(first)
	same(t, []int{count[Tag](w), count[other](w)}, []int{10_002, 5})
	same(t, ecs.NewQuery[reading[Value]](w).R.AppendTo(nil), []Value{{3}, {2}})
	same(t, ecs.Has[other](w, tagged[0]), false)
	same(t, len(ecs.NewQuery[reading[Tag]](w).R.AppendTo(nil)), 10_002)
}

func TestEachMoveCanMakeItsOwnDestination(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		entities := make([]ecs.Entity, 1000)
		for i := range entities {
			entities[i] = w.Spawn(Value{i})
		}
		for i, e := range entities {
			ecs.Add(to, e, Team{N: i})
		}
		flush()
		sum, q := 0, ecs.NewQuery[reading[Value]](w)
		for v := range ecs.Each(q.R) {
			sum += v.N
		}
		same(t, sum, 499_500)
		same(t, sorted(q.AppendEntities(nil)...), entities)
		for i, e := range entities {
			same(t, get[Value](t, w, e).N, i)
		}
	})
}

type references struct {
	Slice  []int
	String string
	Map    map[int]int
	Any    any
}

// boxed is a single pointer, which an interface holds in its own word.
type boxed struct{ P *int }

func referencesTo(i int) references {
	return references{[]int{i, i + 1, i + 2}, strconv.Itoa(i + 1000), map[int]int{i: i}, &Value{i}}
}

func TestValuesSurviveCollectionWhileTheyMove(t *testing.T) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var junk [][]int
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
				junk = append(junk[:0], slices.Collect(slices.Chunk(slices.Repeat([]int{-1}, 3000), 3))...)
				for i := range junk {
					junk[i] = slices.Clone(junk[i])
				}
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		entities := make([]ecs.Entity, 1000)
		for i := range entities {
			entities[i] = w.Spawn(boxed{new(i)})
			ecs.Add(to, entities[i], referencesTo(i))
		}
		runtime.GC() // while the values wait in the buffer
		for round := range 100 {
			for i, e := range entities {
				switch {
				case i%3 == 0 && round >= 50:
					to.Destroy(e)
				case (i/2+round)%2 == 0:
					ecs.Add(to, e, Tag{})
				default:
					ecs.Remove[Tag](to, e)
				}
			}
			flush()
		}
		for i, e := range entities {
			if i%3 != 0 {
				same(t, get[references](t, w, e), referencesTo(i))
				same(t, *get[boxed](t, w, e).P, i)
			}
		}
	})
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestChurnLeavesChunksFullAndMemoryFlat(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	random, cmd := ecs.NewRandom(1), ecs.NewCommands(w)
	entities := w.SpawnN(20_000, Position{}, Team{})
	var early uint64
	for frame := range 600 {
		for range 200 {
			switch i := random.IntN(len(entities)); random.IntN(4) {
			case 0:
				w.Destroy(entities[i])
				entities[i] = w.Spawn(Position{}, Team{})
			case 1:
				ecs.Add(cmd, entities[i], Velocity{})
			case 2:
				ecs.Remove[Velocity](w, entities[i])
			default:
				ecs.Set(cmd, entities[i], Team{N: random.IntN(2)})
			}
		}
		w.Destroy(w.Spawn(Team{N: 2 + frame})) // a table that is never used again
		must(t, cmd.Playback())
		if step(t, w); frame == 300 {
			early = heapInUse()
		}
	}
	if late := heapInUse(); late > early+early/20 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	sparse := 0
	for c := range ecs.NewQuery[having[Position]](w).Chunks() {
		if c.Len() <= 128 {
			sparse++
		}
	}
	if sparse > 4 {
		t.Errorf("%d chunks of 4 tables are half empty", sparse)
	}
	must(t, w.Check())
}

func TestUnusedMemoryIsGivenBack(t *testing.T) {
	type big struct{ Bytes [1024]byte }
	w := newWorld(t)
	before := heapInUse()
	w.Destroy(w.SpawnN(20_000, big{})...)
	for range 100 {
		step(t, w)
	}
	if after := heapInUse(); after > before+1<<20 {
		t.Errorf("%d of 20 MB are still held", after-before)
	}
}

type tally struct{ n int }

func (s *tally) ResetState()            { s.n = 0 }
func (s *tally) SaveState() any         { return s.n }
func (s *tally) RestoreState(state any) { s.n, _ = state.(int) }

func TestResetRepeatsARunWithoutAllocating(t *testing.T) {
	w := turbulentWorld(0, 2)
	defer w.Close()
	run := func(seed uint64) []uint64 {
		ecs.Resource[tally](w).n = 5
		w.Reset(seed)
		same(t, []int{w.Len(), int(w.Tick()), ecs.Resource[tally](w).n}, []int{0, 0, 0})
		w.SpawnN(500, Value{}, Aim{})
		return hashes(t, w, 5)
	}
	first, other := run(1), run(2)
	same(t, run(1), first)
	same(t, slices.Equal(first, other), false)

	type mover struct{ Position Position }
	movers, before := ecs.NewArchetype[mover](w), runtime.MemStats{}
	movers.SpawnN(w, 100_000, mover{})
	runtime.ReadMemStats(&before)
	w.Reset(0)
	movers.SpawnN(w, 100_000, mover{})
	after := runtime.MemStats{}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100_000 {
		t.Errorf("filling the world again allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

type Squad struct {
	ecs.Shared
	Leader ecs.Entity
}

func TestEntitiesMoveBetweenWorlds(t *testing.T) {
	for _, whole := range []bool{true, false} {
		src, dst := newWorld(t), newWorld(t)
		dst.SpawnN(300, Value{-1}, Shield{})
		dead, stays := src.Spawn(), src.Spawn(Value{5})
		src.Destroy(dead)
		leader := src.Spawn(Aim{dead}, Score{N: 4}, []Item{{A: 1}, {A: 2}, {A: 3}, {A: 4}})
		crowd := src.SpawnN(600, Value{7}, Shield{}, Aim{leader}, Squad{Leader: leader})
		ecs.SetEnabled[Shield](src, crowd[3], false)
		ecs.Append(src, crowd[0], ecs.Linked{Entity: leader})
		ecs.Relate(src, crowd[1], leader, Likes{N: 2})
		ecs.Relate(src, crowd[2], stays, Likes{})

		move := dst.Merge
		if !whole {
			move = func(src *ecs.World) (func(ecs.Entity) ecs.Entity, error) { return dst.Import(src, crowd...) }
		}
		remap, err := move(src)
		must(t, err)
		same(t, []bool{src.Alive(leader), src.Alive(stays), dst.Alive(remap(stays))}, []bool{false, !whole, whole})
		same(t, get[Aim](t, dst, remap(crowd[599])).At, remap(leader))
		same(t, get[Squad](t, dst, remap(crowd[599])).Leader, remap(leader))
		same(t, get[Aim](t, dst, remap(leader)).At, 0)
		same(t, len(ecs.Elements[Item](dst, remap(leader))), 4)
		same(t, []int{count[Shield](dst), get[Score](t, dst, remap(leader)).N}, []int{899, 4})
		likes := ecs.NewRelated[Likes](dst)
		data, _ := likes.Get(remap(crowd[1]), remap(leader))
		_, kept := likes.Target(remap(crowd[2]))
		same(t, []any{data.N, kept}, []any{2, whole})

		// Both go on as before, and do not share memory.
		src.SpawnN(1000, Value{8}, Shield{}, Aim{})
		same(t, []bool{src.Alive(dead), src.Alive(crowd[5])}, []bool{false, false})
		same(t, get[Value](t, dst, remap(crowd[300])).N, 7)
		dst.DestroyAll(ecs.NewQuery[having[Value]](dst))
		dst.SpawnN(1000, Value{}, Shield{})
	}
}

func TestHiddenReferencesDoNotMove(t *testing.T) {
	src, dst := newWorld(t), newWorld(t)
	e := src.Spawn(grudges{})
	_, merged := dst.Merge(src)
	_, imported := dst.Import(src, e)
	says(t, errors.Join(merged, imported), "Merge: grudges.Against", "Import: grudges.Against", "RemapEntities")
	same(t, []int{src.Len(), dst.Len()}, []int{1, 0})
}

func TestTheSizeOfPagesChangesNoResult(t *testing.T) {
	run := func(options ...ecs.Option) uint64 {
		w := newWorld(t, options...)
		w.Destroy(w.SpawnN(300_000, Position{X: 1})[1000:]...)
		return w.Hash()
	}
	same(t, run(ecs.NoHugePages()), run())
}
