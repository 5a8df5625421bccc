// Package shape describes how values are stored, without reference to Go types.
//
// A stored value is its parts end to end: little-endian, with no padding and no
// addresses. A shape has a text form, which is what a scene keeps as its schema.
package shape

import (
	"fmt"
	"slices"
	"strings"
)

// The limits on one shape and its values.
const (
	MaxText    = 1 << 16 // bytes in the text of a shape
	MaxSize    = 1 << 24 // bytes in a value, not counting what its strings and lists hold
	MaxFields  = 1024    // in a struct
	MaxDepth   = 32      // arrays, lists and structs around one another in a shape
	MaxNesting = 100     // lists inside one another in a value of a recursive shape
)

// Kind is the outermost form of a shape.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Entity
	String
	Text   // what an encoding.TextMarshaler wrote
	Binary // what an encoding.BinaryMarshaler wrote
	Blob
	Array
	List
	Struct
)

var (
	names = []string{"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "entity", "string", "text", "binary"}
	sizes = []int{1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, 4, 4, 4}
)

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return Int8 <= k && k <= Int64 }

// IsFloat reports whether k is a floating-point number.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IsNumber reports whether k is an integer or a floating-point number.
func (k Kind) IsNumber() bool { return Int8 <= k && k <= Float64 }

// IsBytes reports whether a value is a length and then that many bytes.
func (k Kind) IsBytes() bool { return String <= k && k <= Binary }

// Kinds is a set of kinds.
type Kinds uint32

// Set returns the set that has just k.
func (k Kind) Set() Kinds { return 1 << k }

// Shape is the form of a value. A recursive shape is a cycle through a list.
type Shape struct {
	Kind   Kind
	Len    int     // of an array
	Elem   *Shape  // of an array or list
	Fields []Field // of a struct; none has size zero
	Layout uint64  // of a blob: the fingerprint of its root type

	// Size is that of the zero value, which is so many zero bytes.
	Size int
	// Fixed is set if every value has that size.
	Fixed bool
	// numeric is set if any bytes of that size are a value.
	numeric bool
	// kinds are its own and those of its parts, but not of what its lists hold.
	kinds Kinds
}

// Has reports whether a value may have a part of one of the kinds. For one with a list it errs towards yes.
func (s *Shape) Has(kinds Kinds) bool {
	if s.Kind == List && s.Elem.kinds&List.Set() == 0 {
		return (s.kinds|s.Elem.kinds)&kinds != 0
	}
	return s.kinds&(kinds|List.Set()) != 0
}

// Field is one field of a struct.
type Field struct {
	Name  string
	Shape *Shape
}

// Of returns the shape of a kind that comes before Blob.
func Of(k Kind) *Shape {
	return &Shape{Kind: k, Size: sizes[k], Fixed: !k.IsBytes(), numeric: k.IsNumber(), kinds: k.Set()}
}

// BlobOf returns the shape of a reference to a blob of the given layout.
func BlobOf(layout uint64) *Shape {
	return &Shape{Kind: Blob, Layout: layout, Size: 4, Fixed: true, kinds: Blob.Set()}
}

// ListOf returns the shape of any number of values.
func ListOf(elem *Shape) *Shape { return &Shape{Kind: List, Elem: elem, Size: 4, kinds: List.Set()} }

// ArrayOf returns the shape of n values. A size beyond MaxSize is not exact.
func ArrayOf(n int, elem *Shape) *Shape {
	size := int(min(int64(n)*int64(elem.Size), MaxSize+1))
	if size == 0 {
		return StructOf(nil)
	}
	return &Shape{Kind: Array, Len: n, Elem: elem, Size: size, Fixed: elem.Fixed, numeric: elem.numeric, kinds: elem.kinds}
}

// StructOf returns the shape of a struct. A size beyond MaxSize is not exact.
func StructOf(fields []Field) *Shape {
	s := &Shape{Kind: Struct, Fields: fields, Fixed: true, numeric: true}
	for _, f := range fields {
		s.Size = min(s.Size+f.Shape.Size, MaxSize+1)
		s.Fixed, s.numeric = s.Fixed && f.Shape.Fixed, s.numeric && f.Shape.numeric
		s.kinds |= f.Shape.kinds
	}
	return s
}

// Field returns the index of the named field, or -1.
func (s *Shape) Field(name string) int {
	return slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
}

// String returns the text that Parse reads. Shapes are equal if their texts are.
func (s *Shape) String() string {
	var b strings.Builder
	s.print(&b, nil)
	return b.String()
}

func (s *Shape) print(b *strings.Builder, lists []*Shape) {
	switch s.Kind {
	case Blob:
		fmt.Fprintf(b, "blob(%016x)", s.Layout)
	case Array:
		fmt.Fprintf(b, "[%d]", s.Len)
		s.Elem.print(b, lists)
	case List:
		if i := slices.Index(lists, s); i >= 0 {
			fmt.Fprintf(b, "^%d", len(lists)-i)
			return
		}
		b.WriteString("[]")
		s.Elem.print(b, append(lists, s))
	case Struct:
		b.WriteByte('{')
		for i, f := range s.Fields {
			if i > 0 {
				b.WriteString(", ")
			}
			b.WriteString(f.Name + " ")
			f.Shape.print(b, lists)
		}
		b.WriteByte('}')
	default:
		b.WriteString(names[s.Kind])
	}
}
