package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"
)

const (
	defaultBudget = 300 * time.Millisecond
	minSample     = 2 * time.Millisecond // shorter runs are batched up to this
	minRounds     = 7
)

// A bench is what a case measures and checks with.
type bench struct {
	// budget is the time that compare spends on each timing, resets included.
	// Zero means defaultBudget.
	budget time.Duration

	name    string
	log     io.Writer
	results []result
}

// A timing is a piece of work to be timed.
type timing struct {
	// name describes a baseline. Otherwise it is the variant, which may be
	// empty for the main measurement of a case.
	name string
	run  func()
	// reset, if set, is called untimed before each run. Runs are then timed
	// singly, so each should take some microseconds.
	reset func()
	// If per is set, times are divided by it and reported as "a unit":
	// per: 16384, unit: "row".
	per    int
	unit   string
	target target
}

// compare times the baseline and the variants in alternation, so that a noisy
// spell hits all alike, and reports each variant against the baseline. It
// returns the variants' medians in nanoseconds.
func (b *bench) compare(baseline timing, variants ...timing) []float64 {
	ns := b.medians(append([]timing{baseline}, variants...))
	for i, v := range variants {
		b.report(v, ns[i+1], baseline.name, ns[0])
	}
	return ns[1:]
}

// measure reports timings that have no baseline, and returns their medians.
func (b *bench) measure(timings ...timing) []float64 {
	ns := b.medians(timings)
	for i, t := range timings {
		b.report(t, ns[i], "", 0)
	}
	return ns
}

// report records times that the case took by its own means, such as from a
// peer's program. It does not call t.run.
func (b *bench) report(t timing, ns float64, baseline string, baselineNS float64) {
	r := result{Case: b.caseName(t.name), NS: ns, Baseline: baseline, BaselineNS: baselineNS, Per: t.unit}
	if baselineNS > 0 {
		r.Ratio = ns / baselineNS
	}
	b.results = append(b.results, t.target.judge(r))
}

// figure records a quantity that is not a time, such as bytes an entity.
func (b *bench) figure(variant string, value float64, unit string, t target) {
	b.results = append(b.results, t.judge(result{Case: b.caseName(variant), Value: &value, Unit: unit}))
}

// note tells the reader something, such as that a peer is not installed.
func (b *bench) note(format string, args ...any) {
	fmt.Fprintf(b.log, "%s: %s\n", b.name, fmt.Sprintf(format, args...))
}

type failure struct{ error }

// check ends the case with an error unless ok.
func (b *bench) check(ok bool, format string, args ...any) {
	if !ok {
		b.must(fmt.Errorf(format, args...))
	}
}

// must ends the case if err is not nil.
func (b *bench) must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (b *bench) run(body func(*bench)) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case failure:
			err = v.error
		default:
			panic(v)
		}
	}()
	body(b)
	return nil
}

func (b *bench) caseName(variant string) string {
	if variant == "" {
		return b.name
	}
	return b.name + "/" + variant
}

// medians returns the median nanoseconds of each timing, without reporting them.
func (b *bench) medians(timings []timing) []float64 {
	budget := b.budget
	if budget == 0 {
		budget = defaultBudget
	}
	runtime.GC() // or the set-up's garbage is collected on the clock
	batches := make([]int, len(timings))
	for i, t := range timings {
		batches[i] = t.warmUp(budget / 10)
	}
	samples := make([][]float64, len(timings))
	end := time.Now().Add(budget * time.Duration(len(timings)))
	for round := 0; round < minRounds || time.Now().Before(end); round++ {
		for i, t := range timings {
			pprof.Do(context.Background(), pprof.Labels("timing", b.caseName(t.name)), func(context.Context) {
				ns := float64(t.sample(batches[i])) / float64(batches[i])
				samples[i] = append(samples[i], ns/float64(max(t.per, 1)))
			})
		}
	}
	ns := make([]float64, len(timings))
	for i, s := range samples {
		ns[i] = median(s)
	}
	return ns
}

// warmUp runs t at least twice and for at least d, and returns how many runs
// make a sample.
func (t timing) warmUp(d time.Duration) (batch int) {
	batch = 1
	for n, start := 0, time.Now(); ; n++ {
		before := time.Now()
		t.sample(batch)
		if time.Since(before) < minSample {
			batch *= 2
		} else if n > 0 && time.Since(start) >= d {
			return batch
		}
	}
}

// sample returns the time of a batch of runs.
func (t timing) sample(batch int) (total time.Duration) {
	if t.reset == nil {
		start := time.Now()
		for range batch {
			t.run()
		}
		return time.Since(start)
	}
	for range batch {
		t.reset()
		start := time.Now()
		t.run()
		total += time.Since(start)
	}
	return total
}

func median(samples []float64) float64 {
	s := slices.Sorted(slices.Values(samples))
	return (s[(len(s)-1)/2] + s[len(s)/2]) / 2
}
