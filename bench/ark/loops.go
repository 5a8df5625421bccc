package main

import (
	"reflect"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

// A population calls add for each entity of a world with n movers, with a bit for each of its extras.
type population func(n int, add func(moves bool, extras int))

// scattered spreads the movers evenly over some archetypes.
func scattered(archetypes int) population {
	return func(n int, add func(bool, int)) {
		for i := range n {
			add(true, i%archetypes)
		}
	}
}

// outnumbered keeps the movers together, beside some times as many others in some archetypes.
func outnumbered(times, archetypes int) population {
	return func(n int, add func(bool, int)) {
		for range n {
			add(true, 0)
		}
		for i := range times * n {
			add(false, i%archetypes)
		}
	}
}

type movers struct {
	ecs.Query
	Pos ecs.Write[position]
	Vel ecs.Read[velocity]
}

func weftLoop(populate population, pass func(*movers)) func(int) work {
	return func(n int) work {
		w := newWorld()
		var components []any
		populate(n, func(moves bool, bits int) {
			components = append(components[:0], position{})
			if moves {
				components = append(components, velocity{1, 2})
			}
			for i, c := range extras {
				if bits>>i&1 != 0 {
					components = append(components, c)
				}
			}
			w.Spawn(components...)
		})
		q := ecs.NewQuery[movers](w)
		return work{run: func() { pass(q) }, result: func() (sum float64) {
			for pos := range ecs.Each(q.Pos) {
				sum += pos.X + pos.Y
			}
			return sum
		}}
	}
}

func weftEach(q *movers) {
	for pos, vel := range ecs.Each2(q.Pos, q.Vel) {
		pos.X += vel.X
		pos.Y += vel.Y
	}
}

func weftChunks(q *movers) {
	for c := range q.Chunks() {
		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
		for i := range pos {
			pos[i].X += vel[i].X
			pos[i].Y += vel[i].Y
		}
	}
}

type arkMovers = ark.Filter2[position, velocity]

func arkLoop(populate population, pass func(*arkMovers)) func(int) work {
	return func(n int) work {
		w := ark.NewWorld()
		velocities, base := ark.NewMap[velocity](w), []ark.ID{ark.ComponentID[position](w), ark.ComponentID[velocity](w)}
		var ids []ark.ID
		populate(n, func(moves bool, bits int) {
			ids = append(ids[:0], base[0])
			if moves {
				ids = append(ids, base[1])
			}
			for i, c := range extras {
				if bits>>i&1 != 0 {
					ids = append(ids, ark.TypeID(w, reflect.TypeOf(c)))
				}
			}
			if e := w.Unsafe().NewEntity(ids...); moves {
				velocities.Set(e, &velocity{1, 2})
			}
		})
		filter := ark.NewFilter2[position, velocity](w).Register()
		return work{run: func() { pass(filter) }, result: func() (sum float64) {
			query := filter.Query()
			for query.Next() {
				pos, _ := query.Get()
				sum += pos.X + pos.Y
			}
			return sum
		}}
	}
}

func arkEach(filter *arkMovers) {
	query := filter.Query()
	for query.Next() {
		pos, vel := query.Get()
		pos.X += vel.X
		pos.Y += vel.Y
	}
}

func arkTables(filter *arkMovers) {
	query := filter.Query()
	for query.NextTable() {
		pos, vel := query.GetColumns()
		for i := range pos {
			pos[i].X += vel[i].X
			pos[i].Y += vel[i].Y
		}
	}
}

func shuffle[T any](s []T) {
	ecs.NewRandom(1).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

func weftGet(n int) work {
	w, entities := newWorld(), make([]ecs.Entity, n)
	for i := range entities {
		entities[i] = w.Spawn(position{X: float64(i)})
	}
	shuffle(entities)
	lookup, sum := ecs.NewLookup[position](w), 0.0
	return work{run: func() { sum = weftSum(lookup, entities) }, result: func() float64 { return sum }}
}

//go:noinline
func weftSum(lookup ecs.Lookup[position], entities []ecs.Entity) (sum float64) {
	for _, e := range entities {
		pos, _ := lookup.Get(e)
		sum += pos.X
	}
	return sum
}

func arkGet(n int) work {
	mapper, entities := ark.NewMap[position](ark.NewWorld()), make([]ark.Entity, n)
	for i := range entities {
		entities[i] = mapper.NewEntity(&position{X: float64(i)})
	}
	shuffle(entities)
	sum := 0.0
	return work{run: func() { sum = arkSum(mapper, entities) }, result: func() float64 { return sum }}
}

//go:noinline
func arkSum(mapper *ark.Map[position], entities []ark.Entity) (sum float64) {
	for _, e := range entities {
		sum += mapper.Get(e).X
	}
	return sum
}
