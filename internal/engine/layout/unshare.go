package layout

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// Unshare replaces the slices and maps that n values own with copies, at every
// depth. The copy of one that holds itself holds the copy.
func (l *Layout) Unshare(p mem.Ptr, n int) {
	for i := 0; i < n && l.Deep(); i++ {
		var u unsharer
		u.value(l, l.At(p, i))
	}
}

// Clone returns a copy of the value at p that shares only pointers and immutable data with it.
func (l *Layout) Clone(p mem.Ptr) mem.Ptr {
	clone := l.duplicate(p, 1)
	l.Unshare(clone, 1)
	return clone
}

// duplicate returns a shallow copy of n values.
func (l *Layout) duplicate(p mem.Ptr, n int) mem.Ptr {
	copied := l.New(n)
	l.CopyN(copied, p, n)
	return copied
}

type unsharer struct {
	copies map[referent]mem.Ptr // of the slices and maps that may hold themselves
}

func (u *unsharer) value(l *Layout, p mem.Ptr) {
	for i := range l.parts {
		part := &l.parts[i]
		if part.immutable {
			continue
		}
		switch field := mem.Add(p, part.offset); part.Kind {
		case Slice:
			u.slice(part.Layout, mem.As[mem.SliceHeader](field))
		case Map:
			*mem.As[mem.Ptr](field) = u.entries(part.Layout, *mem.As[mem.Ptr](field))
		case Interface:
			*mem.As[box](field) = u.box(part.Layout, *mem.As[box](field))
		default:
		}
	}
}

func (u *unsharer) remember(original referent, copied mem.Ptr) {
	if original.layout.facts&cyclic != 0 {
		u.copies = note(u.copies, original, copied)
	}
}

func (u *unsharer) slice(l *Layout, s *mem.SliceHeader) {
	original := l.sliceReferent(*s)
	if copied, ok := u.copies[original]; ok || s.Data == nil {
		s.Data, s.Cap = copied, s.Len
		return
	}
	s.Data, s.Cap = l.Elem.duplicate(s.Data, s.Len), s.Len
	u.remember(original, s.Data)
	for i := 0; i < s.Len && l.Elem.Deep(); i++ {
		u.value(l.Elem, l.Elem.At(s.Data, i))
	}
}

func (u *unsharer) entries(l *Layout, m mem.Ptr) mem.Ptr {
	original := referent{l, m, 1}
	if copied, ok := u.copies[original]; ok || m == nil {
		return copied
	}
	clone := reflect.MakeMapWithSize(l.Type, mem.Value(l.Type, mem.Of(&m)).Len())
	u.remember(original, clone.UnsafePointer())
	for key, value := range l.entries(m) {
		u.value(l.Elem, value)
		clone.SetMapIndex(mem.Value(l.Key.Type, key), mem.Value(l.Elem.Type, value))
	}
	return clone.UnsafePointer()
}

func (u *unsharer) box(l *Layout, b box) box {
	dynamic, held := l.open(b)
	if dynamic == nil || !dynamic.Deep() {
		return b
	}
	held = dynamic.duplicate(held, 1)
	u.value(dynamic, held)
	fresh := reflect.New(l.Type)
	fresh.Elem().Set(mem.Value(dynamic.Type, held))
	return *mem.As[box](fresh.UnsafePointer())
}
