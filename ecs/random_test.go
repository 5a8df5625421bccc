package ecs_test

import (
	"math"
	"testing"

	"github.com/weft/weft/ecs"
)

func TestDrawsHaveTheSameBitsEverywhere(t *testing.T) {
	random, normal, exponential, order := ecs.NewRandom(1), uint64(0), uint64(0), []int{0, 1, 2, 3, 4, 5, 6, 7}
	for range 10_000 {
		normal = 31*normal + math.Float64bits(random.NormFloat64())
		exponential = 31*exponential + math.Float64bits(random.ExpFloat64())
	}
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	same(t, []uint64{normal, exponential}, []uint64{4522935177242188922, 16516552334375394219})
	same(t, order, []int{0, 3, 5, 1, 2, 7, 4, 6})
}

func TestDrawsFollowTheirDistributions(t *testing.T) {
	const n = 200_000
	random := ecs.NewRandom(2)
	for name, d := range map[string]struct {
		draw  func() float64
		below func(float64) float64
	}{
		"normal":      {random.NormFloat64, func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }},
		"exponential": {random.ExpFloat64, func(x float64) float64 { return -math.Expm1(-x) }},
	} {
		var tenths [10]float64
		for range n {
			tenths[int(10*d.below(d.draw()))]++
		}
		for i, got := range tenths {
			if math.Abs(got-n/10) > 5*math.Sqrt(n/10) {
				t.Errorf("%s: tenth %d has %v of %d draws", name, i, got, n)
			}
		}
	}
}

func TestExponentialDrawsAreLogarithms(t *testing.T) {
	ours, uniform := ecs.NewRandom(3), ecs.NewRandom(3)
	for range 10_000 {
		if got, want := ours.ExpFloat64(), -math.Log(1-uniform.Float64()); math.Abs(got-want) > 1e-15*want {
			t.Fatalf("drew %v; want %v", got, want)
		}
	}
}

func TestShuffleMakesEveryOrderEquallyLikely(t *testing.T) {
	random, seen := ecs.NewRandom(4), map[[3]int]int{}
	for range 6000 {
		order := [3]int{0, 1, 2}
		random.Shuffle(3, func(i, j int) { order[i], order[j] = order[j], order[i] })
		seen[order]++
	}
	same(t, len(seen), 6)
	for order, n := range seen {
		if n < 850 || n > 1150 {
			t.Errorf("%v came %d times in 6,000", order, n)
		}
	}
	panics(t, func() { random.Shuffle(-1, nil) }, "Shuffle", "-1")
}

func TestRandForAllocatesNothing(t *testing.T) {
	w, sum := ecs.NewWorld(ecs.Workers(1)), 0.0
	defer w.Close()
	w.AddSystem("dice", job(func(r *ecs.Rand) {
		for e := range ecs.Entity(100) {
			random := r.For(e << 32)
			sum += random.Float64() + random.NormFloat64() + random.ExpFloat64()
		}
	}))
	step(t, w)
	same(t, allocations(func() { step(t, w) }), 0)
}
