package loops

import "github.com/weft/weft/geom"

type (
	life struct {
		Left    float32
		Blinks  uint16
		Kind    uint8
		Visible bool
	}
	stock struct{ Count, Price int32 }
)

// expire has fields of mixed sizes, a mask of rows, and a list of results.
//
//weft:vectorize
func expire(lives []life, on *[4]uint64, dt float32, dead []int32) []int32 {
	for i := range lives {
		if on[i/64]>>(i%64)&1 == 0 {
			continue
		}
		l := &lives[i]
		l.Left -= dt * float32(l.Kind%3+1)
		if l.Left < 0.5 {
			l.Blinks++
			l.Visible = l.Blinks%10 < 5
		}
		if l.Left <= 0 {
			dead = append(dead, int32(i))
		}
	}
	return dead
}

// spin calls methods of another package.
//
//weft:vectorize
func spin(rotations []geom.Quat, rates, forward []geom.Vec3, dt float32) {
	for i := range rotations {
		step := geom.Quat(rates[i].Scale(dt / 2).Vec4(1))
		rotations[i] = step.Mul(rotations[i]).Normalize()
		forward[i] = rotations[i].Rotate(geom.V3(0, 0, 1))
	}
}

// mapSide is that of the height map of land.
const mapSide = 64

// land reads a table at computed indices.
//
//weft:vectorize
func land(pos []vec3, heights []float32) {
	for i := range pos {
		p := &pos[i]
		x, z := p.X*0.6, p.Z*0.6
		column, row := int32(x), int32(z)
		u, v := x-float32(column), z-float32(row)
		at := row*mapSide + column
		near := heights[at] + (heights[at+1]-heights[at])*u
		far := heights[at+mapSide] + (heights[at+mapSide+1]-heights[at+mapSide])*u
		if ground := near + (far-near)*v; p.Y < ground {
			p.Y = ground
		}
	}
}

// tally has results: a sum, a count and a maximum.
//
//weft:vectorize
func tally(stocks []stock) (worth int64, scarce int, dearest int32) {
	for _, s := range stocks {
		worth += int64(s.Count * s.Price)
		if s.Count < 20 {
			scarce++
			dearest = max(dearest, s.Price)
		}
	}
	return worth, scarce, dearest
}

// flight has an inner loop whose rounds differ from row to row.
//
//weft:vectorize
func flight(steps []int32, pos, vel []vec2, dt float32) {
	for i := range steps {
		y, rise := pos[i].Y, vel[i].Y
		var n int32
		for ; n < 32; n++ {
			rise = rise*0.98 - 9.8*dt
			y += rise * dt
			if y < 0 {
				break
			}
		}
		steps[i] = n
	}
}
