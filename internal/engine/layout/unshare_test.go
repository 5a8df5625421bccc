package layout_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/weft/weft/internal/engine/mem"
)

func TestACloneIsAlikeAndSharesNothingThatItOwns(t *testing.T) {
	eachSample(t, func(_ uint64, s *sample) error {
		before, clone := s.dump(s.at), s.Clone(s.at)
		switch {
		case hashAt(s.Layout, clone) != hashAt(s.Layout, s.at):
			return errors.New("the hashes differ")
		case !bytes.Equal(s.AppendKey(nil, clone), s.AppendKey(nil, s.at)):
			return errors.New("the keys differ")
		case s.Equal(clone, s.at) == s.ownsMaps:
			return errors.New("only maps, which are compared by identity, make a clone unequal")
		}
		for _, overwrite := range s.owned {
			overwrite()
		}
		if s.dump(clone) != before {
			return errors.New("writing to the original has changed the clone")
		}
		return nil
	})
}

func TestTheCloneOfACycleHoldsItself(t *testing.T) {
	k := newKnot(1)
	l := layoutOf(k)
	clone := mem.As[Knot](l.Clone(mem.Of(k)))
	if hashOf(*clone) != hashOf(*k) || !bytes.Equal(l.AppendKey(nil, mem.Of(clone)), l.AppendKey(nil, mem.Of(k))) {
		t.Error("the clone has another hash or key")
	}
	clone.List[0].Who = 2
	held, _ := clone.Any.([]Knot)
	if k.List[0].Who != 1 || clone.Map["self"].List[0].List[0].Who != 2 || held[0].Who != 2 {
		t.Error("the clone leads back to the original")
	}
}
