package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// Phase says what the owner of some queries is doing.
type Phase uint8

// The phases.
const (
	Outside  Phase = iota // not running beside other jobs: it has the world to itself
	Serial                // running on one goroutine, beside other jobs
	Parallel              // running on many
)

// Owner is the state that the queries of one job share. A query outside jobs has its own.
type Owner struct {
	// Last is the version after which a stamp counts as a change.
	Last store.Version
	// Clock has the number that writes are stamped with.
	Clock *store.Clock
	Phase Phase
	// Presents is set if the owner stays as it is through Restore and Reset, and sees what they alter as changes.
	Presents bool
	// Atomic sends stamps down the slow path: several goroutines may stamp one
	// chunk, as an unchecked term allows, or the store has a probe.
	Atomic, unchecked bool
	// Queries begins with the job's own, if it has one.
	Queries []*Query
	// Holder is the user's struct, for as long as it is a job or an observer.
	Holder any
	// Forks is set if the owner is a parallel job.
	Forks bool
	// Consumers are called by Advance, to let go of what else has been seen.
	Consumers []func()

	joins    bool // some query has a join
	pinned   bool // some loop has been pinned
	trackers []*store.Tracker
	own      map[*store.Block]bool // those that only the run in progress has changed
}

// Track returns a tracker for the owner, which lists the removals of a type if asked to.
func (o *Owner) Track(t *store.Type, removals bool) *store.Tracker {
	tr := t.Track(&o.Presents, removals)
	o.trackers = append(o.trackers, tr)
	return tr
}

// Tracks reports whether the owner has any tracker.
func (o *Owner) Tracks() bool { return len(o.trackers) > 0 }

// Detach ends the owner's tracking.
func (o *Owner) Detach() {
	for _, tr := range o.trackers {
		tr.Detach()
	}
	o.Holder = nil
}

// Begin starts a run. What its filters have passed outside runs does not count as seen.
func (o *Owner) Begin() {
	if o.Tracks() {
		o.forgetPassing()
	}
}

func (o *Owner) forgetPassing() {
	for _, tr := range o.trackers {
		tr.Passing = tr.Passing[:0]
	}
	for _, q := range o.Queries {
		clear(q.noted)
	}
}

// Abandon ends a run that has not completed, and so has seen nothing under any setting.
func (o *Owner) Abandon() {
	o.forgetPassing()
	for _, q := range o.Queries {
		q.history.this.clear()
	}
}

// Advance completes a run: everything stamped up to v becomes old.
func (o *Owner) Advance(v store.Version) {
	for _, q := range o.Queries {
		if q.remembers {
			q.advance(v)
		}
	}
	o.Last = v
	for _, tr := range o.trackers {
		tr.Advance(v)
	}
	for _, consume := range o.Consumers {
		consume()
	}
}

// Settle follows Advance, once the commands of the run have been played: one by
// query still has to find the rows that the run could see.
func (o *Owner) Settle() {
	for _, tr := range o.trackers {
		tr.Commit()
	}
}

// Leave ends a run of the owner. Its queries are then those of outside code, which stamps by the given clock.
func (o *Owner) Leave(outside *store.Clock) {
	o.Phase, o.Clock = Outside, outside
	for i := 0; o.pinned && i < len(o.Queries); i++ {
		o.Queries[i].looping = o.Queries[i].looping[:0] // if a panic has left any
	}
	if len(o.own) > 0 {
		clear(o.own)
	}
}

// A job does not see its own writes. From one run to the next the numbers take
// care of that. Within a run, its stamp hides whether the block had changed
// before, so a job that writes a type and also filters by it keeps a note.

func (o *Owner) watches(t *store.Type) bool {
	return slices.ContainsFunc(o.Queries, func(q *Query) bool {
		return slices.ContainsFunc(q.Fields, func(f *Field) bool { return f.Type == t && f.Role == Changed })
	})
}

// noteOwnWrite is called before the owner stamps a block.
func (o *Owner) noteOwnWrite(b *store.Block) {
	if b.Version() > o.Last {
		return
	}
	if o.own == nil {
		o.own = map[*store.Block]bool{}
	}
	o.own[b] = true
}

// changedByOthers reports whether a block has a stamp after since that is not just the running owner's.
func (o *Owner) changedByOthers(b *store.Block, since store.Version) bool {
	return b.Version() > since && (len(o.own) == 0 || since != o.Last || !o.own[b])
}

// Progress is an immutable copy of all that an owner has seen. Its zero value is that of one that has never run.
type Progress struct {
	Last     store.Version
	Filters  []Filters // of each query that has settings
	Trackers []store.Progress
}

// Save returns the owner's progress.
func (o *Owner) Save() Progress {
	p := Progress{Last: o.Last}
	for _, q := range o.Queries {
		if len(q.knobs) > 0 {
			p.Filters = append(p.Filters, q.saveFilters())
		}
	}
	for _, tr := range o.trackers {
		p.Trackers = append(p.Trackers, tr.Save())
	}
	return p
}

// Restore puts back what Save returned.
func (o *Owner) Restore(p Progress) {
	o.Last = p.Last
	for _, q := range o.Queries {
		if len(q.knobs) > 0 && len(p.Filters) > 0 {
			q.restoreFilters(p.Filters[0])
			p.Filters = p.Filters[1:]
		}
	}
	for i, tr := range o.trackers {
		if i < len(p.Trackers) {
			tr.Restore(p.Trackers[i])
		} else {
			tr.Restore(store.Progress{})
		}
	}
}
