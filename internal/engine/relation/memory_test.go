package relation_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

func TestTidyKeepsTheOrderAndValuesOfTheLinksThatStay(t *testing.T) {
	const crowd = 120
	for _, staying := range []int{0, 20} {
		m, everyone := newModel(typeOf[Likes](t)), make([]entity.Entity, crowd)
		for i := range everyone {
			everyone[i] = entity.New(uint32(i), 1)
		}
		for i := range crowd * crowd {
			n := i * 7919 % (crowd * crowd) // every pair, in no order
			k := link{[2]entity.Entity{everyone[n/crowd], everyone[n%crowd]}, i}
			*mem.As[int](m.links.Relate(k.ends[0], k.ends[1])) = i
			m.want = append(m.want, k)
		}
		full, _ := m.set.Save(nil) // the type holds no pointer
		all := slices.Clone(m.want)
		for round := range 2 {
			m.set.Drop(everyone[staying:])
			m.forget(func(k link) bool { return int(max(k.ends[0].Index(), k.ends[1].Index())) >= staying })
			m.set.Tidy()
			m.relate(link{[2]entity.Entity{everyone[1], everyone[crowd-1]}, -1})
			m.check(t)
			if newest := m.links.Find(everyone[1], everyone[crowd-1]); int(newest) != len(m.want) {
				t.Errorf("the newest of %d links has the number %d", len(m.want), newest)
			}
			if round == 0 {
				m.set.Restore(full)
				m.want = all
				m.check(t)
			}
		}
	}
}
