package physics_test

import (
	"flag"
	"iter"
	"slices"

	"github.com/weft/weft/internal/effort"
)

var moreSeeds = flag.Int("seeds", 1, "multiplies the number of cases in the property tests")

// seeds returns how many cases to try in place of the usual n.
func seeds(n int) int { return effort.Cases(n) * *moreSeeds }

// seedsAnd yields the seeds of the usual n cases, and then some that are rarely matched.
func seedsAnd(n int, rare ...int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for seed := range seeds(n) {
			if !yield(seed) {
				return
			}
		}
		slices.Values(rare)(yield)
	}
}
