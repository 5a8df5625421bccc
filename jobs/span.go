package jobs

import (
	"math"
	"sync/atomic"
)

// maxBlocks is the most that a span can count, on any platform.
const maxBlocks = math.MaxInt32

// A span is what remains unclaimed of one worker's part of a loop, in blocks. Its owner takes
// work from the front, and other workers steal from the back. So the border between two
// workers, and with it what their caches hold, moves little from frame to frame.
type span struct {
	bounds atomic.Uint64 // lo<<32 | hi
	_      cacheLinePad
}

func packBounds(lo, hi int) uint64 { return uint64(lo)<<32 | uint64(hi) }

// claim takes 1/parts of what is left, as in guided self-scheduling: there are few claims, yet
// small ones at the end, where they decide the balance. The range is empty if nothing is left.
func (s *span) claim(parts int, front bool) (lo, hi int) {
	for {
		old := s.bounds.Load()
		lo, hi = int(old>>32), int(uint32(old))
		if lo == hi {
			return 0, 0
		}
		n := (hi-lo-1)/parts + 1
		if front && s.bounds.CompareAndSwap(old, packBounds(lo+n, hi)) {
			return lo, lo + n
		}
		if !front && s.bounds.CompareAndSwap(old, packBounds(lo, hi-n)) {
			return hi - n, hi
		}
	}
}
