// Sweep runs an epidemic for many rates of infection and many seeds, stepping many worlds at once,
// and prints how far each rate spreads. The results do not depend on -worlds or -workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"

	"github.com/weft/weft/jobs"
)

func main() {
	log.SetFlags(0)
	people := flag.Int("people", 10_000, "people in each world")
	seeds := flag.Int("seeds", 16, "runs for each rate")
	worlds := flag.Int("worlds", 32, "worlds stepped at once")
	workers := flag.Int("workers", 0, "goroutines; 0 means one for each core")
	flag.Parse()
	if *people < firstCases || *seeds < 1 || *worlds < 1 || *workers < 0 {
		log.Fatalf("sweep: want at least %d people, 1 seed, 1 world and 0 workers", firstCases)
	}

	rates := []float64{0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4}
	var trials []trial
	for _, r0 := range rates {
		for seed := range uint64(*seeds) {
			trials = append(trials, trial{Disease{R0: r0}, seed})
		}
	}
	pool := jobs.NewPool(*workers)
	results, err := sweep(pool, *worlds, *people, trials)
	pool.Close()
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println("  R0  ever sick  sick at the peak")
	for i, runs := range slices.Collect(slices.Chunk(results, *seeds)) {
		ever, peak := meanShares(runs)
		fmt.Printf("%4.2f  %8.1f%%  %15.1f%%\n", rates[i], 100*ever, 100*peak)
	}
}

func meanShares(runs []Outbreak) (ever, peak float64) {
	for _, run := range runs {
		ever += float64(run.Cases) / float64(run.People)
		peak += float64(run.Peak) / float64(run.People)
	}
	return ever / float64(len(runs)), peak / float64(len(runs))
}
