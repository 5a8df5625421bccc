package codec

import (
	"encoding/binary"
	"errors"
	"reflect"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// Mode says what a stored value must keep. The zero Mode is that of scenes and
// deltas: content, which goes into any world.
type Mode uint8

// The parts of a mode. The others go with Exact.
const (
	// Exact keeps all that a program can tell: handles as they are, the bits of a
	// NaN, nil apart from empty, and the fields that scenes leave out.
	Exact Mode = 1 << iota
	// Hashed is for values that have nothing else to fall back on: a part that cannot be stored is
	// an error, unless it is zero.
	Hashed
	// Pointers stores what pointers point to, which is sound where nothing changes that.
	Pointers
	// Digests stores a digest in place of what cannot be kept. The values can be compared, but not loaded.
	Digests
)

// Has reports whether m has the given part.
func (m Mode) Has(part Mode) bool { return m&part != 0 }

func (m Mode) leavesOut(tag reflect.StructTag) bool {
	if m.Has(Exact) {
		return tag.Get("checkpoint") == "-"
	}
	return tag.Get("scene") == "-"
}

// storesAs returns the kind of number whose writing suits one of kind k.
func (m Mode) storesAs(k shape.Kind) shape.Kind {
	switch {
	case m.Has(Exact) && k == shape.Float32:
		return shape.Uint32
	case m.Has(Exact) && k == shape.Float64:
		return shape.Uint64
	}
	return k
}

// canSave reports whether a field would be stored without an error.
func (d *describer) canSave(l *layout.Layout, p place) bool {
	if p.trial { // of a field around it, which this one cannot fail
		return false
	}
	p.trial = true
	trial := newDescriber(d.mode &^ Digests)
	trial.writer(l, p)
	return trial.err == nil
}

var errNotZero = errors.New("it cannot be saved and is not zero, so the run would not go on as it is; " +
	"hold the data by value, or tag the field `checkpoint:\"-\"` if no result depends on it")

// omit passes over a field that scenes leave out, and that cannot be saved.
func (d *describer) omit(w *Writer, l *layout.Layout, offset uintptr, p place) {
	w.omits = append(w.omits, span{offset: offset, size: l.Size})
	if !d.mode.Has(Hashed) {
		return
	}
	w.checks = true
	w.call(offset, func(e *Encoder, v mem.Ptr) {
		if !l.IsZero(v) {
			e.fail(p.path, errNotZero)
		}
	})
}

func digest(l *layout.Layout, p mem.Ptr) uint64 {
	var h layout.Hasher
	h.Values(l, p, 1)
	return h.Sum()
}

// empty appends a list with no elements.
func (e *Encoder) empty(isNil bool) {
	count := uint32(shape.Empty)
	if isNil {
		count = 0
	}
	e.Out = binary.LittleEndian.AppendUint32(e.Out, count)
}

type pointee struct {
	at     mem.Ptr
	layout *layout.Layout
}

var errShared = errors.New("it points to a value that another pointer does too, which would load as two; keep the value once, and refer to it by index")

// ForgetPointers begins a value that may share memory with those before it.
func (e *Encoder) ForgetPointers() { clear(e.pointees) }

func (e *Encoder) pointee(w *Writer, p mem.Ptr, path string) {
	if p == nil {
		e.empty(true)
		return
	}
	if e.pointees == nil {
		e.pointees = map[pointee]bool{}
	}
	key := pointee{p, w.layout}
	if e.pointees[key] && w.layout.Size > 0 {
		e.fail(path, errShared)
	}
	e.pointees[key] = true
	e.List(w, p, 1)
}

// pointee reads a list into the pointer at p, which is nil.
func (d *Decoder) pointee(elem *Reader, p mem.Ptr, path string) {
	switch n := d.Count(elem); {
	case n > 1:
		d.fail(path, errors.New("it was a list and is now a pointer; declare a conversion"))
	case n == 1:
		*mem.As[mem.Ptr](p) = elem.layout.New(1)
		d.Values(elem, *mem.As[mem.Ptr](p), 1)
	}
}
