// Soak churns a world for a long time, and fails if it is corrupted or its memory grows.
//
//	go -C tools run ./soak -frames 1000000 -seed 1
//
// Each frame makes random changes, directly or through commands, to a world and to a plain model of
// it. Then it runs the systems, calls World.Check and compares every entity with the model. Now and
// then the world is rolled back, replayed, moved to another and back, or replaced by a scene of
// itself, or the code that it calls panics. Observers watch and the garbage collector runs all the
// while. A seed always gives the same run.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"
)

type options struct {
	frames, entities, workers int
	seed                      uint64
}

func main() {
	var o options
	flag.IntVar(&o.frames, "frames", 1_000_000, "frames to run, replays included")
	flag.IntVar(&o.entities, "entities", 40, "the population to keep to, between bursts of several chunks")
	flag.IntVar(&o.workers, "workers", 2, "goroutines that run the jobs")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the random choices")
	flag.Parse()
	if flag.NArg() > 0 || o.frames < 1 || o.entities < 1 || o.workers < 1 {
		fmt.Fprintln(os.Stderr, "soak: give only flags, and counts of at least 1; see -help")
		os.Exit(2)
	}
	if err := run(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(o options, out io.Writer) error {
	dir, err := os.MkdirTemp("", "weft-soak-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a stray temporary folder is no fault of the world
	defer startCollector()()

	s := newSoak(o, dir)
	defer s.world.Close()
	defer func() {
		if r := recover(); r != nil {
			fmt.Fprintf(out, "seed %d, frame %d: panic\n", o.seed, s.frames)
			panic(r)
		}
	}()

	const samples = 100
	var heap []uint64
	start := time.Now()
	for i := 1; i <= samples; i++ {
		for s.frames < int(int64(o.frames)*int64(i)/samples) {
			if err := s.step(); err != nil {
				return fmt.Errorf("seed %d, frame %d: %w", o.seed, s.frames, err)
			}
		}
		heap = append(heap, liveHeap())
		if i%10 == 0 {
			fmt.Fprintf(out, "frame %d: %d KiB live after %v\n", s.frames, median(heap[i-10:])>>10, time.Since(start).Round(time.Second))
		}
	}
	if err := checkFlat(heap); err != nil {
		return fmt.Errorf("seed %d: %w", o.seed, err)
	}
	fmt.Fprintf(out, "ok: %d frames, %d rollbacks, %d replays, %d scenes, %d moves, %d panics, %d collections, hash %016x\n",
		s.frames, s.rollbacks, s.replays, s.scenes, s.moves, s.mishaps, collections(), s.world.Hash())
	return nil
}
