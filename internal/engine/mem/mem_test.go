package mem_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/internal/engine/mem"
)

func TestMoveCopiesItsBytesAndNoOthers(t *testing.T) {
	src := make([]byte, 80)
	for i := range src {
		src[i] = byte(i + 1)
	}
	for size := range 70 {
		got, want := make([]byte, 80), make([]byte, 80)
		mem.Move(mem.Of(&got[3]), mem.Of(&src[1]), uintptr(size))
		copy(want[3:], src[1:][:size])
		if !bytes.Equal(got, want) {
			t.Errorf("%d bytes: got %v", size, got)
		}
	}
}

func TestUnboxFindsTheValueHoweverGoHoldsIt(t *testing.T) {
	p := new(7)
	for _, v := range []any{
		p, 7, uintptr(0), "seven", map[int]int{7: 7}, make(chan int), [1]*int{p}, struct{ P *int }{p}, struct{ P *int }{},
		struct{ A [1]struct{ P *int } }{[1]struct{ P *int }{{p}}},
		struct {
			_ struct{}
			P *int
		}{P: p},
	} {
		typ := reflect.TypeOf(v)
		if got := mem.Value(typ, mem.Unbox(&v, mem.HeldInline(typ))).Interface(); !reflect.DeepEqual(got, v) {
			t.Errorf("%v: got %v, want %v", typ, got, v)
		}
	}
}

func TestLengthenClearsWhatItUncovers(t *testing.T) {
	s := []int{1, 2, 3, 4}[:1]
	if got := mem.Lengthen(s, 3); !slices.Equal(got, []int{1, 0, 0}) || len(mem.Lengthen(got, 2)) != 3 {
		t.Errorf("got %v", got)
	}
}

func TestRepeatFillsItsBytesAndNoOthers(t *testing.T) {
	for _, size := range []int{0, 1, 3, 4, 8, 12, 16, 24, 100, 600} {
		zero, sparse, mixed := make([]byte, size+1), make([]byte, size+1), []byte(strings.Repeat("weft!", 121))
		sparse[max(size-1, 0)] = 1
		for _, value := range [][]byte{zero, sparse, mixed} {
			for _, n := range []int{0, 1, 2, 32, 33, 100, 256} {
				got := bytes.Repeat([]byte{0xff}, 1+n*size+1)
				want := slices.Concat([]byte{0xff}, bytes.Repeat(value[:size], n), []byte{0xff})
				mem.Repeat(mem.Of(&got[1]), mem.Data(value), uintptr(size), n)
				if !bytes.Equal(got, want) {
					t.Fatalf("%d copies of %v: got %v", n, value[:size], got)
				}
			}
		}
	}
}
