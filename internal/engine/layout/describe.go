package layout

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/mem"
)

// describe makes the layouts of t and of every new type that it can reach.
func describe(t reflect.Type) *Layout {
	b := builder{open: map[reflect.Type]bool{}, made: map[reflect.Type]*Layout{}}
	root := b.layout(t)
	// Types refer to each other in cycles, so iterate to a fixed point.
	for again := true; again; {
		again = false
		for _, l := range b.order {
			was := l.facts
			l.facts |= l.deduce()
			again = again || l.facts != was
		}
	}
	for _, l := range b.order {
		l.flatten(l, 0, false)
	}
	for _, l := range b.order {
		described.Store(l.Type, l)
	}
	return root
}

type builder struct {
	open  map[reflect.Type]bool // being described
	made  map[reflect.Type]*Layout
	order []*Layout
}

func (b *builder) layout(t reflect.Type) *Layout {
	if l := known(t); l != nil {
		return l
	}
	if l := b.made[t]; l != nil {
		if b.open[t] {
			l.facts |= cyclic
		}
		return l
	}
	l := &Layout{Type: t, Kind: kindOf(t), Size: t.Size(), Remaps: remapsItself(t), array: reflect.SliceOf(t), inline: mem.HeldInline(t)}
	b.made[t], b.open[t] = l, true
	switch l.Kind {
	case Struct:
		for f := range t.Fields() {
			immutable := slices.Contains(strings.Split(f.Tag.Get("ecs"), ","), "immutable")
			l.Fields = append(l.Fields, Field{f, b.layout(f.Type), immutable})
		}
	case Map:
		l.Key, l.Elem = b.layout(t.Key()), b.layout(t.Elem())
	case Array, Slice, Pointer:
		l.Elem = b.layout(t.Elem())
	default:
	}
	delete(b.open, t)
	b.order = append(b.order, l)
	return l
}

func kindOf(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.Uint64:
		if reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ IsEntity() }]()) {
			return Entity
		}
		return Bits
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return Word
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return Float
	case reflect.Struct:
		return Struct
	case reflect.Array:
		return Array
	case reflect.String:
		return String
	case reflect.Slice:
		return Slice
	case reflect.Map:
		return Map
	case reflect.Pointer:
		return Pointer
	case reflect.Interface:
		return Interface
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return Opaque
	default:
		return Bits
	}
}

// part is a field that is no struct, or a run of adjacent numbers of one kind and width.
type part struct {
	*Layout
	offset, size uintptr
	immutable    bool
}

// width returns the size of one number in a run.
func (p *part) width() uintptr {
	if k := p.Type.Kind(); k == reflect.Complex64 || k == reflect.Complex128 {
		return p.Size / 2
	}
	return p.Size
}

// flatten adds to l the parts of a value that lies at an offset in it.
func (l *Layout) flatten(inner *Layout, offset uintptr, immutable bool) {
	if inner.Size == 0 {
		return
	}
	whole := part{inner, offset, inner.Size, immutable}
	for whole.Kind == Array {
		whole.Layout = whole.Elem
	}
	switch {
	case whole.Kind <= Entity:
		l.addNumbers(whole)
	case inner.Kind == Array:
		for i := range uintptr(inner.Type.Len()) {
			l.flatten(inner.Elem, offset+i*inner.Elem.Size, immutable)
		}
	case inner.Kind == Struct:
		for _, f := range inner.Fields {
			l.flatten(f.Layout, offset+f.Offset, immutable || f.Immutable)
		}
	default:
		l.parts = append(l.parts, whole)
		l.pointers = append(l.pointers, offset)
		if inner.Kind == Interface {
			l.pointers = append(l.pointers, offset+mem.WordSize)
		}
	}
}

func (l *Layout) addNumbers(run part) {
	for at := run.offset; run.Kind == Entity && at < run.offset+run.size; at += run.Size {
		l.entities = append(l.entities, at)
	}
	if n := len(l.parts); n > 0 {
		last := &l.parts[n-1]
		alike := last.Kind == run.Kind && last.width() == run.width() && (run.Kind != Word || last.Type == run.Type)
		if alike && last.offset+last.size == run.offset {
			last.size += run.size
			return
		}
	}
	l.parts = append(l.parts, run)
}
