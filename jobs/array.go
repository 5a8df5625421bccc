package jobs

import "fmt"

// An Array is a [Container] of a fixed number of elements.
type Array[T any] struct {
	guard
	items []T
}

// NewArray returns an array of n zero values for jobs of p. Panics use its name.
func NewArray[T any](p *Pool, name string, n int) *Array[T] {
	if n < 0 {
		panic(fmt.Sprintf("jobs: NewArray %q of %d elements: the length may not be negative", name, n))
	}
	return &Array[T]{newGuard("NewArray", p, "array", name), make([]T, n)}
}

// Len returns the number of elements. It needs no access.
func (a *Array[T]) Len() int { return len(a.items) }

// Read returns a view for reading. If a parallel job writes the array, each
// call of its Range sees only the elements of that range.
func (a *Array[T]) Read(s *Scope) Reader[T] { return a.view(s, "Read", reading) }

// Write returns a view for writing. In a parallel job it reaches only the
// elements of the current range.
func (a *Array[T]) Write(s *Scope) Writer[T] { return Writer[T]{a.view(s, "Write", writing)} }

func (a *Array[T]) view(s *Scope, op string, m mode) Reader[T] {
	a.check(s, op, m)
	lo, hi := 0, len(a.items)
	if a.splitBy(s) {
		lo, hi = min(s.lo, hi), min(s.hi, hi)
	}
	return Reader[T]{a.items[lo:hi:hi], lo, &permit{&a.guard, s, len(a.items)}}
}

// A Reader is a view of an [Array]. It is valid until its job's function
// returns or, outside, until a job that conflicts with it is scheduled. The
// build tag weftdebug checks that at every access.
type Reader[T any] struct {
	items  []T
	first  int // the index of items[0] in the array
	permit *permit
}

// At returns the array's element i.
func (r Reader[T]) At(i int) T {
	if checkElements {
		r.permit.renew("At", reading)
	}
	j := uint(i - r.first)
	if j >= uint(len(r.items)) {
		panic(outOfView{r.permit, i})
	}
	return r.items[j]
}

// Slice returns the elements in view, for kernels. Nothing checks their use.
func (r Reader[T]) Slice() []T {
	if checkElements {
		r.permit.renew("Slice", reading)
	}
	return r.items
}

// A Writer is a view of an [Array] that can also change it.
type Writer[T any] struct{ Reader[T] }

// Set changes the array's element i.
func (w Writer[T]) Set(i int, v T) {
	if checkElements {
		w.permit.renew("Set", writing)
	}
	j := uint(i - w.first)
	if j >= uint(len(w.items)) {
		panic(outOfView{w.permit, i})
	}
	w.items[j] = v
}

// A permit is the part of a view that only checks need.
type permit struct {
	guard  *guard
	scope  *Scope
	length int // of the whole array
}

func (p *permit) renew(op string, m mode) {
	if p != nil { // a zero view has nothing to guard
		p.guard.check(p.scope, op, m)
	}
}

// outOfView is a panic value that formats its message lazily, so that At and Set can be inlined.
type outOfView struct {
	*permit
	index int
}

func (e outOfView) Error() string {
	if e.permit == nil {
		return fmt.Sprintf("jobs: index %d of a zero view; get one from a container's Read or Write", e.index)
	}
	if e.index < 0 || e.index >= e.length {
		return fmt.Sprintf("jobs: index %d of %s, which has %d elements", e.index, e.guard.label(), e.length)
	}
	return fmt.Sprintf("jobs: index %d of %s in job %q: this call has the range [%d, %d), and other workers write the rest; "+
		"read from a second array, or use Run instead of Range", e.index, e.guard.label(), e.scope.task.name, e.scope.lo, e.scope.hi)
}
