package layout_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/weft/weft/internal/engine/mem"
)

func TestEveryScalarCountsAndNoAddressDoes(t *testing.T) {
	eachSample(t, func(seed uint64, s *sample) error {
		twin := newSample(seed, options{})
		switch {
		case !s.Equal(s.at, s.shallowCopy()):
			return errors.New("a copy is unequal")
		case hashAt(s.Layout, s.at) != hashAt(s.Layout, twin.at):
			return errors.New("a twin has another hash")
		case !s.hasPointers && !bytes.Equal(s.AppendKey(nil, s.at), s.AppendKey(nil, twin.at)):
			return errors.New("a twin has another key")
		case s.scalars == 0:
			return nil
		}
		other := newSample(seed, options{altered: 1 + s.random.IntN(s.scalars)}).at
		if s.Equal(s.at, other) || hashAt(s.Layout, s.at) == hashAt(s.Layout, other) || bytes.Equal(s.AppendKey(nil, s.at), s.AppendKey(nil, other)) {
			return errors.New("Equal, the hash or the key misses a difference")
		}
		return nil
	})
}

func TestPaddingPlaysNoPart(t *testing.T) {
	var clean, dirty struct {
		Small int8
		Wide  int32
	}
	l, a, b := layoutOf(&clean), mem.Of(&clean), mem.Of(&dirty)
	mem.Bytes(b, l.Size)[2] = 0xff
	if !l.Equal(a, b) || !l.IsZero(b) || hashAt(l, a) != hashAt(l, b) || !bytes.Equal(l.AppendKey(nil, a), l.AppendKey(nil, b)) {
		t.Error("a byte of padding makes a difference")
	}
}

func TestNegativeZeroHasTheKeyOfZeroButIsNotEqualToIt(t *testing.T) {
	zero, negative := []complex128{0}, []complex128{complex(0, math.Copysign(0, -1))}
	l, a, b := layoutOf(&zero), mem.Of(&zero), mem.Of(&negative)
	if l.Equal(a, b) || !bytes.Equal(l.AppendKey(nil, a), l.AppendKey(nil, b)) {
		t.Errorf("equal: %v, keys %v and %v", l.Equal(a, b), l.AppendKey(nil, a), l.AppendKey(nil, b))
	}
}

func TestCyclesOfSlicesAreComparedByContent(t *testing.T) {
	ring := func(who ...Entity) mem.Ptr {
		trees := make([]Tree, len(who))
		for i := range trees {
			trees[i] = Tree{who[i], trees[(i+1)%len(trees):][:1]}
		}
		return mem.Of(&trees[0])
	}
	if l := layoutOf(&Tree{}); !l.Equal(ring(1, 2, 3), ring(1, 2, 3)) || l.Equal(ring(1, 2, 3), ring(1, 2, 4)) {
		t.Error("like rings differ, or unlike ones do not")
	}
}
