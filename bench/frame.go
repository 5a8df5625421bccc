package main

import (
	"github.com/weft/weft/bench/internal/frame"
	"github.com/weft/weft/ecs"
)

// benchFrame times a frame of seven systems with twins, against the same with
// plain loops. The module in the folder ark times it beside Ark.
func benchFrame(b *bench) {
	for _, size := range []struct {
		name string
		rows int
	}{{"16K", 1 << 14}, {"1M", 1 << 20}} {
		plain, twins := frame.NewWorld(size.rows, &frame.Plain), frame.NewWorld(size.rows, &frame.Twins)
		update := func(w *ecs.World) func() { return func() { b.must(w.Update(frame.Step)) } }
		b.compare(
			timing{name: "plain loops", run: update(plain)},
			timing{name: size.name, run: update(twins), target: peer("1.5x faster than Ark, and ahead of flecs")},
		)
		for plain.Tick() != twins.Tick() {
			update(map[bool]*ecs.World{true: plain, false: twins}[plain.Tick() < twins.Tick()])()
		}
		b.check(plain.Hash() == twins.Hash(), "the worlds differ after %d frames", plain.Tick())
		plain.Close()
		twins.Close()
	}
}
