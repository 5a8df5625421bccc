// Bench measures Weft against baselines that do the same work in the same run.
//
//	go run ./bench [--json] [--all] [--cpuprofile FILE] [CASE...]
//
// It runs the named cases, or all of them, checks their results, and prints
// medians, ratios and targets. A wrong result is an error. A missed target is
// only reported, because times depend on the machine.
//
// With --json it prints one object a line for each timing that has a target:
// "case" (CASE or CASE/VARIANT), "ns", "baseline" and "baseline_ns", then
// "per", "ratio", "target" and "met" where they apply. --all adds the timings
// that have no target, and the figures that are not times, which have "value"
// and "unit" in place of "ns".
//
// A case is a function in a file of its own, listed in cases.go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
)

// A suite maps the names of cases to their functions.
type suite map[string]func(*bench)

func main() {
	if err := cases.run(os.Args[1:], os.Stdout, os.Stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (s suite) names() []string { return slices.Sorted(maps.Keys(s)) }

type options struct {
	json, all bool
	profile   string
	names     []string
}

// parse reads the command line, where flags and case names may be mixed.
func (s suite) parse(args []string, stderr io.Writer) (options, error) {
	var o options
	known := strings.Join(s.names(), ", ")
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.BoolVar(&o.json, "json", false, "print a JSON line for each timing that has a target")
	flags.BoolVar(&o.all, "all", false, "with --json, print every measurement")
	flags.StringVar(&o.profile, "cpuprofile", "", "write a CPU profile to `file`, labelled by measurement")
	flags.Usage = func() {
		fmt.Fprintln(stderr, "usage: go run ./bench [flags] [CASE...]")
		flags.PrintDefaults()
		fmt.Fprintln(stderr, "cases:", known)
	}
	for {
		if err := flags.Parse(args); err != nil {
			return o, err
		}
		if flags.NArg() == 0 {
			break
		}
		name := flags.Arg(0)
		if s[name] == nil {
			return o, fmt.Errorf("no case is named %q; the cases are %s", name, known)
		}
		o.names = append(o.names, name)
		args = flags.Args()[1:]
	}
	if len(o.names) == 0 {
		o.names = s.names()
	}
	return o, nil
}

func (s suite) run(args []string, stdout, stderr io.Writer) (err error) {
	o, err := s.parse(args, stderr)
	if err != nil {
		return err
	}
	if o.profile != "" {
		f, createErr := os.Create(o.profile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if !o.json {
		fmt.Fprintf(stdout, "%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	}
	for _, name := range o.names {
		b := &bench{name: name, log: stderr}
		if failure := b.run(s[name]); failure != nil {
			// The times of wrong results mean nothing.
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
		} else if o.json {
			err = errors.Join(err, writeJSON(stdout, b.results, o.all))
		} else {
			err = errors.Join(err, writeTable(stdout, b.results))
		}
	}
	return err
}
