package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/weft/weft/bench/internal/loops"
	"github.com/weft/weft/twin"
)

//go:embed peers/loops.c
var loopsSource string

// cFlags are the most that leave C's results the same as Go's.
var cFlags = strings.Fields("-O3 -march=native -ffp-contract=off -fno-math-errno -fno-trapping-math")

// A contender runs one loop. Each run starts from the same data.
type contender struct {
	name string
	time func(runs int) time.Duration
	// outcome returns the digest and the arrays after one run.
	outcome func() []byte
}

// benchVector times the twins of ten loops against plain Go, GCC and Clang, on
// the instructions that twins choose: GODEBUG=cpu.avx512f=off makes that AVX2.
func benchVector(b *bench) {
	b.note("twins do %d rows at once", twin.Lanes())
	dir, err := os.MkdirTemp("", "weft-vector")
	b.must(err)
	defer func() { b.must(os.RemoveAll(dir)) }()
	compilers := compileLoops(b, dir)

	logs := map[string]float64{} // of the contenders' times
	all := loops.All()
	for _, loop := range all {
		contenders := inGo(b, loop)
		for _, name := range compilers {
			c, stop := inC(b, filepath.Join(dir, name), loop)
			defer stop()
			contenders = append(contenders, c)
		}
		// With GOAMD64=v3 or on arm64, plain Go fuses operations and the others do not.
		want := contenders[0].outcome()
		for _, c := range contenders[1:] {
			b.check(bytes.Equal(c.outcome(), want) || c.name == "plain Go" && fuses(), "%s: %s and the twin differ", loop.Name, c.name)
		}
		ns := alternate(contenders)
		for i, c := range contenders {
			logs[c.name] += math.Log(ns[i])
			if t := (timing{name: loop.Name, unit: "row"}); i == 1 {
				t.target = faster(1)
				b.report(t, ns[0], c.name, ns[i])
			} else if i > 1 {
				t.name += "-" + c.name
				b.report(t, ns[0], c.name, ns[i])
			}
		}
	}
	mean := func(name string) float64 { return math.Exp(logs[name] / float64(len(all))) }
	b.report(timing{name: "mean", unit: "row", target: faster(4)}, mean("twin"), "plain Go", mean("plain Go"))
	for _, name := range compilers {
		t := timing{name: "mean-" + name, unit: "row"}
		if name == "gcc" {
			t.target = faster(1.3)
		}
		b.report(t, mean("twin"), name, mean(name))
	}
}

var nearOne = 1 + 0x1p-30

// fuses reports whether Go fuses a product with a sum here.
func fuses() bool { return nearOne*nearOne-1 != float64(nearOne*nearOne)-1 }

// alternate returns the median nanoseconds that each contender takes for a row.
func alternate(contenders []contender) (ns []float64) {
	runs, samples := make([]int, len(contenders)), make([][]float64, len(contenders))
	for i, c := range contenders {
		runs[i] = int(minSample/(c.time(3)/3)) + 1
	}
	for range 3 * minRounds {
		for i, c := range contenders {
			samples[i] = append(samples[i], float64(c.time(runs[i]))/float64(runs[i]*loops.Rows))
		}
	}
	for _, s := range samples {
		ns = append(ns, median(s))
	}
	return ns
}

func encode(b *bench, values ...any) (data []byte) {
	for _, v := range values {
		var err error
		data, err = binary.Append(data, binary.NativeEndian, v)
		b.must(err)
	}
	return data
}

// inGo returns the twin and the plain function.
func inGo(b *bench, loop loops.Loop) (both []contender) {
	var initial []reflect.Value
	for _, array := range loop.Arrays {
		v := reflect.ValueOf(array)
		initial = append(initial, reflect.AppendSlice(reflect.Zero(v.Type()), v))
	}
	for _, name := range []string{"twin", "plain Go"} {
		run := func() (elapsed time.Duration, digest int64) {
			for i, array := range loop.Arrays {
				reflect.Copy(reflect.ValueOf(array), initial[i])
			}
			isTwin, start := name == "twin", time.Now()
			for from := 0; from < loops.Rows; from += loops.Chunk {
				digest += loop.Call(isTwin, from)
			}
			return time.Since(start), digest
		}
		both = append(both, contender{name, func(runs int) (total time.Duration) {
			for range runs {
				elapsed, _ := run()
				total += elapsed
			}
			return total
		}, func() []byte {
			_, digest := run()
			return append(encode(b, digest), encode(b, loop.Arrays...)...)
		}})
	}
	return both
}

// compileLoops builds peers/loops.c with each compiler that is installed, and returns their names.
func compileLoops(b *bench, dir string) (compilers []string) {
	for _, name := range []string{"gcc", "clang"} {
		cc := exec.Command(name, append(cFlags, "-o", filepath.Join(dir, name), "-x", "c", "-", "-lm")...)
		cc.Stdin = strings.NewReader(loopsSource)
		if out, err := cc.CombinedOutput(); err != nil {
			b.note("no comparison with %s: %v %s", name, err, out)
		} else {
			compilers = append(compilers, name)
		}
	}
	return compilers
}

// inC starts a build of peers/loops.c on a loop's present data.
func inC(b *bench, program string, loop loops.Loop) (c contender, stop func()) {
	cmd := exec.Command(program, loop.Name)
	in, err := cmd.StdinPipe()
	b.must(err)
	out, err := cmd.StdoutPipe()
	b.must(err)
	b.must(cmd.Start())
	send := func(values ...any) {
		_, err := in.Write(encode(b, values...))
		b.must(err)
	}
	send(uint32(len(loop.Arrays)))
	size := 0
	for _, array := range loop.Arrays {
		send(uint32(binary.Size(array)), array)
		size += binary.Size(array)
	}
	ask := func(runs, more int) []byte {
		send(uint32(runs))
		reply := make([]byte, 16+more)
		if _, err := io.ReadFull(out, reply); err != nil {
			b.must(fmt.Errorf("%s: %w", program, err))
		}
		return reply
	}
	return contender{
		name:    filepath.Base(program),
		time:    func(runs int) time.Duration { return time.Duration(binary.NativeEndian.Uint64(ask(runs, 0))) },
		outcome: func() []byte { return ask(0, size)[8:] },
	}, func() { b.must(cmp.Or(in.Close(), cmd.Wait())) }
}
