package inspect_test

import (
	"errors"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/menagerie"
)

type (
	diff struct {
		Marked, Compared *uint64
		Total            int
		Differences      []difference
	}
	difference struct{ Entity, Name, Type, Field, Before, After string }
)

func TestDiffShowsBothValuesAndCountsTheRest(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	w.Spawn(ecs.Name("patient"), Health{5})
	w.SpawnN(300, Position{}, Velocity{X: 1})
	w.AddSystem("move", &move{})
	h, _ := live(t, w, inspect.Editable())
	tick := ask[status](t, h, "POST /api/pause", "").Tick
	same(t, call(h, "POST /api/compare", "").Code, http.StatusConflict)
	ask[any](t, h, "POST /api/mark", "")
	ask[any](t, h, "POST /api/compare", "")
	same(t, ask[diff](t, h, "GET /api/diff", ""), diff{Marked: &tick, Compared: &tick})

	ask[any](t, h, "PUT /api/entities/0:1/Name", `{"value": "`+strings.Repeat("x", 300)+`"}`)
	ask[any](t, h, "PUT /api/entities/0:1/Health", `{"path": "Points", "value": "9"}`)
	ask[any](t, h, "POST /api/step", "")
	ask[any](t, h, "POST /api/compare", "")
	ask[any](t, h, "POST /api/resume", "")
	same(t, ask[diff](t, h, "GET /api/diff?q=0:1", ""), diff{&tick, new(tick + 1), 2, []difference{
		{"0:1", "patient", "ecs.Name", "", `"patient"`, `"` + strings.Repeat("x", 255) + "…"},
		{"0:1", "patient", "inspect_test.Health", "Points", "5", "9"},
	}})
	for query, want := range map[string][2]int{
		"q=%2Bposition": {300, 50}, "q=posit&offset=290": {300, 10}, "q=PATIENT+points": {1, 1}, "q=patient+-Health": {1, 1}, "q=nobody": {0, 0},
	} {
		page := ask[diff](t, h, "GET /api/diff?"+query, "")
		same(t, [2]int{page.Total, len(page.Differences)}, want)
	}
	ask[any](t, h, "POST /api/unmark", "")
	same(t, ask[diff](t, h, "GET /api/diff", ""), diff{})
}

func TestMarksAndComparisonsChangeNoResult(t *testing.T) {
	const frames = 12
	build := func() *ecs.World {
		w, _ := watched(t, inspect.Off)
		menagerie.AddSystems(w, 60)
		menagerie.Populate(w, 60)
		return w
	}
	looked, alone := build(), build()
	h, stop := live(t, looked)
	ask[any](t, h, "POST /api/pause", "")
	for range frames {
		for _, action := range []string{"mark", "step", "compare"} {
			ask[any](t, h, "POST /api/"+action, "")
		}
		same(t, ask[diff](t, h, "GET /api/diff", "").Total > 2, true)
	}
	stop()
	update(t, alone, int(looked.Tick()))
	same(t, looked.Hash(), alone.Hash())
}

func TestAWorldWithoutSnapshotsSaysWhyItHasNoDiff(t *testing.T) {
	type Sprite struct{ Image *int }
	w, _ := watched(t, inspect.Off)
	w.Spawn(Sprite{new(1)})
	h, _ := live(t, w)
	answer := call(h, "POST /api/mark", "")
	if text := answer.Body.String(); answer.Code != http.StatusConflict || !strings.Contains(text, "Sprite.Image") || !strings.Contains(text, "immutable") {
		t.Errorf("status %d: %s", answer.Code, text)
	}
}

func TestLongValuesAreCutAroundTheirDifference(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	start, end := strings.Repeat("é", 300), strings.Repeat("z", 300)
	w.Spawn(ecs.Name(start + "-old" + end))
	h, _ := live(t, w, inspect.Editable())
	ask[any](t, h, "POST /api/mark", "")
	ask[any](t, h, "PUT /api/entities/0:1/Name", `{"value": "`+start+"-new"+end+`"}`)
	ask[any](t, h, "POST /api/compare", "")
	d := ask[diff](t, h, "GET /api/diff?q=0:1", "").Differences[0]
	same(t, d.Before, "…"+start[:30]+"-old"+end[:219]+"…")
	same(t, d.After, "…"+start[:30]+"-new"+end[:219]+"…")
}

func TestADiffSaysWhenItsMarkHasBeenUndone(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	w.Spawn(Health{})
	h := inspect.Handler(w)
	// serve updates the world for just as long as its requests take.
	serve := func(request string) (rewound bool) {
		done := make(chan bool, 1)
		go func() {
			ask[any](t, h, request, "")
			done <- ask[struct{ Rewound bool }](t, h, "GET /api/diff", "").Rewound
		}()
		for ; len(done) == 0; runtime.Gosched() {
			update(t, w, 1)
		}
		return <-done
	}
	earlier, errEarlier := w.Snapshot()
	serve("POST /api/mark")
	later, errLater := w.Snapshot()
	same(t, errors.Join(errEarlier, errLater), nil)
	same(t, serve("POST /api/compare"), false)
	w.Restore(earlier)
	same(t, serve("POST /api/compare"), true)
	w.Restore(later)
	same(t, serve("POST /api/compare"), false)
	w.Reset(1)
	same(t, serve("POST /api/compare"), true)
}
