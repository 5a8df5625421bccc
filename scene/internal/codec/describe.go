package codec

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// Writer stores values of one Go type.
type Writer struct {
	Shape *shape.Shape

	size  uintptr
	steps []writeStep
}

// writeStep stores a run of like numbers, or calls a function for anything else.
type writeStep struct {
	offset uintptr
	kind   shape.Kind
	width  uintptr
	count  int
	call   func(*Encoder, mem.Ptr)
}

// NewWriter returns the writer for t, or says which field cannot be saved. Messages call t name.
func NewWriter(t reflect.Type, name string) (*Writer, error) {
	d := describer{open: map[reflect.Type]*sequence{}}
	w := d.writer(t, place{path: name})
	return w, d.err
}

// place is a field, and what it inherits from the fields around it.
type place struct {
	path string
	// remapped is set inside an ecs.Remapper, and hidden where the world would not find an entity.
	remapped, hidden bool
	key              bool // inside the key of a map
}

func (p place) at(step string) place {
	p.path += step
	return p
}

// sequence is a slice or a map. It is filled in after it is made, since it may contain itself.
type sequence struct {
	shape     *shape.Shape
	key, elem *Writer
}

type describer struct {
	open map[reflect.Type]*sequence
	err  error
}

func (d *describer) refuse(p place, format string, args ...any) *shape.Shape {
	if d.err == nil {
		d.err = fmt.Errorf("%s %s", p.path, fmt.Sprintf(format, args...))
	}
	return shape.StructOf(nil)
}

func (d *describer) writer(t reflect.Type, p place) *Writer {
	w := &Writer{size: t.Size()}
	w.Shape = d.add(w, t, 0, p)
	return w
}

func (w *Writer) call(offset uintptr, f func(*Encoder, mem.Ptr)) {
	w.steps = append(w.steps, writeStep{offset: offset, call: f})
}

func (w *Writer) numbers(s writeStep) {
	if n := len(w.steps) - 1; n >= 0 {
		if last := &w.steps[n]; last.call == nil && last.kind == s.kind && last.offset+uintptr(last.count)*last.width == s.offset {
			last.count += s.count
			return
		}
	}
	w.steps = append(w.steps, s)
}

// add appends to w the steps for the t that lies at offset, and returns its shape.
func (d *describer) add(w *Writer, t reflect.Type, offset uintptr, p place) *shape.Shape {
	p.remapped = p.remapped || !p.hidden && reflect.PointerTo(t).Implements(reflect.TypeFor[ecs.Remapper]())
	kind, isScalar := scalarKind(t)
	ref, isBlob := blob.TypeOf(t)
	switch {
	case isBlob && !p.key:
		layout := ref.Fingerprint()
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.blob(ref, layout, mem.Value(t, v)) })
		return shape.BlobOf(layout)
	case t == entityType && p.hidden && !p.remapped:
		return d.refuse(p, "holds an entity where the world cannot remap it; give the type a RemapEntities method")
	case t == entityType:
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.entity(*mem.As[ecs.Entity](v), p.path) })
		return shape.Of(shape.Entity)
	case t.Size() == 0:
		return shape.StructOf(nil)
	case marshals[binaryMarshaler](t):
		w.call(offset, marshalWith(t, p.path, binaryMarshaler.MarshalBinary))
		return shape.Of(shape.Binary)
	case marshals[textMarshaler](t):
		w.call(offset, marshalWith(t, p.path, textMarshaler.MarshalText))
		return shape.Of(shape.Text)
	case isScalar:
		w.addScalar(t, kind, offset)
		return shape.Of(kind)
	case hasFields(t) && !isBlob:
		return d.addStruct(w, t, offset, p)
	case t.Kind() == reflect.Array:
		return d.addArray(w, t, offset, p)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return d.addSequence(w, t, offset, p)
	}
	return d.refuse(p, "is a %v, which cannot be saved; tag the field `scene:\"-\"`, "+
		"give the type that holds it MarshalBinary and UnmarshalBinary, or declare the component Transient", t)
}

func (w *Writer) addScalar(t reflect.Type, kind shape.Kind, offset uintptr) {
	switch t.Kind() {
	case reflect.String:
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Out = shape.AppendBytes(e.Out, *mem.As[string](v)) })
	case reflect.Int:
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Out = shape.AppendUint(e.Out, uint64(*mem.As[int](v)), 8) })
	case reflect.Uint:
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Out = shape.AppendUint(e.Out, uint64(*mem.As[uint](v)), 8) })
	default:
		w.numbers(writeStep{offset: offset, kind: kind, width: t.Size(), count: 1})
	}
}

func (d *describer) addStruct(w *Writer, t reflect.Type, offset uintptr, p place) *shape.Shape {
	fields, err := fieldsOf(t, p.path)
	if d.err == nil {
		d.err = err
	}
	var stored []shape.Field
	for _, f := range fields {
		inner := p.at("." + f.Name)
		inner.hidden = inner.hidden || f.immutable()
		if s := d.add(w, f.Type, offset+f.Offset, inner); s.Size > 0 {
			stored = append(stored, shape.Field{Name: f.Name, Shape: s})
		}
	}
	return shape.StructOf(stored)
}

func (d *describer) addArray(w *Writer, t reflect.Type, offset uintptr, p place) *shape.Shape {
	elem, n := d.writer(t.Elem(), p), t.Len()
	if elem.isOneRun() {
		run := elem.steps[0]
		run.offset, run.count = offset, n*run.count
		w.numbers(run)
	} else {
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Values(elem, v, n) })
	}
	return shape.ArrayOf(n, elem.Shape)
}

func (d *describer) addSequence(w *Writer, t reflect.Type, offset uintptr, p place) *shape.Shape {
	s := d.open[t]
	if s == nil {
		s = &sequence{shape: shape.ListOf(nil)}
		d.open[t] = s
		d.fill(s, t, p)
		delete(d.open, t)
	}
	if t.Kind() == reflect.Map {
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.entries(s, mem.Value(t, v)) })
	} else {
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			slice := mem.As[mem.SliceHeader](v)
			e.List(s.elem, slice.Data, slice.Len)
		})
	}
	return s.shape
}

func (d *describer) fill(s *sequence, t reflect.Type, p place) {
	if t.Kind() == reflect.Slice {
		s.elem = d.writer(t.Elem(), p)
		s.shape.Elem = s.elem.Shape
		return
	}
	p.hidden = true
	s.elem = d.writer(t.Elem(), p)
	p.key = true
	s.key = d.writer(t.Key(), p)
	var fields []shape.Field
	for _, f := range []shape.Field{{Name: "Key", Shape: s.key.Shape}, {Name: "Value", Shape: s.elem.Shape}} {
		if f.Shape.Size > 0 {
			fields = append(fields, f)
		}
	}
	s.shape.Elem = shape.StructOf(fields)
}

// isOneRun reports whether a value is nothing but like numbers, so that an array of values is too.
func (w *Writer) isOneRun() bool {
	return len(w.steps) == 1 && w.steps[0].call == nil && uintptr(w.steps[0].count)*w.steps[0].width == w.size
}
