package query_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

type Asleep struct{ ecs.Enableable }

func randomQuery(r *rand.Rand, s *store.Store) *query.Query {
	q := query.New(s, &query.Owner{Clock: s.Clock()}, "random")
	for _, zero := range []any{Score{}, Frozen{}, Asleep{}, Burning{}, Team{}} {
		term := query.Term{Type: s.Types.Of(reflect.TypeOf(zero)), Role: query.Read, IgnoreBit: r.IntN(5) == 0}
		switch r.IntN(8) {
		case 0:
			term.Role = query.Without
		case 1:
			term.Optional = true
		case 2, 3:
			term.Group = "either"
		case 4:
		default:
			continue
		}
		q.Add(term)
	}
	return q
}

// passes judges one row by the terms, the slow way.
func passes(q *query.Query, t *store.Table, chunk, row int) bool {
	grouped, either := false, false
	for _, f := range q.Fields {
		col := t.Column(f.Type)
		has := col != nil && (f.IgnoreBit || col.Enabled(chunk, row))
		if f.Group != "" {
			grouped, either = true, either || has
		} else if !f.Optional && has == (f.Role == query.Without) {
			return false
		}
	}
	return grouped == either && t.Column(q.Store.Types.Inactive) == nil
}

func checkQuery(t *testing.T, q *query.Query) {
	t.Helper()
	var got, want []ecs.Entity
	for _, table := range q.Store.Tables {
		for chunk := range table.Chunks {
			for row, e := range table.Chunks[chunk].Entities() {
				if passes(q, table, chunk, row) {
					want = append(want, e)
				}
			}
		}
	}
	var runs query.Runs
	for runs.Begin(q); runs.Next(); {
		got = append(got, runs.Chunk.Header("test").Entities()[runs.Chunk.At.Lo:][:runs.Chunk.N]...)
	}
	if !slices.Equal(got, want) || q.Count() != len(want) {
		t.Fatalf("a loop meets %d and Count says %d, want %d in the order of storage", len(got), q.Count(), len(want))
	}
	if n := len(want) / 2; n > 0 && q.Nth("test", n) != want[n] {
		t.Fatalf("entity %d is %v, want %v", n, q.Nth("test", n), want[n])
	}
}

func TestMatchesFollowTablesThatComeRetireAndAreRestored(t *testing.T) {
	for seed := range uint64(3) {
		w, r := ecstest.NewWorld(t, ecs.Workers(1)), rand.New(rand.NewPCG(seed, 2))
		s, d := world.Of(w).Core().Store, &meddler{Rand: r, entities: w.SpawnN(900, Team{}, Frozen{})}
		queries := make([]*query.Query, 12)
		for i := range queries {
			queries[i] = randomQuery(r, s)
		}
		snap, _ := w.Snapshot() // no type holds a pointer
		for range 120 {
			from := r.IntN(len(d.entities))
			some := d.entities[from:min(from+1<<r.IntN(10), len(d.entities))]
			switch r.IntN(10) {
			case 0:
				snap, _ = w.Snapshot()
			case 1:
				w.Restore(snap)
			case 2, 3:
				s.Age()
			case 4:
				ecs.AddMany(w, some, Asleep{})
				ecs.SetEnabledMany[Asleep](w, some[len(some)/2:], false)
			case 5, 6:
				teams := 1 << r.IntN(12)
				for _, e := range some {
					ecs.Set(w, e, Team{Number: r.IntN(teams)})
				}
			default:
				for range some {
					d.change(w, w)
				}
			}
			checkQuery(t, queries[r.IntN(len(queries))])
		}
	}
}
