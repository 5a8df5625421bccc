package store_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

// Which tables are listed, and when they retire, must follow from what a snapshot holds.
func TestAReplayFromAnySnapshotHasTheSameIdsAndOrder(t *testing.T) {
	type moment struct {
		snap *store.Snapshot
		rows map[Entity]row
		next []Entity // the order one stretch later
	}
	eachModel(t, 3, func(t *testing.T, m *model) {
		moments, base := make([]moment, 4), m.Uint64()
		play := func(i int) []Entity {
			m.Rand = rand.New(rand.NewPCG(base, uint64(i)))
			m.run(t, 20)
			return inOrder(m.Store)
		}
		var prev *store.Snapshot
		for i := range moments {
			prev = save(t, m.Store, prev)
			moments[i].snap, moments[i].rows = prev, maps.Clone(m.rows)
			moments[i].next = play(i)
		}
		for _, i := range []int{3, 1, 2, 0, 3} {
			if i == 2 {
				m.Reset()
			}
			m.restore(moments[i].snap, moments[i].rows)
			m.run(t, 0)
			if !slices.Equal(play(i), moments[i].next) {
				t.Fatalf("the replay from snapshot %d differs", i)
			}
		}
	})
}
