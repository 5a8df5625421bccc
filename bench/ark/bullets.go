package main

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

//go:generate go tool weftvec

// Each frame a fiftieth of the bullets are new. One lives for 1 to 99 frames, and
// catches fire or goes out whenever a multiple of 20 is left.

type (
	place   struct{ X, Y float32 }
	heading struct{ X, Y float32 }
	life    struct{ Frames int32 }
	burning struct{ Heat float32 }

	bullet struct {
		Place   place
		Heading heading
		Life    life
	}
)

const meanLife, settlingFrames = 50, 200

func newBullet(random *ecs.Random) bullet {
	return bullet{Heading: heading{float32(random.IntN(9)), 1}, Life: life{int32(1 + random.IntN(2*meanLife-1))}}
}

// fly moves and ages the bullets, and appends the rows of those to which something happens.
//
//weft:vectorize
func fly(places []place, headings []heading, lives []life, due []int32) []int32 {
	for i := range places {
		places[i].X += headings[i].X
		places[i].Y += headings[i].Y
		lives[i].Frames--
		if lives[i].Frames%20 == 0 {
			due = append(due, int32(i))
		}
	}
	return due
}

type flight = func([]place, []heading, []life, []int32) []int32

type shoot struct {
	Bullets ecs.Archetype[bullet]
	Cmd     ecs.Commands
	random  *ecs.Random
	count   int
}

func (j *shoot) Update() {
	for range j.count {
		j.Bullets.Spawn(j.Cmd, newBullet(j.random))
	}
}

type flying struct {
	ecs.Query
	Place   ecs.Write[place]
	Heading ecs.Read[heading]
	Life    ecs.Write[life]
	Burning ecs.Read[burning] `ecs:"optional"`
	Cmd     ecs.Commands
	fly     flight
	due     []int32
}

func (j *flying) Update() {
	for c := range j.Chunks() {
		lives, entities, burns := j.Life.Write(c), c.Entities(), j.Burning.Has(c)
		j.due = j.fly(j.Place.Write(c), j.Heading.Read(c), lives, j.due[:0])
		for _, i := range j.due {
			switch {
			case lives[i].Frames == 0:
				j.Cmd.Destroy(entities[i])
			case burns:
				ecs.Remove[burning](j.Cmd, entities[i])
			default:
				ecs.Add(j.Cmd, entities[i], burning{1})
			}
		}
	}
}

func weftBullets(fly flight) func(int) work {
	return func(n int) work {
		w, job := newWorld(), &flying{fly: fly}
		w.AddSystem("bullets", job, &shoot{random: ecs.NewRandom(1), count: n / meanLife})
		return settled(work{run: func() { must(w.Update(0)) }, result: func() (sum float64) {
			for c := range job.Chunks() {
				sum += digest(job.Place.Read(c), job.Burning.Has(c))
			}
			return sum
		}})
	}
}

// arkBullets gathers the entities to change during the loop, and changes them after it.
func arkBullets(n int) work {
	w, random := ark.NewWorld(), ecs.NewRandom(1)
	bullets, fire := ark.NewMap3[place, heading, life](w), ark.NewMap[burning](w)
	filter := ark.NewFilter3[place, heading, life](w).Register()
	var due []int32
	var dead, lit, doused []ark.Entity
	frame := func() {
		dead, lit, doused = dead[:0], lit[:0], doused[:0]
		query := filter.Query()
		for query.NextTable() {
			places, headings, lives := query.GetColumns()
			entities := query.Entities()
			burns := fire.Has(entities[0])
			due = fly(places, headings, lives, due[:0])
			for _, i := range due {
				switch {
				case lives[i].Frames == 0:
					dead = append(dead, entities[i])
				case burns:
					doused = append(doused, entities[i])
				default:
					lit = append(lit, entities[i])
				}
			}
		}
		for _, e := range dead {
			w.RemoveEntity(e)
		}
		for _, e := range doused {
			fire.Remove(e)
		}
		for _, e := range lit {
			fire.Add(e, &burning{1})
		}
		bullets.NewBatchFn(n/meanLife, func(_ ark.Entity, p *place, h *heading, l *life) {
			b := newBullet(random)
			*p, *h, *l = b.Place, b.Heading, b.Life
		})
	}
	return settled(work{run: frame, result: func() (sum float64) {
		query := filter.Query()
		for query.NextTable() {
			places, _, _ := query.GetColumns()
			sum += digest(places, fire.Has(query.Entities()[0]))
		}
		return sum
	}})
}

// settled runs frames until as many bullets die as are born.
func settled(w work) work {
	for range settlingFrames {
		w.run()
	}
	return w
}

// digest is a sum of whole numbers, so the order of the bullets does not matter.
func digest(places []place, burns bool) (sum float64) {
	for _, p := range places {
		sum += float64(p.X + p.Y)
	}
	if burns {
		sum *= 3
	}
	return sum
}
