package main

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

const familySize = 10

type (
	childOf struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
	arkChildOf struct{ ark.RelationMarker }
)

// families are parents that each have some children, and die with them.
type families struct {
	build, destroy func()
	count          func() float64
	// walk adds up the positions of each parent's children.
	walk func() float64
}

func weftFamilies(n int) families {
	w, parents := newWorld(), make([]ecs.Entity, n)
	head, child := ecs.NewArchetype[struct{ velocity }](w), ecs.NewArchetype[one](w)
	links, positions := ecs.NewRelated[childOf](w), ecs.NewLookup[position](w)
	return families{count: weftCount(w), build: func() {
		for i := range parents {
			parents[i] = head.Spawn(w, struct{ velocity }{})
			for range familySize {
				ecs.Relate(w, child.Spawn(w, one{position{X: 1}}), parents[i], childOf{})
			}
		}
	}, destroy: func() { w.Destroy(parents...) }, walk: func() float64 { return weftWalk(links, positions, parents) }}
}

//go:noinline
func weftWalk(links ecs.Related[childOf], positions ecs.Lookup[position], parents []ecs.Entity) (sum float64) {
	for _, parent := range parents {
		for child := range links.Sources(parent) {
			pos, _ := positions.Get(child)
			sum += pos.X
		}
	}
	return sum
}

func arkFamilies(n int) families {
	w, parents := ark.NewWorld(1024, 16), make([]ark.Entity, n)
	head, child := ark.NewMap[velocity](w), ark.NewMap2[position, arkChildOf](w)
	heads, children := ark.NewFilter1[velocity](w), ark.NewFilter2[position, arkChildOf](w)
	return families{count: arkCount(w), build: func() {
		for i := range parents {
			parents[i] = head.NewEntity(&velocity{})
			child.NewBatch(familySize, &position{X: 1}, &arkChildOf{}, ark.RelIdx(1, parents[i]))
		}
	}, destroy: func() {
		w.RemoveEntities(children.Batch(), nil)
		w.RemoveEntities(heads.Batch(), nil)
	}, walk: func() (sum float64) {
		for _, parent := range parents {
			query := children.Query(ark.RelIdx(1, parent))
			for query.Next() {
				pos, _ := query.Get()
				sum += pos.X
			}
		}
		return sum
	}}
}

func linking(newFamilies func(int) families) func(int) work {
	return func(n int) work {
		f := newFamilies(n)
		return work{run: f.build, reset: f.destroy, result: f.walk}
	}
}

func walking(newFamilies func(int) families) func(int) work {
	return func(n int) work {
		f, sum := newFamilies(n), 0.0
		f.build()
		return work{run: func() { sum = f.walk() }, result: func() float64 { return sum }}
	}
}

func ending(newFamilies func(int) families) func(int) work {
	return func(n int) work {
		f := newFamilies(n)
		return work{run: f.destroy, reset: f.build, result: f.count}
	}
}
