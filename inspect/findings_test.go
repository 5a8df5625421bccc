package inspect_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/menagerie"
)

func expectFindings(t *testing.T, d *inspect.Diagnostics, want ...inspect.Finding) {
	t.Helper()
	same(t, d.Findings(), want, cmpopts.IgnoreFields(inspect.Finding{}, "Message", "Lines"))
}

// relay passes a change from one component on to another, until it has no fuel.
type relay[From, To any] struct {
	ecs.Query
	_    ecs.Changed[From]
	To   ecs.Write[To]
	Bump func(*To) `ecs:"read"`
	Fuel int
}

func (r *relay[From, To]) Update() {
	if r.Fuel--; r.Fuel >= 0 {
		for to := range ecs.Each(r.To) {
			r.Bump(to)
		}
	}
}

func TestLoopIsReportedOnlyWhileItLasts(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.Spawn(Position{}, Velocity{})
	w.AddSystem("ping", &relay[Position, Velocity]{Bump: func(v *Velocity) { v.X++ }, Fuel: 10})
	w.AddSystem("pong", &relay[Velocity, Position]{Bump: func(p *Position) { p.X++ }, Fuel: 10})
	w.AddSystem("bystander", &watcher[Position]{})
	update(t, w, 2)
	expectFindings(t, d)
	update(t, w, 8)
	expectFindings(t, d, inspect.Finding{Fault: inspect.FeedbackLoop, Systems: []string{"ping", "pong"}, Components: []string{"Velocity", "Position"}})
	update(t, w, 6)
	expectFindings(t, d)
}

// limit copies a position's X to its velocity up to a limit, and so settles.
type limit struct {
	ecs.Query
	_      ecs.Changed[Position]
	Pos    ecs.Read[Position]
	Vel    ecs.Write[Velocity]
	UsePut bool
}

func (l *limit) Update() {
	for c := range l.Chunks() {
		vel := Velocity{X: min(l.Pos.Read(c)[0].X, 8)}
		if l.UsePut {
			l.Vel.Put(c, 0, vel)
		} else {
			l.Vel.Write(c)[0] = vel
		}
	}
}

func TestPutIsAdvisedJustWhenItEndsTheLoop(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.Spawn(Position{}, Velocity{})
	job := &limit{}
	w.AddSystem("limit", job)
	w.AddSystem("push", &relay[Velocity, Position]{Bump: func(p *Position) { p.X++ }, Fuel: 99})
	update(t, w, 7)
	same(t, strings.HasSuffix(d.Findings()[0].Message, "that the next does not watch"), true)
	update(t, w, 7)
	same(t, strings.HasSuffix(d.Findings()[0].Message, `"limit" no longer changes Velocity, so let it write only what differs, with Put or SetIfDifferent`), true)
	job.UsePut = true
	update(t, w, 6)
	for _, f := range d.Findings() {
		same(t, f.Fault, inspect.PhantomWrite) // of the past
	}
}

func TestChainWithinOneSystemIsNoLoop(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.Spawn(Position{}, Velocity{X: 1})
	w.AddSystem("both", &move{}, &watcher[Position]{})
	update(t, w, 10)
	expectFindings(t, d)
}

type echo struct {
	ecs.Query
	_   ecs.Changed[Health]
	Cmd ecs.Commands
}

func (e *echo) Update() {
	for c := range e.Chunks() {
		ecs.Set(e.Cmd, c.Entities()[0], Health{1})
	}
}

func TestSystemThatWakesItselfThroughCommands(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.Spawn(Health{})
	w.AddSystem("echo", &echo{})
	update(t, w, 10)
	expectFindings(t, d, inspect.Finding{Fault: inspect.FeedbackLoop, Systems: []string{"echo"}, Components: []string{"Health"}})
}

func each[T any](do func(*T)) *writer[T] {
	return &writer[T]{Do: func(w *writer[T]) {
		for value := range ecs.Each(w.Value) {
			do(value)
		}
	}}
}

func TestPhantomsAreOnlyWhatProvablyStayed(t *testing.T) {
	type (
		List    struct{ Items []int }
		Idle    struct{ Items []int }
		Pointer struct{ To *int }
		Lamp    struct {
			ecs.Enableable
			Watts int
		}
	)
	w, d := watched(t, inspect.Full)
	e := w.Spawn(List{[]int{0}}, Idle{[]int{0}}, Pointer{new(0)}, Lamp{}, Burning{}, Health{})
	w.AddSystem("inside a slice", each(func(l *List) { l.Items[0]++ }))
	w.AddSystem("through a pointer", each(func(p *Pointer) { *p.To++ }))
	w.AddSystem("a tag", each(func(*Burning) {}))
	w.AddSystem("a switch", &writer[Lamp]{Do: func(j *writer[Lamp]) {
		for c := range j.Chunks() {
			j.Value.SetEnabled(c, 0, false)
		}
	}})
	w.AddSystem("nothing", each(func(*Idle) {}))
	w.AddSystem("the same again", func(w *ecs.World) { ecs.Set(w, e, Health{}) })
	update(t, w, 3)
	expectFindings(t, d,
		inspect.Finding{Fault: inspect.PhantomWrite, Systems: []string{"nothing"}, Components: []string{"Idle"}},
		inspect.Finding{Fault: inspect.PhantomWrite, Systems: []string{"the same again"}, Components: []string{"Health"}})
}

func TestDependencyWithATrueReasonIsNotFalse(t *testing.T) {
	type both struct {
		move
		Health ecs.Write[Health]
	}
	w, d := watched(t, inspect.Full)
	w.Spawn(Position{}, Velocity{X: 1}, Health{})
	w.AddSystem("move", &both{})
	w.AddSystem("both ways", &relay[Health, Position]{Bump: func(p *Position) { p.Y++ }, Fuel: 99})
	update(t, w, 10)
	expectFindings(t, d)
	w.AddSystem("health alone", &watcher[Health]{})
	expectFindings(t, d, inspect.Finding{Fault: inspect.FalseDependency, Systems: []string{"move", "health alone"}, Components: []string{"Health"}})
}

func TestDependencyThatOthersImplyIsNotReported(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.Spawn(Position{}, Velocity{X: 1}, Health{})
	w.AddSystem("first", &struct {
		move
		Health ecs.Write[Health]
	}{})
	w.AddSystem("second", &relay[Position, Velocity]{Bump: func(v *Velocity) { v.Y++ }, Fuel: 99})
	w.AddSystem("third", &struct {
		watcher[Health]
		Vel ecs.Read[Velocity]
	}{})
	update(t, w, 10)
	expectFindings(t, d)
}

func TestOverwrittenSets(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e, dead := w.SpawnN(3, Health{}), w.Spawn(Health{})
	w.Destroy(dead)
	var lines [2]string
	at := func(i int, line string) ecs.Entity { lines[i] = line; return e[0] }
	w.AddSystem("poison", &commander{Do: func(cmd ecs.Commands) {
		ecs.Set(cmd, at(1, here()), Health{1})
		ecs.Set(cmd, e[1], Health{1})
		ecs.Set(cmd, dead, Health{1})
		ecs.Add(cmd, e[2], Position{})
		ecs.Set(cmd, e[2], Position{X: 1})
	}})
	w.AddSystem("potion", &commander{Do: func(cmd ecs.Commands) {
		ecs.Set(cmd, at(0, here()), Health{9})
		ecs.Modify(cmd, e[1], 1, func(h *Health, n int8) { h.Points += n })
		ecs.Set(cmd, dead, Health{9})
	}})
	update(t, w, 2)
	same(t, d.Findings(), []inspect.Finding{{
		Fault: inspect.OverwrittenSet, Systems: []string{"potion", "poison"}, Components: []string{"Health"}, Lines: lines[:],
		Message: `a command of "potion" replaced the Health that one of "poison" had set in the same playback, 2 in all, last on entity 0:1; use ecs.Modify if both should count`,
	}})
}

func TestFragmentersAreRankedWithoutDoubleBlame(t *testing.T) {
	w, d := watched(t, inspect.Off)
	for team := range 32 {
		w.SpawnN(4, Position{}, Team{Number: team})
		w.SpawnN(4, Position{}, Team{Number: team}, Burning{})
	}
	w.SpawnN(1000, Velocity{}, Frozen{})
	same(t, d.Fragmenters(), []inspect.Fragmenter{
		{Component: "Team", Shared: true, Values: 32, Chunks: 64, Excess: 62},
		{Component: "Burning", Chunks: 2, Excess: 1},
	})
	expectFindings(t, d, inspect.Finding{Fault: inspect.Fragmentation, Components: []string{"Team"}})
}

func TestFragmentationPointsAtTheDeclaration(t *testing.T) {
	placeOf := func(spawn func(w *ecs.World, i int)) string {
		w := ecs.NewWorld()
		defer w.Close()
		for i := range 32 {
			spawn(w, i)
		}
		file, number, _ := strings.Cut(inspect.Watch(w, inspect.Off).Findings()[0].Lines[0], ".go:")
		source, _ := os.ReadFile(file + ".go")
		line, _ := strconv.Atoi(number)
		return strings.Join(strings.Fields(strings.Split(string(source), "\n")[line-1]), " ")
	}
	same(t, placeOf(func(w *ecs.World, i int) { w.Spawn(Team{Number: i}) }), "Team struct {")
	same(t, placeOf(func(w *ecs.World, i int) { w.Spawn(menagerie.Herd{Number: int(i)}) }), "Herd struct {")
}

func TestFragmentationWithNoSureDeclarationPointsAtTheSystemsThatPay(t *testing.T) {
	type Bang struct { // the package has another
		ecs.Shared
		Number int
	}
	w, d := watched(t, inspect.Off)
	for i := range 32 {
		w.Spawn(Position{}, Velocity{}, Bang{Number: i})
	}
	w.AddSystem("unaffected", &watcher[Health]{})
	_, line := w.AddSystem("move", &move{}), here()
	same(t, d.Findings()[0].Lines, []string{line})
}
