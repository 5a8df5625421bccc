package main

import (
	"math"

	"github.com/weft/weft/ecs"
)

//go:generate go tool weftvec

// Position is where a bird is, with both coordinates in [0, side).
type Position struct{ Vec }

// Heading is the unit vector along which a bird flies.
type Heading struct{ Vec }

// Stats is a resource that describes the flock.
type Stats struct {
	// Alignment is 0 if birds fly regardless of their neighbours, and 1 if exactly with them.
	Alignment float64
}

const (
	speed   = 4.0 // in units of sight a second
	agility = 6.0 // how quickly a bird turns
	crowded = 0.5 // the distance within which birds push each other away
	density = 2.0 // birds in a square unit
)

func newFlock(birds, workers int) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(workers))
	side := max(3, int(math.Sqrt(float64(birds)/density)))
	*ecs.Resource[Grid](w) = newGrid(side)
	random := ecs.NewRandom(1)
	for range birds {
		at, toward := Vec{random.Float64(), random.Float64()}, Vec{random.Float64() - 0.5, random.Float64() - 0.5}
		w.Spawn(Position{at.Scale(float64(side))}, Heading{toward.Unit()})
	}
	w.AddSystem("flock", &Index{}, &Steer{}, &Fly{})
	return w
}

// Index copies every bird into the grid.
type Index struct {
	ecs.Query
	Pos     ecs.Read[Position]
	Heading ecs.Read[Heading]
	Grid    ecs.WriteRes[Grid]
}

// Update is single-threaded, so it may write the resource.
func (j *Index) Update() {
	grid := j.Grid.Get()
	for c, rows := range j.Rows() {
		pos, headings := j.Pos.Read(c), j.Heading.Read(c)
		for i := range rows.In(c) {
			grid.Add(pos[i].Vec, headings[i].Vec)
		}
	}
	grid.Sort()
}

// Steer turns each bird with, towards and away from its neighbours. It reads
// them from the grid, so it does not matter which have already turned.
type Steer struct {
	ecs.Query
	Pos       ecs.Read[Position]
	Heading   ecs.Write[Heading]
	Grid      ecs.ReadRes[Grid]
	Time      ecs.Time
	Agreement ecs.Reduce[float64]
	Stats     ecs.WriteRes[Stats]
}

// UpdateParallel runs on all workers at once.
func (j *Steer) UpdateParallel(c ecs.Chunk) {
	*j.Agreement.For(c) += steerVec(j.Heading.Write(c), j.Pos.Read(c), j.Grid.Get(), agility*j.Time.Delta())
}

// steer returns how well the birds agreed with their neighbours.
//
//weft:vectorize
func steer(headings []Heading, pos []Position, grid *Grid, turn float64) (agreement float64) {
	for i := range headings {
		var along, centre, away Vec
		grid.Neighbours(pos[i].Vec, func(offset, heading Vec) {
			along, centre = along.Add(heading), centre.Add(offset)
			if offset.Dot(offset) < crowded*crowded {
				away = away.Add(offset.Scale(-1))
			}
		})
		along = along.Unit()
		agreement += along.Dot(headings[i].Vec)
		wish := along.Add(centre.Unit().Scale(0.2)).Add(away.Unit().Scale(1.2))
		headings[i].Vec = headings[i].Add(wish.Scale(turn)).Unit()
	}
	return agreement
}

// EndParallel runs alone, after the workers.
func (j *Steer) EndParallel() {
	sum := j.Agreement.Fold(func(total, part float64) float64 { return total + part })
	j.Stats.Get().Alignment = sum / float64(j.Count())
}

// Fly moves the birds.
type Fly struct {
	ecs.Query
	Pos     ecs.Write[Position]
	Heading ecs.Read[Heading]
	Grid    ecs.ReadRes[Grid]
	Time    ecs.Time
}

// UpdateParallel runs on all workers at once.
func (j *Fly) UpdateParallel(c ecs.Chunk) {
	flyVec(j.Pos.Write(c), j.Heading.Read(c), j.Grid.Get(), speed*j.Time.Delta())
}

//weft:vectorize
func fly(pos []Position, headings []Heading, grid *Grid, step float64) {
	for i, heading := range headings {
		pos[i].Vec = grid.Wrap(pos[i].Add(heading.Scale(step)))
	}
}
