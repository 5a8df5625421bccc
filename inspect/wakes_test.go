package inspect_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

func whyRan(t *testing.T, d *inspect.Diagnostics, system string) []inspect.Wake {
	t.Helper()
	wakes, err := d.WhyRan(system)
	if err != nil {
		t.Fatal(err)
	}
	return wakes
}

func TestEveryWayOfWritingIsTracedToItsLine(t *testing.T) {
	var (
		target ecs.Entity
		line   string
		armed  bool
	)
	job := func(do func(*writer[Health])) any {
		return &writer[Health]{Do: func(j *writer[Health]) {
			if armed {
				do(j)
			}
		}}
	}
	alone := func(do func(*ecs.World)) any {
		return func(w *ecs.World) {
			if armed {
				do(w)
			}
		}
	}
	// Each of these notes its own line, and is the target of the write on that line.
	at := func(l string) ecs.Entity { line = l; return target }
	for name, stray := range map[string]any{
		"Ref":            job(func(j *writer[Health]) { j.Value.Ref(at(here())).Points++ }),
		"SetIfDifferent": job(func(j *writer[Health]) { j.Value.SetIfDifferent(at(here()), Health{1}) }),
		"deferred Set":   job(func(j *writer[Health]) { ecs.Set(j.Cmd, at(here()), Health{1}) }),
		"deferred Modify": job(func(j *writer[Health]) {
			ecs.Modify(j.Cmd, at(here()), 1, func(h *Health, n int8) { h.Points += n })
		}),
		"direct Set": alone(func(w *ecs.World) { ecs.Set(w, at(here()), Health{1}) }),
		"direct Add": alone(func(w *ecs.World) { ecs.Add(w, at(here()), Health{1}) }),
		"a query of its own": alone(func(w *ecs.World) {
			ecs.NewQuery[writer[Health]](w).Value.Ref(at(here())).Points++
		}),
	} {
		t.Run(name, func(t *testing.T) {
			w, d := watched(t, inspect.Full)
			entities := w.SpawnN(300, Health{})
			w.AddSystem("stray", stray)
			w.AddSync()
			w.AddSystem("watch", &watcher[Health]{})
			target, armed = entities[299], false
			update(t, w, 2)
			d.Reset()
			update(t, w, 1)
			same(t, whyRan(t, d, "watch"), nil)
			armed = true
			update(t, w, 1)
			same(t, whyRan(t, d, "watch"), []inspect.Wake{{
				Tick: 3, Cause: "written", Component: "Health", Writer: "stray", Line: line,
				Chunks: []inspect.Chunk{{Archetype: "{Health}", First: entities[256], Entities: 44}},
			}}, cmpopts.IgnoreFields(inspect.Wake{}, "Job"))
		})
	}
}

func TestCausesOtherThanAJobsWrite(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e := w.Spawn(Health{}, Frozen{})
	ecs.SetEnabled[Frozen](w, e, false)
	other := w.Spawn(Health{}, Frozen{})
	w.AddSystem("watch", &watcher[Health]{})
	expect := func(want ...inspect.Wake) {
		t.Helper()
		update(t, w, 1)
		same(t, whyRan(t, d, "watch"), want, cmpopts.IgnoreFields(inspect.Wake{}, "Job", "Tick", "Chunks"))
	}
	var line string
	at := func(l string) *ecs.World { line = l; return w }
	expect(inspect.Wake{Cause: "first run"})
	ecs.Set(at(here()), e, Health{2})
	expect(inspect.Wake{Cause: "written", Component: "Health", Writer: inspect.Outside, Line: line})
	ecs.SetEnabled[Frozen](at(here()), other, false)
	expect(inspect.Wake{Cause: "switched", Component: "Frozen", Writer: inspect.Outside, Line: line})
	ecs.Add(at(here()), e, Burning{})
	expect(inspect.Wake{Cause: "rows arrived", Writer: inspect.Outside, Line: line})
}

func TestRestoreWakesPresentation(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e := w.Spawn(Health{})
	w.AddSystem("draw", &watcher[Health]{}).SetPresentation(true)
	update(t, w, 1)
	snapshot, err := w.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	ecs.Set(w, e, Health{1})
	update(t, w, 1)
	w.Restore(snapshot)
	update(t, w, 1)
	same(t, whyRan(t, d, "draw"), []inspect.Wake{{Cause: "restored"}}, cmpopts.IgnoreFields(inspect.Wake{}, "Job", "Tick", "Chunks"))
}

func TestAllWritersOfAChunkAreNamed(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.SpawnN(2000, Position{}, Velocity{X: 1})
	w.AddSystem("wind", &move{})
	w.AddSystem("tide", &move{})
	w.AddSystem("watch", &watcher[Position]{})
	update(t, w, 2)
	chunks := map[string]int{}
	for _, wake := range whyRan(t, d, "watch") {
		chunks[wake.Writer] += len(wake.Chunks)
	}
	same(t, chunks, map[string]int{"wind": 8, "tide": 8})
}

func TestWriteFromBeforeTracingHasNoWriter(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	e := w.Spawn(Health{})
	w.AddSystem("watch", &watcher[Health]{})
	update(t, w, 1)
	ecs.Set(w, e, Health{1})
	inspect.Watch(w, inspect.Full)
	update(t, w, 1)
	same(t, whyRan(t, d, "watch"), []inspect.Wake{{Cause: "written", Component: "Health"}}, cmpopts.IgnoreFields(inspect.Wake{}, "Job", "Tick", "Chunks"))
}

func TestWhyAnUnknownSystemRan(t *testing.T) {
	_, d := watched(t, inspect.Full)
	if _, err := d.WhyRan("ghost"); err == nil || !strings.Contains(err.Error(), `"ghost"`) {
		t.Errorf("error %v", err)
	}
}

type Score struct {
	ecs.Tracked
	Points int
}

// scorer sees each change to a Score once its entity is neither frozen nor burning.
type scorer struct {
	ecs.Query
	_ ecs.ChangedEntity[Score]
	_ ecs.Without[Frozen]
	_ ecs.Without[Burning]
}

func (*scorer) Update() {}

func expectWakes(t *testing.T, w *ecs.World, d *inspect.Diagnostics, system string, want ...inspect.Wake) {
	t.Helper()
	d.Reset()
	update(t, w, 1)
	same(t, whyRan(t, d, system), want, cmpopts.IgnoreFields(inspect.Wake{}, "Job", "Tick", "Chunks", "Line"))
}

func TestARowThatPassesLateIsPutDownToWhatLetItIn(t *testing.T) {
	w, d := watched(t, inspect.Full)
	frozen := w.SpawnN(2, Score{}, Frozen{})
	burning := w.Spawn(Score{}, Burning{})
	w.AddSystem("score", &scorer{})
	expectWakes(t, w, d, "score")

	ecs.SetEnabled[Frozen](w, frozen[0], false)
	ecs.Set(w, frozen[1], Score{Points: 1}) // in the same chunk, but it does not pass
	expectWakes(t, w, d, "score", inspect.Wake{Cause: "switched", Component: "Frozen", Writer: inspect.Outside})
	ecs.Remove[Burning](w, burning)
	expectWakes(t, w, d, "score", inspect.Wake{Cause: "rows arrived", Writer: inspect.Outside})
	ecs.Set(w, burning, Score{Points: 1})
	expectWakes(t, w, d, "score", inspect.Wake{Cause: "written", Component: "Score", Writer: inspect.Outside})
	expectWakes(t, w, d, "score")
}

type thawer struct {
	ecs.Query
	_     ecs.ChangedEntity[Score]
	_     ecs.Without[Frozen]
	World *ecs.World
	Thaw  ecs.Entity
	Seen  int
}

func (j *thawer) Update() {
	for c := range j.Chunks() {
		j.Seen += len(c.Entities())
	}
	if j.Thaw != 0 {
		ecs.SetEnabled[Frozen](j.World, j.Thaw, false)
	}
}

func TestARowThatTheJobItselfLetInIsPutDownToIt(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e, job := w.Spawn(Score{}, Frozen{}), &thawer{}
	w.AddSystem("thaw", job)
	update(t, w, 1)
	job.Thaw = e
	expectWakes(t, w, d, "thaw")
	expectWakes(t, w, d, "thaw", inspect.Wake{Cause: "switched", Component: "Frozen", Writer: "thaw"})
	same(t, job.Seen, 1)
}
