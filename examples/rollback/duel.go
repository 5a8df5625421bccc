package main

import (
	"time"

	"github.com/weft/weft/ecs"
)

// The game counts in whole numbers, so that no processor can round it differently.
const (
	frameTime  = time.Second / 60
	arenaWidth = 1000
	shipSize   = 40
)

// Input is the buttons that one player holds in one frame.
type Input uint8

const (
	left Input = 1 << iota
	right
	fire
)

// Inputs is a resource that is set before every update, so a snapshot need not hold it.
type Inputs [2]Input

// Ship faces the other player's across the arena.
type Ship struct{ Player, X, Reload, Hits int32 }

// Shot reaches the far side when its Distance is used up.
type Shot struct {
	Target             ecs.Entity
	X, Drift, Distance int32
}

// Foe is the ship that a ship shoots at.
type Foe struct{ Ship ecs.Entity }

// Steer moves the ships and fires their guns.
type Steer struct {
	ecs.Query
	Ship   ecs.Write[Ship]
	Foe    ecs.Read[Foe]
	Inputs ecs.ReadRes[Inputs]
	Rand   ecs.Rand
	Cmd    ecs.Commands
}

func (j *Steer) Update() {
	for ship, foe := range ecs.Each2(j.Ship, j.Foe) {
		input := j.Inputs.Get()[ship.Player]
		if input&left != 0 {
			ship.X = max(ship.X-7, 0)
		}
		if input&right != 0 {
			ship.X = min(ship.X+7, arenaWidth)
		}
		ship.Reload = max(ship.Reload-1, 0)
		if input&fire != 0 && ship.Reload == 0 {
			ship.Reload = 4
			random := j.Rand.For(foe.Ship)
			for range 5 {
				j.Cmd.Spawn(Shot{Target: foe.Ship, X: ship.X, Drift: int32(random.IntN(13) - 6), Distance: 45})
			}
		}
	}
}

// Fly moves the shots, and counts those that hit.
type Fly struct {
	ecs.Query
	Shot  ecs.Write[Shot]
	Ships ecs.Lookup[Ship]
	Cmd   ecs.Commands
}

func (j *Fly) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	shots, cmd := j.Shot.Write(c), j.Cmd.For(c)
	for i, e := range rows.In(c) {
		shot := &shots[i]
		shot.X += shot.Drift
		shot.Distance--
		if shot.Distance > 0 {
			continue
		}
		if ship, ok := j.Ships.Get(shot.Target); ok && max(ship.X-shot.X, shot.X-ship.X) < shipSize {
			ecs.Modify(cmd, shot.Target, 1, func(ship *Ship, hits int32) { ship.Hits += hits })
		}
		cmd.Destroy(e)
	}
}

// A duel is one machine's copy of the game.
type duel struct {
	*ecs.World
	ships [2]ecs.Entity
}

func newDuel(seed uint64, workers int) duel {
	w := ecs.NewWorld(ecs.Seed(seed), ecs.Workers(workers))
	w.AddSystem("steer", &Steer{})
	w.AddSystem("fly", &Fly{})
	first, second := w.Spawn(Ship{Player: 0, X: 400}), w.Spawn(Ship{Player: 1, X: 600})
	ecs.Add(w, first, Foe{second})
	ecs.Add(w, second, Foe{first})
	return duel{w, [2]ecs.Entity{first, second}}
}

func (d duel) step(inputs Inputs) error {
	*ecs.Resource[Inputs](d.World) = inputs
	return d.Update(frameTime)
}

func (d duel) hitsOn(player int) int32 {
	ship, _ := ecs.Get[Ship](d.World, d.ships[player])
	return ship.Hits
}
