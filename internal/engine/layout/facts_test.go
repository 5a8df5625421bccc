package layout_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/layout"
)

func TestOnlyADeclaredMethodMakesARemapper(t *testing.T) {
	for _, typ := range leaves {
		if got := layout.Of(typ).Remaps; got != slices.Contains(remappers, typ) {
			t.Errorf("%v remaps itself: %v", typ, got)
		}
	}
}

func TestReasonsNameTheirFields(t *testing.T) {
	type (
		Frozen struct {
			Table *Chain `ecs:"immutable"`
		}
		Index struct{ ByName map[string]Owner }
	)
	for value, want := range map[any][2]string{
		(*Tree)(nil):   {"", ""},
		(*Heir)(nil):   {"", ""},
		(*Frozen)(nil): {"", ""},
		(*Chain)(nil):  {"Chain.Next.Who", "Chain.Next"},
		(*Index)(nil):  {"Index.ByName", ""},
	} {
		l := layout.Of(reflect.TypeOf(value).Elem())
		if got := [2]string{l.Hidden(), l.Aliased()}; got != want {
			t.Errorf("%v: hidden and aliased are %q, want %q", l.Type, got, want)
		}
	}
}

type Slip struct{}

func (Slip) RemapEntities(func(uint64) uint64) {}

func TestAMethodWithTheWrongSignatureIsReportedAtAnyDepth(t *testing.T) {
	for _, typ := range typesOf(Slip{}, []Slip{}, struct{ In [1]map[int]Slip }{}) {
		if layout.Of(typ).Check() == nil {
			t.Errorf("%v passes", typ)
		}
	}
	for _, typ := range leaves {
		if err := layout.Of(typ).Check(); err != nil {
			t.Error(err)
		}
	}
}
