package loops

import (
	"math/rand/v2"

	"github.com/weft/weft/geom"
)

// Rows is how many each loop does in a run, and Chunk how many in a call.
const (
	Rows  = 1 << 14
	Chunk = 256
)

// A Loop is one of the ten, with its data.
type Loop struct {
	Name string
	// Arrays are slices of the loop's data, in the order of peers/loops.c.
	Arrays []any
	// Call does the rows from one on, and returns a digest of any results.
	Call func(twin bool, from int) int64
}

func fill[T any](n int, element func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = element()
	}
	return s
}

func chunk[T any](s []T, from int) []T { return s[from : from+Chunk] }

// All returns the loops. Their data is random, so that branches go either way.
func All() []Loop {
	r := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float32) float32 { return low + (high-low)*r.Float32() }
	random2 := func(low, high float32) []vec2 {
		return fill(Rows, func() vec2 { return vec2{between(low, high), between(low, high)} })
	}
	random3 := func(n int, low, high float32) []vec3 {
		return fill(n, func() vec3 { return vec3{between(low, high), between(low, high), between(low, high)} })
	}
	unit2d := func() vec2d { return vec2d{r.Float64(), r.Float64()} }
	axis := func() geom.Vec3 { return geom.V3(between(-1, 1), between(-1, 1), between(-1, 1)) }
	const dt = 1.0 / 60

	var all []Loop
	add := func(name string, call func(twin bool, from int) int64, arrays ...any) {
		all = append(all, Loop{name, arrays, call})
	}
	{
		pos, vel := fill(Rows, unit2d), fill(Rows, unit2d)
		add("integrate", func(twin bool, from int) int64 {
			either(twin, integrateVec, integrate)(chunk(pos, from), chunk(vel, from), dt)
			return 0
		}, pos, vel)
	}
	{
		pos, vel := random2(0, 100), random2(-100, 100)
		add("bounce", func(twin bool, from int) int64 {
			either(twin, bounceVec, bounce)(chunk(pos, from), chunk(vel, from), dt)
			return 0
		}, pos, vel)
	}
	{
		pos, vel, goal := random3(Rows, 0, 50), random3(Rows, -20, 20), random3(Rows, 0, 50)
		add("steer", func(twin bool, from int) int64 {
			either(twin, steerVec, steer)(chunk(pos, from), chunk(vel, from), chunk(goal, from), dt)
			return 0
		}, pos, vel, goal)
	}
	{
		healths := fill(Rows, func() health { return health{r.Int32N(100), 100, r.Int32N(3)} })
		hits := fill(Rows, func() hit { return hit{r.Int32N(40), r.Int32N(20)} })
		add("damage", func(twin bool, from int) int64 {
			either(twin, damageVec, damage)(chunk(healths, from), chunk(hits, from))
			return 0
		}, healths, hits)
	}
	{
		pos, vel, wells := random3(Rows, 0, 100), random3(Rows, -1, 1), random3(16, 0, 100)
		add("attract", func(twin bool, from int) int64 {
			either(twin, attractVec, attract)(chunk(pos, from), chunk(vel, from), wells, dt)
			return 0
		}, pos, vel, wells)
	}
	{
		lives := fill(Rows, func() life { return life{between(0, 2), uint16(r.Uint32()), uint8(r.Uint32()), true} })
		on, dead := fill(Rows/64, r.Uint64), make([]int32, Chunk)
		add("expire", func(twin bool, from int) (sum int64) {
			for _, row := range either(twin, expireVec, expire)(chunk(lives, from), (*[4]uint64)(on[from/64:]), dt, dead[:0]) {
				sum += int64(row)
			}
			return sum
		}, lives, on)
	}
	{
		rotations := fill(Rows, func() geom.Quat { return geom.AxisAngle(axis(), between(0, 6)) })
		rates, forward := fill(Rows, axis), make([]geom.Vec3, Rows)
		add("spin", func(twin bool, from int) int64 {
			either(twin, spinVec, spin)(chunk(rotations, from), chunk(rates, from), chunk(forward, from), dt)
			return 0
		}, rotations, rates, forward)
	}
	{
		pos, heights := random3(Rows, 0, 100), fill(mapSide*mapSide, func() float32 { return between(0, 50) })
		add("land", func(twin bool, from int) int64 {
			either(twin, landVec, land)(chunk(pos, from), heights)
			return 0
		}, pos, heights)
	}
	{
		stocks := fill(Rows, func() stock { return stock{r.Int32N(100), r.Int32N(1000)} })
		add("tally", func(twin bool, from int) int64 {
			worth, scarce, dearest := either(twin, tallyVec, tally)(chunk(stocks, from))
			return worth + int64(scarce) + int64(dearest)
		}, stocks)
	}
	{
		steps, pos, vel := make([]int32, Rows), random2(0, 10), random2(-10, 10)
		add("flight", func(twin bool, from int) int64 {
			either(twin, flightVec, flight)(chunk(steps, from), chunk(pos, from), chunk(vel, from), 0.1)
			return 0
		}, steps, pos, vel)
	}
	return all
}

func either[F any](first bool, f, g F) F {
	if first {
		return f
	}
	return g
}
