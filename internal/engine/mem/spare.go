package mem

import (
	"sync"
	"weak"
)

// Spare caches memory that is not in use, through a weak pointer. It can be used again, unless
// two garbage collections pass first. So memory that is needed every frame stays, and what a
// burst has left is freed, without a timer.
type Spare[T any] struct{ spare }

// Put makes p the spare memory.
func (s *Spare[T]) Put(p *T) { s.put((*byte)(Ptr(p))) }

// Get returns what was Put last, or nil if the collector has taken it.
func (s *Spare[T]) Get() *T { return (*T)(Ptr(s.weak.Value())) }

// spare has no type parameter, since every package that uses a world would
// compile its weak pointers again for each type.
type spare struct {
	// weak points at the first byte of what was put, which keeps all of it.
	weak weak.Pointer[byte]
	// keeper keeps the memory alive through the first collection, as a sync.Pool does for what it holds.
	keeper *sync.Pool
	cell   weak.Pointer[*byte]
}

func (s *spare) put(p *byte) {
	if s.weak.Value() != p {
		s.weak = weak.Make(p)
	}
	cell := s.cell.Value()
	if cell == nil {
		cell = new(*byte)
		s.keeper, s.cell = new(sync.Pool), weak.Make(cell)
	}
	*cell = p
	s.keeper.Get()
	s.keeper.Put(cell)
}

// Expire lets the very next collection take the memory, unless it is Put again
// first. A program that allocates little may be minutes from its second.
func (s *spare) Expire() {
	if cell := s.cell.Value(); cell != nil {
		*cell = nil
	}
}

// Small is the number of bytes up to which memory is simply kept.
const Small = 256 << 10

// Idle holds the scratch memory in a T between uses, if there is much of it.
type Idle[T any] struct {
	spare  spare
	box    *T // empty, while its contents are in use
	parked bool
	slack  int // uses in a row that needed a small part of it
}

// Park ends a use of *v, which holds size bytes and needed used of them. Unless
// that is small, it takes the memory away, leaves *v zero and returns true.
func (i *Idle[T]) Park(v *T, used, size int) bool {
	if size <= Small {
		return false
	}
	i.park(v, used, size)
	return true
}

func (i *Idle[T]) park(v *T, used, size int) {
	const patience = 32
	i.slack++
	if used >= size/8 {
		i.slack = 0
	}
	if i.box == nil {
		i.box = new(T)
	}
	var zero T
	*i.box = *v
	*v = zero
	if i.slack > patience {
		*i = Idle[T]{}
		return
	}
	i.spare.put((*byte)(Ptr(i.box)))
	i.box, i.parked = nil, true
}

// Expire is Spare.Expire.
func (i *Idle[T]) Expire() { i.spare.Expire() }

// Resume gives *v back the memory that Park took, if there still is any.
func (i *Idle[T]) Resume(v *T) {
	if i.parked {
		i.resume(v)
	}
}

func (i *Idle[T]) resume(v *T) {
	i.box = (*T)(Ptr(i.spare.weak.Value()))
	i.parked = false
	if i.box != nil {
		var zero T
		*v = *i.box
		*i.box = zero
	}
}

// SizeOf returns the bytes that n values of type T take.
func SizeOf[T any](n int) int { return n * int(sizeOf[T]()) }

// Held returns the bytes that a slice holds, in use or not.
func Held[T any](s []T) int { return SizeOf[T](cap(s)) }
