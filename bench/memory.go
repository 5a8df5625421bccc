package main

import (
	"runtime"
	"runtime/metrics"

	"github.com/weft/weft/ecs"
)

func benchMemory(b *bench) {
	const componentBytes, archetypes = 32, 4096
	dense := heapOf(b, rows1M, func(w *ecs.World) { ecs.NewArchetype[mover](w).SpawnN(w, rows1M, mover{}) })
	b.figure("entity", dense/rows1M-componentBytes, "bytes beyond its components", upTo(20))
	sparse := heapOf(b, archetypes, func(w *ecs.World) {
		for kind := range archetypes {
			w.Spawn(marked(kind, position{})...)
		}
	})
	b.figure("4096-archetypes", sparse/1e6, "MB", upTo(16))
}

// heapOf returns the bytes of a world in which populate makes n entities.
func heapOf(b *bench, n int, populate func(*ecs.World)) float64 {
	before := liveHeap()
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	populate(w)
	b.check(w.Len() == n, "the world has %d entities, want %d", w.Len(), n)
	return liveHeap() - before
}

// benchGCMark holds 10M movers first as heap objects and then as entities.
func benchGCMark(b *bench) {
	const n = 10_000_000
	objects := make([]*mover, n)
	for i := range objects {
		objects[i] = &mover{Vel: drift}
	}
	baseline := markingTime()
	runtime.KeepAlive(objects)

	w, q := moverWorld(n)
	defer w.Close()
	b.report(timing{target: atMost(0.05)}, markingTime(), "heap objects", baseline)
	b.check(q.Count() == n, "the world has %d movers", q.Count())
}

// markingTime returns the median processor time, over all cores, that a
// collection spends on marking.
func markingTime() float64 {
	spent := func() (ns float64) {
		samples := []metrics.Sample{
			{Name: "/cpu/classes/gc/mark/assist:cpu-seconds"},
			{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"},
			{Name: "/cpu/classes/gc/mark/idle:cpu-seconds"},
		}
		runtime.GC()
		metrics.Read(samples)
		for _, s := range samples {
			ns += s.Value.Float64() * 1e9
		}
		return ns
	}
	times, last := make([]float64, minRounds), spent()
	for i := range times {
		now := spent()
		times[i] = now - last
		last = now
	}
	return median(times)
}

// benchChurn iterates over 1M movers after each has, on average, been replaced
// or moved to another archetype four times.
func benchChurn(b *bench) {
	w, q := moverWorld(rows1M)
	defer w.Close()
	capacity := 0
	for c := range q.Chunks() {
		capacity = max(capacity, c.Len())
	}
	entities, kind, random := q.AppendEntities(nil), ecs.NewArchetype[mover](w), seeded()
	churn := func() (heap float64) {
		for range 2 * rows1M {
			switch e := &entities[random.IntN(rows1M)]; random.IntN(4) {
			case 0:
				w.Destroy(*e)
				*e = kind.Spawn(w, mover{Vel: drift})
			case 1:
				flip[payload[[1]int]](w, *e)
			case 2:
				flip[payload[[2]int]](w, *e)
			case 3:
				flip[marker[[0]int]](w, *e)
			}
		}
		return liveHeap()
	}
	halfway, end := churn(), churn()
	runtime.KeepAlive(entities)
	b.must(w.Check())

	chunks := 0
	for range q.Chunks() {
		chunks++
	}
	compareLoops(b, "", q, rows1M, atMost(1.3))
	b.figure("empty-rows", 100-100*rows1M/float64(chunks*capacity), "%", upTo(50))
	b.figure("heap-growth", 100*(end/halfway-1), "% in the second half", upTo(10))
}

// flip removes an entity's T, or adds one.
func flip[T any](w *ecs.World, e ecs.Entity) {
	if ecs.Has[T](w, e) {
		ecs.Remove[T](w, e)
	} else {
		ecs.Add(w, e, *new(T))
	}
}
