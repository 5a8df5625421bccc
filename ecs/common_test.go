package ecs_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for a random seed.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// One component of each kind.
type (
	Value  struct{ N int }
	Tag    struct{}
	Path   struct{ Steps []int }
	Aim    struct{ At ecs.Entity }
	Shield struct {
		ecs.Enableable
		N int
	}
	Team struct {
		ecs.Shared
		N int
	}
	Item struct {
		ecs.Element `ecs:"inline=3"`
		A, B        int
	}
	Extent struct {
		ecs.PerChunk
		Max int
	}
	Handle struct {
		ecs.Cleanup
		N int
	}
	Score struct {
		ecs.Tracked
		N int
	}
	Likes struct {
		ecs.Relation
		N int
	}
	ChildOf struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
)

// having matches the entities with a T.
type having[T any] struct {
	ecs.Query
	_ ecs.With[T]
}

// reading and writing give access to it.
type (
	reading[T any] struct {
		ecs.Query
		R ecs.Read[T]
	}
	writing[T any] struct {
		ecs.Query
		W ecs.Write[T]
	}
)

// do is a job that has the fields of F and calls a function.
type do[F any] struct {
	f   F
	run func(*F)
}

func (d *do[F]) Update() { d.run(&d.f) }

func job[F any](run func(*F)) *do[F] { return &do[F]{run: run} }

// watcher counts the storage chunks in which T has changed.
type watcher[T any] struct {
	ecs.Query
	_      ecs.Changed[T]
	chunks int
}

func (w *watcher[T]) Update() {
	w.chunks = 0
	for range w.Chunks() {
		w.chunks++
	}
}

func count[T any](w *ecs.World) int { return ecs.NewQuery[having[T]](w).Count() }

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func step(t failer, w *ecs.World) {
	t.Helper()
	must(t, w.Update(time.Second/60))
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func get[T any](t failer, w *ecs.World, e ecs.Entity) T {
	t.Helper()
	v, ok := ecs.Get[T](w, e)
	if !ok {
		t.Fatalf("entity %v has no %T", e, v)
	}
	return v
}

func same[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func sorted(entities ...ecs.Entity) []ecs.Entity { return slices.Sorted(slices.Values(entities)) }

// says fails unless the text of v has all the words.
func says(t failer, v any, words ...string) {
	t.Helper()
	if v == nil {
		t.Fatalf("nothing was raised; want a message with %q", words)
	}
	text, _, _ := strings.Cut(fmt.Sprint(v), "\ngoroutine ") // a stack would have any name in it
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("message lacks %q:\n%s", word, text)
		}
	}
}

func panics(t failer, f func(), words ...string) {
	t.Helper()
	var raised any
	func() {
		defer func() { raised = recover() }()
		f()
	}()
	says(t, raised, words...)
}

// bothWays runs a test with direct calls, and again with commands. Its flush makes them take effect.
func bothWays(t *testing.T, test func(t *testing.T, w *ecs.World, to ecs.Target, flush func())) {
	t.Helper()
	t.Run("direct", func(t *testing.T) {
		w := newWorld(t)
		test(t, w, w, func() {})
	})
	t.Run("commands", func(t *testing.T) {
		w := newWorld(t)
		cmd := ecs.NewCommands(w)
		test(t, w, cmd, func() { must(t, cmd.Playback()) })
	})
}

func newWorld(t *testing.T, options ...ecs.Option) *ecs.World {
	t.Helper()
	return ecstest.NewWorld(t, options...)
}
