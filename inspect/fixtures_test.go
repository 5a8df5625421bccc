package inspect_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Health   struct{ Points int8 }
	Burning  struct{}
	Frozen   struct{ ecs.Enableable }
	Team     struct {
		ecs.Shared
		Number int
	}
	Waypoint struct {
		ecs.Element
		X float32
	}
	Follows struct {
		ecs.Relation `ecs:"exclusive"`
		Distance     float32
	}
	Bang struct{ Loudness int }
)

// writer is a job that writes a T through any code.
type writer[T any] struct {
	ecs.Query
	Value ecs.Write[T]
	Cmd   ecs.Commands
	Do    func(*writer[T]) `ecs:"read"`
}

func (w *writer[T]) Update() { w.Do(w) }

// commander is a job that records commands through any code.
type commander struct {
	Cmd ecs.Commands
	Do  func(ecs.Commands) `ecs:"read"`
}

func (c *commander) Update() { c.Do(c.Cmd) }

type watcher[T any] struct {
	ecs.Query
	_ ecs.Changed[T]
	_ ecs.Without[Frozen]
}

func (*watcher[T]) Update() {}

type move struct {
	ecs.Query
	Pos ecs.Write[Position]
	Vel ecs.Read[Velocity]
}

func (m *move) UpdateParallel(c ecs.Chunk) {
	pos, vel := m.Pos.Write(c), m.Vel.Read(c)
	for i := range pos {
		pos[i].X += vel[i].X
	}
}

type listener struct{ Bangs ecs.Receive[Bang] }

func (*listener) Update() {}

type alarm struct{ Bangs ecs.Send[Bang] }

func (a *alarm) Update() { a.Bangs.Send(Bang{1}) }

type douse struct{ Cmd ecs.Commands }

func (d *douse) Observe(c ecs.Chunk) { ecs.RemoveMany[Burning](d.Cmd, c.Entities()) }

func watched(t *testing.T, level inspect.Level) (*ecs.World, *inspect.Diagnostics) {
	w := ecs.NewWorld(ecs.Workers(3))
	t.Cleanup(w.Close)
	return w, inspect.Watch(w, level)
}

func update(t *testing.T, w *ecs.World, frames int) {
	t.Helper()
	for range frames {
		if err := w.Update(time.Second / 60); err != nil {
			t.Fatal(err)
		}
	}
}

// here returns "file:line" for its call.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line)
}

func same[T any](t *testing.T, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
