package query

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Field is a term bound to its query. Its methods accept a nil receiver, to
// say so clearly.
type Field struct {
	// quick is Query if Read or Write, as the role may be, has nothing to check
	// but the chunk, and otherwise nil. One comparison then decides both.
	quick *Query
	store *store.Store
	slot  int // in Query.Fields and Match.Cols
	// careful is the activity during which access by entity must be checked.
	careful store.Activity

	Query *Query
	Term

	watched bool   // it writes a type that a filter of its job looks at
	bit     uint32 // in Chunk.seen.changed; zero if it has none
	only    Only
	tracker *store.Tracker // of a filter by entity
	key     []byte         // scratch
	listed  []Listed       // scratch
	idle    mem.Idle[[]Listed]
}

// never is an activity that no world is ever in.
const never = ^store.Activity(0)

func (f *Field) chooseShortCuts() {
	q, owner := f.Query, f.Query.Owner
	checked := owner.Forks && !f.Unchecked && owner.writes(f.Type)
	f.quick, f.careful = q, store.Running
	f.watched = f.Role == Write && owner.Holder != nil && owner.watches(f.Type)
	if !store.ShortCuts || f.watched || f.Type.Kind == store.Shared || f.Role == Write && (owner.Atomic || f.Type.Has(store.Tracked|store.Followed)) {
		f.quick = nil
	}
	if store.ShortCuts && owner.Holder != nil && !checked {
		f.careful = never
	}
}

func (f *Field) ready(op string) {
	if f == nil {
		Unbound(op)
	}
}

func (f *Field) fail(op, remedy string, args ...any) {
	f.Query.Store.Guard.Fail(op+" on "+f.Name, remedy, args...)
}

// Optionally returns the field's column in a run, or nil if its table lacks the type.
func (f *Field) Optionally(op string, c Chunk) *store.Column {
	if !f.owns(c) {
		f.refuse(op, c)
	}
	return c.Match.Cols[f.slot]
}

// stamped is Optionally for a caller that goes on to read the column's stamp.
func (f *Field) stamped(op string, c Chunk) *store.Column {
	col := f.Optionally(op, c)
	if c.isStray() {
		f.checkByEntity(op, false, c.Match.Table)
	}
	return col
}

func (f *Field) owns(c Chunk) bool {
	return f != nil && c.current() && c.Match.Query == f.Query
}

func (f *Field) refuse(op string, c Chunk) {
	f.ready(op)
	c.Header(op)
	if c.Match.Query != f.Query {
		f.fail(op, "the chunk belongs to another query, %s; use a field of that query, or Get and Ref by entity", c.Match.Query.Name)
	}
	f.fail(op, "this chunk has no %s; ask Has first", f.Type.Name)
}

// Column returns the field's column in a run.
func (f *Field) Column(op string, c Chunk) *store.Column {
	if !f.owns(c) || c.Match.Cols[f.slot] == nil {
		f.refuse(op, c)
	}
	return c.Match.Cols[f.slot]
}

// Quick is a short cut through Read and Write: it returns the field's column in
// a run, or nil unless there is nothing to check and no more to a write than Open.
func (f *Field) Quick(c Chunk) *store.Column {
	if f == nil || c.Match == nil || c.Match.Query != f.quick || c.seen.changes != uint32(f.store.Changes()) {
		return nil
	}
	return c.Match.Cols[f.slot]
}

// Open stamps the run's block in a column that Quick has returned.
func (f *Field) Open(col *store.Column, c Chunk) {
	col.Blocks[c.At.Index].Stamp(f.quick.Owner.Clock.Now())
}

// Read returns the address of the run's first value.
func (f *Field) Read(c Chunk) mem.Ptr {
	if col := f.Quick(c); col != nil {
		return col.Cell(int(c.At.Index), int(c.At.Lo))
	}
	return f.Row("Read", c, 0, false).Value()
}

// Write stamps the run, and returns the address of its first value.
func (f *Field) Write(c Chunk) mem.Ptr {
	r := f.Row("Write", c, 0, true)
	f.stamp(r.Col, r.Chunk, r.Row, c.N, c.At.Origin)
	return r.Value()
}

// stamp marks rows that are being handed out for writing, to the loop of some depth or to none.
func (f *Field) stamp(col *store.Column, chunk, lo, n int, depth uint16) {
	owner := f.Query.Owner
	if f.watched && owner.Phase == Serial && !owner.unchecked {
		owner.noteOwnWrite(&col.Blocks[chunk])
	}
	if col.Has(store.Followed) && owner.Phase != Parallel {
		f.lend(col, chunk, lo, n, depth)
	}
	if !owner.Atomic {
		col.Stamp(chunk, lo, n, owner.Clock.Now())
		return
	}
	if probe := f.Query.Store.Probe; probe != nil {
		probe.Writing(owner.Clock, col, chunk)
	}
	col.StampShared(chunk, lo, n, owner.Clock.Now())
}

// lends reports whether the field may write what an index follows.
func (f *Field) lends() bool {
	return f.Role == Write && f.Type.Has(store.Followed) && f.Query.Owner.Phase != Parallel
}

func (f *Field) lend(col *store.Column, chunk, lo, n int, depth uint16) {
	col.Lend(chunk, lo, n, store.Borrower{Query: &f.Query.Name, Depth: depth}, f.Query.Owner.Clock)
}

// Row is one entity's place in a column. Col is nil if there is none.
type Row struct {
	Col        *store.Column
	Chunk, Row int
}

// Value returns the address of the row's value.
func (r Row) Value() mem.Ptr { return r.Col.Value(r.Chunk, r.Row) }

// Enabled reports whether the row is switched on.
func (r Row) Enabled() bool { return r.Col.Enabled(r.Chunk, r.Row) }

// Row returns row i of a run.
func (f *Field) Row(op string, c Chunk, i int, writing bool) Row {
	col := f.Column(op, c)
	if uint(i) >= uint(c.N) {
		f.fail(op, "row %d is outside the chunk, which has %d", i, c.N)
	}
	if c.isStray() {
		f.checkByEntity(op, writing, c.Match.Table)
	}
	return Row{col, int(c.At.Index), int(c.At.Lo) + i}
}

// Touch stamps one row, and returns the address of its value.
func (f *Field) Touch(r Row) mem.Ptr {
	f.stamp(r.Col, r.Chunk, r.Row, 1, 0)
	return r.Col.Cell(r.Chunk, r.Row)
}

// Version returns the stamp of the field's column in a run, or zero if there is no such column.
func (f *Field) Version(c Chunk) store.Version {
	if col := f.stamped("Version", c); col != nil {
		return col.Blocks[c.At.Index].SharedVersion()
	}
	return 0
}

// Changed reports whether others had stamped the column since the owner's last
// run, when the loop came to the run's storage chunk.
func (f *Field) Changed(c Chunk) bool {
	col := f.stamped("Changed", c)
	switch {
	case col == nil:
		return false
	case c.restored():
		return true
	case f.bit != 0 && !c.isStray():
		return c.seen.changed&f.bit != 0
	}
	return col.Blocks[c.At.Index].SharedVersion() > f.Query.Owner.Last
}
