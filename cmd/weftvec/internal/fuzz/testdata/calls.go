package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/weft/weft/cmd/weftvec/scratch/other"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

type Position struct{ geom.Vec3 }

//weft:vectorize
func turn(pos []Position, rotations []geom.Quat, inGoals []geom.Quat, t float32) {
	for i := range pos {
		rotations[i] = rotations[i].Nlerp(inGoals[i], t)
		pos[i].Vec3 = rotations[i].Rotate(pos[i].Vec3).Cross(pos[i].Normalize())
	}
}

//weft:vectorize
func trigonometry(v []geom.Vec4) {
	for i := range v {
		p := &v[i]
		p.X, p.Y = geom.SinCos(p.X)
		if p.Z == p.Z && p.W == p.W { // the sign of a NaN is not defined
			p.Z, p.W = geom.Atan2(p.Z, p.W), geom.Acos(p.W)
		}
	}
}

//weft:vectorize
func slerp(a []geom.Quat, inB []geom.Quat, inAxes []geom.Vec3) {
	for i := range a {
		a[i] = geom.AxisAngle(inAxes[i], 1).Slerp(inB[i].Normalize(), 0.25)
	}
}

//weft:vectorize
func matrices(world []geom.Mat4, inLocal []geom.TRS, tableParent *geom.Mat4) (bounds geom.Box) {
	bounds = geom.EmptyBox()
	for i, local := range inLocal {
		world[i] = tableParent.Mul(local.Mat4())
		bounds = bounds.Extend(world[i].Translation())
	}
	return bounds
}

//weft:vectorize
func roll(v []geom.Vec3, inEntities []ecs.Entity, seed uint64) {
	for i, e := range inEntities {
		random := ecs.NewRandom(seed ^ uint64(e))
		v[i] = geom.V3(random.Float32(), float32(random.Float64()), float32(random.IntN(10)))
	}
}

//weft:vectorize
func hidden(cells []other.Cell, tableCurve *other.Curve) {
	for i := range cells {
		cells[i].Bump(tableCurve.At(cells[i].Weight()) * other.Gains[cells[i].Level%5])
		cells[i].Level *= 3
	}
}

func each[T any](rows []T, do func(*T)) {
	for i := range rows {
		do(&rows[i])
	}
}

type lengthy interface{ Len() float32 }

func longer[V lengthy](a, b V) bool { return a.Len() > b.Len() }

//weft:vectorize
func generics(pairs []other.Pair[float64], limit float64) (swaps int) {
	each(pairs, func(p *other.Pair[float64]) {
		if cmp.Less(p.B, p.A) && longer(geom.V3(float32(p.A), 1, 2), geom.V3(3, 0, 0)) {
			*p = p.Swapped()
			swaps++
		}
		p.A = other.Clamp(other.Sum(p.A, p.B, 1), -limit, limit)
	})
	return swaps
}

type counter struct{ N, M int32 }

func (c *counter) next() int32 {
	c.N++
	return c.N
}

//weft:vectorize
func order(c []counter) {
	for i := range c {
		c[i].M = c[i].N*100 + c[i].next()
		c[i].M += c[i].next()
	}
}

type Disc struct {
	Centre geom.Vec2
	Radius float32
}

//weft:vectorize
func (d Disc) push(points []geom.Vec2, inTimes ...time.Duration) {
	d.Radius *= 2
	for i := range points {
		if away := points[i].Sub(d.Centre); away.Len() < d.Radius {
			points[i] = d.Centre.Add(away.Normalize().Scale(d.Radius * float32(inTimes[i].Seconds())))
		}
	}
}

var errNegative = errors.New("negative")

//weft:vectorize
func panics(v []int16) {
	for i := range v {
		v[i]++
		switch {
		case i == 40 && v[i] > 8:
			panic(fmt.Sprintf("row %d has %d", i, v[i]))
		case i == 20 && v[i] < -1:
			panic(errNegative)
		}
	}
}

//weft:vectorize
func conversions(to []struct {
	I8  int8
	U16 uint16
	I32 int32
	U32 uint32
	I64 int64
	U64 uint64
	V64 uint64
	F32 [2]float32
	F64 [2]float64
}, inFloats []float64,
) {
	for i, x := range inFloats {
		r := &to[i]
		r.F32, r.F64 = [2]float32{float32(r.I64), float32(r.U64)}, [2]float64{float64(r.I64), math.Mod(float64(r.U64), 7)}
		r.I8, r.U16, r.I32, r.U32, r.I64, r.U64, r.V64 = int8(x), uint16(x), int32(x), uint32(x), int64(x), uint64(x), uint64(float32(x))
	}
}

//weft:vectorize
func modulo(x []float64, inY []float64, inTimes []uint32) {
	for i, y := range inY {
		// A product that is rounded lies just beside a multiple.
		x[i] = math.Mod(x[i], y) + math.Mod(y*float64(inTimes[i]>>8), y)
	}
}
