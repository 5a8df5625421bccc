package mem_test

import (
	"bytes"
	"reflect"
	"slices"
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
