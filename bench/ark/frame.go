package main

import (
	"time"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/bench/internal/frame"
	"github.com/weft/weft/ecs"
)

// weftFrame is the seven systems of package frame.
func weftFrame(n int) work {
	w := frame.NewWorld(n, &frame.Twins)
	return work{
		run:    func() { must(w.Update(frame.Step)) },
		result: func() float64 { return float64(ecs.Resource[frame.Screen](w).Sum()) },
	}
}

// arkFrame returns a frame in Ark's quickest form: registered filters, and plain
// loops over whole tables.
func arkFrame(n int) work {
	w, screen := ark.NewWorld(n), new(frame.Screen)
	mapper := ark.NewMap7[frame.Position, frame.Velocity, frame.Mind, frame.Health, frame.Damage, frame.Kind, frame.Sprite](w)
	for i := range n {
		e := frame.New(i)
		mapper.NewEntity(&e.Position, &e.Velocity, &e.Mind, &e.Health, &e.Damage, &e.Kind, &e.Sprite)
	}
	move := ark.NewFilter2[frame.Position, frame.Velocity](w).Register()
	think := ark.NewFilter1[frame.Mind](w).Register()
	aim := ark.NewFilter3[frame.Velocity, frame.Position, frame.Mind](w).Register()
	live := ark.NewFilter1[frame.Health](w).Register()
	hurt := ark.NewFilter2[frame.Health, frame.Damage](w).Register()
	dress := ark.NewFilter3[frame.Sprite, frame.Kind, frame.Health](w).Register()
	plot := ark.NewFilter2[frame.Position, frame.Sprite](w).Register()
	loops := &frame.Plain
	return work{result: func() float64 { return float64(screen.Sum()) }, run: func() {
		moveQuery := move.Query()
		for moveQuery.NextTable() {
			pos, vel := moveQuery.GetColumns()
			loops.Move(pos, vel, float32(frame.Step)/float32(time.Second))
		}
		thinkQuery := think.Query()
		for thinkQuery.NextTable() {
			loops.Think(thinkQuery.GetColumns(), frame.Step.Seconds())
		}
		aimQuery := aim.Query()
		for aimQuery.NextTable() {
			loops.Aim(aimQuery.GetColumns())
		}
		liveQuery := live.Query()
		for liveQuery.NextTable() {
			loops.Live(liveQuery.GetColumns())
		}
		hurtQuery := hurt.Query()
		for hurtQuery.NextTable() {
			loops.Hurt(hurtQuery.GetColumns())
		}
		dressQuery := dress.Query()
		for dressQuery.NextTable() {
			loops.Dress(dressQuery.GetColumns())
		}
		plotQuery := plot.Query()
		for plotQuery.NextTable() {
			pos, sprites := plotQuery.GetColumns()
			loops.Plot(screen, pos, sprites)
		}
	}}
}
