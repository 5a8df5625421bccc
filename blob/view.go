package blob

// This file has all of the package's unsafe code. Each view rests on two facts
// that layoutOf and verify establish before a Ref exists: the viewed type holds no
// pointer, and the bytes are a value of it.

import (
	"reflect"
	"unsafe"
)

// An Array is a run of E elsewhere in the same blob. [NewArray] makes one and
// [Slice] reads it. The zero Array is empty.
type Array[E any] struct {
	_           elements[E]
	offset, len uint32
}

// elements takes no room. It stops conversions between Arrays of different
// types, and tells reflection what E is.
type elements[E any] struct{}

func (elements[E]) elementType() reflect.Type { return reflect.TypeFor[E]() }

// Len returns the number of elements.
func (a Array[E]) Len() int { return int(a.len) }

// A String is text elsewhere in the same blob. [NewString] makes one and [Text]
// reads it. The zero String is empty.
type String struct {
	bytes Array[byte]
}

// Len returns the length in bytes.
func (s String) Len() int { return s.bytes.Len() }

// Get returns the root, or nil for the zero Ref. It points into the blob: the
// caller must not write through it.
func (r Ref[T]) Get() *T {
	if r.blob == nil {
		return nil
	}
	// Sound: verify found a whole, aligned T at the end of the bytes.
	b := r.blob.bytes
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), uintptr(len(b))-unsafe.Sizeof(*new(T))))
}

// Slice returns the elements of a, which must come from r's blob, and panics if
// they lie outside it. Nothing is copied: the caller must not write to the slice.
func Slice[T, E any](r Ref[T], a Array[E]) []E {
	if a.len == 0 {
		return nil
	}
	if r.blob == nil || uint64(a.offset)+uint64(a.len)*uint64(unsafe.Sizeof(*new(E))) > uint64(len(r.blob.bytes)) {
		panic("blob: an Array or String lies outside the blob; pass the Ref that it was read from")
	}
	// Sound: the run is in bounds, and an Array with elements comes only from
	// NewArray or from verified bytes, so E is pointer-free and the offset aligned.
	return unsafe.Slice((*E)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.blob.bytes)), a.offset)), a.len)
}

// Text returns the text of s, which must come from r's blob, without copying it.
func Text[T any](r Ref[T], s String) string {
	b := Slice(r, s.bytes)
	// Sound: a blob's bytes never change.
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// bytesOf returns the memory of values, whose type has passed layoutOf.
func bytesOf[E any](values []E) []byte {
	// Sound: the same memory, and it holds no pointer.
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(*new(E)))
}

// aligned returns data, or a copy of it, that starts at a multiple of Align.
func aligned(data []byte) []byte {
	if gapToAlign(data) == 0 {
		return data[:len(data):len(data)]
	}
	return alignedCopy(data)
}

// alignedCopy joins some runs of bytes, and leaves no spare capacity.
func alignedCopy(parts ...[]byte) []byte {
	size := 0
	for _, p := range parts {
		size += len(p)
	}
	room := make([]byte, size+Align-1)
	joined := room[gapToAlign(room):][:0:size]
	for _, p := range parts {
		joined = append(joined, p...)
	}
	return joined
}

func gapToAlign(b []byte) uintptr {
	// Sound: the address is only inspected, and heap memory does not move.
	return -uintptr(unsafe.Pointer(unsafe.SliceData(b))) % Align
}

// contentOf returns the blob that a value of some Ref type refers to, or nil.
func contentOf(ref reflect.Value) *content {
	// Sound: the one field is a *typed[T], and a typed[T] is exactly a content.
	return (*content)(ref.Field(0).UnsafePointer())
}
