package content

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
)

// Checkpoints store these types, and those in them, by the names of their fields.

// A Record is all the state of a world that is not a value of a user's type.
type Record struct {
	Clock  schedule.Clock
	Seed   uint64
	Alpha  float64
	Ledger store.Ledger
	Tables []TableRecord
	// Units has the groups, systems and sync points in order, and then the observers. Presentation is left out.
	Units []Unit
	// Homes is left to the caller, who knows blobs.
	Homes []Home
}

// Home says that a field of a job held the stored blob with a number. A number of zero means
// another copy of a stored blob.
type Home struct {
	Place uint64
	Blob  uint32
}

// TableRecord is the layout and the stamps of a table.
type TableRecord = store.TableRecord

// ColumnRecord is the stamps of a column.
type ColumnRecord = store.ColumnRecord

// Unit is the record of a group, a system, a sync point or an observer.
type Unit struct {
	Setup
	Disabled, Started bool
	Remainder         time.Duration
	Clock             schedule.Clock
	Jobs              []Job
}

// Setup is what a program says of a unit when it adds it.
type Setup struct {
	// Path is the names of its groups and its own, with a slash between them.
	Path string
	// Kind is "group", "system", "sync", or for an observer its trigger.
	Kind     string
	Manual   bool
	Step     time.Duration
	MaxSteps int
}

// Job is the record of what a job has seen.
type Job struct {
	Name string
	// Key and Runs seed the job's random streams: see schedule.Rolls.
	Key  uint64
	Runs schedule.RunCount
	Last store.Version
	// State is the number of what its SaveState returned, among the image's values and counting from 1.
	State    uint32
	Filters  []Filters
	Trackers []Tracker
	Readers  []event.Position
	// Joins has one for each join by a relation.
	Joins []Join
}

// Join is the changes of links that a job has yet to see.
type Join struct{ Unseen []LinkStamp }

// LinkStamp says when the links of the source with an index last changed.
type LinkStamp struct {
	Source uint32
	At     store.Version
}

// Filters is the record of a query's filters by shared value and by target.
type Filters struct {
	Terms int
	// Settings has the number of a value, or zero, for each term; and then again for each use in the last run.
	Settings []uint32
	// Targets is like Settings, with the entity of each filter by target. It is empty if there are none.
	Targets []Entity
}

// Tracker is the record of a filter by entity, or of a list of removals.
type Tracker struct {
	Seen    []store.Sighting
	Removed []Entity
	Marks   []store.RemovalMark
}

// Stored is the tables of a checkpoint, as far as Check needs them.
type Stored interface {
	Tables() int
	// Table returns the handles of a table, as Rows.Handles does, and the numbers of its chunks and columns.
	Table(i int) (handles []byte, chunks, columns int)
}

// Check returns an error unless a world could have the record, these tables, and so many values.
func (r *Record) Check(stored Stored, values int) error {
	if len(r.Tables) != stored.Tables() {
		return fmt.Errorf("it describes %d of its %d tables", len(r.Tables), stored.Tables())
	}
	var handles [][]byte
	for i := range r.Tables {
		t := &r.Tables[i]
		entities, chunks, columns := stored.Table(i)
		err := t.Check(len(entities)/8, r.Ledger.Version)
		if len(t.Chunks) != chunks || len(t.Columns) != columns {
			err = errors.New("its record has other chunks or columns")
		}
		if err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
		handles = append(handles, entities)
	}
	if err := r.Ledger.Check(handles); err != nil {
		return err
	}
	for _, u := range r.Units {
		if u.Remainder < 0 || slices.ContainsFunc(u.Jobs, func(j Job) bool { return !j.fits(&r.Ledger, values) }) {
			return fmt.Errorf("the state of %v is out of range", u.Setup)
		}
	}
	return nil
}

func (j *Job) fits(l *store.Ledger, values int) bool {
	missing := func(number uint32) bool { return uint64(number) > uint64(values) }
	ok := j.Last <= l.Version && !missing(j.State)
	for _, f := range j.Filters {
		ok = ok && f.Terms > 0 && len(f.Settings) >= f.Terms && len(f.Settings)%f.Terms == 0 && !slices.ContainsFunc(f.Settings, missing)
		ok = ok && (len(f.Targets) == 0 || len(f.Targets) == len(f.Settings))
	}
	for _, join := range j.Joins {
		for _, s := range join.Unseen {
			ok = ok && uint64(s.Source) < uint64(l.Slots) && s.At <= l.Version+1
		}
	}
	for _, t := range j.Trackers {
		for _, s := range t.Seen {
			ok = ok && entity.Issuable(s.Entity) && uint64(s.Entity.Index()) < uint64(l.Slots)
		}
		end := 0
		for _, m := range t.Marks {
			ok = ok && m.End >= end
			end = m.End
		}
		ok = ok && end == len(t.Removed)
	}
	for _, at := range j.Readers {
		ok = ok && min(at.Unread, at.Idle, at.Missed) >= 0
	}
	return ok
}

// IsSystem reports whether it is that of a system.
func (s Setup) IsSystem() bool { return s.Kind == kindSystem }

func (s Setup) String() string {
	switch s.Kind {
	case kindSync:
		return fmt.Sprintf("sync point in %q", s.Path)
	case kindGroup, kindSystem:
		return fmt.Sprintf("%s %q", s.Kind, s.Path)
	}
	return fmt.Sprintf("%s observer %q", s.Kind, s.Path)
}
