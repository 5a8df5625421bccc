package main

import "github.com/weft/weft/ecs"

// Wander takes every animal a random step.
type Wander struct {
	ecs.Query
	Place  ecs.Write[Place]
	Meadow ecs.ReadRes[Meadow]
	Rand   ecs.Rand
}

// UpdateParallel draws from each animal's own stream, so the workers make no difference.
func (j *Wander) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	places, side := j.Place.Write(c), j.Meadow.Get().Side
	for i, e := range rows.In(c) {
		random := j.Rand.For(e)
		places[i].X = (places[i].X + side + int32(random.IntN(3)) - 1) % side
		places[i].Y = (places[i].Y + side + int32(random.IntN(3)) - 1) % side
	}
}

// Graze lets the first sheep on a square eat its grass.
type Graze struct {
	ecs.Query
	_      ecs.With[Sheep]
	Place  ecs.Read[Place]
	Energy ecs.Write[Energy]
	Meadow ecs.WriteRes[Meadow]
	Time   ecs.Time
}

// Update is single-threaded, because sheep compete for grass.
func (j *Graze) Update() {
	meadow, now := j.Meadow.Get(), j.Time.Tick()
	for place, energy := range ecs.Each2(j.Place, j.Energy) {
		if greenAt := &meadow.GreenAt[meadow.index(*place)]; *greenAt <= now {
			*greenAt = now + regrowth
			energy.Left += grassEnergy
		}
	}
}

// Hunt lets the first wolf on a square eat the last sheep there. It runs beside
// Graze: both write Energy, but never of the same archetype.
type Hunt struct {
	ecs.Query
	_      ecs.With[Wolf]
	Place  ecs.Read[Place]
	Energy ecs.Write[Energy]
	Flock  struct {
		ecs.Query
		_    ecs.With[Sheep]
		Near ecs.Neighbours[Place]
	}
	Books ecs.WriteRes[Books[Sheep]]
	Cmd   ecs.Commands
	eaten []bool // by the sheep's index
}

// Update is single-threaded, because wolves compete for sheep.
func (j *Hunt) Update() {
	j.eaten = append(j.eaten[:0], make([]bool, j.Flock.Count())...)
	for place, energy := range ecs.Each2(j.Place, j.Energy) {
		var prey ecs.Neighbour
		for sheep := range j.Flock.Near.Within(*place, 0) {
			prey = sheep
		}
		if prey.Entity != 0 && !j.eaten[prey.Index] {
			j.eaten[prey.Index] = true
			j.Cmd.Destroy(prey.Entity)
			j.Books.Get().Eaten++
			energy.Left += sheepEnergy
		}
	}
}

// Live ages the animals of a species. Some starve, and some share their energy with a newborn.
type Live[Species any] struct {
	ecs.Query
	_         ecs.With[Species]
	Place     ecs.Read[Place]
	Energy    ecs.Write[Energy]
	Young     ecs.Archetype[Animal[Species]]
	Cmd       ecs.Commands
	Rand      ecs.Rand
	Tally     ecs.Reduce[tally]
	Books     ecs.WriteRes[Books[Species]]
	Fertility float64 // the chance of a birth in a tick
}

type tally struct{ born, starved int }

// UpdateParallel records births and deaths, which take effect in the order of the chunks.
func (j *Live[Species]) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	places, energies, cmd, count := j.Place.Read(c), j.Energy.Write(c), j.Cmd.For(c), j.Tally.For(c)
	for i, e := range rows.In(c) {
		energy := &energies[i]
		energy.Left--
		if energy.Left <= 0 {
			cmd.Destroy(e)
			count.starved++
		} else if energy.Left >= 2 && j.Rand.For(e).Float64() < j.Fertility {
			energy.Left /= 2
			j.Young.Spawn(cmd, Animal[Species]{Place: places[i], Energy: *energy})
			count.born++
		}
	}
}

// EndParallel enters the tallies in the books.
func (j *Live[Species]) EndParallel() {
	books := j.Books.Get()
	for count := range j.Tally.All() {
		books.Born += count.born
		books.Starved += count.starved
	}
}

// Census counts the living.
type Census[Species any] struct {
	ecs.Query
	_     ecs.With[Species]
	Books ecs.WriteRes[Books[Species]]
}

// Update runs after the last sync point of a tick.
func (j *Census[Species]) Update() { j.Books.Get().Alive = j.Count() }
