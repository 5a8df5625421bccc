// Weftvec compiles ordinary Go loops to vector instructions.
//
//	//go:generate go tool weftvec
//
//	//weft:vectorize
//	func fall(pos []Position, dt float32) { ... }
//
// Run in a package's folder, it gives each marked function f a twin fVec with the
// same signature and the same results, which uses AVX-512, AVX2, NEON or portable
// Go, as the processor allows. It writes files whose names begin with weftvec_.
//
// The flags are:
//
//	-v      say what was made of each loop, and what costs most
//	-check  write nothing, and fail if the files are not up to date
//
// docs/weftvec.md is the manual, and package internal/compile lists the stages.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/weft/weft/cmd/weftvec/internal/compile"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

func main() {
	if err := run(".", os.Args[1:], os.Stdout, os.Stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(dir string, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("weftvec", flag.ContinueOnError)
	flags.SetOutput(stderr)
	verbose := flags.Bool("v", false, "say what was made of each loop, and what costs most")
	check := flags.Bool("check", false, "write nothing, and fail if the generated files are not up to date")
	flags.Usage = func() {
		fmt.Fprintf(stderr, "usage: weftvec [-v] [-check]\n\nGives each function f in this folder that is marked %s a twin f%s,\nwhich runs on vector instructions.\n\n", source.Mark, source.Suffix)
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("weftvec takes no argument such as %q; run it in the package's folder", flags.Arg(0))
	}

	program, err := source.Load(dir)
	if err != nil {
		return err
	}
	output, err := compile.Package(program, compile.Options{})
	if err != nil {
		return err
	}
	for _, report := range output.Reports {
		if *verbose {
			fmt.Fprintln(stdout, report)
		} else if note := report.Note(); note != "" {
			fmt.Fprintln(stderr, note)
		}
	}
	changes, err := compare(program.Root.Dir, output.Files)
	switch {
	case err != nil:
		return err
	case *check && len(changes) > 0:
		return fmt.Errorf("%s is out of date; regenerate it: run go generate, or weftvec, in %s", changes[0].path, program.Root.Dir)
	case len(output.Twins) == 0 && len(changes) == 0:
		fmt.Fprintf(stderr, "no function in %s is marked %s\n", program.Root.PkgPath, source.Mark)
	}
	for _, c := range changes {
		if filepath.Dir(c.path) != program.Root.Dir {
			fmt.Fprintf(stderr, "writing %s, by which twins notice changes to that package; commit it too\n", c.path)
		}
	}
	return apply(changes)
}
