package schedule

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Job is a user's struct with its fields bound. It implements jobs.Work.
type Job struct {
	// Name is that of the struct, as in "game.Move".
	Name   string
	System *Node
	Owner  query.Owner
	// Query is the job's own, if it embeds one.
	Query    *query.Query
	Commands *command.Buffer
	// Link is that which an observer of links is being called for. It is nil in any other job.
	Link *relation.Cursor

	// A job has Update, or UpdateParallel and perhaps code to run before and after it.
	Update                     func() error
	UpdateParallel             func(query.Chunk, *store.Mask)
	BeginParallel, EndParallel func() error
	OnStart, OnStop            func()

	Exclusive, Pinned bool
	// Uncut is set if UpdateParallel takes chunks whole, with the rows that match.
	// Otherwise it takes runs, and has no use for the mask.
	Uncut bool
	// Claims and Fields are what the job touches besides components.
	Claims []Claim
	Fields Fields
	// Indexes lists those that the job reads, for diagnostics.
	Indexes []index.Any

	// Openers, Forkers and Detachers are the fields that take part in the job's life.
	Openers   []Opener
	Forkers   []Forker
	Detachers []func()

	// Dice are the fields with random streams. A job that has none does not keep its Rolls up to date.
	Dice  []Opener
	Rolls Rolls

	active bool
	clock  store.Clock // of the run in progress
	items  []item
	masks  []store.Mask
	forked bool
	audit  query.Audit

	mu       sync.Mutex
	err      error
	reported error
	panicked *jobs.Panic
	failedAt int // the item that panicked first in the order of chunks
}

// Opener is a field that is told when a run begins and ends.
type Opener interface {
	Open()
	Close(completed bool)
}

// Forker is a field that is told when workers begin and end on a query's chunks.
type Forker interface {
	Fork(q *query.Query)
	Join()
}

// item is a storage chunk that has passed a parallel job's filters.
type item struct {
	match *query.Match
	index int32
	rows  int32
	mask  int32 // 1 + the index in the job's masks of those that match, or zero if all do
}

func (j *Job) attach(system *Node, key uint64) {
	j.System, j.Rolls.Key, j.Owner.Presents = system, key, system.presents
	if j.Commands != nil {
		j.Commands.Owner = command.Recorder{Kind: "system", Name: system.Name}
	}
}

// Detach ends the job's hold on events and logs.
func (j *Job) Detach() {
	for _, detach := range j.Detachers {
		detach()
	}
	j.Detachers = nil
	j.Owner.Detach()
}

// Holds reports whether events should be kept for the job, which last ran idle updates ago.
func (j *Job) Holds(idle int) bool {
	const patience = 1024 // for readers that the scheduler does not call itself
	if j.System == nil || j.System.isManual() {
		return idle <= patience && j.System.wanted()
	}
	return j.System.wanted()
}

// Report has the update return an error that a field has come across. The run goes on.
func (j *Job) Report(err error) { j.reported = errors.Join(j.reported, err) }

func (j *Job) String() string { return fmt.Sprintf("%s of %v", j.Name, j.System) }

// Begin runs the job, or starts it if it is parallel, and returns the number of chunks for Range.
func (j *Job) Begin(int) int {
	if !j.active {
		return 0
	}
	defer j.catch(-1)
	if len(j.Dice) > 0 {
		j.roll()
	}
	j.Owner.Begin()
	if !j.Exclusive {
		j.Owner.Phase, j.Owner.Clock = query.Serial, &j.clock
		if j.System.scheduler.Audit {
			j.audit.Before(&j.Owner)
		}
	}
	for _, o := range j.Openers {
		o.Open()
	}
	if j.Update != nil {
		j.err = j.Update()
		return 0
	}
	if j.BeginParallel != nil {
		j.err = j.BeginParallel()
	}
	if j.err != nil {
		return 0
	}
	return j.fork()
}

// fork evaluates the filters, before any chunk can be written, and closes the
// job's fields to all but their parallel use.
func (j *Job) fork() int {
	j.items, j.masks = j.items[:0], j.masks[:0]
	for _, x := range j.Indexes {
		x.Recheck(&j.clock)
	}
	j.Owner.FreezeJoins()
	var c query.Cursor
	for c.Start(j.Query, "UpdateParallel"); c.Next(); {
		it := item{match: c.Match, index: int32(c.Index), rows: int32(c.Len())}
		if !c.Whole {
			j.masks = append(j.masks, c.Rows)
			it.mask = int32(len(j.masks))
		}
		j.items = append(j.items, it)
	}
	if len(j.Forkers) > 0 {
		j.Query.Number() // they put what the workers record in the order of the chunks
	}
	for _, f := range j.Forkers {
		f.Fork(j.Query)
	}
	j.Fields.remember()
	j.Owner.Phase, j.forked = query.Parallel, true
	return len(j.items)
}

// Range runs a parallel job on some of its chunks. A panic costs the rest of
// that chunk alone, so what gets done does not depend on how ranges were cut.
func (j *Job) Range(worker, lo, hi int) {
	for lo < hi {
		j.rangeUntilPanic(worker, &lo, hi)
	}
}

func (j *Job) rangeUntilPanic(worker int, next *int, hi int) {
	defer func() {
		if r := recover(); r != nil {
			j.record(r, *next-1)
		}
	}()
	for *next < hi {
		it := &j.items[*next]
		*next++
		c := it.match.Enter(int(it.index))
		c.At.Origin, c.N = uint16(worker), int(it.rows)
		switch {
		case it.mask == 0:
			j.UpdateParallel(c, store.Prefix(c.N))
		case j.Uncut:
			j.UpdateParallel(c, &j.masks[it.mask-1])
		default:
			j.updateRuns(c, &j.masks[it.mask-1])
		}
	}
}

func (j *Job) updateRuns(c query.Chunk, rows *store.Mask) {
	for c.N = 0; c.NextRun(rows); {
		j.UpdateParallel(c, nil)
	}
}

// End completes a run.
func (j *Job) End(int) {
	if !j.active {
		return
	}
	if j.forked || j.System.scheduler.Audit {
		j.finish()
	}
	completed := j.panicked == nil
	if completed && (j.err == nil || j.Update != nil || j.forked) {
		j.Owner.Advance(j.clock.Now())
	} else {
		j.Owner.Abandon()
	}
	for _, o := range j.Openers {
		o.Close(completed)
	}
	if !completed && j.Commands != nil {
		j.Commands.Reset()
	}
	j.Owner.Leave(j.System.scheduler.Store.Clock())
	j.forked = false
	if len(j.Dice) > 0 {
		j.closeDice()
	}
}

func (j *Job) finish() {
	defer j.catch(len(j.items))
	if j.forked {
		j.Owner.Phase = query.Serial
		for _, f := range j.Forkers {
			f.Join()
		}
		if field := j.Fields.assigned(); field != "" {
			panic(misuse.New("an assignment to "+field+" in UpdateParallel",
				"all workers share the job's struct; gather results in an ecs.Reduce and keep temporaries in an ecs.Scratch, "+
					"or tag the field `ecs:\"unchecked\"` if it is safe for concurrent use"))
		}
		if j.EndParallel != nil && j.panicked == nil {
			j.err = j.EndParallel()
		}
	}
	if j.System.scheduler.Audit && !j.Exclusive {
		if err := j.audit.After(&j.Owner); err != nil {
			panic(err)
		}
	}
}

func (j *Job) catch(at int) {
	if r := recover(); r != nil {
		j.record(r, at)
	}
}

// record keeps the panic that running the chunks in order would have met first.
func (j *Job) record(value any, at int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.panicked == nil || at < j.failedAt {
		j.panicked, j.failedAt = NewPanic(value, j.Name, j.System.String()), at
	}
}

// NewPanic wraps a value just recovered from the named job, and tells a misuse where it happened.
func NewPanic(value any, job, where string) *jobs.Panic {
	var wrong *misuse.Error
	if err, ok := value.(error); ok && errors.As(err, &wrong) && wrong.Where == "" {
		wrong.Where = where
	}
	return &jobs.Panic{Job: job + " of " + where, Value: value, Stack: debug.Stack()}
}
