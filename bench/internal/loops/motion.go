// Package loops has the ten loops of the case "vector", as a user would write them.
// peers/loops.c has them in C.
package loops

import "math"

//go:generate go tool weftvec

type (
	vec2d  struct{ X, Y float64 }
	vec2   struct{ X, Y float32 }
	vec3   struct{ X, Y, Z float32 }
	health struct{ HP, Max, Status int32 }
	hit    struct{ Attack, Defence int32 }
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

//weft:vectorize
func integrate(pos, vel []vec2d, dt float64) {
	for i := range pos {
		pos[i].X += vel[i].X * dt
		pos[i].Y += vel[i].Y * dt
	}
}

//weft:vectorize
func bounce(pos, vel []vec2, dt float32) {
	for i := range pos {
		p, v := &pos[i], &vel[i]
		v.Y += 9.8 * dt
		p.X += v.X * dt
		p.Y += v.Y * dt
		if p.X < 0 {
			p.X, v.X = 0, -v.X
		} else if p.X > 100 {
			p.X, v.X = 100, -v.X
		}
		if p.Y < 0 {
			p.Y, v.Y = 0, -v.Y
		} else if p.Y > 100 {
			p.Y, v.Y = 100, -v.Y
		}
	}
}

//weft:vectorize
func steer(pos, vel, goal []vec3, dt float32) {
	for i := range pos {
		p, v := &pos[i], &vel[i]
		dx, dy, dz := goal[i].X-p.X, goal[i].Y-p.Y, goal[i].Z-p.Z
		if far := sqrt(dx*dx + dy*dy + dz*dz); far > 20 {
			k := 30 * dt / far
			v.X, v.Y, v.Z = v.X+dx*k, v.Y+dy*k, v.Z+dz*k
		}
		if fast := v.X*v.X + v.Y*v.Y + v.Z*v.Z; fast > 400 {
			k := 20 / sqrt(fast)
			v.X, v.Y, v.Z = v.X*k, v.Y*k, v.Z*k
		}
		p.X, p.Y, p.Z = p.X+v.X*dt, p.Y+v.Y*dt, p.Z+v.Z*dt
	}
}

//weft:vectorize
func damage(healths []health, hits []hit) {
	for i := range healths {
		h := &healths[i]
		if total := hits[i].Attack - hits[i].Defence; h.HP > 0 && total > 0 {
			h.HP -= total
		}
		switch {
		case h.HP <= 0 && h.Status != 1:
			h.HP, h.Status = 0, 1
		case h.Status == 1:
			h.HP, h.Status = h.Max, 2
		default:
			h.Status = 0
		}
	}
}

//weft:vectorize
func attract(pos, vel, wells []vec3, dt float32) {
	for i, p := range pos {
		var x, y, z float32
		for _, w := range wells {
			dx, dy, dz := w.X-p.X, w.Y-p.Y, w.Z-p.Z
			s := dx*dx + dy*dy + dz*dz + 1
			k := 1 / (s * sqrt(s))
			x, y, z = x+dx*k, y+dy*k, z+dz*k
		}
		vel[i].X += x * dt
		vel[i].Y += y * dt
		vel[i].Z += z * dt
	}
}
