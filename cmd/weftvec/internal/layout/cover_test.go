package layout

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

func TestRunsHoldTheFieldsAndNothingForbidden(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		fields, end, align := map[int]int{}, 0, 1
		var pointers []int
		for len(fields) == 0 || r.IntN(6) > 0 {
			size := 1 << r.IntN(4)
			offset := (end + size - 1) / size * size
			end, align = offset+size, max(align, size)
			if size == 8 && r.IntN(3) == 0 {
				pointers = append(pointers, offset)
			} else if r.IntN(3) > 0 {
				fields[offset] = size
			}
		}
		allowed := func(from, to int) bool {
			return !slices.ContainsFunc(pointers, func(at int) bool { return at < to && from < at+8 })
		}
		a := array{op: ir.Store, stride: (end + align - 1) / align * align}
		runs := cover(a, fields, 4<<r.IntN(3), allowed)
		held, last := 0, 0
		for _, run := range runs {
			if run.offset < last || run.end() > a.stride || !allowed(run.offset, run.end()) {
				t.Fatalf("%v of %d bytes with pointers at %v are covered by %v", fields, a.stride, pointers, runs)
			}
			last = run.end()
			for offset, size := range fields {
				if run.holds(offset) && (offset-run.offset)%run.unit+size <= run.unit {
					held++
				}
			}
		}
		if held != len(fields) {
			t.Fatalf("%v are not all in words of %v", fields, runs)
		}
	}
}

func TestSmallStructsAreMovedWhole(t *testing.T) {
	for _, lanes := range []int{4, 8, 16} {
		got := cover(array{op: ir.Load, stride: 12}, map[int]int{0: 4, 4: 4, 8: 4}, lanes, func(int, int) bool { return true })
		if want := []run{{offset: 0, unit: 4, words: 3}}; !slices.Equal(got, want) {
			t.Errorf("with %d lanes, got %v", lanes, got)
		}
	}
}

// A store of some bytes asks for the words that it puts back, which need not divide the element.
func TestWordsLargerThanTheAlignment(t *testing.T) {
	for stride := 5; stride < 32; stride++ {
		runs := cover(array{op: ir.Load, stride: stride}, map[int]int{0: 4, stride - 1: 1}, 16, func(int, int) bool { return true })
		if !runs[len(runs)-1].holds(stride - 1) {
			t.Errorf("%v miss the last of %d bytes", runs, stride)
		}
	}
}
