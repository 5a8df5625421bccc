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
	sight   = 1.0 // how far a bird sees
	speed   = 4.0 // in units a second
	agility = 6.0 // how quickly a bird turns
	crowded = 0.5 // the distance within which birds push each other away
	density = 2.0 // birds in a square unit
)

func newFlock(birds, workers int) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(workers))
	side := max(3, math.Floor(math.Sqrt(float64(birds)/density)))
	random := ecs.NewRandom(1)
	for range birds {
		at, toward := Vec{random.Float64(), random.Float64()}, Vec{random.Float64() - 0.5, random.Float64() - 0.5}
		w.Spawn(Position{at.Scale(side)}, Heading{toward.Unit()})
	}
	near := ecs.Neighbours[Position]{Cell: sight, Wrap: Position{Vec{side, side}}}
	w.AddSystem("flock", &Steer{Near: near}, &Fly{Side: side})
	return w
}

// Steer turns each bird with, towards and away from its neighbours.
type Steer struct {
	ecs.Query
	Pos       ecs.Read[Position]
	Heading   ecs.Write[Heading]
	Near      ecs.Neighbours[Position]
	Time      ecs.Time
	Agreement ecs.Reduce[float64]
	Stats     ecs.WriteRes[Stats]
	before    []Heading `ecs:"read"`
}

// BeginParallel copies the headings, so that it does not matter which birds have already turned.
func (j *Steer) BeginParallel() { j.before = j.Heading.AppendTo(j.before[:0]) }

// UpdateParallel runs on all workers at once.
func (j *Steer) UpdateParallel(c ecs.Chunk) {
	headings, agreement, turn := j.Heading.Write(c), j.Agreement.For(c), agility*j.Time.Delta()
	for i, pos := range j.Pos.Read(c) {
		along, centre, away := j.look(pos)
		*agreement += along.Dot(headings[i].Vec)
		wish := along.Add(centre.Scale(0.2)).Add(away.Scale(1.2))
		headings[i].Vec = headings[i].Add(wish.Scale(turn)).Unit()
	}
}

// look returns the directions in which the birds in sight fly, in which they are, and in which there is more room.
func (j *Steer) look(pos Position) (along, centre, away Vec) {
	for bird := range j.Near.Within(pos, sight) {
		if bird.DistanceSquared == 0 {
			continue // itself
		}
		offset := Vec{bird.Offset.X, bird.Offset.Y}
		along, centre = along.Add(j.before[bird.Index].Vec), centre.Add(offset)
		if bird.DistanceSquared < crowded*crowded {
			away = away.Add(offset.Scale(-1))
		}
	}
	return along.Unit(), centre.Unit(), away.Unit()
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
	Time    ecs.Time
	Side    float64 // of the torus
}

// UpdateParallel runs on all workers at once.
func (j *Fly) UpdateParallel(c ecs.Chunk) {
	flyVec(j.Pos.Write(c), j.Heading.Read(c), j.Side, speed*j.Time.Delta())
}

//weft:vectorize
func fly(pos []Position, headings []Heading, side, step float64) {
	for i, heading := range headings {
		next := pos[i].Add(heading.Scale(step))
		pos[i].Vec = Vec{math.Mod(next.X+side, side), math.Mod(next.Y+side, side)}
	}
}
