package inspect

import (
	"fmt"
	"testing"

	"github.com/weft/weft/ecs"
)

type (
	fuel  struct{ Litres int }
	empty struct{}
)

type burner struct {
	ecs.Query
	Fuel ecs.Write[fuel]
	_    ecs.Changed[fuel]
	Cmd  ecs.Commands
}

func (b *burner) Update() {
	for c := range b.Chunks() {
		b.Fuel.Write(c)[0].Litres++
		ecs.Set(b.Cmd, c.Entities()[0], fuel{})
		ecs.Set(b.Cmd, c.Entities()[0], fuel{})
		ecs.Add(b.Cmd, c.Entities()[0], empty{})
	}
}

type refiller struct{ Cmd ecs.Commands }

func (r *refiller) Observe(c ecs.Chunk) { ecs.RemoveMany[empty](r.Cmd, c.Entities()) }

func TestTheRecordFollowsTheWorldAndNotItsHistory(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	d := Watch(w, Full)
	update := func() {
		if err := w.Update(0); err != nil {
			t.Fatal(err)
		}
	}
	w.Spawn(fuel{})
	w.AddSystem("stays", &burner{})
	burst := w.SpawnN(20_000, fuel{})
	update()
	w.Destroy(burst...)
	for i := range 2*keptOrphans + 2*sweepEvery {
		system := w.AddSystem(fmt.Sprint("passing ", i), &burner{})
		observer := w.AddObserver(fmt.Sprint("passing ", i), ecs.OnAdd[empty](), &refiller{})
		update()
		system.Remove()
		observer.Remove()
	}
	for range sweepEvery {
		update()
	}
	writes := 0
	for _, list := range d.tracer.log {
		writes += len(list)
	}
	for what, size := range map[string][2]int{
		"blocks":     {len(d.tracer.log), 8},
		"writes":     {writes, 16},
		"changes":    {len(d.tracer.changes), keptOrphans + 8},
		"overwrites": {len(d.tracer.overwrites), keptOrphans + 8},
		"recorders":  {len(d.tracer.recorders), 1},
		"jobs":       {len(d.jobs), 1},
		"meters":     {len(d.meters), 0},
		"wakers":     {len(d.scheduled()[0].wakers), 1},
	} {
		if size[0] > size[1] {
			t.Errorf("it keeps %d %s, want at most %d", size[0], what, size[1])
		}
	}
}
