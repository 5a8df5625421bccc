package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// startCollector collects garbage over and over, so that memory which the world has wrongly hidden
// from the collector is freed and reused under it.
func startCollector() (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-quit:
				return
			case <-time.After(20 * time.Millisecond):
				runtime.GC()
			}
		}
	}()
	return func() { close(quit); <-done }
}

func liveHeap() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func collections() uint32 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.NumGC
}

func median(samples []uint64) uint64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// checkFlat compares the last quarter of a run with the second; the first is for warming up.
func checkFlat(heap []uint64) error {
	quarter := len(heap) / 4
	early, late := median(heap[quarter:2*quarter]), median(heap[len(heap)-quarter:])
	if late > early+early/4+1<<20 {
		return fmt.Errorf("the live heap grew from %d to %d KiB", early>>10, late>>10)
	}
	return nil
}
