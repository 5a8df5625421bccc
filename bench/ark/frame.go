package main

import (
	"fmt"
	"time"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/bench/internal/frame"
	"github.com/weft/weft/ecs"
)

// compareFrames times the seven systems of package frame.
func compareFrames() error {
	for _, size := range []struct {
		name         string
		rows, frames int
	}{{"16K", 1 << 14, 100}, {"1M", 1 << 20, 3}} {
		w, screen := frame.NewWorld(size.rows, &frame.Twins), new(frame.Screen)
		var err error
		report("frame/"+size.name, size.frames, func() { err = w.Update(frame.Step) }, arkFrame(size.rows, screen))
		if err == nil && ecs.Resource[frame.Screen](w).Sum() != screen.Sum() {
			err = fmt.Errorf("frame/%s: the screens differ", size.name)
		}
		w.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// arkFrame returns a frame in Ark's quickest form: registered filters, and plain
// loops over whole tables.
func arkFrame(n int, screen *frame.Screen) func() {
	w := ark.NewWorld(n)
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
	return func() {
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
	}
}
