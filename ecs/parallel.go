package ecs

import (
	"iter"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
)

// Pinned is a field that keeps a job's Update on the goroutine that calls
// [World.Update], for code that is tied to a thread. Other jobs run beside it as usual.
type Pinned struct{}

func (*Pinned) bind(b *binder) {
	if b.role == parallel {
		b.fail("UpdateParallel runs on every worker, so it cannot be pinned; use Update")
	}
	b.job.Pinned = true
}

func failParallel(attempt, remedy string) {
	panic(misuse.New(attempt+" in UpdateParallel", "all workers share it; %s", remedy))
}

// Scratch is a field that holds one T for each worker. The values last from run
// to run, so that memory can be reused; results must not depend on them.
type Scratch[T any] struct{ slots *[]scratchSlot[T] }

type scratchSlot[T any] struct {
	value T
	_     [64]byte // keeps two workers' values off one cache line
}

func (s *Scratch[T]) bind(b *binder) { s.slots = new(make([]scratchSlot[T], max(b.workers(), 1))) }

// For returns the value of the worker that is on a chunk.
func (s Scratch[T]) For(c Chunk) *T {
	if s.slots == nil {
		query.Unbound("Scratch.For")
	}
	return &(*s.slots)[c.run.Worker("Scratch.For")].value
}

// Reduce is a field that holds one T for each storage chunk of the job's query,
// zero at the start of each run. The parts are read in the order of the chunks,
// so even a sum of floats is the same for any number of workers. Read them in
// EndParallel, or between updates.
type Reduce[T any] struct{ state *reduction[T] }

type reduction[T any] struct {
	query *query.Query
	name  string
	parts []reducePart[T]
}

type reducePart[T any] struct {
	used  bool
	value T
}

func (r *Reduce[T]) bind(b *binder) {
	if b.role != serial && b.role != parallel {
		b.fail("only a job has runs to reduce over; add up in a plain variable")
	}
	r.state = &reduction[T]{query: b.enclosing(), name: b.path}
	b.job.Openers = append(b.job.Openers, r.state)
}

func (r *reduction[T]) Open() {
	r.query.Refresh()
	n := r.query.Number()
	if mem.Held(r.parts) > mem.Small && n < cap(r.parts)/8 {
		r.parts = nil
	}
	r.parts = mem.Lengthen(r.parts[:0], n)
}

func (*reduction[T]) Close(bool) {}

func (r Reduce[T]) bound() *reduction[T] {
	if r.state == nil {
		query.Unbound("Reduce")
	}
	return r.state
}

// For returns a chunk's part.
func (r Reduce[T]) For(c Chunk) *T {
	state := r.bound()
	c.run.MustBeOf(state.query, "Reduce.For")
	part := &state.parts[c.run.Number()]
	part.used = true
	return &part.value
}

// All yields the parts that For was called for, in order.
func (r Reduce[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		state := r.bound()
		if state.query.Owner.Phase == query.Parallel {
			failParallel("a read of "+state.name, "read the parts in EndParallel")
		}
		for i := range state.parts {
			if part := &state.parts[i]; part.used && !yield(part.value) {
				return
			}
		}
	}
}

// Fold combines the parts in order, starting from the first. It returns zero if there are none.
func (r Reduce[T]) Fold(combine func(total, part T) T) T {
	var total T
	first := true
	for part := range r.All() {
		if first {
			total, first = part, false
		} else {
			total = combine(total, part)
		}
	}
	return total
}
