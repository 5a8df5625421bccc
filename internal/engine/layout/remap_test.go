package layout_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

func TestRemapMovesWhatIsInReachOnceAndLeavesTheOriginal(t *testing.T) {
	eachSample(t, func(seed uint64, s *sample) error {
		before, copied := s.dump(s.at), s.shallowCopy()
		if err := s.Remap(copied, 1, moved); err != nil {
			return err
		}
		if got, want := s.dump(copied), s.dump(newSample(seed, options{remapped: true}).at); got != want {
			return fmt.Errorf("got\n%s, want\n%s", got, want)
		}
		if s.dump(s.at) != before {
			return errors.New("the original has changed")
		}
		return nil
	})
}

func TestRehearsalRefusesWhateverRemapWouldMiss(t *testing.T) {
	eachSample(t, func(_ uint64, s *sample) error {
		before, misses := s.dump(s.at), slices.Contains(slices.Collect(maps.Values(s.reached)), false)
		err := s.Rehearse(s.at, 1, func(Entity) bool { return true })
		if (err != nil) != (misses || s.Remappable() != nil) || s.dump(s.at) != before {
			return errors.Join(err, fmt.Errorf("refused: %v, with an entity out of reach: %v", err != nil, misses))
		}
		if (s.Remappable() != nil) != (s.Hidden() != "") {
			return errors.Join(s.Remappable(), fmt.Errorf("the hidden field is %q", s.Hidden()))
		}
		return nil
	})
}

func TestRemapKeepsACycleClosed(t *testing.T) {
	e := entity.New(1, 1)
	k := newKnot(e)
	original := k.List
	if err := layoutOf(k).Remap(mem.Of(k), 1, moved); err != nil {
		t.Fatal(err)
	}
	inner := k.List[0].List
	if k.Who != moved(e) || inner[0].Who != moved(e) || &inner[0] != &k.List[0] || original[0].Who != e {
		t.Errorf("the entities are %v, %v and, in the original, %v", k.Who, inner[0].Who, original[0].Who)
	}
}

var errBroken = errors.New("broken")

type Broken struct{ Who Entity }

func (*Broken) RemapEntities(func(Entity) Entity) { panic(errBroken) }

func TestAMethodThatPanicsLosesOnlyItsOwnPart(t *testing.T) {
	e := entity.New(1, 1)
	v := struct {
		Broken  Broken
		Pointer *Broken
		After   Entity
	}{Broken{e}, &Broken{e}, e}
	pointee := v.Pointer
	err := layoutOf(&v).Remap(mem.Of(&v), 1, moved)
	if !errors.Is(err, errBroken) || v.Broken.Who != 0 || v.Pointer.Who != 0 || pointee.Who != e || v.After != moved(e) {
		t.Errorf("got %+v and error %v", v, err)
	}
}

func TestVisitSeesWhatRemapWouldMoveAndChangesNothing(t *testing.T) {
	eachSample(t, func(_ uint64, s *sample) error {
		before, seen := s.dump(s.at), map[Entity]bool{}
		err := s.Visit(s.at, 1, func(e Entity) { seen[e] = true })
		maps.DeleteFunc(s.reached, func(_ Entity, reached bool) bool { return !reached })
		if err != nil || !maps.Equal(seen, s.reached) || s.dump(s.at) != before {
			return errors.Join(err, fmt.Errorf("saw %v, want %v", seen, s.reached))
		}
		return nil
	})
}
