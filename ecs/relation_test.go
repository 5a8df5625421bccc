package ecs_test

import (
	"iter"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/effort"
)

func ends[R any](links iter.Seq2[ecs.Entity, *R]) (entities []ecs.Entity) {
	for e := range links {
		entities = append(entities, e)
	}
	return entities
}

func TestLinksAreListedOldestFirstAndMoveNoRow(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e := w.SpawnN(4, Value{})
		version, likes := ecs.OrderVersion[Value](w), ecs.NewRelated[Likes](w)
		for i, pair := range [][2]int{{0, 3}, {0, 1}, {2, 1}, {0, 2}, {0, 1}, {1, 1}} {
			ecs.Relate(to, e[pair[0]], e[pair[1]], Likes{N: i})
		}
		ecs.Unrelate[Likes](to, e[0], e[2])
		flush()
		same(t, ends(likes.Targets(e[0])), []ecs.Entity{e[3], e[1]})
		same(t, ends(likes.Sources(e[1])), []ecs.Entity{e[0], e[2], e[1]})
		data, _ := likes.Get(e[0], e[1])
		same(t, []any{data.N, ecs.OrderVersion[Value](w)}, []any{4, version})
		to.Destroy(e[1])
		flush()
		same(t, ends(likes.Targets(e[0])), []ecs.Entity{e[3]})
		same(t, ends(likes.Sources(w.Spawn())), nil) // it has the slot that was liked
		panics(t, func() {
			for target := range likes.Targets(e[0]) {
				w.Destroy(target)
			}
		}, "inside a loop over the links of Likes")
	})
}

func TestAnExclusiveLinkReplacesTheOldOne(t *testing.T) {
	w := newWorld(t)
	child, first, second := w.Spawn(), w.Spawn(), w.Spawn()
	ecs.Relate(w, child, first, ChildOf{})
	ecs.Relate(w, child, second, ChildOf{})
	w.Destroy(first)
	same(t, ends(ecs.NewRelated[ChildOf](w).Targets(child)), []ecs.Entity{second})
}

func TestACascadeEndsOnACycleAMillionLong(t *testing.T) {
	effort.Slow(t)
	w := newWorld(t)
	ring := w.SpawnN(1_000_000)
	for i, e := range ring {
		ecs.Relate(w, e, ring[(i+1)%len(ring)], ChildOf{})
	}
	bystander := w.Spawn()
	ecs.Relate(w, bystander, ring[5], Likes{})
	w.Destroy(ring[123])
	same(t, []any{w.Len(), w.Alive(bystander)}, []any{1, true})
}

type countAdmirers struct {
	ecs.Query
	Value ecs.Write[Value]
	Likes ecs.Related[Likes]
}

func (j *countAdmirers) UpdateParallel(c ecs.Chunk) {
	for i, e := range c.Entities() {
		for _, likes := range j.Likes.Sources(e) {
			j.Value.At(c, i).N += likes.N
		}
	}
}

func TestParallelJobsReadLinks(t *testing.T) {
	w := newWorld(t, ecs.Workers(4))
	e := w.SpawnN(2000, Value{})
	for i := range e {
		ecs.Relate(w, e[i], e[i/2*2], Likes{N: i})
	}
	w.AddSystem("count", &countAdmirers{})
	step(t, w)
	same(t, []int{get[Value](t, w, e[1998]).N, get[Value](t, w, e[1999]).N}, []int{3997, 0})
}
