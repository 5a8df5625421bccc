package store

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weft/weft/internal/engine/mem"
)

// This file keeps indexes informed of writes, by dirty lists.
//
// An index must be correct between any two writes, and stamps are not enough for that: all
// writes outside jobs share one version, and finding the newer stamps takes a scan. So each
// index has a Follower, and whatever stamps a chunk of a followed type also puts the chunk's
// id on the follower's dirty list. Catch drains the list. Followers do not affect the world:
// they take no version, and snapshots leave them out.
//
// A stamp is set when write access is handed out, as a pointer or a slice, and the writes come
// later, unseen. Such access is a "loan". While loans may be outstanding, every Catch reads
// the rows of each borrower's latest few again. Once they have ended, the next Catch reads again
// every chunk that was read in the meantime. To watch all loans would make a loop that writes
// and looks up take quadratic time.

// A Follower learns which chunks of one type may have changed, in their rows,
// values or enabled bits. It is safe for concurrent use.
type Follower struct {
	typ *Type
	// due is zero if the follower is up to date. Otherwise a Catch is needed, unless the reader's moment equals due.
	due atomic.Uint64

	mu    sync.Mutex
	marks []uint32 // by chunk id; read and written atomically
	dirty []uint32 // the ids that are marked so
	owed  []uint32 // likewise

	lentAt uint64 // the moment of the latest loan
	loans  []loan // the latest few of each borrower
	// missed is the nest of loops inside which following began, if any. Its short cuts do not report their writes.
	missed uint64
}

// The marks of a chunk.
const (
	dirty = 1 << iota
	owed  // it has been caught up with while it may have been on loan
)

const overdue = math.MaxUint64

// A Borrower is a loop, or a query outside its loops. The loans of one do not displace
// those of another, so an inner loop leaves the rows of the outer ones watched.
type Borrower struct {
	Query *string // its name, which serves as its identity
	Depth uint16  // of the loop among those over the query, or zero
}

// loan is rows that have been handed out for writing.
type loan struct {
	to    Borrower
	chunk uint32
	lo, n int
	// nest is set if a loop outside jobs has taken the rows. The loan lasts as long as that nest of
	// loops, even if the moment does not. A pointer may outlast it, and a slice may not.
	nest uint64
}

// watchedLoans bounds the loans of one borrower that each Catch reads again: so many of a single
// row, and so many longer ones, which together have at most a chunk's worth of rows.
const watchedLoans = 4

// moment identifies the period for which write access lasts: one run of a job, or outside
// jobs, the time until a version is taken or the structure changes. Different periods have
// different sums.
func (c *clocks) moment(writer *Clock) uint64 { return c.global + c.changes + writer.now }

// Follow returns a follower for which every chunk of the type is dirty. No job may be running beside the caller.
func (t *Type) Follow() *Follower {
	s := t.store
	f := &Follower{typ: t, lentAt: s.moment(s.Clock()), missed: s.Guard.nest()} // anything may be on loan
	t.followers = append(t.followers, f)
	t.setFollowed()
	f.markAll()
	f.due.Store(overdue)
	return f
}

func (f *Follower) markAll() {
	for _, table := range f.typ.Tables {
		for _, c := range table.Occupied() {
			f.marks = mem.Lengthen(f.marks, int(c.ID)+1)
			f.mark(c.ID, dirty, &f.dirty)
		}
	}
}

// Stop undoes Follow.
func (f *Follower) Stop() {
	f.typ.followers = slices.DeleteFunc(f.typ.followers, func(other *Follower) bool { return other == f })
	f.typ.setFollowed()
}

// setFollowed tells the tables of a change to the type's followers.
func (t *Type) setFollowed() {
	t.Traits &^= Followed
	t.set(Followed, len(t.followers) > 0)
	for _, table := range t.store.tables {
		if table.Column(t) == nil {
			continue
		}
		table.Column(t).Traits = t.Traits
		table.followers = nil
		for i := range table.Cols {
			table.followers = append(table.followers, table.Cols[i].Type.followers...)
		}
		table.Traits &^= Followed
		table.set(Followed, len(table.followers) > 0)
	}
	t.store.Listing++ // so that queries choose their short cuts again
}

// note tells the followers of a table's types that a chunk has changed, or is about to leave.
func (t *Table) note(c *Chunk) {
	if t.Has(Followed) {
		noteAll(t.followers, c.ID)
	}
}

// Note is note for new rows whose values are written later, with no stamp.
func (t *Table) Note(chunk int) { t.note(&t.Chunks[chunk]) }

func noteAll(followers []*Follower, id uint32) {
	for _, f := range followers {
		if int(id) >= len(f.marks) || atomic.LoadUint32(&f.marks[id])&dirty == 0 {
			f.note(id)
		}
	}
}

// Note tells the followers of the column's type of a write that does not go through Column.Stamp.
func (c *Column) Note(chunk int) {
	if c.Has(Followed) {
		c.note(chunk)
	}
}

//go:noinline
func (c *Column) note(chunk int) { noteAll(c.Type.followers, c.table.Chunks[chunk].ID) }

// note puts a chunk on the list. Only a structural change brings a new id, so marks holds still while jobs run.
func (f *Follower) note(id uint32) {
	if int(id) >= len(f.marks) {
		f.marks = mem.Lengthen(f.marks, int(id)+1)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mark(id, dirty, &f.dirty)
	f.due.Store(overdue)
}

func (f *Follower) mark(id, mark uint32, list *[]uint32) {
	if atomic.OrUint32(&f.marks[id], mark)&mark == 0 {
		*list = append(*list, id)
	}
}

// Lend tells the followers that rows are being handed out for writing.
func (c *Column) Lend(chunk, lo, n int, to Borrower, writer *Clock) {
	s := c.Type.store
	l := loan{to: to, chunk: c.table.Chunks[chunk].ID, lo: lo, n: n}
	if s.Guard.busy == Idle {
		l.nest = s.Guard.nest()
	}
	for _, f := range c.Type.followers {
		f.lend(l, s.moment(writer))
	}
}

func (f *Follower) lend(l loan, moment uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if moment != f.lentAt {
		f.recall()
	}
	f.makeRoomFor(l)
	f.lentAt = moment
	f.loans = append(f.loans, l)
	f.due.Store(overdue)
}

// makeRoomFor ends the borrower's oldest loans of the same kind. So pointers that are taken in a loop do not displace its slice.
func (f *Follower) makeRoomFor(l loan) {
	count, rows := 1, l.n
	for i, old := range slices.Backward(f.loans) {
		if old.to != l.to || (old.n > 1) != (l.n > 1) {
			continue
		}
		count, rows = count+1, rows+old.n
		if count > watchedLoans || rows > Rows {
			f.mark(old.chunk, dirty, &f.dirty)
			f.loans = slices.Delete(f.loans, i, i+1)
		}
	}
}

// endLoans stops watching some loans, after one more look.
func (f *Follower) endLoans(ended func(loan) bool) {
	f.loans = slices.DeleteFunc(f.loans, func(l loan) bool {
		if !ended(l) {
			return false
		}
		f.mark(l.chunk, dirty, &f.dirty)
		return true
	})
}

// Idle is a cheap first test: if it is true, Stale is false.
func (f *Follower) Idle() bool { return f.due.Load() == 0 }

// Stale reports whether Catch has anything to do, for a reader who writes by the given clock.
func (f *Follower) Stale(reader *Clock) bool {
	due := f.due.Load()
	return due != 0 && (due != f.typ.store.moment(reader) || f.missedALoop())
}

func (f *Follower) missedALoop() bool { return f.missed != 0 && f.missed != f.typ.store.Guard.nest() }

// A Catcher is what a follower keeps up to date.
type Catcher interface {
	// Chunk says that rows from lo to hi may have changed, if the chunk with
	// that id has so many. t is nil if it has gone, or no longer has the type.
	Chunk(id uint32, t *Table, chunk, lo, hi int)
	// Caught follows the last call of Chunk.
	Caught()
}

// Catch shows a catcher what has changed. Of several goroutines, one does that while the others wait.
func (f *Follower) Catch(reader *Clock, c Catcher) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.Stale(reader) {
		return
	}
	s := f.typ.store
	if f.missedALoop() {
		f.missed = 0
		f.markAll()
	}
	now := s.moment(reader)
	if f.lentAt != now {
		f.recall()
	}
	f.endLoans(func(l loan) bool { return l.n > 1 && l.nest != 0 && l.nest != s.Guard.nest() })
	if len(f.loans) > 0 {
		f.lentAt = now
	}
	onLoan := f.lentAt == now
	for _, id := range f.dirty {
		atomic.AndUint32(&f.marks[id], ^uint32(dirty))
		f.show(c, id, 0, Rows)
		if onLoan {
			f.mark(id, owed, &f.owed)
		}
	}
	f.dirty = f.dirty[:0]
	for _, l := range f.loans {
		f.show(c, l.chunk, l.lo, l.lo+l.n)
	}
	c.Caught()
	switch {
	case len(f.loans) > 0:
	case len(f.owed) > 0 || f.missed != 0:
		f.due.Store(f.lentAt)
	default:
		f.due.Store(0)
	}
}

// recall ends a moment, and its loans but those of the loops in progress.
func (f *Follower) recall() {
	nest := f.typ.store.Guard.nest()
	f.endLoans(func(l loan) bool { return l.nest == 0 || l.nest != nest })
	f.redirty()
}

// Recheck has the next Catch see all that a writer has written, also through loans that are no longer watched.
func (f *Follower) Recheck(writer *Clock) {
	if f.Idle() {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lentAt == f.typ.store.moment(writer) {
		f.redirty()
		f.due.Store(overdue)
	}
}

// redirty marks the chunks that may have been on loan as dirty again.
func (f *Follower) redirty() {
	for _, id := range f.owed {
		atomic.AndUint32(&f.marks[id], ^uint32(owed))
		f.mark(id, dirty, &f.dirty)
	}
	f.owed = f.owed[:0]
}

func (f *Follower) show(c Catcher, id uint32, lo, hi int) {
	t, chunk := f.typ.store.ChunkByID(id)
	if t != nil && t.Column(f.typ) == nil {
		t = nil
	}
	c.Chunk(id, t, chunk, lo, hi)
}

// ChunkByID returns the table of a chunk and its index there. The table is nil if no chunk has the id.
func (s *Store) ChunkByID(id uint32) (t *Table, chunk int) {
	if int(id) >= len(s.chunks) {
		return nil, 0
	}
	return s.chunks[id].table, int(s.chunks[id].index)
}
