package ecs_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

func TestAJobThatRunsAgainInATickRollsAnewAndRepeatably(t *testing.T) {
	w := newWorld(t, ecs.Seed(1))
	var rolls []uint64
	dice := func() any { return job(func(r *ecs.Rand) { rolls = append(rolls, r.For(0).Uint64()) }) }
	manual, fixed := w.AddGroup("manual", ecs.Manual()), w.AddGroup("fixed", ecs.FixedStep(time.Second/120, 4))
	manual.AddSystem("dice", dice())
	stepped := fixed.AddSystem("dice", dice())
	plain := w.AddSystem("dice", dice())
	run := func() []uint64 {
		rolls = nil
		for range 3 {
			for range 2 {
				must(t, errors.Join(manual.Update(0), plain.Update(0), stepped.Update(0), fixed.Update(time.Second/120)))
			}
			step(t, w)
		}
		return rolls
	}
	first := run()
	same(t, len(slices.Compact(slices.Sorted(slices.Values(first)))), 3*(2*4+3))

	must(t, manual.Update(0))
	midTick := snapshot(t, w)
	second := run()
	w.Restore(midTick)
	same(t, run(), second)
	w.Reset(1)
	same(t, run(), first)
}
