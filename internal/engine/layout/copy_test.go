package layout_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

func TestEveryWayOfCopyingWritesItsRowsAlone(t *testing.T) {
	eachSample(t, func(_ uint64, s *sample) error {
		if s.Size == 0 || s.IsZero(s.at) {
			return nil
		}
		rows := s.New(9)
		s.Fill(s.At(rows, 1), s.at, 2)
		s.CopyRows(rows, rows, []uint8{4, 1}, []uint8{2, 0})
		s.Gather(s.At(rows, 6), s.At(rows, 2), 2*s.Size, 2)
		s.Zero(s.At(rows, 2), 1)
		for i := range 9 {
			if full := i == 4 || i == 6 || i == 7; full && !s.Equal(s.At(rows, i), s.at) || s.IsZero(s.At(rows, i)) == full {
				return errors.New("a row is wrong")
			}
		}
		s.Drop(rows, 9)
		if s.Retains(rows, 9) {
			return errors.New("dropped rows keep memory alive")
		}
		return nil
	})
}

func TestShiftKeepsTheRestAndLetsGoOfWhatItDrops(t *testing.T) {
	words := []string{"a", "b", "c", "d", "e", "f", "g"}
	for n := range len(words) + 1 {
		v := layout.Vec{Layout: layoutOf(new(string))}
		copy(mem.Slice[string](v.Extend(len(words)), len(words)), words)
		v.Shift(n)
		if got := mem.Slice[string](v.At(0), v.Len()); !slices.Equal(got, words[n:]) || v.Layout.Retains(v.At(v.Len()), n) {
			t.Errorf("without %d it has %q", n, got)
		}
	}
}
