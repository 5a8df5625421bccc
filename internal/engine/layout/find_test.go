package layout_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

func TestFindSeesEveryEntityAndKnowsWhichAreInReach(t *testing.T) {
	eachSample(t, func(_ uint64, s *sample) error {
		found := map[Entity]bool{}
		s.Find(s.at, 1, func(e Entity, reached bool) bool {
			found[e] = reached
			return false
		})
		if !maps.Equal(found, s.reached) {
			return fmt.Errorf("found %v, want %v", found, s.reached)
		}
		return nil
	})
}

func TestFindEndsInACycleAndNamesTheWay(t *testing.T) {
	k := newKnot(entity.New(1, 1))
	if _, ok := layoutOf(k).Find(mem.Of(k), 1, func(Entity, bool) bool { return false }); ok {
		t.Error("found what nothing matches")
	}
	found, _ := layoutOf(k).Find(mem.Of(k), 1, func(_ Entity, reached bool) bool { return !reached })
	if found.Field != ".List.Map.Who" {
		t.Errorf("the way is %q", found.Field)
	}
}
