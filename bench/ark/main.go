// Ark times Weft beside Ark, on one thread and in alternation, and checks that
// both compute the same. It is a module of its own, so that users do not inherit Ark.
//
//	go -C bench/ark run . [--time DURATION] [--cpuprofile FILE] [PATTERN]
//
// It runs the contests whose name and size, as in "create-2/batch/16", match the
// regular expression, or all of them. A ratio is Ark's time over Weft's: above 1,
// Weft is ahead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
)

// A contest is one kind of work, which each library sets up for a number of entities.
type contest struct {
	name      string
	sizes     []int
	weft, ark func(n int) work
}

var everySize = []int{1, 16, 1024, 16_000, 1_000_000}

// whole are the frames and the larger pieces of work.
var whole = []contest{
	{"frame", []int{1 << 14, 1 << 20}, weftFrame, arkFrame},
	{"bullets", []int{100_000}, weftBullets(flyVec), arkBullets},
	{"bullets/no-twin", []int{100_000}, weftBullets(fly), arkBullets},
	{"weapon-swap", []int{4096}, weftWeapons, arkWeapons},
	{"1000-archetypes/each", []int{1 << 14}, weftLoop(scattered(1000), weftEach), arkLoop(scattered(1000), arkEach)},
	{"1000-archetypes/chunks", []int{1 << 14}, weftLoop(scattered(1000), weftChunks), arkLoop(scattered(1000), arkTables)},
	{"families/link", []int{100_000}, linking(weftFamilies), linking(arkFamilies)},
	{"families/walk", []int{100_000}, walking(weftFamilies), walking(arkFamilies)},
	{"families/destroy", []int{100_000}, ending(weftFamilies), ending(arkFamilies)},
	{"join/steady", []int{100_000}, joining(weftStandoff, false), joining(arkStandoff, false)},
	{"join/changing", []int{100_000}, joining(weftStandoff, true), joining(arkStandoff, true)},
}

// basics are the twelve kinds of work on which Go's ECS libraries are usually compared.
var basics = []contest{
	{"loop/each", everySize, weftLoop(outnumbered(10, 1), weftEach), arkLoop(outnumbered(10, 1), arkEach)},
	{"loop/chunks", everySize, weftLoop(outnumbered(10, 1), weftChunks), arkLoop(outnumbered(10, 1), arkTables)},
	{"loop-in-32/each", everySize, weftLoop(scattered(32), weftEach), arkLoop(scattered(32), arkEach)},
	{"loop-in-32/chunks", everySize, weftLoop(scattered(32), weftChunks), arkLoop(scattered(32), arkTables)},
	{"loop-beside-256/each", everySize, weftLoop(outnumbered(4, 256), weftEach), arkLoop(outnumbered(4, 256), arkEach)},
	{"loop-beside-256/chunks", everySize, weftLoop(outnumbered(4, 256), weftChunks), arkLoop(outnumbered(4, 256), arkTables)},
	{"random-get", everySize, weftGet, arkGet},
	{"create-2/single", everySize, weftCreate[two](singly), arkCreate(arkTwo, singly)},
	{"create-2/batch", everySize, weftCreate[two](atOnce), arkCreate(arkTwo, atOnce)},
	{"create-new/single", everySize, weftCreateNew(singly), arkCreateNew(singly)},
	{"create-new/batch", everySize, weftCreateNew(atOnce), arkCreateNew(atOnce)},
	{"create-10/single", everySize, weftCreate[ten](singly), arkCreate(arkTen, singly)},
	{"create-10/batch", everySize, weftCreate[ten](atOnce), arkCreate(arkTen, atOnce)},
	{"add-remove-1/single", everySize, weftToggle[one](singly), arkToggle(arkOne, singly)},
	{"add-remove-1/batch", everySize, weftToggle[one](atOnce), arkToggle(arkOne, atOnce)},
	{"add-remove-10/single", everySize, weftToggle[ten](singly), arkToggle(arkTen, singly)},
	{"add-remove-10/batch", everySize, weftToggle[ten](atOnce), arkToggle(arkTen, atOnce)},
	{"destroy-2/single", everySize, weftDestroy[two](singly), arkDestroy(arkTwo, singly)},
	{"destroy-2/batch", everySize, weftDestroy[two](atOnce), arkDestroy(arkTwo, atOnce)},
	{"destroy-10/single", everySize, weftDestroy[ten](singly), arkDestroy(arkTen, singly)},
	{"destroy-10/batch", everySize, weftDestroy[ten](atOnce), arkDestroy(arkTen, atOnce)},
	{"new-world", []int{1}, weftNewWorld, arkNewWorld},
}

func main() {
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	flag.Parse()
	if err := run(flag.Arg(0), *profile); err != nil {
		log.Fatal(err)
	}
}

func run(pattern, profile string) (err error) {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if profile != "" {
		f, createErr := os.Create(profile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%s %s/%s\n%-34s %10s %10s %6s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, "CONTEST", "WEFT", "ARK", "RATIO")
	if _, err := hold(whole, chosen); err != nil {
		return err
	}
	ratios, err := hold(basics, chosen)
	for _, n := range everySize {
		if r := ratios[n]; len(r) > 1 {
			fmt.Printf("the %d basic contests of size %d: geometric mean %.2f, least %.2f\n", len(r), n, geometricMean(r), slices.Min(r))
		}
	}
	return err
}

// hold prints the outcomes of the chosen contests, and returns their ratios by size.
func hold(contests []contest, chosen *regexp.Regexp) (map[int][]float64, error) {
	ratios := map[int][]float64{}
	for _, c := range contests {
		for _, n := range c.sizes {
			name := fmt.Sprintf("%s/%d", c.name, n)
			if !chosen.MatchString(name) {
				continue
			}
			weft, ark, err := measure(c, n)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			fmt.Printf("%-34s %10s %10s %6.2f\n", name, formatTime(weft), formatTime(ark), ark/weft)
			ratios[n] = append(ratios[n], ark/weft)
		}
	}
	return ratios, nil
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// formatTime gives three significant digits of a time in nanoseconds.
func formatTime(t float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if t < 999.5 {
			return fmt.Sprintf("%.3g %s", t, unit)
		}
		t /= 1000
	}
	return fmt.Sprintf("%.3g s", t)
}
