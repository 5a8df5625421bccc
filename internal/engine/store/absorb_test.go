package store_test

import (
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

func TestAbsorbMovesEveryValueAndLeavesBothStoresUsable(t *testing.T) {
	eachModel(t, 3, func(t *testing.T, m *model) {
		other := newModel(m.Uint64())
		for range 4 {
			m.run(t, 5)
			other.run(t, 1+m.IntN(12))
			m.Take()
			arrivals := 0
			translate := m.Absorb(other.Store, func(run store.Run) { arrivals += run.N })
			m.Settle()
			if arrivals != len(other.rows) {
				t.Fatalf("%d have arrived, want %d", arrivals, len(other.rows))
			}
			for e, r := range other.rows {
				for i := range r {
					if r[i].has {
						r[i].written, r[i].added = m.Now(), m.Now()
					}
				}
				m.rows[translate(e)] = r
			}
			clear(other.rows)
			m.run(t, 0)
			other.run(t, 0)
		}
	})
}
