package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

//go:generate go tool weftvec

type (
	// Position is in metres.
	Position struct{ geom.Vec3 }
	// Velocity is in metres a second.
	Velocity struct{ geom.Vec3 }
	// Burning is switched on while a spark uses up its fuel.
	Burning struct {
		ecs.Enableable
		Fuel float32
	}
)

//weft:vectorize
func fall(pos []Position, vel []Velocity, dt float32) {
	for i := range pos {
		p, v := &pos[i], &vel[i]
		v.Y -= 9.8 * dt
		p.Vec3 = p.AddScaled(v.Vec3, dt)
		if p.Y < 0 {
			p.Y, v.Y = 0, -v.Y/2
		}
	}
}

// Fall moves the sparks.
type Fall struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Write[Velocity]
	Time ecs.Time
}

// UpdateParallel calls the twin of fall.
func (j *Fall) UpdateParallel(c ecs.Chunk) {
	fallVec(j.Pos.Write(c), j.Vel.Write(c), float32(j.Time.Delta()))
}

//weft:vectorize
func burn(sparks []Burning, rows ecs.Rows, ids []ecs.Entity, random ecs.Streams, spent []ecs.Entity) []ecs.Entity {
	for i := range sparks {
		if !rows.Has(i) {
			continue
		}
		sparks[i].Fuel -= random.For(ids[i]).Float32()
		if sparks[i].Fuel < 0 {
			spent = append(spent, ids[i])
		}
	}
	return spent
}

// Burn destroys the sparks that have run out of fuel.
type Burn struct {
	ecs.Query
	Sparks ecs.Write[Burning]
	Rand   ecs.Rand
	Spent  ecs.Scratch[[]ecs.Entity]
	Cmd    ecs.Commands
}

// UpdateParallel gets whole chunks, with the rows whose sparks are switched on.
func (j *Burn) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	spent := j.Spent.For(c)
	*spent = burnVec(j.Sparks.Write(c), rows, c.Entities(), j.Rand.Streams(), (*spent)[:0])
	for _, e := range *spent {
		j.Cmd.For(c).Destroy(e)
	}
}
