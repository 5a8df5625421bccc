package ecs_test

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

// A setting is a way to run a seed, which must make no difference to its trace.
type setting struct {
	workers   int
	watched   bool // by observers that change nothing
	inspected bool
}

// A sample is one entry of a trace.
type sample struct {
	hash    uint64 // covers ids and the order of rows
	stamps  uint64
	version ecs.Version
}

// rig makes random calls on a world and on its model.
type rig struct {
	t       *testing.T
	setting setting
	journal [][]any
	trace   []sample

	random          ecs.Random
	calls, episodes []move
	large           bool // its calls may cover several chunks

	w, abroad *ecs.World
	cmd       ecs.Commands
	to        ecs.Target
	// direct is set if to is the world, where a dead target panics rather than being skipped.
	direct            bool
	mustFail, mayFail bool // the next playback

	knowledge
	moments []moment
	level   *level
	cast    *cast

	all      *everything
	stamped  *stamped
	bodies   ecs.Archetype[body]
	shielded *shielded
	teams    *teams
}

// knowledge is what a rig takes back along with its world.
type knowledge struct {
	model   *model
	ids     []int // of the entities that calls can name
	handles map[int]ecs.Entity
	roll    ecs.Entity // lists the handles, so that the world resolves and remaps them
}

func (k knowledge) clone() knowledge {
	return knowledge{k.model.clone(), slices.Clone(k.ids), maps.Clone(k.handles), k.roll}
}

type Roll struct {
	ecs.Element
	Entity ecs.Entity
}

// runRig runs a seed, checks it against the model at every turn, and returns its trace.
func runRig(t *testing.T, seed uint64, s setting) []sample {
	t.Helper()
	w, abroad := ecs.NewWorld(ecs.Workers(s.workers), ecs.Seed(seed)), ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	defer abroad.Close()
	r := &rig{
		t: t, setting: s, random: *ecs.NewRandom(seed), large: seed%4 == 0,
		w: w, abroad: abroad, cmd: ecs.NewCommands(w), to: w, direct: true,
		all: ecs.NewQuery[everything](w), stamped: ecs.NewQuery[stamped](w), bodies: ecs.NewArchetype[body](w),
		shielded: ecs.NewQuery[shielded](w), teams: ecs.NewQuery[teams](w),
	}
	defer func() {
		if raised := recover(); raised != nil {
			r.Fatalf("panic: %v\n%s", raised, debug.Stack())
		}
	}()
	if s.inspected {
		inspect.Watch(w, inspect.Full)
	}
	r.calls, r.episodes = someOf(r, calls), someOf(r, episodes)
	r.cast = newCast(r)
	r.begin()
	for range 8 {
		r.round()
		for range r.number(0, 2) {
			r.do(oneOf(r, r.episodes...))
			r.verify()
			r.maybeUpdate()
		}
	}
	r.cast.settle(r)
	return r.trace
}

// someOf often leaves moves out, since a short list brings the others together far more often.
func someOf(r *rig, moves []move) []move {
	sparseness := oneOf(r, 0, 1, 3)
	some := slices.DeleteFunc(slices.Clone(moves), func(move) bool { return r.number(0, sparseness) > 0 })
	return append(some, moves[0])
}

func (r *rig) begin() {
	r.knowledge = knowledge{model: &model{entities: map[int]*modelEntity{}}, handles: map[int]ecs.Entity{}, roll: r.w.Spawn([]Roll{})}
}

func (r *rig) Helper() { r.t.Helper() }

// Fatalf ends the run, and shows its last calls.
func (r *rig) Fatalf(format string, args ...any) {
	r.t.Helper()
	var journal strings.Builder
	for _, entry := range r.journal[max(0, len(r.journal)-80):] {
		fmt.Fprintln(&journal, entry...)
	}
	r.t.Fatalf("with %+v: %s\nafter:\n%s", r.setting, fmt.Sprintf(format, args...), &journal)
}

func (r *rig) note(entry ...any) { r.journal = append(r.journal, entry) }

func (r *rig) number(lo, hi int) int { return lo + r.random.IntN(hi-lo+1) }

func oneOf[T any](r *rig, choices ...T) T { return choices[r.random.IntN(len(choices))] }

func (r *rig) size(choices ...int) int {
	if r.large {
		return oneOf(r, choices...)
	}
	return min(oneOf(r, choices...), 4)
}

func (r *rig) do(m move) {
	for len(r.ids) == 0 {
		r.spawn()
	}
	r.note(m.name)
	m.make(r)
}

// round makes some calls, either directly or as one playback.
func (r *rig) round() {
	if r.number(0, 1) == 0 {
		r.note("record")
		r.to, r.direct = r.cmd, false
	}
	for range r.number(1, 20) {
		r.do(oneOf(r, r.calls...))
	}
	r.note("play back")
	err := r.cmd.Playback()
	if _, failed := errors.AsType[*ecs.CommandError](err); failed != r.mustFail && (!failed || !r.mayFail) {
		r.Fatalf("playback returned %v; a failure was due: %v", err, r.mustFail)
	}
	r.to, r.direct, r.mustFail, r.mayFail = r.w, true, false, false
	r.verify()
	r.maybeUpdate()
}

// maybeUpdate often does not, so that changes pile up unseen.
func (r *rig) maybeUpdate() {
	if r.number(0, 2) > 0 {
		r.cast.update(r)
		r.verify()
	}
}

// verify compares the world with the model, and extends the trace.
func (r *rig) verify() {
	for i, entry := range ecs.Elements[Roll](r.w, r.roll) {
		r.handles[r.ids[i]] = entry.Entity
	}
	must(r, r.w.Check())
	got, want := describeWorld(r.w, r.all, r.model.reloaded), r.model.describe()
	if !maps.Equal(got, want) {
		for d := range maps.Clone(want) {
			if got[d] == want[d] {
				delete(got, d)
				delete(want, d)
			}
		}
		r.Fatalf("the world has\n%v\nthe model has\n%v", got, want)
	}
	r.cast.verify(r)
	r.model.departures = nil
	r.trace = append(r.trace, sample{r.w.Hash(), r.stamped.digest(), r.w.Version()})
}

// stamped sees the change versions of every chunk.
type stamped struct {
	everything
	Serial ecs.Read[Serial]           `ecs:"optional"`
	Value  ecs.Read[Value]            `ecs:"optional"`
	Tag    ecs.Read[Tag]              `ecs:"optional"`
	Path   ecs.Read[Path]             `ecs:"optional"`
	Aim    ecs.Read[Aim]              `ecs:"optional"`
	Shield ecs.Read[Shield]           `ecs:"optional"`
	Frozen ecs.Read[Frozen]           `ecs:"optional"`
	Handle ecs.Read[Handle]           `ecs:"optional"`
	Score  ecs.Read[Score]            `ecs:"optional"`
	Charge ecs.Read[Charge]           `ecs:"optional"`
	Team   ecs.ReadShared[Team]       `ecs:"optional"`
	Extent ecs.ReadChunk[Extent]      `ecs:"optional"`
	Items  ecs.ReadBuffer[Item]       `ecs:"optional"`
	Linked ecs.ReadBuffer[ecs.Linked] `ecs:"optional"`
}

func (q *stamped) digest() (sum uint64) {
	fields := []interface {
		Has(ecs.Chunk) bool
		Version(ecs.Chunk) ecs.Version
	}{q.Serial, q.Value, q.Tag, q.Path, q.Aim, q.Shield, q.Frozen, q.Handle, q.Score, q.Charge, q.Team, q.Extent, q.Items, q.Linked}
	add := func(n uint64) { sum = ecs.NewRandom(sum ^ n).Uint64() }
	for c := range q.Chunks() {
		add(uint64(c.Len()))
		add(uint64(c.OrderVersion()))
		for _, f := range fields {
			if f.Has(c) {
				add(uint64(f.Version(c)))
			}
		}
	}
	return sum
}
