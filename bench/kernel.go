package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

type (
	kernelPosition struct{ X, Y float64 }
	kernelVelocity struct{ X, Y float64 }
)

const kernelStep = 1.0 / 64 // a power of two, so that the sums are exact

type kernelMove struct {
	ecs.Query
	Pos ecs.Write[kernelPosition]
	Vel ecs.Read[kernelVelocity]
}

func (m *kernelMove) UpdateParallel(c ecs.Chunk) {
	geom.AddScaled64(m.Pos.Write(c), m.Vel.Read(c), kernelStep)
}

// benchIterateKernel times whole updates of a world whose one job is position += velocity.
func benchIterateKernel(b *bench) {
	for _, size := range []struct {
		name     string
		rows     int
		one, all target
	}{
		{"16K", 1 << 14, peer("1.3x faster than flecs"), target{}},
		{"1M", 1 << 20, peer("level with flecs"), peer("ahead of flecs")},
	} {
		pos, vel := make([]kernelPosition, size.rows), make([]kernelVelocity, size.rows)
		for i := range vel {
			vel[i] = kernelVelocity{1, 2}
		}
		plain := timing{name: "plain slice loop", per: size.rows, unit: "row", run: func() {
			vel := vel[:len(pos)]
			for i := range pos {
				pos[i].X += vel[i].X * kernelStep
				pos[i].Y += vel[i].Y * kernelStep
			}
		}}
		// One at a time, so that the two worlds do not compete for the cache.
		kernelCompare(b, plain, size.name, 1, size.one)
		kernelCompare(b, plain, size.name+"-all-cores", 0, size.all)
	}
}

func kernelCompare(b *bench, plain timing, name string, workers int, t target) {
	w := ecs.NewWorld(ecs.Workers(workers))
	defer w.Close()
	move := &kernelMove{}
	w.SpawnN(plain.per, kernelPosition{}, kernelVelocity{1, 2})
	w.AddSystem("move", move)
	// Not in alternation: a peer's program has the cache to itself too.
	kernel := timing{name: name, per: plain.per, unit: "row", target: t, run: func() { b.must(w.Update(0)) }}
	b.report(kernel, b.medians([]timing{kernel})[0], plain.name, b.medians([]timing{plain})[0])

	elapsed := float64(w.Tick()) * kernelStep
	for _, p := range move.Pos.AppendTo(nil) {
		if p != (kernelPosition{elapsed, 2 * elapsed}) {
			b.check(false, "a position is %v after %v s", p, elapsed)
		}
	}
}
