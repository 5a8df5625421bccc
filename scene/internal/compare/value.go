package compare

import (
	"bytes"
	"encoding/binary"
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

// fields returns those of a struct.
func (v value) fields() (fields []value) {
	for _, f := range v.shape.Fields {
		fields = append(fields, v.next(f.Shape))
	}
	return fields
}

// sequence is the elements of an array or a list that have yet to be taken.
type sequence struct {
	rest value
	len  int
}

func (v value) elements() sequence {
	n := v.shape.Len
	if v.shape.Kind == shape.List {
		n = v.data.Count(v.shape.Elem)
	}
	return sequence{v, n}
}

// take returns the next element, which is none past the end.
func (s *sequence) take() value {
	if s.len == 0 {
		return value{}
	}
	s.len--
	return s.rest.next(s.rest.shape.Elem)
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
		for i, part := range v.fields() {
			fields[v.shape.Fields[i].Name] = part.native()
		}
		return fields
	case v.isSequence():
		elements := []any{}
		for rest := v.elements(); rest.len > 0; {
			elements = append(elements, rest.take().native())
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
