package compare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/internal/shape"
)

// value is a stored value of one side. Its shape is nil if there is none.
type value struct {
	side  *Side
	shape *shape.Shape
	data  shape.Cursor
}

// next takes a value of the given shape off the front of v.
func (v *value) next(s *shape.Shape) value {
	start := v.data
	v.data.Skip(s, 1)
	return value{v.side, s, start[:len(start)-len(v.data)]}
}

// zero returns the zero value of v's shape.
func (v value) zero() value { return value{v.side, v.shape, make([]byte, v.shape.Size)} }

// parts returns the fields of a struct, or the elements of an array or a list.
func (v value) parts() (parts []value) {
	s := v.shape
	for _, f := range s.Fields {
		parts = append(parts, v.next(f.Shape))
	}
	n := s.Len
	if s.Kind == shape.List {
		n = v.data.Count(s.Elem)
	}
	for range n {
		parts = append(parts, v.next(s.Elem))
	}
	return parts
}

func (v value) isSequence() bool { return v.shape.Kind == shape.Array || v.shape.Kind == shape.List }

func (s *Side) blob(number uint32) blob.Hash {
	hash, known := s.blobs[number]
	if !known && number != 0 {
		hash = xxh3.Hash128(s.File.Blobs[number-1].Data).Bytes()
		s.blobs[number] = hash
	}
	return hash
}

// native returns v as Go data.
func (v value) native() any {
	if v.shape == nil {
		return nil
	}
	c, size := v.data, v.shape.Size
	switch k := v.shape.Kind; {
	case k == shape.Struct:
		fields := map[string]any{}
		for i, part := range v.parts() {
			fields[v.shape.Fields[i].Name] = part.native()
		}
		return fields
	case v.isSequence():
		elements := []any{}
		for _, part := range v.parts() {
			elements = append(elements, part.native())
		}
		return elements
	case k == shape.Bool:
		return c.Uint(1) != 0
	case k == shape.Float32:
		return float32(c.Float(size))
	case k == shape.Float64:
		return c.Float(size)
	case k.IsSigned():
		return c.Int(size)
	case k.IsNumber():
		return c.Uint(size)
	case k == shape.Entity:
		return ecs.Entity(c.Uint(size))
	case k == shape.Blob:
		return v.side.blob(uint32(c.Uint(size)))
	case k == shape.Binary:
		return bytes.Clone(c.Bytes())
	}
	return string(c.Bytes())
}

// ambiguous are the kinds of which equal values can be stored in different bytes.
var ambiguous = shape.Float32.Set() | shape.Float64.Set() | shape.Blob.Set() | shape.List.Set()

// appendCanonical takes a value of shape s off the front of v, and appends bytes that are
// the same just if World.Hash would be: every NaN is one, and a blob is its content.
func (v *value) appendCanonical(dst []byte, s *shape.Shape) []byte {
	switch {
	case !s.Has(ambiguous):
		return append(dst, v.next(s).data...)
	case s.Kind == shape.Blob:
		hash := v.side.blob(uint32(v.data.Uint(4)))
		return append(dst, hash[:]...)
	case s.Kind == shape.Float32:
		return shape.AppendFloat32(dst, math.Float32frombits(uint32(v.data.Uint(4))))
	case s.Kind == shape.Float64:
		return shape.AppendFloat64(dst, v.data.Float(8))
	}
	for _, f := range s.Fields {
		dst = v.appendCanonical(dst, f.Shape)
	}
	n := s.Len
	if s.Kind == shape.List {
		n = v.data.Count(s.Elem)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(n))
	}
	for range n {
		dst = v.appendCanonical(dst, s.Elem)
	}
	return dst
}

func (v value) canonical(dst []byte) []byte { return v.appendCanonical(dst, v.shape) }

// values calls differ for each innermost part in which two values differ, until that returns false.
func values(path string, a, b value, differ func(path string, a, b any) bool) bool {
	switch {
	case a.shape == nil || b.shape == nil:
	case a.shape.Kind == shape.Struct && b.shape.Kind == shape.Struct:
		return fields(path, a, b, differ)
	case a.isSequence() && b.isSequence():
		return elements(path, a.parts(), b.parts(), differ)
	case a.shape.Kind == b.shape.Kind && bytes.Equal(a.canonical(nil), b.canonical(nil)):
		return true
	case a.shape.Kind != b.shape.Kind && a.shape.Kind.IsNumber() && a.native() == b.native(): // it has been widened
		return true
	}
	return differ(path, a.native(), b.native())
}

func fields(path string, a, b value, differ func(string, any, any) bool) bool {
	if path != "" {
		path += "."
	}
	left, right := a.parts(), b.parts()
	for i, f := range a.shape.Fields {
		var other value
		if k := b.shape.Field(f.Name); k >= 0 {
			other = right[k]
		}
		if !values(path+f.Name, left[i], other, differ) {
			return false
		}
	}
	for i, f := range b.shape.Fields {
		if a.shape.Field(f.Name) < 0 && !differ(path+f.Name, nil, right[i].native()) {
			return false
		}
	}
	return true
}

func elements(path string, a, b []value, differ func(string, any, any) bool) bool {
	if isMap(a) && isMap(b) {
		return entries(path, a, b, differ)
	}
	for i := range max(len(a), len(b)) {
		var left, right value
		if i < len(a) {
			left = a[i]
		}
		if i < len(b) {
			right = b[i]
		}
		if !values(fmt.Sprintf("%s[%d]", path, i), left, right, differ) {
			return false
		}
	}
	return true
}

// isMap reports whether a list is stored as a map is: as entries whose keys ascend.
func isMap(list []value) bool {
	var before []byte
	for i, entry := range list {
		s := entry.shape
		if s.Field("Key") != 0 || len(s.Fields) > 1 && s.Field("Value") != 1 || len(s.Fields) > 2 {
			return false
		}
		key := entry.parts()[0].data
		if i > 0 && bytes.Compare(before, key) >= 0 {
			return false
		}
		before = key
	}
	return true
}

// entries compares two maps key by key.
func entries(path string, a, b []value, differ func(string, any, any) bool) bool {
	take := func(list *[]value) (key, held value) {
		parts := (*list)[0].parts()
		*list = (*list)[1:]
		if len(parts) == 1 {
			return parts[0], value{shape: shape.StructOf(nil)}
		}
		return parts[0], parts[1]
	}
	for len(a)+len(b) > 0 {
		order := len(b) - len(a) // right if one has none left
		if len(a) > 0 && len(b) > 0 {
			order = bytes.Compare(a[0].parts()[0].data, b[0].parts()[0].data)
		}
		var key, left, right value
		if order <= 0 {
			key, left = take(&a)
		}
		if order >= 0 {
			key, right = take(&b)
		}
		if !values(fmt.Sprintf("%s[%v]", path, key.native()), left, right, differ) {
			return false
		}
	}
	return true
}
