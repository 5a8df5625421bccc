package layout

import "github.com/weft/weft/internal/engine/mem"

// Vec is a growing array of one type, in memory that the collector scans as that type.
type Vec struct {
	Layout   *Layout
	data     mem.Ptr
	len, cap int
}

// Len returns the number of values.
func (v *Vec) Len() int { return v.len }

// At returns value i. The pointer is good until the Vec next grows.
func (v *Vec) At(i int) mem.Ptr { return mem.Add(v.data, uintptr(i)*v.Layout.Size) }

// Extend adds n > 0 values, which the caller writes, and returns the first.
func (v *Vec) Extend(n int) mem.Ptr {
	if v.len+n > v.cap {
		v.grow(n)
	}
	v.len += n
	return v.At(v.len - n)
}

// Push is Extend(1) for a Vec that is known to have room.
func (v *Vec) Push() mem.Ptr {
	v.len++
	return v.At(v.len - 1)
}

// HasRoom reports whether one more value fits.
func (v *Vec) HasRoom() bool { return v.len < v.cap }

func (v *Vec) grow(n int) {
	v.cap = max(2*v.cap, v.len+n, 8)
	data := v.Layout.New(v.cap)
	v.Layout.CopyN(data, v.data, v.len)
	v.data = data
}

// Bytes returns the memory that the Vec holds, in use or not.
func (v *Vec) Bytes() int { return v.cap * int(v.Layout.Size) }

// Truncate drops all but the first n values and keeps the memory.
func (v *Vec) Truncate(n int) {
	if n < v.len {
		v.Layout.Drop(v.At(n), v.len-n)
		v.len = n
	}
}

// Shift drops the first n values.
func (v *Vec) Shift(n int) {
	for i := 0; n > 0 && i+n < v.len; i += n {
		v.Layout.CopyN(v.At(i), v.At(i+n), min(n, v.len-n-i))
	}
	v.Truncate(v.len - n)
}

// CopyFrom makes v a deep copy of src.
func (v *Vec) CopyFrom(src *Vec) {
	v.Truncate(0)
	v.Layout = src.Layout
	if src.len > 0 {
		v.Layout.CopyN(v.Extend(src.len), src.data, src.len)
		v.Layout.Unshare(v.data, v.len)
	}
}
