package main

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

// A manner says whether a change is made by a call for each entity, or by one for all.
type manner bool

const singly, atOnce manner = true, false

type (
	placed struct {
		ecs.Query
		_ ecs.With[position]
	}
	moving struct {
		ecs.Query
		_ ecs.With[velocity]
	}
)

// A crowd is a world with n entities of one archetype, or none.
type crowd struct {
	create, destroy func(manner)
	count           func() float64
}

func weftCrowd[B any](w *ecs.World, n int, entities *[]ecs.Entity) crowd {
	archetype, all := ecs.NewArchetype[B](w), ecs.NewQuery[placed](w)
	var zero B
	return crowd{count: weftCount(w), create: func(how manner) {
		if how == atOnce {
			archetype.SpawnN(w, n, zero)
			return
		}
		made := (*entities)[:0]
		for range n {
			made = append(made, archetype.Spawn(w, zero))
		}
		*entities = made
	}, destroy: func(how manner) {
		if how == atOnce {
			w.DestroyAll(all)
			return
		}
		for _, e := range *entities {
			w.Destroy(e)
		}
	}}
}

func arkCrowd(w *ark.World, m maker, n int, entities *[]ark.Entity) crowd {
	all := ark.NewFilter1[position](w).Register()
	return crowd{count: arkCount(w), create: func(how manner) {
		if how == atOnce {
			m.batch(n)
		} else {
			*entities = m.single(n, (*entities)[:0])
		}
	}, destroy: func(how manner) {
		if how == atOnce {
			w.RemoveEntities(all.Batch(), nil)
			return
		}
		for _, e := range *entities {
			w.RemoveEntity(e)
		}
	}}
}

func (c crowd) creating(how manner) work {
	return work{run: func() { c.create(how) }, reset: func() { c.destroy(atOnce) }, result: c.count}
}

func (c crowd) destroying(how manner) work {
	return work{run: func() { c.destroy(how) }, reset: func() { c.create(how) }, result: c.count}
}

// renewing creates the entities in a new world each time, which has to obtain their memory.
func renewing(newCrowd func() crowd, how manner) work {
	var c crowd
	return work{run: func() { c.create(how) }, reset: func() { c = newCrowd() }, result: func() float64 { return c.count() }}
}

func weftCreate[B any](how manner) func(int) work {
	return func(n int) work { return weftCrowd[B](newWorld(), n, new([]ecs.Entity)).creating(how) }
}

func weftDestroy[B any](how manner) func(int) work {
	return func(n int) work { return weftCrowd[B](newWorld(), n, new([]ecs.Entity)).destroying(how) }
}

func weftCreateNew(how manner) func(int) work {
	return func(n int) work {
		entities := new([]ecs.Entity)
		return renewing(func() crowd { return weftCrowd[two](newWorld(), n, entities) }, how)
	}
}

func newArkCrowd(newMaker func(*ark.World) maker, n int, entities *[]ark.Entity) crowd {
	w := ark.NewWorld()
	return arkCrowd(w, newMaker(w), n, entities)
}

func arkCreate(newMaker func(*ark.World) maker, how manner) func(int) work {
	return func(n int) work { return newArkCrowd(newMaker, n, new([]ark.Entity)).creating(how) }
}

func arkDestroy(newMaker func(*ark.World) maker, how manner) func(int) work {
	return func(n int) work { return newArkCrowd(newMaker, n, new([]ark.Entity)).destroying(how) }
}

func arkCreateNew(how manner) func(int) work {
	return func(n int) work {
		entities := new([]ark.Entity)
		return renewing(func() crowd { return newArkCrowd(arkTwo, n, entities) }, how)
	}
}

// weftToggle gives each entity a velocity, and takes it away again.
func weftToggle[B any](how manner) func(int) work {
	return func(n int) work {
		w := newWorld()
		var entities []ecs.Entity
		weftCrowd[B](w, n, &entities).create(singly)
		all, movers := ecs.NewQuery[placed](w), ecs.NewQuery[moving](w)
		result := func() float64 { return float64(all.Count() - movers.Count()) }
		if how == atOnce {
			return work{result: result, run: func() {
				ecs.AddAll(w, all, velocity{})
				ecs.RemoveAll[velocity](w, movers)
			}}
		}
		return work{result: result, run: func() {
			for _, e := range entities {
				ecs.Add(w, e, velocity{})
			}
			for _, e := range entities {
				ecs.Remove[velocity](w, e)
			}
		}}
	}
}

func arkToggle(newMaker func(*ark.World) maker, how manner) func(int) work {
	return func(n int) work {
		w := ark.NewWorld()
		entities, velocities := newMaker(w).single(n, nil), ark.NewMap[velocity](w)
		all, movers := ark.NewFilter1[position](w).Register(), ark.NewFilter1[velocity](w).Register()
		result := func() float64 {
			a, m := all.Query(), movers.Query()
			defer a.Close()
			defer m.Close()
			return float64(a.Count() - m.Count())
		}
		if how == atOnce {
			return work{result: result, run: func() {
				velocities.AddBatchFn(all.Batch(), nil)
				velocities.RemoveBatch(movers.Batch(), nil)
			}}
		}
		return work{result: result, run: func() {
			for _, e := range entities {
				velocities.AddFn(e, nil)
			}
			for _, e := range entities {
				velocities.Remove(e)
			}
		}}
	}
}

func weftNewWorld(int) work {
	var w *ecs.World
	return work{run: func() { w = newWorld() }, result: func() float64 { return weftCount(w)() }}
}

func arkNewWorld(int) work {
	var w *ark.World
	return work{run: func() { w = ark.NewWorld() }, result: func() float64 { return arkCount(w)() }}
}
