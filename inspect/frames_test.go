package inspect_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/jobs"
)

func sleeper[T any](d time.Duration) *writer[T] {
	return &writer[T]{Do: func(*writer[T]) { time.Sleep(d) }}
}

// chained has three jobs in a row and one beside them, then a sync point and one more.
func chained(t *testing.T) *inspect.Diagnostics {
	w, d := watched(t, inspect.Timing)
	w.SpawnN(1000, Position{}, Velocity{}, Health{})
	w.AddSystem(`"first"`, sleeper[Position](20*time.Millisecond))
	w.AddSystem("aside", &watcher[Health]{})
	w.AddSystem("second", &move{})
	w.AddSystem("third", sleeper[Position](time.Millisecond))
	w.AddSync()
	w.AddSystem("after", &move{})
	w.AddSystem("off", &move{}).SetEnabled(false)
	update(t, w, 1)
	return d
}

func TestGraphSaysWhyAndWhatIsImplied(t *testing.T) {
	g := chained(t).Graph()
	why := inspect.Reason{Archetype: []string{"Health", "Position", "Velocity"}, Data: "Position", FromWrites: true, ToWrites: true}
	same(t, len(g.Stages), 2)
	same(t, g.Edges, []inspect.Edge{
		{From: 1, To: 3, Reasons: []inspect.Reason{why}},
		{From: 1, To: 4, Reasons: []inspect.Reason{why}, Implied: true},
		{From: 3, To: 4, Reasons: []inspect.Reason{why}},
		{From: 5, To: 6, Reasons: []inspect.Reason{why}},
	})
}

func TestFrameHasWaitsCriticalPathAndIdleTime(t *testing.T) {
	f := chained(t).Frames()[0]
	waitedFor, chunks, busy := map[string]int{}, 0, time.Duration(0)
	for _, r := range f.Runs {
		if waitedFor[r.System] = r.WaitedFor; r.Ready > r.Start || r.End > f.Duration {
			t.Errorf("the times of %+v are out of order", r)
		}
		for _, s := range r.Spans {
			chunks, busy = chunks+s.Chunks, busy+s.End-s.Start
		}
	}
	same(t, waitedFor, map[string]int{`"first"`: 0, "aside": 0, "second": 1, "third": 3, "after": 0})
	same(t, chunks, 8)
	var path []string
	for _, r := range f.CriticalPath() {
		path = append(path, r.System)
	}
	same(t, path, []string{`"first"`, "second", "third", "after"})
	same(t, len(f.Syncs), 2)
	for _, s := range f.Syncs {
		busy += s.End - s.Start
	}
	same(t, f.Idle[0]+f.Idle[1]+f.Idle[2], 3*f.Duration-busy)
	if stall := f.Syncs[0].Stall; stall <= 0 || stall > 3*f.Duration {
		t.Errorf("the workers stalled for %v in a frame of %v", stall, f.Duration)
	}
}

// rendezvous has a loop whose two items wait for each other, so that it needs help.
type rendezvous struct{ Pool *jobs.Pool }

func (r *rendezvous) Update() {
	var both sync.WaitGroup
	both.Add(2)
	r.Pool.For(2, 1, func(_, lo, hi int) {
		both.Add(lo - hi)
		both.Wait()
		time.Sleep(time.Millisecond)
	})
}

func TestHelpWithAJobsLoopIsNotIdleTime(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	w.AddSystem("pair", &rendezvous{})
	update(t, w, 1)
	(&rendezvous{w.Pool()}).Update() // outside any frame
	update(t, w, 1)
	for _, f := range d.Frames() {
		run, helped := f.Runs[0], time.Duration(0)
		for _, s := range f.Help {
			if helped += s.End - s.Start; s.Start < run.Start || s.End > run.End || f.Idle[s.Worker] > f.Duration-(s.End-s.Start) {
				t.Errorf("help %+v does not fit in %+v", s, f)
			}
		}
		if helped < time.Millisecond {
			t.Errorf("workers helped for %v", helped)
		}
	}
}

func TestFixedStepsNestedUpdatesAndManualGroups(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	w.AddGroup("fixed", ecs.FixedStep(time.Second/180, 9)).AddSystem("step", &listener{})
	draw := w.AddGroup("draw", ecs.Manual())
	draw.AddSystem("paint", &listener{})
	w.AddSystem("outer", func(*ecs.World) error { return draw.Update(0) })
	update(t, w, 1)
	if err := draw.Update(0); err != nil {
		t.Fatal(err)
	}
	runs := map[string][]string{}
	for _, f := range d.Frames() {
		for _, r := range f.Runs {
			runs[f.Group] = append(runs[f.Group], r.System)
		}
		if f.Idle[0] < 0 {
			t.Errorf("the caller was idle for %v", f.Idle[0])
		}
	}
	same(t, runs, map[string][]string{"world": {"step", "step", "step", "outer", "paint"}, "draw": {"paint"}})
}

func TestOnlyWholeRecentFramesAreKept(t *testing.T) {
	for _, c := range []struct{ jobs, frames, least int }{{1, 130, 120}, {100, 130, 80}, {5000, 10, 4}} {
		w := ecs.NewWorld(ecs.Workers(1))
		d := inspect.Watch(w, inspect.Timing)
		steps := w.AddGroup("fixed", ecs.FixedStep(time.Second/60/time.Duration(c.jobs), c.jobs))
		steps.AddSystem("step", &listener{})
		update(t, w, c.frames)
		frames := d.Frames()
		if len(frames) < c.least || len(frames) > 120 || frames[len(frames)-1].Tick != uint64(c.frames-1) {
			t.Errorf("%+v: %d frames are kept", c, len(frames))
		}
		for _, f := range frames {
			if len(f.Runs) != c.jobs || f.Runs[0].Start < 0 || f.Runs[c.jobs-1].End > f.Duration {
				t.Errorf("%+v: frame %d is torn", c, f.Number)
			}
		}
		w.Close()
	}
}

func TestDOT(t *testing.T) {
	var b strings.Builder
	if err := chained(t).WriteDOT(&b); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		`job1 [label="\"first\"\ninspect_test.writer[inspect_test.Position]"`: true, `job3 [label="second\ninspect_test.move", color=red]`: true,
		`job3 -> job4 [label="Position"]`: true, "job1 -> job4": false, "lhead=cluster1": true,
	} {
		if strings.Contains(b.String(), text) != want {
			t.Errorf("that it has %s should be %v:\n%s", text, want, &b)
		}
	}
}

func TestChromeTrace(t *testing.T) {
	var b bytes.Buffer
	var trace struct {
		TraceEvents []struct {
			Name, Ph, Cat string
			Ts, Dur       float64
			Tid           int
		}
	}
	if err := chained(t).WriteTrace(&b); err != nil || json.Unmarshal(b.Bytes(), &trace) != nil {
		t.Fatalf("error %v, trace %s", err, &b)
	}
	tracks, micros := map[int]bool{}, map[string]float64{}
	for _, e := range trace.TraceEvents {
		if tracks[e.Tid] = tracks[e.Tid] || e.Ph == "M"; !tracks[e.Tid] {
			t.Errorf("%+v is on a track without a name", e)
		}
		micros[e.Name] += e.Dur
	}
	if first := micros[`"first"`]; len(tracks) != 4 || first < 20_000 || first > micros["world"] {
		t.Errorf("%d tracks, with times %v", len(tracks), micros)
	}
}

func TestDOTPutsNoOrderOnAManualGroup(t *testing.T) {
	w, d := watched(t, inspect.Off)
	w.AddSystem("move", &move{})
	manual := w.AddGroup("draw", ecs.Manual())
	manual.AddSystem("first", &move{})
	manual.AddSync()
	manual.AddSystem("second", &move{})
	var dot strings.Builder
	if err := d.WriteDOT(&dot); err != nil {
		t.Fatal(err)
	}
	same(t, []any{strings.Count(dot.String(), "label=sync"), strings.Contains(dot.String(), "ltail=cluster1, lhead=cluster2")}, []any{1, true})
}
