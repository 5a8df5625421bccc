package index

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/store"
)

func (s *pagedSet) check(t *testing.T) {
	t.Helper()
	for i, page := range s.pages {
		if !s.inBounds(page) {
			t.Fatalf("page %d of %d has %d entities", i, len(s.pages), len(page))
		}
	}
	if all := slices.Concat(s.pages...); !slices.IsSorted(all) || len(all) != s.len {
		t.Fatalf("%d entities are counted as %d; sorted: %v", len(all), s.len, slices.IsSorted(all))
	}
}

func TestAPagedSetAgreesWithABitSetAndStaysBalanced(t *testing.T) {
	const span = 5000
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := newPagedSet(nil)
		var has [span]bool
		for range 200 {
			// A batch fills, empties or thins a range of any length. Removing and adding one entity is a move.
			lo := r.IntN(span)
			hi := min(span, lo+1<<r.IntN(14))
			density := float64(r.IntN(5)) / 4
			for _, offset := range r.Perm(hi - lo) {
				i := lo + offset
				if has[i] {
					s.removed = append(s.removed, entity.New(uint32(i), 1))
				}
				has[i] = r.Float64() < density
				if has[i] {
					s.added = append(s.added, entity.New(uint32(i), 1))
				}
			}
			s.commit()
			s.check(t)
			var want []store.Entity
			for i := range has {
				if has[i] {
					want = append(want, entity.New(uint32(i), 1))
				}
			}
			if got := slices.Concat(s.pages...); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %d entities differ from the %d wanted", seed, len(got), len(want))
			}
		}
	}
}

func TestOneChangeTouchesOnePage(t *testing.T) {
	s := newPagedSet(nil)
	for i := range uint32(10_000) {
		s.added = append(s.added, entity.New(i, 1))
	}
	s.commit()
	var before [][]store.Entity
	for _, page := range s.pages {
		before = append(before, slices.Clone(page))
	}
	s.removed = append(s.removed, entity.New(1, 1))
	s.commit()
	if !slices.EqualFunc(s.pages[1:], before[1:], slices.Equal) || len(s.pages[0]) != len(before[0])-1 {
		t.Fatal("a removal from the first page has changed others")
	}
}
