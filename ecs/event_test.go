package ecs_test

import (
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

type announce struct {
	ecs.Query
	Out ecs.Send[ecs.Entity]
}

func (a *announce) UpdateParallel(c ecs.Chunk) {
	for _, e := range c.Entities() {
		a.Out.For(c).Send(e)
	}
}

type listen[T any] struct {
	In     ecs.Receive[T]
	heard  []T
	missed int
}

func (l *listen[T]) Update() {
	l.heard, l.missed = append(l.heard, l.In.All()...), l.missed+l.In.Missed()
}

func TestEventsFromWorkersKeepTheOrderOfChunks(t *testing.T) {
	w := newWorld(t, ecs.Workers(4))
	entities := w.SpawnN(5000)
	early, late := &listen[ecs.Entity]{}, &listen[ecs.Entity]{}
	w.AddSystem("talk", early, &announce{}, late)
	step(t, w)
	step(t, w)
	same(t, slices.Equal(early.heard, entities) && slices.Equal(late.heard, slices.Repeat(entities, 2)), true)
}

type ticker struct {
	Out  ecs.Send[uint64]
	Time ecs.Time
}

func (t *ticker) Update() { t.Out.Send(t.Time.Tick()) }

func TestEachReaderSeesEachEventOnceAtAnyRate(t *testing.T) {
	w := newWorld(t)
	slow, fast, manual := &listen[uint64]{}, &listen[uint64]{}, &listen[uint64]{}
	w.AddSystem("tick", &ticker{})
	w.AddGroup("slow", ecs.FixedStep(5*time.Second, 1)).AddSystem("listen", slow)
	w.AddGroup("fast", ecs.FixedStep(time.Second/4, 8)).AddSystem("listen", fast)
	draw := w.AddGroup("draw", ecs.Manual())
	draw.AddSystem("listen", manual)
	for range 10 {
		must(t, w.Update(time.Second))
	}
	must(t, draw.Update(0))
	want := []uint64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	same(t, [][]uint64{slow.heard, fast.heard, manual.heard}, [][]uint64{want, want, want})
}

func TestEventsDoNotWaitForADisabledReader(t *testing.T) {
	w := newWorld(t)
	reader := &listen[uint64]{}
	w.AddSystem("tick", &ticker{})
	s := w.AddSystem("listen", reader)
	s.SetEnabled(false)
	for range 100 {
		step(t, w)
	}
	s.SetEnabled(true)
	step(t, w)
	same(t, []any{reader.heard, reader.missed}, []any{[]uint64{100}, 100})
}

func TestEventsOutsideSystems(t *testing.T) {
	w := newWorld(t)
	out, in := ecs.NewSend[string](w), ecs.NewQuery[struct {
		ecs.Query
		In ecs.Receive[string]
	}](w)
	w.AddSystem("fail", job(func(f *struct{ Out ecs.Send[string] }) {
		f.Out.Send("taken back")
		panic("oops")
	}))
	out.Send("hello")
	panics(t, func() { step(t, w) }, "oops")
	same(t, in.In.All(), []string{"hello"})
	in.Advance()
	same(t, in.In.All(), nil)
}

func TestEventsAcrossRestoreAndReset(t *testing.T) {
	w := newWorld(t)
	var simulated, presented []int
	w.AddSystem("simulate", job(func(r *ecs.Receive[int]) { simulated = append(simulated, r.All()...) }))
	w.AddSystem("present", job(func(r *ecs.Receive[int]) { presented = append(presented, r.All()...) })).SetPresentation(true)
	out := ecs.NewSend[int](w)
	out.Send(1)
	saved := snapshot(t, w)
	out.Send(2)
	step(t, w)
	out.Send(3) // undone before anyone has read it
	w.Restore(saved)
	out.Send(4)
	step(t, w)
	out.Send(5) // likewise
	w.Reset(0)
	out.Send(6)
	step(t, w)
	same(t, simulated, []int{1, 2, 1, 4, 6})
	same(t, presented, []int{1, 2, 4, 6})
}
