// Ark times Weft beside Ark, on one thread and in alternation, and checks that
// both compute the same. It is a module of its own, so that users do not inherit Ark.
//
//	go -C bench/ark run .
package main

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"
)

func main() {
	if err := compareFrames(); err != nil {
		log.Fatal(err)
	}
}

// report prints the median time of each library's work, from samples of so many runs.
func report(name string, runs int, weft, ark func()) {
	const warmUp, rounds = 5, 15
	runtime.GC()
	var samples [2][]time.Duration
	for round := range warmUp + rounds {
		for i, work := range []func(){weft, ark} {
			start := time.Now()
			for range runs {
				work()
			}
			if round >= warmUp {
				samples[i] = append(samples[i], time.Since(start)/time.Duration(runs))
			}
		}
	}
	slices.Sort(samples[0])
	slices.Sort(samples[1])
	ours, theirs := samples[0][rounds/2], samples[1][rounds/2]
	fmt.Printf("%-12s Weft %-12v Ark %-12v %.2f times Ark's speed\n", name, ours, theirs, float64(theirs)/float64(ours))
}
