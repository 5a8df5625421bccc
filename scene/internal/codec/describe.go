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
	omits  []span // the fields that are left out, but not those in slices and maps
	checks bool   // a step can fail, though the shape does not show it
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
func NewWriter(l *layout.Layout, name string, mode Mode) (*Writer, error) {
	d := newDescriber(mode)
	w := d.writer(l, place{path: name})
	return w, d.err
}

// place is a field, and what it inherits from the fields around it.
type place struct {
	path  string
	route layout.Route
	key   bool           // inside the key of a map
	trial bool           // it is described only to see whether it can be saved
	bare  *layout.Layout // is being tried without its marshalers
}

func (p place) at(step string) place {
	p.path += step
	return p
}

// sequence is a slice, a map, or a pointer as a list of at most one value. It is filled in after it is made, since it may contain itself.
type sequence struct {
	shape     *shape.Shape
	key, elem *Writer
	entrySize uintptr // of a map
	route     layout.Route
}

type describer struct {
	mode Mode
	open map[*layout.Layout]*sequence
	err  error
}

func newDescriber(mode Mode) *describer {
	return &describer{mode: mode, open: map[*layout.Layout]*sequence{}}
}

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
	if d.mode.Has(Exact) || outer.Remapped() || !p.route.Remapped() || !disguises(l) {
		return d.addParts(w, l, offset, p)
	}
	inner := &Writer{layout: l}
	inner.Shape = d.addParts(inner, l, 0, p)
	w.noteNested(inner, offset, l.Size)
	w.call(offset, func(e *Encoder, v mem.Ptr) { e.disguised(inner, v, p.path) })
	return inner.Shape
}

// disguises reports whether a Remapper can hold entities only in another form, such as plain
// numbers, and whether its method can be called on a deep copy.
func disguises(l *layout.Layout) bool {
	shows := func(part *layout.Layout) bool { return part != nil && part.Refs() }
	return l.Kind != layout.Entity && l.Size > 0 && l.Aliased() == "" && !shows(l.Key) && !shows(l.Elem) &&
		!slices.ContainsFunc(l.Fields, func(f layout.Field) bool { return shows(f.Layout) })
}

func (d *describer) addParts(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	t := l.Type
	kind, isScalar := scalarKind(l)
	ref, isBlob := blob.TypeOf(t)
	switch m := d.marshalingOf(l, p); {
	case isBlob && !p.key:
		layout := ref.Fingerprint()
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.blob(ref, layout, mem.Value(t, v)) })
		return shape.BlobOf(layout)
	case l.Kind == layout.Entity && d.mode.Has(Exact):
		w.numbers(writeStep{offset: offset, kind: shape.Entity, width: l.Size, count: 1})
		return shape.Of(shape.Entity)
	case (l.Kind == layout.Entity || l.Remaps) && !p.route.Reached() && !d.mode.Has(Exact):
		return d.refuse(p, "holds an entity where the world cannot remap it; give the type a RemapEntities method")
	case l.Kind == layout.Entity:
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			e.Out = binary.LittleEndian.AppendUint64(e.Out, e.reference(*mem.As[entity.Entity](v), p.path))
		})
		return shape.Of(shape.Entity)
	case l.Size == 0:
		return shape.StructOf(nil)
	case m != nil:
		w.call(offset, m.writeStep(l, p.path, d.mode))
		return shape.Of(m.kind)
	case isScalar:
		w.addScalar(t, d.mode.storesAs(kind), offset)
		return shape.Of(kind)
	case hasFields(l) && !isBlob:
		return d.addStruct(w, l, offset, p)
	case l.Kind == layout.Array:
		return d.addArray(w, l, offset, p)
	case l.Kind == layout.Slice || l.Kind == layout.Map:
		return d.addSequence(w, l, offset, p)
	case l.Kind == layout.Pointer && d.mode.Has(Pointers) && !p.key:
		return d.addSequence(w, l, offset, p)
	case d.mode.Has(Digests):
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.Out = binary.LittleEndian.AppendUint64(e.Out, digest(l, v)) })
		return shape.Of(shape.Uint64)
	case d.mode.Has(Exact):
		return d.refuse(p, "is a %v, which cannot be saved; hold the data by value, give the type that holds it "+
			"MarshalBinary and UnmarshalBinary, or tag the field `checkpoint:\"-\"` if no result depends on it", t)
	}
	return d.refuse(p, "is a %v, which cannot be saved; tag the field `scene:\"-\"`, "+
		"give the type that holds it MarshalBinary and UnmarshalBinary, or declare the component Transient", t)
}

// marshalingOf returns the methods through which a type is stored, or nil.
func (d *describer) marshalingOf(l *layout.Layout, p place) *marshaling {
	var fallback *marshaling
	for _, m := range []*marshaling{asBinary, asText} {
		switch {
		case p.bare == l || !m.suits(l):
		case !m.overrides(l) && !d.mode.Has(Exact):
			return m
		case fallback == nil:
			fallback = m
		}
	}
	// Scenes have the fields of a type that overrides the methods of an embedded one, if they
	// can. Checkpoints have those of any type, since a method may round or leave things out.
	if fallback == nil || p.trial {
		return fallback
	}
	p.trial, p.bare = true, l
	trial := newDescriber(d.mode &^ (Pointers | Digests))
	trial.addParts(&Writer{layout: l}, l, 0, p)
	if trial.err == nil {
		return nil
	}
	return fallback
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
	fields, err := fieldsOf(l, p.path, d.mode)
	if d.err == nil {
		d.err = err
	}
	var stored []shape.Field
	w.noteOmitted(l, offset, fields)
	for _, f := range fields {
		inner := p.at("." + f.Name)
		inner.route = p.route.Through(&f.Field)
		if f.optional && !d.canSave(f.Layout, inner) {
			d.omit(w, f.Layout, offset+f.Offset, inner)
			continue
		}
		s := d.add(w, f.Layout, offset+f.Offset, inner)
		if s.Size > 0 {
			stored = append(stored, shape.Field{Name: f.Name, Shape: s})
		}
	}
	return shape.StructOf(stored)
}

func (d *describer) addArray(w *Writer, l *layout.Layout, offset uintptr, p place) *shape.Shape {
	elem, n := d.writer(l.Elem, p), l.Type.Len()
	w.checks = w.checks || elem.checks
	w.noteNested(elem, offset, l.Size)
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
	case s.route.Reached() && !p.route.Reached() && d.err == nil && !d.mode.Has(Exact):
		// It contains itself by a way that puts its entities out of reach, if it has any.
		again := newDescriber(d.mode)
		again.fill(&sequence{shape: shape.ListOf(nil)}, l, p)
		d.err = again.err
	}
	exact := d.mode.Has(Exact)
	switch l.Kind {
	case layout.Map:
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			if m := mem.Value(l.Type, v); exact && m.Len() == 0 {
				e.empty(m.IsNil())
			} else {
				e.entries(s, m)
			}
		})
	case layout.Pointer:
		w.call(offset, func(e *Encoder, v mem.Ptr) { e.pointee(s.elem, *mem.As[mem.Ptr](v), p.path) })
	default:
		w.call(offset, func(e *Encoder, v mem.Ptr) {
			if slice := mem.As[mem.SliceHeader](v); exact && slice.Len == 0 {
				e.empty(slice.Data == nil)
			} else {
				e.List(s.elem, slice.Data, slice.Len)
			}
		})
	}
	return s.shape
}

func (d *describer) fill(s *sequence, l *layout.Layout, p place) {
	s.elem = d.writer(l.Elem, p)
	if l.Kind != layout.Map {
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
