package inspect_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type failing struct{ fail func() error }

func (f *failing) Update() error { return f.fail() }

type errorList struct {
	Latest []struct {
		Message string
		Count   int
		Tick    uint64
	}
	Dropped int
}

// errorsAfter returns what the handler says once a job has failed in n updates.
func errorsAfter(t *testing.T, n int, fail func() error) (errorList, http.Handler) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	inspect.Handler(w)
	inspect.Watch(w, inspect.Off)
	job := &failing{fail}
	w.AddSystem("failing", job)
	for range n {
		func() {
			defer func() { _ = recover() }()
			_ = w.Update(0)
		}()
	}
	job.fail = func() error { return nil }
	h, _ := live(t, w)
	return ask[errorList](t, h, "GET /api/errors", ""), h
}

func TestARepeatedErrorIsCountedUntilDismissed(t *testing.T) {
	list, h := errorsAfter(t, 3, func() error { return errors.New("no fuel") })
	first := list.Latest[0]
	same(t, []any{len(list.Latest), strings.HasSuffix(first.Message, "no fuel"), first.Count, first.Tick}, []any{1, true, 3, uint64(2)})
	ask[status](t, h, "POST /api/dismiss", "")
	same(t, len(ask[errorList](t, h, "GET /api/errors", "").Latest), 0)
}

func TestOnlyTheLatestErrorsAreKept(t *testing.T) {
	n := 0
	list, _ := errorsAfter(t, 20, func() error {
		n++
		return fmt.Errorf("number %d", n)
	})
	same(t, []any{len(list.Latest), list.Dropped, strings.HasSuffix(list.Latest[7].Message, "number 20")}, []any{8, 12, true})
}

func TestAPanicThatTheProgramSurvivesIsListed(t *testing.T) {
	list, _ := errorsAfter(t, 2, func() error { panic("no wheels") })
	same(t, []any{strings.HasSuffix(list.Latest[0].Message, "no wheels"), list.Latest[0].Count}, []any{true, 2})
}

type bomb struct {
	ecs.Query
	Health ecs.Write[Health]
}

func (b *bomb) UpdateParallel(c ecs.Chunk) { panic(b.Health.Write(c)[0]) }

func TestTheRecordIsSoundAfterPanics(t *testing.T) {
	for name, job := range map[string]any{
		"parallel":  &bomb{},
		"exclusive": func(w *ecs.World) { ecs.Set(w, w.Spawn(), Health{}) },
		"playback": &commander{Do: func(cmd ecs.Commands) {
			ecs.Modify(cmd, ecs.Entity(1), 0, func(*Health, int) { panic("playback") })
		}},
	} {
		w, d := watched(t, inspect.Full)
		w.SpawnN(1000, Health{})
		inspect.Handler(w)
		system := w.AddSystem(name, job)
		for range 3 {
			func() {
				defer func() { _ = recover() }()
				_ = w.Update(0)
			}()
		}
		system.SetEnabled(false)
		d.Reset()
		w.Spawn(Position{})
		same(t, d.Changes()[0].System, inspect.Outside)
		h, _ := live(t, w)
		for _, list := range lists {
			ask[any](t, h, "GET /api/"+list, "")
		}
		same(t, strings.Contains(ask[errorList](t, h, "GET /api/errors", "").Latest[0].Message, name), true)
	}
}
