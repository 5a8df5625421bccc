package sim

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestImagesKeepTheirContentsAndShareUneditedPages(t *testing.T) {
	type past struct {
		image image[int]
		items []int
	}
	r := rand.New(rand.NewPCG(1, 0))
	var tab table[int]
	var history []past
	for round := 1; round <= 500; round++ {
		for range r.IntN(6) {
			*tab.edit(tab.add()) = round
			if i := r.Int32N(tab.count); tab.items[i] != 0 && r.IntN(3) == 0 {
				tab.remove(i)
			}
		}
		if r.IntN(4) > 0 || len(history) == 0 {
			history = append(history, past{tab.save(), slices.Clone(tab.items)})
			continue
		}
		then := &history[max(0, len(history)-1-r.IntN(8))]
		mirror := append(slices.Clone(tab.items), make([]int, len(then.items))...)
		tab.restore(&then.image, func(i int32, _, item *int) { mirror[i] = *item })
		if !slices.Equal(tab.items, then.items) || !slices.Equal(mirror[:len(then.items)], then.items) {
			t.Fatalf("round %d: restored %v and told of %v, want %v", round, tab.items, mirror, then.items)
		}
	}

	before := tab.save()
	*tab.edit(pageSize) = -1
	for p, page := range tab.save().Pages {
		if shared := page == before.Pages[p]; shared != (p != 1) {
			t.Errorf("after an edit of page 1, page %d is shared: %v", p, shared)
		}
	}
}
