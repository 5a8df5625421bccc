package store

import (
	"slices"
	"weak"

	"github.com/weft/weft/internal/engine/entity"
)

// Tracker is one reader's state for a tracked type: which changes it has seen, and which
// removals it has yet to read. The store refers to it weakly, so a reader that is dropped
// costs nothing.
type Tracker struct {
	// Seen has the tick of each entity's component when a filter last passed it.
	// A row's ticks cannot say that, since the row may not have matched then.
	Seen entity.Map[Version]
	// Passing has the rows that the filter has passed in the reader's current run. Commit adds them to Seen.
	Passing []Sighting

	typ      *Type
	presents *bool // the reader is presentation, and sees Restore and Reset as changes
	lists    bool  // it wants removals
	removed  []Entity
	marks    []RemovalMark
}

// Sighting is an entry of Tracker.Seen.
type Sighting struct {
	Entity Entity
	Tick   Version
}

// RemovalMark says that the removals before End were made at or before a version.
type RemovalMark struct {
	Version Version
	End     int
}

// Track returns a new tracker, which lists removals from now on if asked to.
func (t *Type) Track(presents *bool, removals bool) *Tracker {
	tr := &Tracker{typ: t, presents: presents, lists: removals}
	if len(t.trackers) == cap(t.trackers) {
		t.dropTrackers(nil)
	}
	t.trackers = append(t.trackers, weak.Make(tr))
	return tr
}

// Detach ends the tracking.
func (tr *Tracker) Detach() { tr.typ.dropTrackers(tr) }

// dropTrackers drops the given tracker, and those that have been collected.
func (t *Type) dropTrackers(also *Tracker) {
	t.trackers = slices.DeleteFunc(t.trackers, func(w weak.Pointer[Tracker]) bool {
		tr := w.Value()
		return tr == nil || tr == also
	})
}

// tracking yields the type's trackers.
func (t *Type) tracking(yield func(*Tracker) bool) {
	collected := false
	for _, w := range t.trackers {
		tr := w.Value()
		collected = collected || tr == nil
		if tr != nil && !yield(tr) {
			break
		}
	}
	if collected {
		t.dropTrackers(nil)
	}
}

// Removed returns the entities that have lost the type, oldest first.
func (tr *Tracker) Removed() []Entity { return slices.Clip(tr.removed) }

func (tr *Tracker) log(now Version, entities ...Entity) {
	if !tr.lists {
		return
	}
	tr.removed = append(tr.removed, entities...)
	if n := len(tr.marks); n == 0 || tr.marks[n-1].Version != now {
		tr.marks = append(tr.marks, RemovalMark{Version: now})
	}
	tr.marks[len(tr.marks)-1].End = len(tr.removed)
}

// keptEntities is the length up to which a tracker's lists keep their memory.
const keptEntities = 1 << 14

// Commit adds what was passing to what has been seen.
func (tr *Tracker) Commit() {
	for _, s := range tr.Passing {
		*tr.Seen.Put(s.Entity) = s.Tick
	}
	tr.Passing = shortened(tr.Passing, len(tr.Passing))
	if entities := &tr.typ.store.Entities; tr.Seen.Len() > 2*entities.Len()+keptEntities {
		for e := range tr.Seen.All {
			if _, alive := entities.Locate(e); !alive {
				tr.Seen.Delete(e)
			}
		}
	}
}

// Advance drops the removals up to v.
func (tr *Tracker) Advance(v Version) {
	marks, removals := 0, 0
	for marks < len(tr.marks) && tr.marks[marks].Version <= v {
		removals = tr.marks[marks].End
		marks++
	}
	tr.removed, tr.marks = shortened(tr.removed, removals), shortened(tr.marks, marks)
	for i := range tr.marks {
		tr.marks[i].End -= removals
	}
}

// shortened returns s without its first n elements, and without its memory if that is large.
func shortened[T any](s []T, n int) []T {
	if cap(s) > keptEntities {
		return append([]T(nil), s[n:]...)
	}
	return s[:copy(s, s[n:])]
}

// Progress is an immutable copy of a tracker's state. Its zero value is that of a new one.
type Progress struct {
	Seen    entity.Map[Version]
	Removed []Entity
	Marks   []RemovalMark
}

// Save copies the tracker.
func (tr *Tracker) Save() Progress {
	return Progress{tr.Seen.Clone(), slices.Clone(tr.removed), slices.Clone(tr.marks)}
}

// Restore undoes all since Save.
func (tr *Tracker) Restore(p Progress) {
	tr.Seen = p.Seen.Clone()
	tr.Passing = nil
	tr.removed = append(tr.removed[:0], p.Removed...)
	tr.marks = append(tr.marks[:0], p.Marks...)
}

// logRemovals notes the entities as having lost the tracked types that to lacks.
func (s *Store) logRemovals(from, to *Table, entities ...Entity) {
	for i := range from.Cols {
		if typ := from.Cols[i].Type; len(typ.trackers) > 0 && (to == nil || to.Column(typ) == nil) {
			for tr := range typ.tracking {
				tr.log(s.Now(), entities...)
			}
		}
	}
}

// Renew makes a row of a tracked column count as removed and then added again.
func (s *Store) Renew(col *Column, at Place) {
	c := &at.Table.Chunks[at.Chunk]
	for tr := range col.Type.tracking {
		tr.log(s.Now(), c.Entities()[at.Row])
	}
	col.Ticks.create(at.Chunk, at.Row, 1, s.Now())
	c.stampOrder(s.Now()) // or a restore would not look at the rows
}

// presenters returns the trackers that are to hear of a restore or a reset.
func (s *Store) presenters() (all []*Tracker) {
	for _, typ := range s.Types.All() {
		for tr := range typ.tracking {
			if *tr.presents {
				all = append(all, tr)
			}
		}
	}
	return all
}

// presentRestore tells the presenters which components a restore is about to take away or
// bring back. A component counts as the same on both sides only if it was added at the same
// tick.
func (s *Store) presentRestore(snap *Snapshot) {
	if snap.era != s.era {
		s.presentReset()
		return
	}
	presenters := s.presenters()
	if len(presenters) == 0 {
		return
	}
	for d := range s.Differences(snap, func(t *Table) bool { return t.Has(Tracked) }) {
		for _, tr := range presenters {
			now, then := d.added(tr.typ)
			if now != then && now != 0 {
				tr.log(s.Now(), d.Entity)
			}
			if now != then {
				tr.Seen.Delete(d.Entity)
				tr.Passing = nil
			}
		}
	}
}

// presentReset tells the presenters that everything is about to go.
func (s *Store) presentReset() {
	for _, tr := range s.presenters() {
		tr.Seen, tr.Passing = entity.Map[Version]{}, nil
		for _, t := range tr.typ.Tables {
			for i := range t.Chunks {
				tr.log(s.Now(), t.Chunks[i].Entities()...)
			}
		}
	}
}
