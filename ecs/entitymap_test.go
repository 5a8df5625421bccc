package ecs_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

func TestAnEntityMapAgreesWithAGoMap(t *testing.T) {
	w, random := newWorld(t), ecs.NewRandom(1)
	entities, want := w.SpawnN(1000), map[ecs.Entity]int{}
	var m ecs.EntityMap[int]
	for n := range 5000 {
		i := random.IntN(len(entities))
		switch e := entities[i]; random.IntN(4) {
		case 0:
			_, had := want[e]
			same(t, m.Delete(e), had)
			delete(want, e)
		case 1: // the value that is left behind gives way
			w.Destroy(e)
			entities[i] = w.Spawn()
			same(t, m.Get(entities[i]), nil)
			want[entities[i]] = *m.Put(entities[i])
			same(t, want[entities[i]], 0)
			same(t, m.Get(e), nil)
			delete(want, e)
		default:
			*m.Put(e) += n
			want[e] += n
		}
	}
	same(t, m.Len(), len(want))
	var order []ecs.Entity
	for e, value := range m.All() {
		same(t, *value, want[e])
		order = append(order, e)
		m.Delete(e)
	}
	same(t, order, slices.Sorted(maps.Keys(want)))
	same(t, m.Len(), 0)
	panics(t, func() { m.Put(0) }, "it is no entity")
}
