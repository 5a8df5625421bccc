package main

import (
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/jobs"
)

func run(t *testing.T, workers, worlds int, trials []trial) []Outbreak {
	t.Helper()
	pool := jobs.NewPool(workers)
	defer pool.Close()
	results, err := sweep(pool, worlds, 3000, trials)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func seeded(r0 float64) (trials []trial) {
	for seed := range uint64(6) {
		trials = append(trials, trial{Disease{R0: r0}, seed})
	}
	return trials
}

func TestOutbreaksMatchTheory(t *testing.T) {
	// In a large town the share z that is ever sick solves z = 1 - exp(-R0 z).
	for r0, want := range map[float64]float64{0.5: 0, 2: 0.797, 3: 0.940} {
		if got, _ := meanShares(run(t, 2, 4, seeded(r0))); math.Abs(got-want) > 0.03 {
			t.Errorf("R0 %v: %.3f were ever sick, want about %.3f", r0, got, want)
		}
	}
}

func TestResultsDependOnTheTrialAlone(t *testing.T) {
	trials := seeded(1.5)
	reused, fresh := run(t, 1, 1, trials), run(t, 3, len(trials), trials)
	if !slices.Equal(reused, fresh) {
		t.Errorf("one world, reused, gave %v;\na world for each gave %v", reused, fresh)
	}
	if fresh[0] == fresh[1] {
		t.Errorf("two seeds both gave %v", fresh[0])
	}
}
