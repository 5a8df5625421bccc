package jobs

import (
	"math/bits"
	"sync/atomic"
)

// none is the index of no step.
const none = -1

// A stepSet is a set of step indices that many goroutines add to and take from.
type stepSet []atomic.Uint64

func newStepSet(steps int) stepSet {
	const wordsInCacheLine = 8
	words := (steps + 63) / 64
	return make(stepSet, words, words+wordsInCacheLine)
}

func stepBit(step int) uint64 { return 1 << (uint(step) % 64) }

func (s stepSet) add(step int) { s[step/64].Or(stepBit(step)) }

func (s stepSet) has(step int) bool { return s[step/64].Load()&stepBit(step) != 0 }

// addAll adds the members of another set.
func (s stepSet) addAll(other stepSet) {
	for i := range other {
		if word := other[i].Load(); word != 0 {
			s[i].Or(word)
		}
	}
}

// first returns the lowest member, or none.
func (s stepSet) first() int {
	for i := range s {
		if word := s[i].Load(); word != 0 {
			return i*64 + bits.TrailingZeros64(word)
		}
	}
	return none
}

// take removes and returns the lowest member, or none.
func (s stepSet) take() int {
	for i := range s {
		for word := s[i].Load(); word != 0; word = s[i].Load() {
			if s[i].CompareAndSwap(word, word&(word-1)) {
				return i*64 + bits.TrailingZeros64(word)
			}
		}
	}
	return none
}
