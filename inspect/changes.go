package inspect

import (
	"cmp"
	"slices"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/store"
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
		if key.typ != nil {
			kind += "[" + key.typ.Name + "]"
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
	recorders  map[*command.Buffer]*job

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
	typ        *store.Type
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
	typ    *store.Type
}

type setter struct {
	system string
	site   uintptr
	kind   command.Kind
}

// overwrite is a value that one command stores and a later one replaces.
type overwrite struct {
	typ           *store.Type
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
	l.recorders, l.pending, l.setters = map[*command.Buffer]*job{}, map[*change]int{}, map[cell]setter{}
}

// entry returns a map's value for a key, which is new and zero at first.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

func (t *tracer) Calling(op string, typ *store.Type, e ecs.Entity) {
	s := t.core.Store
	t.call = call{op, cell{e, typ}, t.sites.here(), time.Now(), s.Entities.Len()}
	if typ == nil {
		return
	}
	if at := s.Find(e); at.Table == nil {
		t.note(block{anyChunk, typ}, write{t.inControl(), t.call.site, s.Now()})
	} else if col := at.Table.Column(typ); col != nil && op != "Remove" && typ.Kind != store.Shared {
		t.Writing(s.Clock(), col, at.Chunk)
	}
}

func (t *tracer) Called() {
	c, s := t.call, t.core.Store
	if t.call.op = ""; c.op == "" {
		return
	}
	w := write{t.inControl(), c.site, s.Now()}
	sum := entry(t.changes, changeKey{w.by.system(), c.op, c.cell.typ, false})
	sum.count += max(s.Entities.Len()-c.entities, c.entities-s.Entities.Len(), 1)
	sum.time += time.Since(c.start)
	t.note(block{anyChunk, nil}, w)
	t.locate(touch{c.cell, w})
}

// locate logs a change to an entity under its chunk.
func (t *tracer) locate(c touch) {
	if at := t.core.Store.Find(c.entity); at.Table != nil {
		t.note(block{at.Table.Chunks[at.Chunk].ID, c.typ}, c.write)
	}
}

func (t *tracer) Playing() { t.clock, t.last = time.Now(), nil }

func (t *tracer) Ran(r command.Ran) {
	if r.Buffer.Main() == t.core.Staging() { // a direct call, which Called counts
		if r.Kind == command.PartAdd || r.Kind == command.PartRemove {
			t.call.op, t.call.cell.typ = r.Kind.String(), r.Type
		}
		t.follow(r, write{t.inControl(), t.call.site, t.core.Store.Now()})
		return
	}
	took := time.Since(t.clock)
	by := actor{job: t.recorders[r.Buffer]}
	if by.job == nil {
		by.name = r.Buffer.Owner.String()
		if by.name == "" {
			by = t.inControl()
		}
	}
	w := write{by, r.Site, t.core.Store.Now()}
	if r.Kind != command.ChangeAll || t.last == nil { // a ChangeAll goes by the name of its last part
		t.last = entry(t.changes, changeKey{by.system(), r.Kind.String(), r.Type, true})
		t.last.count += max(len(r.Targets), 1)
	}
	t.last.skipped, t.last.time = t.last.skipped+r.Skipped, t.last.time+took
	t.pending[t.last] += r.Pending
	t.follow(r, w)
	t.clock = time.Now()
}

// follow notes what a run of commands means for change filters, and for earlier commands.
func (t *tracer) follow(r command.Ran, w write) {
	var stamps, moves bool
	switch r.Kind {
	case command.Set, command.Modify, command.Enable, command.Disable, command.EnableAll, command.DisableAll:
		stamps, moves = true, r.Type.Kind == store.Shared
	case command.Add, command.Append, command.PartAdd:
		stamps, moves = true, true
	case command.Relate, command.Unrelate:
	default:
		moves = true
	}
	if moves {
		t.note(block{anyChunk, nil}, w)
	}
	if stamps && len(r.Targets) == 0 {
		t.note(block{anyChunk, r.Type}, w)
	}
	for _, e := range r.Targets {
		if stamps {
			t.touched = append(t.touched, touch{cell{e, r.Type}, w})
		}
		if moves {
			t.touched = append(t.touched, touch{cell{e, nil}, w})
		}
		switch r.Kind {
		case command.Set, command.Add:
			t.set(cell{e, r.Type}, setter{w.by.system(), r.Site, r.Kind})
		case command.Modify, command.Remove:
			delete(t.setters, cell{e, r.Type})
		default:
		}
	}
}

// set notes a command that stores a whole value. A system that adds a component and then fills it in loses nothing.
func (t *tracer) set(c cell, by setter) {
	if c.typ.Value.Size == 0 {
		return
	}
	if first, again := t.setters[c]; again && (first.kind == command.Set || first.system != by.system) {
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
		if table := t.core.Store.Find(c.entity).Table; table != nil && table.Column(c.typ) != nil {
			o := entry(t.overwrites, c.overwrite)
			o.count, o.example = o.count+1, c.entity
		}
	}
	clear(t.pending)
	clear(t.setters)
	t.touched, t.clashes = t.touched[:0], t.clashes[:0]
}
