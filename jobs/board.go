package jobs

import (
	"sync"
	"sync/atomic"
)

// cacheLinePad keeps what one core writes apart from what another polls.
type cacheLinePad [64]byte

// A board is where work is published for idle workers to find: a linked list of reusable
// posts, which they walk without a lock.
//
// The first few posts are permanent. Extra ones are on the list only while in use, so a burst
// of callers leaves no long list behind. An extra post keeps its next pointer when it is
// unlinked, and is reinserted ahead of the other extras. So a worker that is standing on it
// still reaches every post that lay ahead.
type board[T any] struct {
	first post[T]

	mu      sync.Mutex
	last    *post[T] // of those that stay; nil means first
	lasting int      // how many stay, besides first
	extras  sync.Pool
}

type post[T any] struct {
	next  atomic.Pointer[post[T]]
	extra bool
	_     cacheLinePad
	taken atomic.Bool // unless it is extra
	prev  *post[T]    // if it is extra; guarded by the board's lock
	item  T
	_     cacheLinePad
}

// take reserves a post, on the board of a pool with so many workers.
func (b *board[T]) take(workers int) *post[T] {
	for p := &b.first; p != nil && !p.extra; p = p.next.Load() {
		if !p.taken.Load() && !p.taken.Swap(true) {
			return p
		}
	}
	return b.grow(2*workers + 8)
}

func (b *board[T]) grow(lasting int) *post[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.last == nil {
		b.last = &b.first
	}
	if b.lasting < lasting {
		p := new(post[T])
		p.taken.Store(true)
		b.last.next.Store(p)
		b.last = p
		b.lasting++
		return p
	}
	p, _ := b.extras.Get().(*post[T])
	if p == nil {
		p = &post[T]{extra: true}
	}
	next := b.last.next.Load()
	if next != nil {
		next.prev = p
	}
	p.prev = b.last
	p.next.Store(next)
	b.last.next.Store(p)
	return p
}

func (b *board[T]) free(p *post[T]) {
	if !p.extra {
		p.taken.Store(false)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	next := p.next.Load()
	if next != nil {
		next.prev = p.prev
	}
	p.prev.next.Store(next)
	p.prev = nil
	b.extras.Put(p)
}
