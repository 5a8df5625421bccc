package codec

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// span is where a field lies in a value.
type span struct{ offset, size uintptr }

// noteOmitted notes the fields of the struct at an offset that are not among the stored ones.
func (w *Writer) noteOmitted(l *layout.Layout, offset uintptr, stored []field) {
	for _, f := range l.Fields {
		isStored := slices.ContainsFunc(stored, func(other field) bool { return other.Name == f.Name })
		if !isStored && f.Layout.Size > 0 {
			w.omits = append(w.omits, span{offset + f.Offset, f.Layout.Size})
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
	switch to, from := mem.Add(dst, offset), mem.Add(src, offset); {
	case !slices.ContainsFunc(w.omits, within):
		differed = !l.Equal(to, from)
		l.Copy(to, from)
	case slices.Contains(w.omits, span{offset, l.Size}):
	default:
		for _, f := range l.Fields {
			differed = w.assign(f.Layout, offset+f.Offset, dst, src) || differed
		}
	}
	return differed
}
