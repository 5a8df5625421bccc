package inspect_test

import (
	"bytes"
	"fmt"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type churn struct {
	ecs.Query
	Pos ecs.Write[Position]
	Cmd ecs.Commands
}

func (j *churn) UpdateParallel(c ecs.Chunk) {
	cmd, pos := j.Cmd.For(c), j.Pos.Write(c)
	for i, e := range c.Entities() {
		pos[i].Y++
		switch (int(e.Index())*7 + int(pos[i].Y)) % 23 {
		case 0:
			cmd.Destroy(e)
		case 1:
			ecs.Add(cmd, cmd.Spawn(Position{}), Velocity{X: 1})
		case 2:
			ecs.Add(cmd, e, Burning{})
		case 3:
			ecs.Add(cmd, e, Team{Number: i % 3})
		case 4:
			ecs.Set(cmd, e, Position{X: 5})
		}
	}
}

func TestNoLevelChangesTheResult(t *testing.T) {
	run := func(level func(frame int) inspect.Level) uint64 {
		w, _ := watched(t, inspect.Off)
		w.SpawnN(3000, Position{}, Velocity{X: 1})
		w.AddObserver("douse", ecs.OnAdd[Burning](), &douse{})
		w.AddSystem("move", &move{}, &churn{}, &watcher[Position]{})
		w.AddSystem("direct", func(w *ecs.World) { w.Destroy(w.SpawnN(2, Position{})[0]) })
		for frame := range 20 {
			inspect.Watch(w, level(frame))
			update(t, w, 1)
		}
		if err := w.Check(); err != nil {
			t.Error(err)
		}
		return w.Hash()
	}
	want := run(func(int) inspect.Level { return inspect.Off })
	same(t, run(func(int) inspect.Level { return inspect.Full }), want)
	same(t, run(func(frame int) inspect.Level { return inspect.Level(frame % 3) }), want)
}

func TestOffRecordsNothingAndKeepsTheRecord(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	w.AddSystem("move", &move{})
	update(t, w, 2)
	if inspect.Watch(w, inspect.Off) != d {
		t.Error("Watch returned another record")
	}
	update(t, w, 3)
	same(t, d.Systems()[0].Runs, 2)
	same(t, len(d.Frames()), 2)
}

func TestTimingAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	w.SpawnN(1000, Position{}, Velocity{})
	w.AddSystem("move", &move{}, &watcher[Position]{})
	frames := func() { update(t, w, 200) }
	without := testing.AllocsPerRun(1, frames)
	inspect.Watch(w, inspect.Timing)
	if with := min(testing.AllocsPerRun(1, frames), testing.AllocsPerRun(1, frames)); with > without {
		t.Errorf("200 frames allocate %v times, and %v with timing", without, with)
	}
}

func TestJobsCarryLabelsAndRegions(t *testing.T) {
	w, _ := watched(t, inspect.Timing)
	var goroutines, execution bytes.Buffer
	w.AddSystem("looker", &commander{Do: func(ecs.Commands) { _ = pprof.Lookup("goroutine").WriteTo(&goroutines, 1) }})
	if err := trace.Start(&execution); err != nil {
		t.Skip(err)
	}
	update(t, w, 1)
	trace.Stop()
	if want := `{"job":"inspect_test.commander", "system":"looker"}`; !strings.Contains(goroutines.String(), want) {
		t.Errorf("no goroutine has the labels %s", want)
	}
	if want := "looker inspect_test.commander"; !strings.Contains(execution.String(), want) {
		t.Errorf("the trace has no region %q", want)
	}
}

func TestRecordingSurvivesAPanicAndARemovedSystem(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e := w.Spawn(Health{})
	bad := w.AddSystem("bad", func(w *ecs.World) { ecs.Set(w, e, Health{1}); panic("planted") })
	w.AddSystem("watch", &watcher[Health]{})
	func() {
		defer func() { same(t, recover() != nil, true) }()
		update(t, w, 1)
	}()
	bad.Remove()
	update(t, w, 1)
	ecs.Set(w, e, Health{2})
	update(t, w, 1)
	same(t, whyRan(t, d, "watch")[0].Writer, inspect.Outside)
	same(t, len(d.Frames()), 3)
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	message := func(f func()) (text string) {
		defer func() { text = fmt.Sprint(recover()) }()
		f()
		return ""
	}
	texts := map[string]string{"inspect.Timing": message(func() { inspect.Watch(w, 7) })}
	w.AddSystem("nosy", func(w *ecs.World) {
		texts["Diagnostics.Systems inside an update"] = message(func() { d.Systems() })
		texts["between two calls of Update"] = message(func() { inspect.Handler(w) })
	})
	update(t, w, 1)
	for want, text := range texts {
		if !strings.Contains(text, want) {
			t.Errorf("%q does not say %q", text, want)
		}
	}
}

func TestChangesBySystemAndKind(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e := w.SpawnN(5, Health{})
	everyone := ecs.NewQuery[watcher[Health]](w)
	w.AddObserver("douse", ecs.OnAdd[Burning](), &douse{})
	w.AddSystem("kill", &commander{Do: func(cmd ecs.Commands) { cmd.Destroy(e[0], e[1]) }})
	w.AddSystem("burn", &commander{Do: func(cmd ecs.Commands) { ecs.AddMany(cmd, e, Burning{}) }})
	w.AddSystem("direct", func(w *ecs.World) {
		w.Destroy(w.SpawnN(4, Position{})[0])
		ecs.AddAll(w, everyone, Velocity{})
	})
	update(t, w, 1)
	same(t, d.Changes(), []inspect.Change{
		{System: inspect.Outside, Kind: "SpawnN", Count: 5},
		{System: "burn", Kind: "Add[Burning]", Deferred: true, Count: 5, Skipped: 2},
		{System: "direct", Kind: "AddAll[Velocity]", Count: 1},
		{System: "direct", Kind: "Destroy", Count: 1},
		{System: "direct", Kind: "SpawnN", Count: 4},
		{System: "kill", Kind: "Destroy", Deferred: true, Count: 2},
		{System: `observer "douse"`, Kind: "Remove[Burning]", Deferred: true, Count: 3},
	}, cmpopts.IgnoreFields(inspect.Change{}, "Time"))
	same(t, d.Systems()[1].Skipped, 2)
	same(t, d.Frames()[0].Syncs[0].Commands, 7)
}

func TestStorageByArchetypeAndBySystem(t *testing.T) {
	w, d := watched(t, inspect.Off)
	for team := range 2 {
		w.SpawnN(64, Position{}, Velocity{}, Health{}, Team{Number: team})
	}
	w.SpawnN(512, Position{})
	w.AddGroup("physics").AddSystem("move", &move{}, &move{})
	same(t, d.Archetypes(), []inspect.Archetype{
		{Components: []string{"Position"}, Variants: 1, Storage: inspect.Storage{Entities: 512, Chunks: 2, Utilisation: 1, Bytes: 512 * (8 + 16)}},
		{Components: []string{"Health", "Position", "Team", "Velocity"}, Variants: 2, Storage: inspect.Storage{Entities: 128, Chunks: 2, Utilisation: 0.25, Bytes: 128 * (8 + 33)}},
	})
	system := d.Systems()[0]
	same(t, system.Storage, inspect.Storage{Entities: 128, Chunks: 2, Utilisation: 0.25, Bytes: 128 * 32})
	same(t, system.Group, "world/physics")
	same(t, system.Jobs[0], inspect.Job{ID: 1, System: "move", Name: "inspect_test.move", Mode: "parallel", Reads: []string{"Velocity"}, Writes: []string{"Position"}})
}

func TestRelationsObserversAndEvents(t *testing.T) {
	w, d := watched(t, inspect.Timing)
	e := w.SpawnN(3, Health{})
	ecs.Relate(w, e[0], e[1], Follows{})
	w.AddObserver("douse", ecs.OnAdd[Burning](), &douse{})
	w.AddSystem("ear", &listener{})
	w.AddSystem("bell", &alarm{}, &commander{Do: func(cmd ecs.Commands) { ecs.AddMany(cmd, e, Burning{}) }})
	update(t, w, 2)
	inspect.Watch(w, inspect.Off)
	update(t, w, 1)
	same(t, d.Relations(), []inspect.Relation{{Name: "Follows", Links: 1, Exclusive: true}})
	same(t, d.Observers(), []inspect.Observer{{Name: "douse", Trigger: "OnAdd[Burning]", Calls: 2, Entities: 6}}, cmpopts.IgnoreFields(inspect.Observer{}, "Time"))
	same(t, d.Events(), []inspect.Event{{Name: "inspect_test.Bang", Sent: 3, Held: 1, Senders: []string{"bell"}, Receivers: []string{"ear"}}})
}
