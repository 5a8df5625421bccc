package inspect

import (
	"cmp"
	"slices"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
)

// A Change adds up one kind of command, or of direct structural call, by one system.
type Change struct {
	// System may also be [Outside], or an observer as in `observer "name"`.
	System string `json:"system"`
	// Kind is the call, as in "Add[Burning]" or "Destroy".
	Kind string `json:"kind"`
	// Deferred is set for commands.
	Deferred bool `json:"deferred"`
	// Count has one for each target of a command, for each entity that a direct
	// call created or destroyed, and otherwise for each call.
	Count int `json:"count"`
	// Skipped is how many of those found their target dead.
	Skipped int `json:"skipped"`
	// Time includes a share, by entities, of the moves that playback makes in one batch.
	Time time.Duration `json:"timeNs"`
}

// Changes returns the changes recorded at level Full, sorted by system and kind.
func (d *Diagnostics) Changes() []Change {
	d.ready("Changes")
	changes := []Change{}
	for key, c := range d.tracer.changes {
		kind := key.op
		if key.typ.Exists() {
			kind += "[" + key.typ.Name() + "]"
		}
		changes = append(changes, Change{key.system, kind, key.deferred, c.count, c.skipped, c.time})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.System, b.System), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Count, b.Count))
	})
	return changes
}

// ledger is the tracer's account of playback and direct calls, which never run beside jobs.
type ledger struct {
	changes    map[changeKey]*change
	overwrites map[overwrite]*overwritten
	recorders  map[view.Commands]*job

	call call

	// These last for one playback.
	clock   time.Time // when the last command had been read
	last    *change   // and where it was counted
	pending map[*change]int
	setters map[cell]setter
	clashes []clash
	touched []touch
}

type changeKey struct {
	system, op string
	typ        view.Type
	deferred   bool
}

type change struct {
	count, skipped int
	time           time.Duration
}

// call is the direct call in progress.
type call struct {
	op       string
	cell     cell
	site     uintptr
	start    time.Time
	entities int
}

type cell struct {
	entity ecs.Entity
	typ    view.Type
}

type setter struct {
	system string
	site   uintptr
	adds   bool
}

// overwrite is a value that one command stores and a later one replaces.
type overwrite struct {
	typ           view.Type
	first, second setter
}

type overwritten struct {
	count   int
	example ecs.Entity
}

type clash struct {
	overwrite
	entity ecs.Entity
}

// touch is a change to an entity whose chunk is not yet settled.
type touch struct {
	cell
	write
}

func (l *ledger) clearLedger() {
	l.changes, l.overwrites = map[changeKey]*change{}, map[overwrite]*overwritten{}
	l.recorders, l.pending, l.setters = map[view.Commands]*job{}, map[*change]int{}, map[cell]setter{}
}

// entry returns a map's value for a key, which is new and zero at first.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

func (t *tracer) Calling(op string, typ view.Type, e ecs.Entity) {
	if op == view.EditCall {
		t.locate(touch{cell{e, typ}, write{by: actor{name: inspector}, version: t.world.Now()}})
		return
	}
	t.call = call{op, cell{e, typ}, t.sites.here(), time.Now(), t.world.Len()}
	if !typ.Exists() {
		return
	}
	row, alive := t.world.Find(e)
	if !alive {
		t.note(block{anyChunk, typ}, write{t.inControl(), t.call.site, t.world.Now()})
	} else if cells, has := row.Chunk().Cells(typ); has && op != "Remove" && typ.Kind() != view.Shared {
		t.Writing(cells, t.world.Now(), true)
	}
}

func (t *tracer) Called() {
	c := t.call
	if c.op == "" {
		return
	}
	t.call.op = ""
	w := write{t.inControl(), c.site, t.world.Now()}
	sum := entry(t.changes, changeKey{w.by.system(), c.op, c.cell.typ, false})
	sum.count += max(t.world.Len()-c.entities, c.entities-t.world.Len(), 1)
	sum.time += time.Since(c.start)
	t.note(block{chunk: anyChunk}, w)
	t.locate(touch{c.cell, w})
}

// locate logs a change to an entity under its chunk.
func (t *tracer) locate(c touch) {
	if row, alive := t.world.Find(c.entity); alive {
		t.note(block{row.Chunk().ID(), c.typ}, c.write)
	}
}

func (t *tracer) Playing() { t.clock, t.last = time.Now(), nil }

func (t *tracer) Ran(r view.Ran) {
	if r.Direct { // Called counts it
		t.follow(&r, write{t.inControl(), t.call.site, t.world.Now()})
		return
	}
	took := time.Since(t.clock)
	by := actor{job: t.recorders[r.Commands]}
	if by.job == nil {
		by.name = r.Commands.Recorder()
		if by.name == "" {
			by = t.inControl()
		}
	}
	if r.Effect&view.Whole == 0 || t.last == nil { // a change by query goes by the name of its last part
		t.last = entry(t.changes, changeKey{by.system(), r.Op, r.Type, true})
		t.last.count += max(len(r.Targets), 1)
	}
	t.last.skipped, t.last.time = t.last.skipped+r.Skipped, t.last.time+took
	t.pending[t.last] += r.Pending
	t.follow(&r, write{by, r.Site, t.world.Now()})
	t.clock = time.Now()
}

// follow notes what a run of commands means for change filters, and for earlier commands.
func (t *tracer) follow(r *view.Ran, w write) {
	stamps, moves := r.Effect&view.Stamps != 0, r.Effect&view.Moves != 0
	if moves {
		t.note(block{chunk: anyChunk}, w)
	}
	if stamps && len(r.Targets) == 0 {
		t.note(block{anyChunk, r.Type}, w)
	}
	for _, e := range r.Targets {
		if stamps {
			t.touched = append(t.touched, touch{cell{e, r.Type}, w})
		}
		if moves {
			t.touched = append(t.touched, touch{cell{entity: e}, w})
		}
		if r.Effect&(view.Sets|view.Adds) != 0 {
			t.set(cell{e, r.Type}, setter{w.by.system(), r.Site, r.Effect&view.Adds != 0})
		} else if r.Effect&view.Consumes != 0 {
			delete(t.setters, cell{e, r.Type})
		}
	}
}

// set notes a command that stores a whole value. A system that adds a component and then fills it in loses nothing.
func (t *tracer) set(c cell, by setter) {
	if c.typ.Empty() {
		return
	}
	if first, again := t.setters[c]; again && (!first.adds || first.system != by.system) {
		t.clashes = append(t.clashes, clash{overwrite{c.typ, first, by}, c.entity})
	}
	t.setters[c] = by
}

func (t *tracer) Played() {
	took, moved := time.Since(t.clock), 0
	for _, n := range t.pending {
		moved += n
	}
	for sum, n := range t.pending {
		sum.time += time.Duration(float64(took) * float64(n) / float64(max(moved, 1)))
	}
	for _, c := range t.touched {
		t.locate(c)
	}
	for _, c := range t.clashes {
		if row, alive := t.world.Find(c.entity); alive && row.Chunk().Table().Has(c.typ) {
			o := entry(t.overwrites, c.overwrite)
			o.count, o.example = o.count+1, c.entity
		}
	}
	clear(t.pending)
	clear(t.setters)
	t.touched, t.clashes = t.touched[:0], t.clashes[:0]
}
