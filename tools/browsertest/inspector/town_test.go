//go:build !js

package inspector_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

const markup = "<img src=x onerror=alert(1)>"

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

// town has something for every page, and markup wherever a name can go.
func town(t *testing.T) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(3))
	t.Cleanup(w.Close)
	inspect.Watch(w, inspect.Timing)
	rogue := w.Spawn(ecs.Name(markup), Health{5}, Position{X: 1}, Frozen{}, []Waypoint{{X: 1}, {X: 2}})
	ecs.SetEnabled[Frozen](w, rogue, false)
	for team := range 20 {
		for i, e := range w.SpawnN(100, Position{}, Velocity{X: 1}, Team{Number: team}) {
			ecs.Add(w, e, ecs.Name(fmt.Sprint("scout ", 100*team+i)))
			if i == 0 && team < 2 {
				ecs.Relate(w, e, rogue, Follows{Distance: 3})
			}
		}
	}
	w.AddObserver(markup, ecs.OnAdd[Burning](), &douse{})
	w.AddSystem("move", &move{})
	w.AddSystem(markup, &phantom{}, &alarm{})
	w.AddSystem("watch", &watcher{}, &listener{})
	w.AddSync()
	w.AddSystem("ignite", &ignite{Victim: rogue})
	return w
}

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

// phantom takes write access and changes nothing.
type phantom struct {
	ecs.Query
	Health ecs.Write[Health]
}

func (p *phantom) Update() {
	for c := range p.Chunks() {
		p.Health.Write(c)
	}
}

type watcher struct {
	ecs.Query
	_ ecs.Changed[Health]
	_ ecs.Without[Frozen]
}

func (*watcher) Update() {}

type alarm struct{ Bangs ecs.Send[Bang] }

func (a *alarm) Update() { a.Bangs.Send(Bang{1}) }

type listener struct{ Bangs ecs.Receive[Bang] }

func (*listener) Update() {}

type ignite struct {
	Cmd    ecs.Commands
	Victim ecs.Entity
}

func (i *ignite) Update() { ecs.Add(i.Cmd, i.Victim, Burning{}) }

type douse struct{ Cmd ecs.Commands }

func (d *douse) Observe(c ecs.Chunk) { ecs.RemoveMany[Burning](d.Cmd, c.Entities()) }

// live updates w until stop is called, and returns its inspector.
func live(t *testing.T, w *ecs.World, options ...inspect.Option) (h http.Handler, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	h = inspect.Handler(w, append(options, inspect.Until(ctx))...)
	var loop sync.WaitGroup
	loop.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(4 * time.Millisecond) {
			update(t, w)
		}
	})
	stop = func() { cancel(); loop.Wait() }
	t.Cleanup(stop)
	return h, stop
}

// update runs a frame, and goes on after the two ways in which checkHealth fails.
func update(t *testing.T, w *ecs.World) {
	defer func() {
		if r := recover(); r != nil && !strings.Contains(fmt.Sprint(r), "divide by zero") {
			t.Error(r)
		}
	}()
	if err := w.Update(time.Second / 60); err != nil && !errors.Is(err, errNegative) {
		t.Error(err)
	}
}
