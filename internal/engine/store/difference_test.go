package store_test

import (
	"maps"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

func TestDifferencesHaveEveryEntityThatHasChangedTableOnce(t *testing.T) {
	eachModel(t, 4, func(t *testing.T, m *model) {
		tables := func() map[Entity]*store.Table {
			of := map[Entity]*store.Table{}
			for e := range m.rows {
				of[e] = m.Find(e).Table
			}
			return of
		}
		m.run(t, 20)
		snap, rows, then := save(t, m.Store, nil), maps.Clone(m.rows), tables()
		for round := range 3 {
			if round == 2 { // handles are then issued a second time
				m.Reset()
				clear(m.rows)
			}
			m.run(t, 8)
			now, seen := tables(), map[Entity]bool{}
			for d := range m.Differences(snap, func(*store.Table) bool { return true }) {
				if seen[d.Entity] || d.Now != m.Find(d.Entity) || d.Then != then[d.Entity] {
					t.Fatalf("round %d: %v is yielded twice, or in the wrong tables", round, d.Entity)
				}
				seen[d.Entity] = true
			}
			for _, side := range []map[Entity]row{rows, m.rows} {
				for e := range side {
					if !seen[e] && shape(rows, e) != shape(m.rows, e) {
						t.Fatalf("round %d: %v has gone from %v to %v unseen", round, e, then[e], now[e])
					}
				}
			}
		}
	})
}

// shape returns what decides an entity's table, and whether it is alive.
func shape(rows map[Entity]row, e Entity) (s struct {
	alive bool
	has   [len(row{})]bool
	team  uint64
}) {
	r, alive := rows[e]
	for i := range r {
		s.has[i] = r[i].has
	}
	s.alive, s.team = alive, r[team].value
	return s
}
