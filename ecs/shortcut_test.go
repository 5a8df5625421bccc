package ecs_test

import (
	"fmt"
	"hash/fnv"
	"io"
	"testing"

	"github.com/weft/weft/ecs"
)

// The short cuts serve plain components and small archetypes, which the model test seldom has to itself.

type (
	pebble struct{ N int32 }
	moss   struct{ N [3]int64 }
	wet    struct{}
	rock   struct {
		Pebble pebble
		Moss   moss
		Wet    wet
	}
	stones struct {
		ecs.Query
		Pebble ecs.Read[pebble]
		Moss   ecs.Read[moss] `ecs:"optional"`
	}
	bystander struct{}
)

func (*bystander) Observe(ecs.Chunk) {}

// quarry makes seeded changes to plain components.
type quarry struct {
	w      *ecs.World
	random *ecs.Random
	scale  int
	all    *stones
	mossy  *having[moss]
	wet    *having[wet]
}

// some returns a random share of the stones, in the order of their rows or in none.
func (q *quarry) some() (entities []ecs.Entity) {
	share := []int{1, 2, 8, 16}[q.random.IntN(4)]
	for _, e := range q.all.AppendEntities(nil) {
		if q.random.IntN(16) < share {
			entities = append(entities, e)
		}
	}
	for i := 0; i < len(entities) && share == 2; i++ {
		j := q.random.IntN(len(entities))
		entities[i], entities[j] = entities[j], entities[i]
	}
	return entities
}

func (q *quarry) change(to ecs.Target) {
	n, query := q.random.IntN(q.scale), []ecs.Querier{q.all, q.mossy, q.wet}[q.random.IntN(3)]
	value := moss{[3]int64{int64(n % 3)}}
	switch q.random.IntN(12) {
	case 0, 1:
		ecs.NewArchetype[rock](q.w).SpawnN(to, n, rock{Pebble: pebble{int32(n)}, Moss: value})
	case 2, 3:
		for i := range n {
			ecs.NewArchetype[struct{ pebble }](q.w).Spawn(to, struct{ pebble }{pebble{int32(i)}})
		}
	case 4:
		to.DestroyAll(query)
	case 5:
		ecs.AddAll(to, query, value)
	case 6:
		ecs.RemoveAll[moss](to, query)
	case 7:
		ecs.AddAll(to, query, wet{})
	case 8:
		entities := q.some()
		values := make([]moss, len(entities))
		for i := range values {
			values[i].N[2] = int64(i)
		}
		ecs.AddEach(to, entities, values)
	default:
		q.scatter(to)
	}
}

// scatter makes a call for each of some stones, in runs of one kind.
func (q *quarry) scatter(to ecs.Target) {
	verb := 0
	for i, e := range q.some() {
		if q.random.IntN(2) == 0 {
			verb = q.random.IntN(6)
		}
		switch verb {
		case 0:
			to.Destroy(e)
		case 1:
			ecs.Add(to, e, moss{[3]int64{1: int64(i)}})
		case 2:
			ecs.Remove[moss](to, e)
		case 3:
			ecs.Add(to, e, wet{})
		case 4:
			ecs.Set(to, e, pebble{int32(i)})
		default:
			ecs.Remove[wet](to, e)
		}
	}
}

// runQuarry writes down the rows after each round, and apart from that their stamps.
func runQuarry(t *testing.T, seed uint64, watched bool, rows, stamps io.Writer) {
	t.Helper()
	w := newWorld(t, ecs.Workers(1))
	if watched {
		w.AddObserver("idle", ecs.OnDestroy(), &bystander{})
	}
	q := quarry{w, ecs.NewRandom(seed), []int{4, 20, 20, 400}[seed%4], ecs.NewQuery[stones](w), ecs.NewQuery[having[moss]](w), ecs.NewQuery[having[wet]](w)}
	cmd := ecs.NewCommands(w)
	for range 60 {
		if q.random.IntN(2) == 0 {
			q.change(w)
		}
		for range q.random.IntN(4) {
			q.change(cmd)
		}
		must(t, cmd.Playback())
		for c := range q.all.Chunks() {
			fmt.Fprint(rows, c.Entities(), q.all.Pebble.Read(c))
			if q.all.Moss.Has(c) {
				fmt.Fprint(rows, q.all.Moss.Read(c))
			}
			fmt.Fprint(stamps, q.all.Pebble.Version(c), q.all.Moss.Version(c), c.OrderChanged())
		}
		q.all.Advance()
	}
}

func TestShortCutsLeaveTheIdsRowsAndStampsOfTheFullPath(t *testing.T) {
	for _, watched := range []bool{false, true} {
		rows, stamps := fnv.New64(), fnv.New64()
		for seed := range uint64(80) {
			runQuarry(t, seed, watched, rows, stamps)
		}
		// These are what the first release gives, which has none of the short cuts for batches.
		same(t, []uint64{rows.Sum64(), stamps.Sum64()}, []uint64{7037531946315146624, 9303776350806913358})
	}
}

func TestAddEachTakesAChunksOwnSlices(t *testing.T) {
	w := newWorld(t)
	entities := w.SpawnN(6, pebble{})
	ecs.AddEach(w, entities, []pebble{{0}, {1}, {2}, {3}, {4}, {5}})
	q := ecs.NewQuery[stones](w)
	c, _, _ := q.Locate(entities[0])
	ecs.AddEach(w, entities[1:4], q.Pebble.Read(c)[:3])
	same(t, q.Pebble.AppendTo(nil), []pebble{{0}, {0}, {1}, {2}, {4}, {5}})
	ecs.AddEach(w, c.Entities()[:3], []Value{{7}, {8}, {9}})
	for i, e := range entities[:3] {
		same(t, get[Value](t, w, e).N, 7+i)
	}
}
