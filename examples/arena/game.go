package main

import (
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// The components. Positions are whole numbers, so that both ends agree on any machine.
type (
	// Place is a square of the arena.
	Place struct{ X, Y int32 }
	// Player is an entity that a client steers.
	Player struct {
		Number uint32
		// Done counts the moves of its client that it has made. The client replays the later ones.
		Done  uint32
		Coins int32
	}
	// Coin is there to be picked up.
	Coin struct{}
)

// replicated is what clients get.
var replicated = scene.Types{"arena.Place": Place{}, "arena.Player": Player{}, "arena.Coin": Coin{}}

const (
	side  = 24 // of the arena
	sight = 7  // how far a player sees
	coins = 60
	tick  = time.Second / 60
)

// A Move is one step: right, down, left or up.
type Move byte

// Moves is a resource: the move of each player that makes one in this update.
type Moves map[uint32]Move

// walk runs on the server, and on each client to predict.
type walk struct {
	ecs.Query
	Place  ecs.Write[Place]
	Player ecs.Write[Player]
	Moves  ecs.ReadRes[Moves]
}

func (j *walk) Update() {
	for place, player := range ecs.Each2(j.Place, j.Player) {
		if move, moves := (*j.Moves.Get())[player.Number]; moves {
			step := [...]Place{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[move%4]
			*place = Place{min(max(place.X+step.X, 0), side-1), min(max(place.Y+step.Y, 0), side-1)}
			player.Done++
		}
	}
}

type coinQuery struct {
	ecs.Query
	Place ecs.Read[Place]
	_     ecs.With[Coin]
}

// collect runs on the server alone. A coin pushes its finder back to the middle row, which no client can foresee.
type collect struct {
	ecs.Query
	Place  ecs.Write[Place]
	Player ecs.Write[Player]
	Coins  coinQuery
	Rand   ecs.Rand
	Cmd    ecs.Commands
}

func (j *collect) Update() {
	left := j.Coins.Count()
	for c := range j.Coins.Chunks() {
		for row, at := range j.Coins.Place.Read(c) {
			for place, player := range ecs.Each2(j.Place, j.Player) {
				if *place == at {
					player.Coins++
					place.Y = side / 2
					j.Cmd.Destroy(c.Entities()[row])
					break
				}
			}
		}
	}
	for random := j.Rand.For(0); left < coins; left++ {
		j.Cmd.Spawn(Coin{}, Place{int32(random.IntN(side)), int32(random.IntN(side))})
	}
}

func inSight(from, at Place) bool {
	return max(at.X-from.X, from.X-at.X, at.Y-from.Y, from.Y-at.Y) <= sight
}
