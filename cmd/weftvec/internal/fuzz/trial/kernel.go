//go:build linux

package trial

import (
	"bytes"
	"encoding/gob"
	"log"
	"os"
	"unsafe"

	"github.com/weft/weft/cmd/weftvec/internal/interp"
	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/twin"
)

// The twins under test call Lanes and Kernel in place of twin.Lanes and their assembly.

var (
	kernels    map[string][]*ir.Value // to interpret, by the name of their assembly
	lanes      = twin.Lanes()
	vectorRows int64
)

// Lanes is like [twin.Lanes].
func Lanes() int { return lanes }

// Kernel runs the kernel with some name: its assembly, or else the interpreter.
func Kernel(name string, assembly func(unsafe.Pointer) bool, frame unsafe.Pointer) (exited bool) {
	switch {
	case kernels == nil:
		exited = assembly(frame)
	case *(*int64)(unsafe.Add(frame, ir.FrameLanes)) != int64(lanes):
		exited = true // these rows are for another kernel
	default:
		exited = interp.Run(kernels[name], lanes, memory{frame})
	}
	vectorRows += *(*int64)(unsafe.Add(frame, ir.FrameDone))
	return exited
}

type memory struct{ frame unsafe.Pointer }

func (m memory) Bytes(at ir.Place, offset, size int, storing bool) []byte {
	base := unsafe.Add(m.frame, at.Base)
	if !at.InFrame {
		base = *(*unsafe.Pointer)(base)
	}
	start := unsafe.Add(base, offset)
	if storing && (pointers[uintptr(start)&^7] || pointers[(uintptr(start)+uintptr(size)-1)&^7]) {
		log.Fatal("a kernel stores over a pointer")
	}
	return unsafe.Slice((*byte)(start), size)
}

// A bundle is some kernels in a form that has no cycles.
type bundle struct {
	Lanes   int
	Kernels map[string][]int
	Nodes   []node
}

type node struct {
	Op         ir.Op
	Type       ir.Type
	Bits       uint64
	Place      ir.Place
	Args, Body []int
}

// SaveKernels writes a file for the flag -interpret.
func SaveKernels(path string, lanes int, kernels map[string][]*ir.Value) error {
	b := bundle{Lanes: lanes, Kernels: map[string][]int{}}
	numbers := map[*ir.Value]int{}
	var number func(list []*ir.Value) []int
	number = func(list []*ir.Value) (result []int) {
		for _, v := range list {
			if _, ok := numbers[v]; !ok {
				numbers[v] = len(b.Nodes)
				b.Nodes = append(b.Nodes, node{})
				n := node{v.Op, v.Type, v.Bits, v.Place, number(v.Args), number(v.Body)}
				b.Nodes[numbers[v]] = n
			}
			result = append(result, numbers[v])
		}
		return result
	}
	for name, kernel := range kernels {
		b.Kernels[name] = number(kernel)
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(b); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

func loadKernels(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var b bundle
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&b); err != nil {
		return err
	}
	values := make([]ir.Value, len(b.Nodes))
	list := func(numbers []int) (result []*ir.Value) {
		for _, n := range numbers {
			result = append(result, &values[n])
		}
		return result
	}
	for i, n := range b.Nodes {
		values[i] = ir.Value{Op: n.Op, Type: n.Type, Bits: n.Bits, Place: n.Place, Args: list(n.Args), Body: list(n.Body)}
	}
	lanes, kernels = b.Lanes, map[string][]*ir.Value{}
	for name, numbers := range b.Kernels {
		kernels[name] = list(numbers)
	}
	return nil
}
