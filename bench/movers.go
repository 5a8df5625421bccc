package main

import (
	"math/rand/v2"
	"runtime"

	"github.com/weft/weft/ecs"
)

// The cases of the ECS core share these sizes, components and loops. Each timed
// loop is a top-level function that is not inlined, so that the compiler treats
// Weft's loops and the baselines' alike.

const rows16K, rows1M = 1 << 14, 1 << 20

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }

	mover struct {
		Pos position
		Vel velocity
	}
	movers struct {
		ecs.Query
		Pos ecs.Write[position]
		Vel ecs.Read[velocity]
	}
)

// drift is every mover's velocity. Its multiples are exact.
var drift = velocity{1, 2}

var rowCounts = []struct {
	name string
	n    int
}{{"16K", rows16K}, {"1M", rows1M}}

// moverWorld returns a world of n movers that stays on one thread.
func moverWorld(n int) (*ecs.World, *movers) {
	w := ecs.NewWorld(ecs.Workers(1))
	ecs.NewArchetype[mover](w).SpawnN(w, n, mover{Vel: drift})
	return w, ecs.NewQuery[movers](w)
}

//go:noinline
func moveSlices(pos []position, vel []velocity) {
	vel = vel[:len(pos)]
	for i := range pos {
		pos[i].X += vel[i].X
		pos[i].Y += vel[i].Y
	}
}

//go:noinline
func moveChunks(q *movers) {
	for c := range q.Chunks() {
		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
		for i := range pos {
			pos[i].X += vel[i].X
			pos[i].Y += vel[i].Y
		}
	}
}

//go:noinline
func moveEach(q *movers) {
	for pos, vel := range ecs.Each2(q.Pos, q.Vel) {
		pos.X += vel.X
		pos.Y += vel.Y
	}
}

// plainPass is position += velocity over two slices of n rows.
func plainPass(n int) timing {
	pos, vel := make([]position, n), make([]velocity, n)
	fill(vel, drift)
	return timing{name: "plain slice loop", run: func() { moveSlices(pos, vel) }}
}

//go:noinline
func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// each makes t report its time for each of n units.
func (t timing) each(n int, unit string) timing {
	t.per, t.unit = n, unit
	return t
}

// A mill makes passes over n movers and counts them, so that their positions
// can be checked.
type mill struct {
	q         *movers
	n, passes int
}

func (m *mill) timing(name string, pass func(*movers), t target) timing {
	return timing{name: name, target: t, run: func() { pass(m.q); m.passes++ }}.each(m.n, "row")
}

func (m *mill) check(b *bench) {
	checkAll(b, m.q.Pos.AppendTo(nil), m.n, position{drift.X * float64(m.passes), drift.Y * float64(m.passes)})
}

// checkAll ends the case unless got is n times want.
func checkAll[T comparable](b *bench, got []T, n int, want T) {
	b.check(len(got) == n, "%d entities have a %T, want %d", len(got), want, n)
	for i, v := range got {
		if v != want {
			b.check(false, "%T %d is %v, want %v", v, i, v, want)
		}
	}
}

type marker[T any] struct{}

var markers = []any{
	marker[[0]int]{}, marker[[1]int]{}, marker[[2]int]{}, marker[[3]int]{}, marker[[4]int]{},
	marker[[5]int]{}, marker[[6]int]{}, marker[[7]int]{}, marker[[8]int]{}, marker[[9]int]{},
	marker[[10]int]{}, marker[[11]int]{}, marker[[12]int]{}, marker[[13]int]{},
}

// marked adds one tag to components for each bit of kind, which makes an
// archetype for each kind.
func marked(kind int, components ...any) []any {
	for bit, m := range markers {
		if kind>>bit&1 != 0 {
			components = append(components, m)
		}
	}
	return components
}

func seeded() *rand.Rand { return rand.New(ecs.NewRandom(1)) }

// shuffle is Fisher and Yates's, spelled out so that a peer's program can visit
// its entities in the very same order.
func shuffle[T any](s []T) {
	random := ecs.NewRandom(1)
	for i := len(s) - 1; i > 0; i-- {
		j := random.Uint64() % uint64(i+1)
		s[i], s[j] = s[j], s[i]
	}
}

// liveHeap returns the bytes that are reachable now.
func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the first leaves what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
