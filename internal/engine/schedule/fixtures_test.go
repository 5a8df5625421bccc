// The scheduler is tested as users meet it, through package ecs.
package schedule_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

type (
	A struct{ V uint64 }
	B struct{ V uint64 }
	C struct{ V uint64 }
	D struct{ V uint64 }

	Position struct{ X float64 }
	Rocket   struct{}
	Toddler  struct{}
	Asleep   struct{ ecs.Enableable }
)

const frame = time.Second / 60

// touching is a job that has some fields and does nothing.
type touching[Fields any] struct {
	ecs.Query
	Fields Fields
}

func (*touching[Fields]) Update() {}

// serial is a job whose Update is a function, which the scheduler is told to overlook.
type serial[Fields any] struct {
	ecs.Query
	Fields Fields
	update func(*serial[Fields]) `ecs:"unchecked"`
}

func (j *serial[Fields]) Update() { j.update(j) }

func serialJob[Fields any](update func(*Fields)) *serial[Fields] {
	return &serial[Fields]{update: func(j *serial[Fields]) { update(&j.Fields) }}
}

// do returns a job that conflicts with no other.
func do(f func()) any { return serialJob(func(*struct{}) { f() }) }

// parallel is like serial for UpdateParallel.
type parallel[Fields any] struct {
	ecs.Query
	Fields Fields
	update func(*Fields, ecs.Chunk) `ecs:"read"`
}

func (j *parallel[Fields]) UpdateParallel(c ecs.Chunk) { j.update(&j.Fields, c) }

func parallelJob[Fields any](update func(*Fields, ecs.Chunk)) *parallel[Fields] {
	return &parallel[Fields]{update: update}
}

type having[T any] struct {
	ecs.Query
	Value ecs.Read[T]
}

func values[T any](w *ecs.World) []T { return ecs.NewQuery[having[T]](w).Value.AppendTo(nil) }

var workerCounts = []int{1, 2, 3, 8}

func eachWorld(t *testing.T, test func(t *testing.T, w *ecs.World)) {
	for _, workers := range workerCounts {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) { test(t, ecstest.NewWorld(t, ecs.Workers(workers))) })
	}
}

type updater interface{ Update(time.Duration) error }

func update(t *testing.T, u updater, steps ...time.Duration) {
	t.Helper()
	if len(steps) == 0 {
		steps = []time.Duration{frame}
	}
	for _, dt := range steps {
		if err := u.Update(dt); err != nil {
			t.Fatal(err)
		}
	}
}

// mustPanic checks that f panics with all the words, and returns the value.
func mustPanic(t *testing.T, f func(), words ...string) (v any) {
	t.Helper()
	defer func() {
		t.Helper()
		if v = recover(); v == nil {
			t.Errorf("no panic; want one with %q", words)
			return
		}
		for _, word := range words {
			if !strings.Contains(fmt.Sprint(v), word) {
				t.Errorf("no %q in the panic: %v", word, v)
			}
		}
	}()
	f()
	return nil
}

// rendezvous returns a function that two goroutines must be in at once.
func rendezvous(t *testing.T) func() {
	c := make(chan struct{})
	return func() {
		select {
		case c <- struct{}{}:
		case <-c:
		case <-time.After(time.Minute):
			t.Error("the other job never came")
		}
	}
}

// goroutine names the calling goroutine.
func goroutine() string {
	buf := make([]byte, 64)
	return strings.Fields(string(buf[:runtime.Stack(buf, false)]))[1]
}

// A diary is what jobs have noted, for worlds of one worker.
type diary struct{ entries []string }

func (d *diary) note(entry any) { d.entries = append(d.entries, fmt.Sprint(entry)) }

// system adds a system that notes its name.
func (d *diary) system(g *ecs.Group, name string) *ecs.System {
	return g.AddSystem(name, do(func() { d.note(name) }))
}

// expect checks the entries since it was last called.
func (d *diary) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(d.entries, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	d.entries = nil
}

func oneWorker(t *testing.T) (*ecs.World, *diary) {
	return ecstest.NewWorld(t, ecs.Workers(1)), new(diary)
}
