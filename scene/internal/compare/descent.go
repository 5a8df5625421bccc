package compare

import (
	"bytes"
	"fmt"

	"github.com/weft/weft/scene/internal/shape"
)

// A descent finds the innermost parts in which two values differ. Its methods report whether they came to the end.
type descent struct {
	*comparison
	about Difference
}

func (d *descent) differ(path string, a, b value) bool {
	found := d.about
	found.Field = path
	found.A = a.native()
	found.B = b.native()
	return d.yield(found)
}

func (d *descent) values(path string, a, b value) bool {
	switch {
	case a.shape == nil || b.shape == nil:
	case a.shape.Kind == shape.Struct && b.shape.Kind == shape.Struct:
		return d.fields(path, a, b)
	case a.isSequence() && b.isSequence():
		return d.elements(path, a.elements(), b.elements())
	case a.shape.Kind == b.shape.Kind && bytes.Equal(a.canonical(nil), b.canonical(nil)):
		return true
	case a.shape.Kind != b.shape.Kind && a.shape.Kind.IsNumber() && a.native() == b.native(): // it has been widened
		return true
	}
	return d.differ(path, a, b)
}

func (d *descent) fields(path string, a, b value) bool {
	if path != "" {
		path += "."
	}
	left, right := a.fields(), b.fields()
	for i, f := range a.shape.Fields {
		var other value
		if k := b.shape.Field(f.Name); k >= 0 {
			other = right[k]
		}
		if !d.equal(left[i], other) && !d.values(path+f.Name, left[i], other) {
			return false
		}
	}
	for i, f := range b.shape.Fields {
		if a.shape.Field(f.Name) < 0 && !d.differ(path+f.Name, value{}, right[i]) {
			return false
		}
	}
	return true
}

func (d *descent) elements(path string, a, b sequence) bool {
	if a.isMap() && b.isMap() {
		return d.entries(path, a, b)
	}
	for i := range max(a.len, b.len) {
		left, right := a.take(), b.take()
		if !d.equal(left, right) && !d.values(fmt.Sprintf("%s[%d]", path, i), left, right) {
			return false
		}
	}
	return true
}

// isMap reports whether the elements are stored as a map is: as entries whose keys ascend.
func (s sequence) isMap() bool {
	entry := s.rest.shape.Elem
	if entry.Field("Key") != 0 || len(entry.Fields) > 1 && entry.Field("Value") != 1 || len(entry.Fields) > 2 {
		return false
	}
	for before, _ := s.takeEntry(); s.len > 0; {
		key, _ := s.takeEntry()
		if bytes.Compare(before.data, key.data) >= 0 {
			return false
		}
		before = key
	}
	return true
}

// nothing is what a set holds for each key.
var nothing = value{shape: shape.StructOf(nil)}

// takeEntry is take for a map.
func (s *sequence) takeEntry() (key, held value) {
	entry := s.take()
	if entry.shape == nil {
		return value{}, value{}
	}
	key = entry.next(entry.shape.Fields[0].Shape)
	if len(entry.shape.Fields) == 1 {
		return key, nothing
	}
	return key, entry.next(entry.shape.Fields[1].Shape)
}

// entries compares two maps key by key.
func (d *descent) entries(path string, a, b sequence) bool {
	keyA, heldA := a.takeEntry()
	keyB, heldB := b.takeEntry()
	for keyA.shape != nil || keyB.shape != nil {
		order := bytes.Compare(keyA.data, keyB.data)
		inA := keyB.shape == nil || keyA.shape != nil && order <= 0
		inB := !inA || keyB.shape != nil && order == 0
		var key, left, right value
		if inA {
			key, left = keyA, heldA
			keyA, heldA = a.takeEntry()
		}
		if inB {
			key, right = keyB, heldB
			keyB, heldB = b.takeEntry()
		}
		if !d.equal(left, right) && !d.values(fmt.Sprintf("%s[%v]", path, key.native()), left, right) {
			return false
		}
	}
	return true
}
