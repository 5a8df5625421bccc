package jobs

import (
	"math/bits"
	"sync/atomic"
)

// none is the index of no step.
const none = -1

// fanOut is how many words, or counts, are searched one by one.
const fanOut = 32

// A stepSet is a set of step indices that many goroutines add to and take from.
type stepSet struct {
	words []atomic.Uint64
	// A large set has a tree over its words. counts[0] holds the members of each
	// fanOut words, counts[1] those of each fanOut of these, and so on. A count
	// rises before a member is added and falls after it is taken, so zero is exact.
	counts [][]atomic.Int32
}

func newStepSet(steps int) stepSet {
	const wordsInCacheLine = 8
	n := (steps + 63) / 64
	s := stepSet{words: make([]atomic.Uint64, n, n+wordsInCacheLine)}
	for n > fanOut {
		n = (n + fanOut - 1) / fanOut
		s.counts = append(s.counts, make([]atomic.Int32, n))
	}
	return s
}

func stepBit(step int) uint64 { return 1 << (uint(step) % 64) }

func (s *stepSet) count(word, change int) {
	for _, level := range s.counts {
		word /= fanOut
		level[word].Add(int32(change))
	}
}

// add adds a step that is not a member.
func (s *stepSet) add(step int) {
	s.count(step/64, 1)
	s.words[step/64].Or(stepBit(step))
}

func (s *stepSet) has(step int) bool { return s.words[step/64].Load()&stepBit(step) != 0 }

// addAll adds the members of another set, which shares none with this one.
func (s *stepSet) addAll(other *stepSet) {
	for i := range other.words {
		if word := other.words[i].Load(); word != 0 {
			s.count(i, bits.OnesCount64(word))
			s.words[i].Or(word)
		}
	}
}

// first returns the lowest member, or none.
func (s *stepSet) first() int {
	if s.counts != nil {
		return s.firstBelow(len(s.counts), 0)
	}
	return lowest(s.words, 0)
}

// firstBelow searches the part of the tree that has a given height and number.
func (s *stepSet) firstBelow(height, part int) int {
	lo := part * fanOut
	if height == 0 {
		return lowest(s.words[lo:min(lo+fanOut, len(s.words))], lo)
	}
	level := s.counts[height-1]
	for i := lo; i < min(lo+fanOut, len(level)); i++ {
		if level[i].Load() == 0 {
			continue
		}
		if step := s.firstBelow(height-1, i); step != none {
			return step
		}
	}
	return none
}

func lowest(words []atomic.Uint64, offset int) int {
	for i := range words {
		if word := words[i].Load(); word != 0 {
			return (offset+i)*64 + bits.TrailingZeros64(word)
		}
	}
	return none
}

// take removes and returns the lowest member, or none.
func (s *stepSet) take() int {
	if s.counts != nil {
		return s.takeFromTree()
	}
	words := s.words
	for i := range words {
		for word := words[i].Load(); word != 0; word = words[i].Load() {
			if words[i].CompareAndSwap(word, word&(word-1)) {
				return i*64 + bits.TrailingZeros64(word)
			}
		}
	}
	return none
}

func (s *stepSet) takeFromTree() int {
	for step := s.first(); step != none; step = s.first() {
		if s.words[step/64].And(^stepBit(step))&stepBit(step) != 0 {
			s.count(step/64, -1)
			return step
		}
	}
	return none
}
