package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

//go:generate go tool weftvec

const (
	width, height = 1280, 720
	wind          = 90  // pixels a second, to the right
	shipSpeed     = 320 // pixels a second
)

type (
	Position struct{ X, Y float32 }
	Velocity struct{ X, Y float32 }
	Tint     struct{ R, G, B float32 }

	// Size is half the width of a sprite.
	Size float32
	// Gold marks the motes that the ship collects.
	Gold struct{}
)

// Mote is the archetype of what the wind carries.
type Mote struct {
	Pos  Position
	Vel  Velocity
	Size Size
	Tint Tint
}

// A Disc is something solid.
type Disc struct {
	Position
	Radius float32
}

// Field is the resource that holds what is not worth an entity.
type Field struct {
	Ship  Disc
	Rocks []Disc
	Score int
}

// Stick is the resource through which input reaches the jobs. Each axis is from -1 to 1.
type Stick struct{ X, Y float32 }

func newWorld(motes int) *ecs.World {
	w := ecs.NewWorld()
	*ecs.Resource[Field](w) = Field{
		Ship:  Disc{Position{200, height / 2}, 28},
		Rocks: []Disc{{Position{420, 180}, 60}, {Position{560, 520}, 80}, {Position{900, 300}, 70}},
	}

	random := ecs.NewRandom(1)
	archetype := ecs.NewArchetype[Mote](w)
	scatter := func(size Size, tint Tint) func(int, *Mote) {
		return func(_ int, m *Mote) {
			*m = Mote{Position{random.Float32() * width, random.Float32() * height}, Velocity{X: wind}, size, tint}
		}
	}
	gold := (motes + 499) / 500
	archetype.SpawnFunc(w, gold, scatter(4, Tint{1, 0.8, 0.2}))
	ecs.AddAll(w, ecs.NewQuery[sprites](w), Gold{}) // they are the only motes so far
	archetype.SpawnFunc(w, motes-gold, scatter(1, Tint{0.2, 0.45, 0.8}))

	w.AddSystem("steer", &Steer{})
	w.AddSystem("drift", &Drift{})
	w.AddSystem("collect", &Collect{})
	w.AddSystem("bounce", &Bounce{})
	return w
}

// Steer moves the ship, and keeps it on the screen and out of the rocks.
type Steer struct {
	Stick ecs.ReadRes[Stick]
	Field ecs.WriteRes[Field]
	Time  ecs.Time
}

func (j *Steer) Update() {
	field, stick, step := j.Field.Get(), j.Stick.Get(), shipSpeed*float32(j.Time.Delta())
	ship := &field.Ship
	ship.X = min(max(ship.X+stick.X*step, 0), width)
	ship.Y = min(max(ship.Y+stick.Y*step, 0), height)
	for _, rock := range field.Rocks {
		rock.Radius += ship.Radius
		if rock.contains(ship.Position) {
			rock.eject(&ship.Position)
		}
	}
}

// Drift carries motes on the wind. One that leaves the screen comes in again on the left.
type Drift struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Write[Velocity]
	Time ecs.Time
	Rand ecs.Rand
}

func (j *Drift) UpdateParallel(c ecs.Chunk) {
	driftVec(j.Pos.Write(c), j.Vel.Write(c), c.Entities(), j.Rand.Streams(), float32(j.Time.Delta()))
}

//weft:vectorize
func drift(pos []Position, vel []Velocity, motes []ecs.Entity, random ecs.Streams, dt float32) {
	for i, e := range motes {
		p, v := &pos[i], &vel[i]
		v.X += (wind - v.X) * dt
		v.Y -= v.Y * dt
		p.X += v.X * dt
		p.Y += v.Y * dt
		if p.X > width || p.Y < 0 || p.Y > height {
			*p = Position{max(p.X-width, 0), random.For(e).Float32() * height}
		}
	}
}

// Collect scores the gold that touches the ship, and replaces it.
type Collect struct {
	ecs.Query
	Pos   ecs.Read[Position]
	_     ecs.With[Gold]
	Field ecs.WriteRes[Field]
	Rand  ecs.Rand
	Cmd   ecs.Commands
}

func (j *Collect) Update() {
	field := j.Field.Get()
	for c, rows := range j.Rows() {
		pos := j.Pos.Read(c)
		for i, e := range rows.In(c) {
			if field.Ship.contains(pos[i]) {
				field.Score++
				ecs.Set(j.Cmd, j.Cmd.Instantiate(e), Position{Y: j.Rand.For(e).Float32() * height})
				j.Cmd.Destroy(e)
			}
		}
	}
}

// Bounce turns motes away from the rocks and the ship.
type Bounce struct {
	ecs.Query
	Pos   ecs.Write[Position]
	Vel   ecs.Write[Velocity]
	Field ecs.ReadRes[Field]
}

func (j *Bounce) UpdateParallel(c ecs.Chunk) {
	pos, vel, field := j.Pos.Write(c), j.Vel.Write(c), j.Field.Get()
	field.Ship.bounceVec(pos, vel)
	for _, rock := range field.Rocks {
		rock.bounceVec(pos, vel)
	}
}

//weft:vectorize
func (d Disc) bounce(pos []Position, vel []Velocity) {
	for i := range pos {
		if !d.contains(pos[i]) {
			continue
		}
		nx, ny := d.eject(&pos[i])
		inwards := min(vel[i].X*nx+vel[i].Y*ny, 0)
		vel[i].X -= 2 * inwards * nx
		vel[i].Y -= 2 * inwards * ny
	}
}

func (d Disc) contains(p Position) bool {
	dx, dy := p.X-d.X, p.Y-d.Y
	return dx*dx+dy*dy < d.Radius*d.Radius
}

// eject moves a point to the nearest place on the rim, and returns the normal there.
func (d Disc) eject(p *Position) (nx, ny float32) {
	ny, nx = geom.SinCos(geom.Atan2(p.Y-d.Y, p.X-d.X))
	*p = Position{d.X + nx*d.Radius, d.Y + ny*d.Radius}
	return nx, ny
}
