package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

func TestAMarkHasHappenedOnlyOnTheWayToThePresent(t *testing.T) {
	s, r := newStore(), rand.New(rand.NewPCG(1, 1))
	all, past := []store.Mark{0}, []store.Mark(nil)
	snaps, pasts := []*store.Snapshot{save(t, s, nil)}, [][]store.Mark{nil}
	for step := range 400 {
		switch i := r.IntN(len(snaps)); r.IntN(12) {
		case 0, 1:
			snaps, pasts = append(snaps, save(t, s, snaps[i])), append(pasts, slices.Clone(past))
		case 2, 3:
			s.Restore(snaps[i])
			past = slices.Clone(pasts[i])
		case 4:
			s.Reset()
			past = nil
		default:
			mark := s.Mark()
			all, past = append(all, mark), append(past, mark)
		}
		for _, mark := range all {
			if s.Happened(mark) != slices.Contains(past, mark) {
				t.Fatalf("step %d: mark %d has happened: %v", step, mark, s.Happened(mark))
			}
		}
	}
}
