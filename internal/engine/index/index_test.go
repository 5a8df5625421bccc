package index_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/world"
)

type (
	Guild int
	Away  struct{}
)

func checkKey(t *testing.T, x *index.Index[Guild], key Guild, want []ecs.Entity) {
	t.Helper()
	var visited []ecs.Entity
	x.Each(key, func(e ecs.Entity) bool {
		visited = append(visited, e)
		return true
	})
	if !slices.Equal(x.Append(nil, key), want) || !slices.Equal(visited, want) || x.Count(key) != len(want) {
		t.Fatalf("key %d: the %d entities differ from the %d wanted", key, x.Count(key), len(want))
	}
	var first ecs.Entity
	if len(want) > 0 {
		first = want[0]
	}
	finished := x.Each(key, func(ecs.Entity) bool { return false })
	if x.First(key) != first || finished != (first == 0) {
		t.Fatalf("key %d: the first is %v, want %v; a loop that stops at once finished: %v", key, x.First(key), first, finished)
	}
}

// Keys pass back and forth between none, one, a few and several pages of entities.
func TestAnIndexKeepsItsInvariantsThroughBatchesOfAnySize(t *testing.T) {
	const guilds = 12
	for seed := range uint64(4) {
		r, w := rand.New(rand.NewPCG(seed, 1)), ecstest.NewWorld(t)
		core := world.Of(w).Core()
		x := index.Of[Guild](&core.Indexes, core.Store, index.Key{Type: core.Store.Types.Of(reflect.TypeFor[Guild]())})
		var living []ecs.Entity
		for range 150 {
			key, n := Guild(r.IntN(guilds)), 1<<r.IntN(11)
			r.Shuffle(len(living), func(i, k int) { living[i], living[k] = living[k], living[i] })
			some := living[:min(n, len(living))]
			switch r.IntN(4) {
			case 0:
				living = append(living, w.SpawnN(n, key)...)
			case 1:
				w.Destroy(some...)
				living = living[len(some):]
			case 2:
				for _, e := range some {
					ecs.Set(w, e, key)
				}
			case 3:
				for _, e := range some {
					ecs.Add(w, e, Away{})
				}
			}
			x.Refresh(core.Store.Clock())
			x.Check(t)
			var members [guilds][]ecs.Entity
			for _, e := range slices.Sorted(slices.Values(living)) {
				guild, _ := ecs.Get[Guild](w, e)
				members[guild] = append(members[guild], e)
			}
			for guild, want := range members {
				checkKey(t, x, Guild(guild), want)
			}
		}
	}
}
