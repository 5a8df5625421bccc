package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
)

// benchDiagnostics times the demo's frame at each level. One world serves for
// all, since two differ by more than timing costs.
func benchDiagnostics(b *bench) {
	w := ecs.NewWorld()
	defer w.Close()
	prefab, err := gltf.Bake(w, figure.New())
	b.must(err)
	_, err = demo.NewCrowd(w, prefab, demo.Options{Characters: 1000})
	b.must(err)
	frame := func() { b.must(w.Update(demo.FrameTime)) }
	at := func(level inspect.Level, t timing) timing {
		t.run, t.reset = frame, func() {
			inspect.Watch(w, level)
			frame() // the first at a level prepares the jobs again
		}
		return t
	}
	b.budget = 3 * defaultBudget
	off := at(inspect.Off, timing{name: "diagnostics off"})
	b.compare(off, at(inspect.Timing, timing{target: atMost(1.05)}))
	b.budget = defaultBudget
	b.compare(off, at(inspect.Full, timing{name: "full"}))
	frames := inspect.Watch(w, inspect.Off).Frames()
	b.check(len(frames) > 0 && len(frames[0].Runs) > 0, "no job was timed")
}

// benchInspector times requests to a paused world of a million named entities.
func benchInspector(b *bench) {
	type Position struct{ X, Y float64 }
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	for i, e := range w.SpawnN(1_000_000, Position{}, ecs.Name("")) {
		ecs.Set(w, e, ecs.Name(fmt.Sprint("Rocket ", i)))
	}
	ctx, stop := context.WithCancel(context.Background())
	handler := inspect.Handler(w, inspect.Until(ctx))
	var loop sync.WaitGroup
	defer loop.Wait()
	defer stop()
	loop.Go(func() {
		for ctx.Err() == nil && w.Update(0) == nil {
		}
	})
	request := func(name, method, path, want string) timing {
		return timing{name: name, run: func() {
			r, answer := httptest.NewRequest(method, "http://localhost/api/"+path, nil), httptest.NewRecorder()
			r.RemoteAddr = "127.0.0.1:1"
			handler.ServeHTTP(answer, r)
			b.check(strings.Contains(answer.Body.String(), want), "%s answered %.200s", path, answer.Body)
		}}
	}
	request("", http.MethodPost, "pause", "paused").run()
	b.measure(
		request("last-page", http.MethodGet, "entities?q=%2BPosition&offset=999950", "Rocket 999999"),
		request("search", http.MethodGet, "entities?q=rocket+99999", `"total":19`),
		request("archetypes", http.MethodGet, "archetypes", `"entities":1000000`))
}
