package relation_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

type (
	Likes struct {
		ecs.Relation
		Value int
	}
	Follows struct {
		ecs.Relation `ecs:"exclusive"`
		Value        int
	}
)

func typeOf[T any](t *testing.T) *store.Type {
	return world.Of(ecstest.NewWorld(t, ecs.Workers(1))).Core().Store.Types.Of(reflect.TypeFor[T]())
}

type link struct {
	ends  [2]entity.Entity
	value int
}

// A model has the links of one type beside a list of what they should be, oldest first.
type model struct {
	set   relation.Set
	links *relation.Links
	want  []link
}

func newModel(typ *store.Type) *model {
	m := &model{}
	m.links = m.set.Of(typ)
	return m
}

func (m *model) relate(k link) {
	*mem.As[int](m.links.Relate(k.ends[0], k.ends[1])) = k.value
	if i := slices.IndexFunc(m.want, func(old link) bool { return old.ends == k.ends }); i >= 0 {
		m.want[i] = k
		return
	}
	if m.links.Type.Exclusive {
		m.forget(func(old link) bool { return old.ends[0] == k.ends[0] })
	}
	m.want = append(m.want, k)
}

func (m *model) forget(gone func(link) bool) { m.want = slices.DeleteFunc(m.want, gone) }

func (m *model) read(at relation.Link) link {
	return link{[2]entity.Entity{m.links.Entity(at, relation.Source), m.links.Entity(at, relation.Target)}, *mem.As[int](m.links.Data(at))}
}

func (m *model) check(t *testing.T) {
	t.Helper()
	if err := m.set.Check(func(entity.Entity) bool { return true }); err != nil {
		t.Fatal(err)
	}
	all := m.links.All()
	if len(all) != len(m.want) || m.set.Empty() != (len(all) == 0) {
		t.Fatalf("%d links, want %d", len(all), len(m.want))
	}
	rings := [2]map[entity.Entity][]link{{}, {}}
	for i, k := range m.want {
		if got := m.read(all[i]); got != k {
			t.Fatalf("link %d is %v, want %v", i, got, k)
		}
		for end, e := range k.ends {
			rings[end][e] = append(rings[end][e], k)
		}
	}
	for end := relation.Source; end <= relation.Target; end++ {
		for e, want := range rings[end] {
			var got []link
			first := m.links.First(e, end)
			for at := first; at != 0; at = m.links.Next(at, first, end) {
				got = append(got, m.read(at))
			}
			if !slices.Equal(got, want) || m.set.Involves(e+1) {
				t.Fatalf("%v has the ring %v, want %v; or its successor has one", e, got, want)
			}
		}
	}
}

func TestLinksAgreeWithAListHoweverDense(t *testing.T) {
	for _, typ := range []*store.Type{typeOf[Likes](t), typeOf[Follows](t)} {
		for _, entities := range []uint32{3, 24, 200} {
			r, m := rand.New(rand.NewPCG(1, uint64(entities))), newModel(typ)
			var snap relation.Snapshot
			var saved []link
			for step := range 5000 {
				k := link{[2]entity.Entity{entity.New(r.Uint32N(entities), 1), entity.New(r.Uint32N(entities), 1)}, step}
				switch op := r.IntN(1000); {
				case op < 750:
					m.relate(k)
				case op < 990:
					m.links.Remove(m.links.Find(k.ends[0], k.ends[1]))
					m.forget(func(old link) bool { return old.ends == k.ends })
				case op < 994:
					m.set.Drop(k.ends[:1])
					m.forget(func(old link) bool { return slices.Contains(old.ends[:], k.ends[0]) })
				case op < 998:
					snap, _ = m.set.Save(snap) // the types hold no pointer
					saved = slices.Clone(m.want)
				default:
					m.set.Restore(snap)
					m.want = slices.Clone(saved)
				}
				if step%250 == 0 {
					m.check(t)
				}
			}
		}
	}
}
