package jobs

import "sync/atomic"

// cacheLinePad keeps what one core writes apart from what another polls.
type cacheLinePad [64]byte

// A board is a list of reusable posts, each a board itself. It only grows, to
// the most that were in use at once, so searchers walk it without a lock.
type board[T any] struct {
	next  atomic.Pointer[board[T]]
	_     cacheLinePad
	taken atomic.Bool
	item  T
	_     cacheLinePad
}

// take reserves the first free post.
func (b *board[T]) take() *board[T] {
	for b.taken.Load() || b.taken.Swap(true) {
		if b.next.Load() == nil {
			b.next.CompareAndSwap(nil, new(board[T]))
		}
		b = b.next.Load()
	}
	return b
}

func (b *board[T]) free() { b.taken.Store(false) }
