package entity_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
)

// pair is a Map, and a Go map that should agree with it.
type pair struct {
	entity.Map[int]
	want map[entity.Entity]int
}

func (p *pair) check(t *testing.T) {
	t.Helper()
	var order []entity.Entity
	for e, v := range p.All {
		if got, ok := p.Get(e); !ok || got != p.want[e] || *v != got {
			t.Fatalf("%v has %d, want %d", e, got, p.want[e])
		}
		order = append(order, e)
	}
	if want := slices.Sorted(maps.Keys(p.want)); !slices.Equal(order, want) || p.Len() != len(want) {
		t.Fatalf("it counts %d and has %v, want %v", p.Len(), order, want)
	}
}

func TestMapsAndTheirClonesAgreeWithGoMaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pairs := []*pair{{want: map[entity.Entity]int{}}, {want: map[entity.Entity]int{}}, {want: map[entity.Entity]int{}}}
	for step := range 5000 {
		// Few slots a page, so that pages often empty.
		p, e := pairs[r.IntN(3)], entity.New(256*r.Uint32N(4)+255*r.Uint32N(2), 1+r.Uint32N(2))
		switch _, has := p.want[e]; r.IntN(8) {
		case 0:
			pairs[r.IntN(3)] = &pair{p.Clone(), maps.Clone(p.want)}
		case 1, 2:
			*p.Put(e) += step
			delete(p.want, entity.New(e.Index(), 3-e.Generation()))
			p.want[e] += step
		default:
			if p.Delete(e) != has {
				t.Fatalf("step %d: Delete of %v did not report %v", step, e, has)
			}
			delete(p.want, e)
		}
		for _, p := range pairs {
			p.check(t)
		}
	}
}

func TestALoopOverAMapMayDeleteFromSharedPages(t *testing.T) {
	var m entity.Map[int]
	for i := range uint32(600) {
		*m.Put(entity.New(i, 1)) = 1
	}
	clone, visits := m.Clone(), 0
	for e := range m.All {
		m.Delete(e)
		visits++
	}
	if visits != 600 || m.Len() != 0 || clone.Peek(entity.New(599, 1)) == nil || clone.Peek(entity.New(700, 0)) != nil {
		t.Errorf("%d visits have left %d values, and %d in the clone", visits, m.Len(), clone.Len())
	}
}
