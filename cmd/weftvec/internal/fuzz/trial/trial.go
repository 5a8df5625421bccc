//go:build linux

// Package trial is the main program of a differential test. It calls functions, or
// their twins, with seeded arguments, and prints a digest of what each call did.
// Two runs that print the same have behaved the same.
//
// A parameter's name says how to make it. Slices whose names begin with
//
//	in      have an element for each row, in memory that cannot be written
//	table   are such memory too, of any length; so is what such a pointer points to
//	sink    have any length, and can be written
//	out     are appended to
//
// and any other has an element for each row. Each slice touches a page that cannot
// be read, at one end or the other.
package trial

import (
	"bufio"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"strings"
)

// A Case is a marked function.
type Case struct {
	Name        string
	Plain, Twin any
	Params      []string
}

// lengths are the rows of each call: every number up to some vectors, then
// enough for several calls of a kernel.
var lengths = func() (all []int) {
	for n := range 52 {
		all = append(all, n)
	}
	return append(all, 64, 64, 64, 72, 80, 88, 96, 112, 128, 128, 255, 256, 257, 700)
}()

// Main runs the cases as the command line says.
func Main(cases []Case) {
	plain := flag.Bool("plain", false, "call the functions, not their twins")
	show := flag.String("show", "", "print all that this call, NAME/NUMBER, leaves behind")
	interpret := flag.String("interpret", "", "run the kernels in this `file` in place of the assembly")
	flag.Parse()
	if *interpret != "" {
		if err := loadKernels(*interpret); err != nil {
			log.Fatal(err)
		}
	}
	out := bufio.NewWriter(os.Stdout)
	for _, c := range cases {
		f := c.Twin
		if *plain {
			f = c.Plain
		}
		vectorRows = 0
		for i, rows := range lengths {
			name := fmt.Sprint(c.Name, "/", i)
			digest := fnv.New64a()
			digest.Write([]byte(name))
			r := rand.New(rand.NewPCG(digest.Sum64(), 0))
			switch *show {
			case "":
				call(reflect.ValueOf(f), c.Params, rows, r, digest, false)
				fmt.Fprintf(out, "%s %x\n", name, digest.Sum64())
			case name:
				call(reflect.ValueOf(f), c.Params, rows, r, out, true)
			}
		}
		fmt.Fprintf(out, "%s%s %d %d\n", RowsPrefix, c.Name, Lanes(), vectorRows)
		if err := out.Flush(); err != nil {
			log.Fatal(err)
		}
	}
}

// RowsPrefix begins the line that has a case's name, the lanes, and the rows that kernels did.
const RowsPrefix = "rows "

// call makes one call, and writes what it left behind.
func call(f reflect.Value, params []string, rows int, r *rand.Rand, out io.Writer, verbose bool) {
	m := newMaker(r, rows)
	var args []reflect.Value
	for i, name := range params {
		args = append(args, m.argument(name, f.Type().In(i)))
	}
	d := describer{out, verbose}
	if verbose {
		for i, arg := range args {
			d.value("before: "+params[i], arg)
		}
	}
	m.protect()
	results, panicked := try(f, args)
	fmt.Fprintln(out, panicked)
	for i, arg := range args {
		if strings.HasPrefix(params[i], "out") {
			arg = arg.Slice(0, arg.Cap())
		}
		d.value(params[i], arg)
	}
	for _, result := range results {
		d.value("result", result)
	}
}

// try returns a call's results, or what it panicked with. Which of the faults in
// one statement comes first is not defined, so run-time errors are all alike.
func try(f reflect.Value, args []reflect.Value) (results []reflect.Value, panicked string) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case runtime.Error:
			panicked = "run-time error"
		default:
			panicked = fmt.Sprintf("%T %[1]v", p)
		}
	}()
	if f.Type().IsVariadic() {
		return f.CallSlice(args), ""
	}
	return f.Call(args), ""
}
