package event

import (
	"cmp"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Writer is one job's way into a channel. Single-threaded code appends to the
// channel itself. The workers of a parallel job fill lanes of their own, which
// are merged in the order of the chunks.
type Writer struct {
	channel  *Channel
	guard    *store.Guard
	owner    *query.Owner
	lanes    []*Lane // the first is the channel's own
	parallel *query.Query
	segments []segment // scratch
	start    int       // the channel's length when the run began
}

// Lane is where one goroutine sends.
type Lane struct {
	Writer   *Writer
	events   *queue
	own      queue
	segments []segment
	_        [64]byte // keeps two workers' lanes off one cache line
}

type segment struct {
	lane         *Lane
	chunk, first int
	n            int
}

// NewWriter returns a writer with lanes for the given number of parallel workers.
func (c *Channel) NewWriter(guard *store.Guard, owner *query.Owner, workers int) *Writer {
	w := &Writer{channel: c, guard: guard, owner: owner}
	w.lanes = append(w.lanes, &Lane{Writer: w, events: &c.events})
	for range workers {
		l := &Lane{Writer: w, own: newQueue(c.Layout)}
		l.events = &l.own
		w.lanes = append(w.lanes, l)
	}
	return w
}

// Main returns the lane for single-threaded code.
func (w *Writer) Main() *Lane { return w.lanes[0] }

// For returns the lane in which to send for a chunk.
func (w *Writer) For(c query.Chunk) *Lane {
	if w.parallel == nil {
		return w.Main()
	}
	c.MustBeOf(w.parallel, "Send.For")
	l := w.lanes[1+c.At.Origin]
	if n := len(l.segments); n == 0 || l.segments[n-1].chunk != c.Number() {
		l.segments = append(l.segments, segment{lane: l, chunk: c.Number(), first: l.own.Len()})
	}
	return l
}

// Next returns where to write one more event.
func (l *Lane) Next() mem.Ptr {
	switch {
	case l == nil:
		query.Unbound("Send")
	case l.events == nil:
		l.Writer.guard.Fail("Send without For in UpdateParallel", "all workers share the field; send through its For(c), which keeps the order of chunks")
	case l.Writer.owner.Phase == query.Outside && l.Writer.guard.Busy() == store.Running:
		l.Writer.guard.Fail("Send inside a running job", "the scheduler cannot see that sender; give the job an ecs.Send field")
	}
	return l.events.extend(1)
}

// Vet panics if the event at p, the last one sent, holds a placeholder.
func (l *Lane) Vet(p mem.Ptr) {
	if !l.events.Layout.Refs() {
		return
	}
	if found, ok := l.events.Layout.Find(p, 1, func(e entity.Entity, _ bool) bool { return entity.IsPlaceholder(e) }); ok && found.Err == nil {
		l.events.Truncate(l.events.Len() - 1)
		l.Writer.guard.RefusePlaceholder("Send["+l.Writer.channel.Name+"]", found.Entity)
	}
}

// Open begins a run.
func (w *Writer) Open() { w.start = w.channel.events.Len() }

// Close ends a run. One that did not complete takes its events back.
func (w *Writer) Close(completed bool) {
	if !completed {
		w.channel.events.Truncate(w.start)
	}
}

// Fork closes the main lane while workers send for the chunks of q.
func (w *Writer) Fork(q *query.Query) {
	w.parallel = q
	w.Main().events = nil
}

// Join undoes Fork, and moves the workers' events to the channel.
func (w *Writer) Join() {
	events := &w.channel.events
	w.parallel = nil
	w.Main().events = events
	w.segments = w.segments[:0]
	for _, l := range w.lanes[1:] {
		end := l.own.Len()
		for _, s := range slices.Backward(l.segments) {
			s.n = end - s.first
			end = s.first
			if s.n > 0 {
				w.segments = append(w.segments, s)
			}
		}
	}
	slices.SortFunc(w.segments, func(a, b segment) int { return cmp.Compare(a.chunk, b.chunk) })
	for _, s := range w.segments {
		events.Layout.CopyN(events.extend(s.n), s.lane.own.At(s.first), s.n)
	}
	for _, l := range w.lanes[1:] {
		l.own.drop(l.own.Len())
		l.segments = l.segments[:0]
	}
}
