package physics_test

import "flag"

var moreSeeds = flag.Int("seeds", 1, "multiplies the number of cases in the property tests")

// seeds returns how many cases to try in place of the usual n.
func seeds(n int) int { return n * *moreSeeds }
