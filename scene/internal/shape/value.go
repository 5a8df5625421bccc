package shape

import (
	"encoding/binary"
	"math"
)

// Cursor reads stored values that have passed a Checker, and so checks nothing.
type Cursor []byte

// Take returns the next n bytes.
func (c *Cursor) Take(n int) []byte {
	taken := (*c)[:n:n]
	*c = (*c)[n:]
	return taken
}

// Uint returns an unsigned number of the given size.
func (c *Cursor) Uint(size int) uint64 {
	var word [8]byte
	copy(word[:], c.Take(size))
	return binary.LittleEndian.Uint64(word[:])
}

// Int returns a signed number of the given size.
func (c *Cursor) Int(size int) int64 {
	spare := 64 - 8*size
	return int64(c.Uint(size)<<spare) >> spare
}

// Float returns a floating-point number of the given size.
func (c *Cursor) Float(size int) float64 {
	if size == 4 {
		return float64(math.Float32frombits(uint32(c.Uint(4))))
	}
	return math.Float64frombits(c.Uint(8))
}

// Bytes returns the content of a string, text or binary.
func (c *Cursor) Bytes() []byte { return c.Take(int(c.Uint(4))) }

// Empty is the count, in a checkpoint, of a slice or a map that has no elements and is not nil.
const Empty = 1<<32 - 1

// AtEmpty reports whether the next list has the count Empty.
func (c *Cursor) AtEmpty() bool { return binary.LittleEndian.Uint32(*c) == Empty }

// Count returns the length of a list, whose elements come next.
func (c *Cursor) Count(elem *Shape) int {
	n := c.Uint(4)
	if n == Empty {
		return 0
	}
	if elem.Size == 0 {
		c.Take(int(n))
	}
	return int(n)
}

// Skip passes over n values.
func (c *Cursor) Skip(s *Shape, n int) {
	if s.Fixed {
		c.Take(n * s.Size)
		return
	}
	for range n {
		switch s.Kind {
		case Array:
			c.Skip(s.Elem, s.Len)
		case List:
			c.Skip(s.Elem, c.Count(s.Elem))
		case Struct:
			for _, f := range s.Fields {
				c.Skip(f.Shape, 1)
			}
		default:
			c.Bytes()
		}
	}
}

// Find passes over a value, and calls found with the bytes of each part of it that has one of the kinds.
func (c *Cursor) Find(s *Shape, kinds Kinds, found func(Kind, Cursor)) {
	switch {
	case !s.Has(kinds):
		c.Skip(s, 1)
	case s.Kind == Struct:
		for _, f := range s.Fields {
			c.Find(f.Shape, kinds, found)
		}
	case s.Kind == Array || s.Kind == List:
		n := s.Len
		if s.Kind == List {
			n = c.Count(s.Elem)
		}
		for range n {
			c.Find(s.Elem, kinds, found)
		}
	default:
		start := *c
		c.Skip(s, 1)
		found(s.Kind, start[:len(start)-len(*c)])
	}
}

// AppendUint appends the low bytes of a number.
func AppendUint(dst []byte, v uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(dst, v)[:len(dst)+size]
}

// AppendFloat32 appends a number. Platforms make different NaNs, so all are stored as one.
func AppendFloat32(dst []byte, f float32) []byte {
	bits := math.Float32bits(f)
	if math.IsNaN(float64(f)) {
		bits = 0x7fc00000
	}
	return binary.LittleEndian.AppendUint32(dst, bits)
}

// AppendFloat64 is AppendFloat32 for the wider type.
func AppendFloat64(dst []byte, f float64) []byte {
	bits := math.Float64bits(f)
	if math.IsNaN(f) {
		bits = 0x7ff8000000000000
	}
	return binary.LittleEndian.AppendUint64(dst, bits)
}

// AppendBytes appends a string, text or binary.
func AppendBytes[S string | []byte](dst []byte, s S) []byte {
	return append(AppendUint(dst, uint64(len(s)), 4), s...)
}

// AppendCount begins a list. Elements of size zero get a byte each, so that no
// list can claim more elements than it has bytes.
func AppendCount(dst []byte, n int, elem *Shape) []byte {
	dst = AppendUint(dst, uint64(n), 4)
	if elem.Size == 0 {
		dst = append(dst, make([]byte, n)...)
	}
	return dst
}

// Ref returns the stored reference to the entity with the given id. It is also
// the handle of that entity in a world where the scene is the first thing loaded,
// which lets a column with references in it be copied like any other.
func Ref(id int) uint64 { return uint64(id)<<32 | 1 }

// ID undoes Ref. It returns false for no entity, and for what Ref cannot have made.
func ID(ref uint64, entities int) (int, bool) {
	return int(ref >> 32), uint32(ref) == 1 && ref>>32 < uint64(entities)
}
