package codec

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// Writer stores values of one Go type.
type Writer struct {
	Shape *shape.Shape

	layout *layout.Layout
	steps  []writeStep
}

// writeStep stores a run of like numbers, or calls a function for anything else.
type writeStep struct {
	offset uintptr
	kind   shape.Kind
	width  uintptr
	count  int
	call   func(*Encoder, mem.Ptr)
}

// NewWriter returns the writer for a type, or says which field cannot be saved. Messages call the type name.
func NewWriter(l *layout.Layout, name string) (*Writer, error) {
	d := newDescriber()
	w := d.writer(l, place{path: name})
	return w, d.err
}

// place is a field, and what it inherits from the fields around it.
type place struct {
	path  string
	route layout.Route
	key   bool // inside the key of a map
	trial bool // it is described only to see whether it can be saved
}

func (p place) at(step string) place {
	p.path += step
	return p
}

// sequence is a slice or a map. It is filled in after it is made, since it may contain itself.
type sequence struct {
	shape     *shape.Shape
	key, elem *Writer
	entrySize uintptr // of a map
	route     layout.Route
}

type describer struct {
	open map[*layout.Layout]*sequence
	err  error
}

func newDescriber() *describer { return &describer{open: map[*layout.Layout]*sequence{}} }

func (d *describer) refuse(p place, format string, args ...any) *shape.Shape {
	if d.err == nil {
		d.err = fmt.Errorf("%s %s", p.path, fmt.Sprintf(format, args...))
	}
	return shape.StructOf(nil)
}

func (d *describer) writer(l *layout.Layout, p place) *Writer {
	w := &Writer{layout: l}
	w.Shape = d.add(w, l, 0, p)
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

// add appends to w the steps for the value that lies at offset, and returns its shape.
func (d *describer) add(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	outer := p.route
	p.route = outer.Enter(l)
	if outer.Remapped() || !p.route.Remapped() || !disguises(l) {
		return d.addParts(w, l, offset, p)
	}
	inner := &Writer{layout: l}
	inner.Shape = d.addParts(inner, l, 0, p)
	w.call(offset, func(e *Encoder, v mem.Ptr) { e.disguised(inner, v, p.path) })
	return inner.Shape
}

// disguises reports whether a Remapper can hold entities only as something else,
// such as plain numbers, and its method can be called on a copy that shares nothing.
func disguises(l *layout.Layout) bool {
	shows := func(part *layout.Layout) bool { return part != nil && part.Refs() }
	return l.Kind != layout.Entity && l.Size > 0 && l.Aliased() == "" && !shows(l.Key) && !shows(l.Elem) &&
		!slices.ContainsFunc(l.Fields, func(f layout.Field) bool { return shows(f.Layout) })
}

func (d *describer) addParts(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	t := l.Type
	kind, isScalar := scalarKind(l)
	ref, isBlob := blob.TypeOf(t)
	switch m := marshalingOf(l, p); {
	case isBlob && !p.key:
		layout := ref.Fingerprint()
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.blob(ref, layout, mem.Value(t, v)) })
		return shape.BlobOf(layout)
	case (l.Kind == layout.Entity || l.Remaps) && !p.route.Reached():
		return d.refuse(p, "holds an entity where the world cannot remap it; give the type a RemapEntities method")
	case l.Kind == layout.Entity:
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			e.Out = binary.LittleEndian.AppendUint64(e.Out, e.reference(*mem.As[entity.Entity](v), p.path))
		})
		return shape.Of(shape.Entity)
	case l.Size == 0:
		return shape.StructOf(nil)
	case m != nil:
		w.call(offset, m.writeStep(l, p.path))
		return shape.Of(m.kind)
	case isScalar:
		w.addScalar(t, kind, offset)
		return shape.Of(kind)
	case hasFields(l) && !isBlob:
		return d.addStruct(w, l, offset, p)
	case l.Kind == layout.Array:
		return d.addArray(w, l, offset, p)
	case l.Kind == layout.Slice || l.Kind == layout.Map:
		return d.addSequence(w, l, offset, p)
	}
	return d.refuse(p, "is a %v, which cannot be saved; tag the field `scene:\"-\"`, "+
		"give the type that holds it MarshalBinary and UnmarshalBinary, or declare the component Transient", t)
}

// marshalingOf returns the methods through which a type is stored, or nil.
func marshalingOf(l *layout.Layout, p place) *marshaling {
	var overriding *marshaling
	for _, m := range []*marshaling{asBinary, asText} {
		switch {
		case !m.suits(l):
		case !m.overrides(l):
			return m
		case overriding == nil:
			overriding = m
		}
	}
	// Files have the fields of a type that overrides the methods of an embedded one, if they can.
	if overriding == nil || p.trial {
		return overriding
	}
	p.trial = true
	trial := newDescriber()
	trial.addStruct(&Writer{layout: l}, l, 0, p)
	if trial.err == nil {
		return nil
	}
	return overriding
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

func (d *describer) addStruct(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	fields, err := fieldsOf(l, p.path)
	if d.err == nil {
		d.err = err
	}
	var stored []shape.Field
	for _, f := range fields {
		inner := p.at("." + f.Name)
		inner.route = p.route.Through(&f.Field)
		s := d.add(w, f.Layout, offset+f.Offset, inner)
		if s.Size > 0 {
			stored = append(stored, shape.Field{Name: f.Name, Shape: s})
		}
	}
	return shape.StructOf(stored)
}

func (d *describer) addArray(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	elem, n := d.writer(l.Elem, p), l.Type.Len()
	if elem.isOneRun() {
		run := elem.steps[0]
		run.offset, run.count = offset, n*run.count
		w.numbers(run)
	} else {
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Values(elem, v, n) })
	}
	return shape.ArrayOf(n, elem.Shape)
}

func (d *describer) addSequence(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	s := d.open[l]
	switch {
	case s == nil:
		s = &sequence{shape: shape.ListOf(nil), route: p.route}
		d.open[l] = s
		d.fill(s, l, p)
		delete(d.open, l)
	case s.route.Reached() && !p.route.Reached() && d.err == nil:
		// It contains itself by a way that puts its entities out of reach, if it has any.
		again := newDescriber()
		again.fill(&sequence{shape: shape.ListOf(nil)}, l, p)
		d.err = again.err
	}
	if l.Kind == layout.Map {
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.entries(s, mem.Value(l.Type, v)) })
	} else {
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			slice := mem.As[mem.SliceHeader](v)
			e.List(s.elem, slice.Data, slice.Len)
		})
	}
	return s.shape
}

func (d *describer) fill(s *sequence, l *layout.Layout, p place) {
	s.elem = d.writer(l.Elem, p)
	if l.Kind == layout.Slice {
		s.shape.Elem = s.elem.Shape
		return
	}
	p.key = true
	s.key, s.entrySize = d.writer(l.Key, p), entryOf(l).Size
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
	return len(w.steps) == 1 && w.steps[0].call == nil && uintptr(w.steps[0].count)*w.steps[0].width == w.layout.Size
}
