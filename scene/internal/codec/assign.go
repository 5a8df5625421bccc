package codec

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// span is where a field that is left out lies in a value. If it has a writer, it is
// instead filled with values of that, which leave out fields of their own.
type span struct {
	offset, size uintptr
	writer       *Writer
}

// noteNested notes a part of a value that another writer stores, in one piece or as the elements of an array.
func (w *Writer) noteNested(inner *Writer, offset, size uintptr) {
	if len(inner.omits) > 0 && size > 0 {
		w.omits = append(w.omits, span{offset, size, inner})
	}
}

// noteOmitted notes the fields of the struct at an offset that are not among the stored ones.
func (w *Writer) noteOmitted(l *layout.Layout, offset uintptr, stored []field) {
	for _, f := range l.Fields {
		isStored := slices.ContainsFunc(stored, func(other field) bool { return other.Name == f.Name })
		if !isStored && f.Layout.Size > 0 {
			w.omits = append(w.omits, span{offset: offset + f.Offset, size: f.Layout.Size})
		}
	}
}

// Assign copies the stored fields of the value at src to that at dst, and leaves
// the others as they are. It reports whether any differed.
func (w *Writer) Assign(dst, src mem.Ptr) bool { return w.assign(w.layout, 0, dst, src) }

// AssignValue is Assign for the value that dst points to, and the first of a slice.
func (w *Writer) AssignValue(dst any, src reflect.Value) {
	w.Assign(reflect.ValueOf(dst).UnsafePointer(), src.UnsafePointer())
}

func (w *Writer) assign(l *layout.Layout, offset uintptr, dst, src mem.Ptr) (differed bool) {
	within := func(s span) bool { return s.offset-offset < l.Size }
	to, from := mem.Add(dst, offset), mem.Add(src, offset)
	switch i := slices.IndexFunc(w.omits, within); {
	case i < 0:
		differed = !l.Equal(to, from)
		l.Copy(to, from)
	case w.omits[i].size < l.Size:
		for _, f := range l.Fields {
			if w.assign(f.Layout, offset+f.Offset, dst, src) {
				differed = true
			}
		}
	case w.omits[i].writer != nil:
		inner := w.omits[i].writer
		for at := uintptr(0); at < l.Size; at += inner.layout.Size {
			if inner.Assign(mem.Add(to, at), mem.Add(from, at)) {
				differed = true
			}
		}
	}
	return differed
}
