package layout

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// New allocates n zeroed values as typed Go memory.
func (l *Layout) New(n int) mem.Ptr { return reflect.MakeSlice(l.array, n, n).UnsafePointer() }

// Copy copies one value.
func (l *Layout) Copy(dst, src mem.Ptr) {
	if len(l.pointers) == 0 {
		mem.Move(dst, src, l.Size)
	} else {
		l.CopyN(dst, src, 1)
	}
}

// CopyN copies n values between arrays that are disjoint or the same.
//
// It does what the runtime does for a typed copy: first every pointer goes
// through the write barrier, then the bytes move in bulk. The second step
// stores each pointer over itself, so the collector misses nothing.
func (l *Layout) CopyN(dst, src mem.Ptr, n int) {
	size := uintptr(n) * l.Size
	if len(l.pointers) > 0 {
		for base := uintptr(0); base < size; base += l.Size {
			for _, offset := range l.pointers {
				*mem.As[mem.Ptr](mem.Add(dst, base+offset)) = *mem.As[mem.Ptr](mem.Add(src, base+offset))
			}
		}
	}
	copy(mem.Bytes(dst, size), mem.Bytes(src, size))
}

// CopyRows copies src[from[i]] to dst[to[i]] for every i. Both lists ascend.
func (l *Layout) CopyRows(dst, src mem.Ptr, to, from []uint8) {
	const long = 16
	if last := len(from) - 1; last >= long && int(from[last]-from[0]) == last && int(to[last]-to[0]) == last {
		l.CopyN(l.At(dst, int(to[0])), l.At(src, int(from[0])), len(from))
		return
	}
	if len(l.pointers) == 0 {
		switch l.Size {
		case 0:
			return
		case 4:
			copyRows[[4]byte](dst, src, to, from)
			return
		case 8:
			copyRows[[8]byte](dst, src, to, from)
			return
		case 12:
			copyRows[[12]byte](dst, src, to, from)
			return
		case 16:
			copyRows[[16]byte](dst, src, to, from)
			return
		}
	}
	for i, row := range from {
		l.Copy(l.At(dst, int(to[i])), l.At(src, int(row)))
	}
}

func copyRows[T any](dst, src mem.Ptr, to, from []uint8) {
	to = to[:len(from)]
	for i, row := range from {
		*mem.At[T](dst, int(to[i])) = *mem.At[T](src, int(row))
	}
}

// Gather fills dst with n values that lie stride bytes apart at src.
func (l *Layout) Gather(dst, src mem.Ptr, stride uintptr, n int) {
	if len(l.pointers) == 0 {
		switch l.Size {
		case 0:
			return
		case 4:
			gather[[4]byte](dst, src, stride, n)
			return
		case 8:
			gather[[8]byte](dst, src, stride, n)
			return
		case 12:
			gather[[12]byte](dst, src, stride, n)
			return
		case 16:
			gather[[16]byte](dst, src, stride, n)
			return
		}
	}
	for i := range n {
		l.Copy(l.At(dst, i), mem.Add(src, uintptr(i)*stride))
	}
}

func gather[T any](dst, src mem.Ptr, stride uintptr, n int) {
	out := mem.Slice[T](dst, n)
	for i := range out {
		out[i] = *mem.As[T](mem.Add(src, uintptr(i)*stride))
	}
}

// Fill makes n shallow copies of the value at src.
func (l *Layout) Fill(dst, src mem.Ptr, n int) {
	if len(l.pointers) == 0 {
		mem.Repeat(dst, src, l.Size, n)
		return
	}
	for i := range n {
		l.CopyN(l.At(dst, i), src, 1)
	}
}

// Zero sets n values to zero.
func (l *Layout) Zero(p mem.Ptr, n int) {
	size := uintptr(n) * l.Size
	if len(l.pointers) > 0 {
		for base := uintptr(0); base < size; base += l.Size {
			for _, offset := range l.pointers {
				*mem.As[mem.Ptr](mem.Add(p, base+offset)) = nil
			}
		}
	}
	clear(mem.Bytes(p, size))
}

// Drop gives up n values: it zeroes them if they could keep something alive.
func (l *Layout) Drop(p mem.Ptr, n int) {
	if len(l.pointers) > 0 {
		l.Zero(p, n)
	}
}

// Retains reports whether any of n values holds a pointer that is not nil.
func (l *Layout) Retains(p mem.Ptr, n int) bool {
	for i := range n {
		for _, offset := range l.pointers {
			if *mem.As[mem.Ptr](mem.Add(l.At(p, i), offset)) != nil {
				return true
			}
		}
	}
	return false
}
