package main

import (
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/weft/weft/ecs"
)

const indexKeys, indexProbes = 1_000_000, 1 << 16

type netID struct{ ID uint64 }

// greeter looks one key up in each frame.
type greeter struct {
	ByID  ecs.Index[netID, uint64] `ecs:"unique"`
	key   uint64
	found ecs.Entity
}

func (g *greeter) Update() { g.found, _ = g.ByID.Get(g.key) }

type netIDs struct {
	ecs.Query
	ID ecs.Write[netID]
}

//go:noinline
func rebuildMap(q *netIDs) map[uint64]ecs.Entity {
	byID := make(map[uint64]ecs.Entity, q.Count())
	for c := range q.Chunks() {
		ids := q.ID.Read(c)
		for i, e := range c.Entities() {
			byID[ids[i].ID] = e
		}
	}
	return byID
}

func benchIndex(b *bench) {
	w, dice := ecs.NewWorld(ecs.Workers(1)), rand.New(rand.NewPCG(1, 1))
	defer w.Close()
	entities, q := w.SpawnN(indexKeys, netID{}), ecs.NewQuery[netIDs](w)
	for id := range ecs.Each(q.ID) {
		id.ID = dice.Uint64()
	}
	ids, keys := q.ID.AppendTo(nil), make([]uint64, indexProbes)
	for i := range keys {
		keys[i] = ids[dice.IntN(indexKeys)].ID
	}
	index, byID, job := ecs.NewIndex[netID, uint64](w), rebuildMap(q), &greeter{key: ids[0].ID}
	w.AddSystem("greet", job)
	frame := func() { b.must(w.Update(time.Second / 60)) }
	frame()

	var got, want ecs.Entity
	b.compare(timing{name: "a Go map", per: indexProbes, run: func() {
		want = 0
		for _, key := range keys {
			want += byID[key]
		}
	}}, timing{name: "look-up", per: indexProbes, unit: "look-up", target: atMost(1.5), run: func() {
		got = 0
		for _, key := range keys {
			e, _ := index.Get(key)
			got += e
		}
	}})
	b.check(got == want && job.found == entities[0], "the index and the map differ")

	rekey := func() {
		for range 1000 {
			ecs.Set(w, entities[1+dice.IntN(indexKeys-1)], netID{dice.Uint64()})
		}
	}
	b.compare(timing{name: "rebuilding a map", reset: runtime.GC, run: func() { byID = rebuildMap(q) }},
		timing{name: "idle", target: atMost(0.01), run: frame}, timing{name: "1000-writes", reset: rekey, run: frame})
}
