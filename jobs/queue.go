package jobs

import (
	"cmp"
	"slices"
)

// A Queue is a first-in, first-out [Container] that a parallel job can push to.
// Its order is that of running the jobs one by one, and each job's ranges from
// the lowest to the highest, whatever the number of workers.
type Queue[T any] struct {
	guard
	items   []T
	head    int // items before it have been popped
	spare   spare[T]
	lanes   []lane[T] // by worker
	batches []batch[T]
}

// A lane holds what one worker has pushed in the running parallel job.
type lane[T any] struct {
	scope  *Scope // of the latest push
	items  []T
	spare  spare[T]
	starts []laneStart
	_      cacheLinePad
}

// A laneStart says where in a lane the pushes of the range from lo begin.
type laneStart struct{ lo, offset int }

// A batch is what one range pushed.
type batch[T any] struct {
	lo    int
	items []T
}

// NewQueue returns an empty queue for jobs of p. Panics use its name.
func NewQueue[T any](p *Pool, name string) *Queue[T] {
	g := newGuard("NewQueue", p, "queue", name)
	return &Queue[T]{guard: g, lanes: make([]lane[T], p.workers)}
}

// Push adds v at the back. The pushes of a parallel job arrive when it ends,
// and not at all if it panics.
func (q *Queue[T]) Push(s *Scope, v T) {
	q.check(s, "Push", writing)
	if !s.parallel() {
		if len(q.items) == cap(q.items) {
			q.items = q.spare.grow(q.items, 1)
		}
		q.items = append(q.items, v)
		return
	}
	l := &q.lanes[s.worker]
	if l.scope != s {
		l.scope = s
		l.starts = append(l.starts, laneStart{s.lo, len(l.items)})
	}
	if len(l.items) == cap(l.items) {
		l.items = l.spare.grow(l.items, 1)
	}
	l.items = append(l.items, v)
}

const queueRemedy = "only Push here, and take the items in a later job"

// Pop removes and returns the front item, if there is one. It panics in a
// parallel job.
func (q *Queue[T]) Pop(s *Scope) (v T, ok bool) {
	q.checkAlone(s, "Pop", writing, queueRemedy)
	if q.head == len(q.items) {
		return v, false
	}
	v = q.items[q.head]
	q.head++
	if 2*q.head >= len(q.items) {
		q.items = q.spare.shrink(slices.Delete(q.items, 0, q.head))
		q.head = 0
	}
	return v, true
}

// Read returns a view of the items from front to back, valid until the queue
// next changes.
func (q *Queue[T]) Read(s *Scope) Reader[T] {
	q.checkAlone(s, "Read", reading, queueRemedy)
	items := slices.Clip(q.items[q.head:])
	return Reader[T]{items, 0, &permit{&q.guard, s, len(items)}}
}

// Len returns the number of items.
func (q *Queue[T]) Len(s *Scope) int {
	q.checkAlone(s, "Len", reading, queueRemedy)
	return len(q.items) - q.head
}

// settle merges the lanes by range, which restores the sequential order.
func (q *Queue[T]) settle(completed bool) {
	for i := range q.lanes {
		l := &q.lanes[i]
		end := len(l.items)
		for _, start := range slices.Backward(l.starts) {
			q.batches = append(q.batches, batch[T]{start.lo, l.items[start.offset:end]})
			end = start.offset
		}
		l.scope = nil
		l.items = l.spare.shrink(l.items[:0])
		l.starts = l.starts[:0]
	}
	slices.SortFunc(q.batches, func(a, b batch[T]) int { return cmp.Compare(a.lo, b.lo) })
	for _, b := range q.batches {
		if completed {
			q.items = append(q.spare.grow(q.items, len(b.items)), b.items...)
		}
		clear(b.items)
	}
	clear(q.batches) // they point into the lanes
	q.batches = q.batches[:0]
}
