package main

import (
	"math/rand/v2"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

type (
	faces struct {
		ecs.Relation `ecs:"exclusive"`
	}
	arkFaces struct{ ark.RelationMarker }
	fire     struct{ Heat float64 }
)

// A standoff is sources that each face one of a tenth as many targets, of which a tenth burn.
type standoff struct {
	// warm adds the heat of a burning target to the positions of its sources.
	warm func()
	// light sets a target on fire, or puts it out.
	light func(target int, on bool)
	sum   func() float64
}

type fireFacers struct {
	ecs.Query
	Pos ecs.Write[position]
	Foe ecs.Join[faces, struct {
		ecs.Query
		Fire ecs.Read[fire]
	}]
}

func weftStandoff(n int, dice *rand.Rand) standoff {
	w := newWorld()
	targets, q := w.SpawnN(n/10, velocity{}), ecs.NewQuery[fireFacers](w)
	sources := w.SpawnN(n, position{})
	for _, source := range sources {
		ecs.Relate(w, source, targets[dice.IntN(len(targets))], faces{})
	}
	return standoff{warm: func() { weftWarm(q) }, light: func(target int, on bool) {
		if on {
			ecs.Add(w, targets[target], fire{1})
		} else {
			ecs.Remove[fire](w, targets[target])
		}
	}, sum: func() (sum float64) {
		for _, source := range sources {
			pos, _ := ecs.Get[position](w, source)
			sum += pos.X
		}
		return sum
	}}
}

//go:noinline
func weftWarm(q *fireFacers) {
	for c, rows := range q.Rows() {
		pos := q.Pos.Write(c)
		for i := range rows.In(c) {
			f, _ := q.Foe.To.Fire.Get(q.Foe.Target(c, i))
			pos[i].X += f.Heat
		}
	}
}

// Ark has no joins, but it keeps the sources of each target in a table, which a query can pick.
func arkStandoff(n int, dice *rand.Rand) standoff {
	w, targets := ark.NewWorld(1024, 16), make([]ark.Entity, n/10)
	foes, sources, fires := ark.NewMap[velocity](w), ark.NewMap2[position, arkFaces](w), ark.NewMap[fire](w)
	for i := range targets {
		targets[i] = foes.NewEntity(&velocity{})
	}
	for range n {
		sources.NewEntity(&position{}, &arkFaces{}, ark.RelIdx(1, targets[dice.IntN(len(targets))]))
	}
	burning, facing := ark.NewFilter1[fire](w), ark.NewFilter2[position, arkFaces](w)
	return standoff{warm: func() {
		for outer := burning.Query(); outer.Next(); {
			heat := outer.Get().Heat
			for inner := facing.Query(ark.RelIdx(1, outer.Entity())); inner.NextTable(); {
				pos, _ := inner.GetColumns()
				for i := range pos {
					pos[i].X += heat
				}
			}
		}
	}, light: func(target int, on bool) {
		if on {
			fires.Add(targets[target], &fire{1})
		} else {
			fires.Remove(targets[target])
		}
	}, sum: func() (sum float64) {
		for all := facing.Query(); all.Next(); {
			pos, _ := all.Get()
			sum += pos.X
		}
		return sum
	}}
}

// joining times warm. If changing is set, one fire is put out and another lit before each run, on the clock.
func joining(newStandoff func(int, *rand.Rand) standoff, changing bool) func(int) work {
	return func(n int) work {
		s, targets, turn := newStandoff(n, rand.New(rand.NewPCG(1, 1))), n/10, 0
		for i := range targets / 10 {
			s.light(i, true)
		}
		return work{result: s.sum, run: func() {
			if changing {
				s.light(turn%targets, false)
				s.light((turn+targets/10)%targets, true)
				turn++
			}
			s.warm()
		}}
	}
}
