package codec

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// Loss is stored data that a Go type has no place for.
type Loss struct {
	Path, Reason string
	// Remedy says how to keep the data. It is empty for a field that was simply removed.
	Remedy string
}

const declareConversion = "declare a conversion"

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// NewReader matches a stored shape to a type that NewWriter accepts, field by
// field, and returns what does not match. Messages call the type name.
func NewReader(s *shape.Shape, l *layout.Layout, name string, mode Mode) (*Reader, []Loss) {
	m := matcher{mode: mode, elements: map[pairing]*Reader{}}
	r := m.reader(s, l, name)
	return r, m.losses
}

type pairing struct {
	shape  *shape.Shape
	layout *layout.Layout
}

type matcher struct {
	mode     Mode
	elements map[pairing]*Reader // ends the recursion of recursive types
	losses   []Loss
}

func (m *matcher) lose(path, remedy, format string, args ...any) {
	m.losses = append(m.losses, Loss{path, fmt.Sprintf(format, args...), remedy})
}

func (m *matcher) reader(s *shape.Shape, l *layout.Layout, path string) *Reader {
	r := m.elements[pairing{s, l}]
	if r == nil {
		r = &Reader{Shape: s, layout: l}
		m.elements[pairing{s, l}] = r
		m.add(r, s, l, 0, path)
	}
	return r
}

func (r *Reader) call(offset uintptr, f func(*Decoder, mem.Ptr)) {
	r.steps = append(r.steps, readStep{offset: offset, call: f})
}

func (r *Reader) copy(offset uintptr, size int) {
	if n := len(r.steps) - 1; n >= 0 && r.steps[n].call == nil && r.steps[n].offset+uintptr(r.steps[n].size) == offset {
		r.steps[n].size += size
		return
	}
	r.steps = append(r.steps, readStep{offset: offset, size: size})
}

func (r *Reader) skip(s *shape.Shape, n int) {
	r.call(0, func(d *Decoder, _ mem.Ptr) { d.In.Skip(s, n) })
}

// add appends to r the steps that read an s into the value that lies at offset.
func (m *matcher) add(r *Reader, s *shape.Shape, l *layout.Layout, offset uintptr, path string) {
	t := l.Type
	kind, isScalar := scalarKind(l)
	ref, isBlob := blob.TypeOf(t)
	switch {
	case s.Size == 0:
	case isBlob && s.Kind == shape.Blob && s.Layout == ref.Fingerprint():
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.blob(ref, mem.Value(t, p), path) })
	case isBlob && s.Kind == shape.Blob:
		m.lose(path, "bake the scene again, or "+declareConversion, "is a blob that was built for another layout of %v", ref.Root())
		r.skip(s, 1)
	case s.Kind == shape.Binary && asBinary.suits(l):
		r.call(offset, asBinary.readStep(l, path))
	case s.Kind == shape.Text && asText.suits(l):
		r.call(offset, asText.readStep(l, path))
	case l.Kind == layout.Entity && s.Kind.IsNumber():
		m.lose(path, "save the scene again", "was %v and is now %v, and a number does not say which entity it means", s, layout.Spell(t))
		r.skip(s, 1)
	case isScalar && kind == shape.String && (s.Kind == shape.String || s.Kind == shape.Text):
		r.call(offset, func(d *Decoder, p mem.Ptr) { *mem.As[string](p) = string(d.In.Bytes()) })
	case isScalar && kind == s.Kind && t.Size() == uintptr(s.Size) && (littleEndian || s.Size == 1):
		r.copy(offset, s.Size)
	case isScalar && (kind == s.Kind || kind.IsNumber() && s.Kind.IsNumber()):
		if !widens(s.Kind, kind) {
			m.lose(path, declareConversion, "was %v and is now %v", s, t.Kind())
		}
		r.call(offset, readNumber(s, t, widens(s.Kind, kind), path))
	case s.Kind == shape.Struct && hasFields(l) && !isBlob:
		m.addStruct(r, s, l, offset, path)
	case s.Kind == shape.Array && l.Kind == layout.Array && t.Len() > 0:
		m.addArray(r, s, l, offset, path)
	case s.Kind == shape.Array && l.Kind == layout.Slice:
		elem := m.reader(s.Elem, l.Elem, path)
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.slice(elem, p, d.afford(s.Len, elem)) })
	case s.Kind == shape.List && l.Kind == layout.Slice:
		elem := m.reader(s.Elem, l.Elem, path)
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.list(elem, p) })
	case s.Kind == shape.List && l.Kind == layout.Pointer && m.mode.Has(Pointers):
		elem := m.reader(s.Elem, l.Elem, path)
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.pointee(elem, p, path) })
	case s.Kind == shape.List && l.Kind == layout.Map && isEntry(s.Elem):
		entry := m.reader(s.Elem, entryOf(l), path)
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.entries(entry, mem.Value(t, p), m.mode.Has(Exact)) })
	default:
		m.lose(path, declareConversion, "was %.60v and is now %v", s, t)
		r.skip(s, 1)
	}
}

// isEntry reports whether a list of s can be a map.
func isEntry(s *shape.Shape) bool {
	return s.Kind == shape.Struct && !slices.ContainsFunc(s.Fields, func(f shape.Field) bool { return f.Name != "Key" && f.Name != "Value" })
}

func (m *matcher) addArray(r *Reader, s *shape.Shape, l *layout.Layout, offset uintptr, path string) {
	elem, n := m.reader(s.Elem, l.Elem, path), min(s.Len, l.Type.Len())
	// An element that is still being matched has only some of its steps, but then it holds a list.
	if s.Elem.Fixed && elem.isRaw() {
		r.copy(offset, n*s.Elem.Size)
	} else {
		r.call(offset, func(d *Decoder, p mem.Ptr) { d.Values(elem, p, n) })
	}
	if n < s.Len {
		m.lose(path, declareConversion, "had %d elements and now has %d", s.Len, n)
		r.skip(s.Elem, s.Len-n)
	}
}

func (m *matcher) addStruct(r *Reader, s *shape.Shape, l *layout.Layout, offset uintptr, path string) {
	fields, _ := fieldsOf(l, path, m.mode) // NewWriter has reported a bad tag
	homes, added := matchFields(s, fields)
	for i, stored := range s.Fields {
		if f := homes[i]; f != nil {
			m.add(r, stored.Shape, f.Layout, offset+f.Offset, path+"."+f.Name)
			continue
		}
		r.skip(stored.Shape, 1)
		// A new field of the same shape suggests a renaming that nobody declared.
		twin := slices.IndexFunc(added, func(f field) bool {
			w, err := NewWriter(f.Layout, "", m.mode)
			return err == nil && w.Shape.String() == stored.Shape.String()
		})
		if twin < 0 {
			m.lose(path+"."+stored.Name, "", "is gone")
		} else {
			remedy := fmt.Sprintf("if it was renamed, tag the field `scene:\"was=%s\"`", stored.Name)
			m.lose(path+"."+stored.Name, remedy, "is gone, and %s is new", added[twin].Name)
		}
	}
}

// matchFields returns the Go field for each stored one, or nil, and the Go fields left over.
func matchFields(s *shape.Shape, fields []field) (homes []*field, added []field) {
	homes = make([]*field, len(s.Fields))
	claim := func(f *field, name string) bool {
		i := s.Field(name)
		if i < 0 || homes[i] != nil {
			return false
		}
		homes[i] = f
		return true
	}
	// Renamed fields go first, since a new field may have taken an old name.
	settled := make([]bool, len(fields))
	for i := range fields {
		if f := &fields[i]; len(f.former) > 0 {
			settled[i] = claim(f, f.Name) || slices.ContainsFunc(f.former, func(name string) bool { return claim(f, name) })
		}
	}
	for i := range fields {
		if settled[i] {
			continue
		}
		if f := &fields[i]; !claim(f, f.Name) {
			added = append(added, *f)
		}
	}
	return homes, added
}
