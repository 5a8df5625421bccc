// Package mem is the engine's only user of package unsafe.
//
// The engine moves values whose types it knows only at run time, so it holds them by untyped
// pointer. That is sound under two rules, which every caller keeps: a pointer is read as the
// type that its memory was allocated with, and arithmetic never leaves the allocation, not
// even by one past its end.
package mem

import (
	"reflect"
	"slices"
	"unsafe"
)

// Ptr points into typed Go memory and keeps it alive.
type Ptr = unsafe.Pointer

// WordSize is the size of a pointer.
const WordSize = unsafe.Sizeof(uintptr(0))

// Of forgets the type of p.
func Of[T any](p *T) Ptr { return Ptr(p) }

// As undoes Of.
func As[T any](p Ptr) *T { return (*T)(p) }

// At returns element i of the array of T that starts at p.
func At[T any](p Ptr, i int) *T {
	return (*T)(unsafe.Add(p, uintptr(i)*unsafe.Sizeof(*(*T)(p))))
}

func sizeOf[T any]() uintptr { return unsafe.Sizeof(*(*T)(nil)) }

// Add returns the address offset bytes into the allocation that p points to.
func Add(p Ptr, offset uintptr) Ptr { return unsafe.Add(p, offset) }

// Slice returns the n values of type T that start at p.
func Slice[T any](p Ptr, n int) []T { return unsafe.Slice((*T)(p), n) }

// Data returns the address of the first element of s.
func Data[T any](s []T) Ptr { return Ptr(unsafe.SliceData(s)) }

// Bytes returns the n bytes at p. Writing them bypasses the collector's write
// barrier, so it must not change a pointer.
func Bytes(p Ptr, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// SliceHeader is how Go lays out a slice of any type.
type SliceHeader struct {
	Data     Ptr
	Len, Cap int
}

// iface is how Go lays out an interface value.
type iface struct{ kind, data Ptr }

// TypeKey returns a number that identifies t. Type descriptors never move,
// and the caller keeps t alive for as long as it keeps the key.
func TypeKey(t reflect.Type) uintptr { return uintptr((*iface)(Ptr(&t)).data) }

// HeldInline reports whether an interface holds a value of type t in its own
// data word. Go does that for some types that are a single pointer, and which
// ones has changed between releases, so this looks at a zero value.
func HeldInline(t reflect.Type) bool {
	if t.Size() != WordSize || t.Kind() == reflect.Interface {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return (*iface)(Ptr(&zero)).data == nil
}

// Unbox returns the address of the value held in *v, to be read only. The
// caller passes what HeldInline says of its type.
func Unbox(v *any, inline bool) Ptr {
	words := (*iface)(Ptr(v))
	if inline {
		return Ptr(&words.data)
	}
	return words.data
}

// Value returns the value of type t at p, settable even if it is an unexported field.
func Value(t reflect.Type, p Ptr) reflect.Value { return reflect.NewAt(t, p).Elem() }

// Move copies a value that holds no pointers. Small ones take a move or two,
// where copy would be a call.
func Move(dst, src Ptr, size uintptr) {
	switch {
	case size == 16:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	case size-16 <= 16:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
		*(*[16]byte)(unsafe.Add(dst, size-16)) = *(*[16]byte)(unsafe.Add(src, size-16))
	case size == 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case size > 0:
		copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
	}
}

// Repeat makes n copies of a value that holds no pointers, one after another.
func Repeat(dst, src Ptr, size uintptr, n int) {
	const few, patternBytes = 32, 512
	switch {
	case n > few && isClear(Bytes(src, size)):
		clear(Bytes(dst, uintptr(n)*size))
	case n > few:
		// Make a short pattern and repeat it with wide moves, which all read the same few cache lines.
		first := max(1, min(few, patternBytes/int(size)))
		Repeat(dst, src, size, first)
		out := Bytes(dst, uintptr(n)*size)
		for done, step := first*int(size), first*int(size); done < len(out); {
			done += copy(out[done:], out[:step])
			if step < patternBytes {
				step = done
			}
		}
	case size == 16:
		repeat[[16]byte](dst, src, n)
	case size == 12:
		repeat[[12]byte](dst, src, n)
	case size == 8:
		repeat[[8]byte](dst, src, n)
	case size == 4:
		repeat[[4]byte](dst, src, n)
	default:
		for i := range uintptr(n) {
			Move(unsafe.Add(dst, i*size), src, size)
		}
	}
}

func repeat[T any](dst, src Ptr, n int) {
	value, out := *(*T)(src), Slice[T](dst, n)
	for i := range out {
		out[i] = value
	}
}

func isClear(b []byte) bool { return len(b) == 0 || b[0] == 0 && string(b[1:]) == string(b[:len(b)-1]) }

// Lengthen returns s with at least n elements, the new ones zero. Appending a
// made slice would do the same, but allocates under the race detector.
func Lengthen[T any](s []T, n int) []T {
	if old := len(s); n > old {
		s = slices.Grow(s, n-old)[:n]
		clear(s[old:])
	}
	return s
}

// Push is append for a list that gets long. It doubles, where append would grow
// by a quarter, and so leave four times the list's size as garbage.
func Push[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, max(2*len(s), 1)), s...)
	}
	return append(s, v)
}
