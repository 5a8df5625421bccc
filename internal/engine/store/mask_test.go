package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

func TestTheRunsOfAMaskAreItsRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var m, rebuilt store.Mask
		var rows []uint8
		in, length := r.IntN(2) == 0, 1<<r.IntN(9)
		for row := range store.Rows {
			in = in != (r.IntN(length) == 0)
			m.Put(row, in)
			if in {
				rows = append(rows, uint8(row))
			}
		}
		for lo, n := range m.Runs {
			span := store.Span(lo, n)
			rebuilt.Or(&span)
			if lo > 0 && m.Has(lo-1) {
				t.Fatalf("%x has a run cut at %d", m, lo)
			}
		}
		if rebuilt != m || m.Count() != len(rows) || !slices.Equal(m.List(new([store.Rows]uint8)), rows) {
			t.Fatalf("%x has the runs %x, and counts %d of %d", m, rebuilt, m.Count(), len(rows))
		}
	}
}
