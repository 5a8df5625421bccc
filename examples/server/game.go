package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

//go:generate go tool weftvec

// The components, and one relation.
type (
	// Player marks a ship that a client steers.
	Player struct{ ID uint32 }
	// Position is in metres.
	Position struct{ X, Y float32 }
	// Velocity is in metres a second.
	Velocity struct{ X, Y float32 }
	// Escorts links a drone to a ship. The drone is destroyed with the ship.
	Escorts struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
)

// Input is what one player asks for in one tick.
type Input struct {
	Player uint32
	Stick  Velocity
	Leave  bool
}

// Inputs is the resource that holds the input of the current tick.
type Inputs []Input

// replicated names what clients receive.
var replicated = scene.Types{"game.Player": Player{}, "game.Position": Position{}}

// saved names what a checkpoint holds.
var saved = replicated.With(scene.Types{"game.Velocity": Velocity{}, "game.Escorts": Escorts{}})

const edge = 1000 // the largest coordinate

func newGame() *ecs.World {
	w := ecs.NewWorld()
	w.AddSystem("control", &Control{})
	w.AddSystem("follow", &Follow{})
	w.AddSystem("move", &Move{})
	return w
}

// Control applies the input. A player's first input spawns a ship and its drone.
type Control struct {
	World  *ecs.World
	Inputs ecs.ReadRes[Inputs]
	ByID   ecs.Index[Player, uint32] `ecs:"unique"`
}

func (j *Control) Update() {
	for _, input := range *j.Inputs.Get() {
		ship, known := j.ByID.Get(input.Player)
		switch {
		case input.Leave:
			j.World.Destroy(ship)
		case known:
			ecs.Set(j.World, ship, input.Stick)
		default:
			ship = j.World.Spawn(Player{ID: input.Player}, Position{}, input.Stick)
			drone := j.World.Spawn(Position{}, Velocity{})
			ecs.Relate(j.World, drone, ship, Escorts{})
		}
	}
}

// Follow steers each drone towards its ship.
type Follow struct {
	ecs.Query
	Pos  ecs.Read[Position]
	Vel  ecs.Write[Velocity]
	Ship ecs.Join[Escorts, struct {
		ecs.Query
		Pos ecs.Read[Position]
	}]
}

func (j *Follow) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	pos, vel := j.Pos.Read(c), j.Vel.Write(c)
	for i := range rows.In(c) {
		goal, _ := j.Ship.To.Pos.Get(j.Ship.Target(c, i))
		vel[i] = Velocity{goal.X - pos[i].X, goal.Y - pos[i].Y}
	}
}

// Move moves ships and drones.
type Move struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Read[Velocity]
	Time ecs.Time
}

func (j *Move) UpdateParallel(c ecs.Chunk) {
	moveVec(j.Pos.Write(c), j.Vel.Read(c), float32(j.Time.Delta()))
}

//weft:vectorize
func move(pos []Position, vel []Velocity, dt float32) {
	for i := range pos {
		pos[i].X = min(max(pos[i].X+vel[i].X*dt, -edge), edge)
		pos[i].Y = min(max(pos[i].Y+vel[i].Y*dt, -edge), edge)
	}
}
