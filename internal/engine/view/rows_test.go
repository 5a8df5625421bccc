package view_test

import (
	"reflect"
	"testing"
)

func TestNothingThatAValueLeadsToCanBeSet(t *testing.T) {
	w, v := newWorld(t)
	cargo := components(v, w.Spawn(Cargo{Count: 3, List: []int{4}, Index: map[string]int{"a": 5}, Next: new(6)}))[0].At(0)
	index := cargo.FieldByName("Index")
	for want, part := range map[int64]reflect.Value{
		3: cargo.FieldByName("Count"),
		4: cargo.FieldByName("List").Index(0),
		5: index.MapIndex(reflect.ValueOf("a")),
		6: cargo.FieldByName("Next").Elem(),
	} {
		if part.Int() != want || part.CanSet() || part.CanInterface() {
			t.Errorf("%d reads as %d; can be set: %v, can be taken out: %v", want, part.Int(), part.CanSet(), part.CanInterface())
		}
	}
	if cargo.CanSet() || panics(func() { index.SetMapIndex(reflect.ValueOf("b"), reflect.ValueOf(1)) }) == nil {
		t.Error("the value or its map can be written")
	}
}
