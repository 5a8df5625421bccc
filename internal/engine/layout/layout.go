// Package layout copies, clears, clones, compares and remaps values of types
// that are known only at run time. Reflection describes a type once, as a flat
// list of its parts; the operations then run over that list.
package layout

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Layout describes one Go type. It is immutable.
type Layout struct {
	Type reflect.Type
	Size uintptr
	// Refs is set if a value can hold entities, remappable or not.
	Refs bool
	// Deep is set if a value holds slices or maps, which Unshare copies.
	Deep bool
	// Hidden names a field that keeps an entity where Remap cannot reach it.
	Hidden string
	// Aliased names a field that Unshare leaves shared, although it is mutable.
	Aliased string

	parts    []part    // every byte that is not padding, in order
	pointers []uintptr // offsets of the words that the collector follows
	entities []uintptr // offsets of the entities held directly
	nested   []part    // slices and self-remapping values that hold entities
	array    reflect.Type
	inline   bool // in an interface
}

type partKind uint8

const (
	plainPart partKind = iota // integers of one width, and bools
	wordPart                  // int, uint and uintptr, whose width varies by platform
	floatPart
	stringPart
	slicePart
	mapPart
	opaquePart // pointers, functions, channels and interfaces
)

// part is a field, or a run of adjacent numbers of one kind and width.
type part struct {
	kind         partKind
	offset, size uintptr
	width        uintptr // of one number
	typ          reflect.Type
	key, elem    *Layout // of a slice or map
	immutable    bool
}

// Remapper is implemented by types that keep entities in maps or behind pointers.
type Remapper interface {
	RemapEntities(remap func(entity.Entity) entity.Entity)
}

var (
	entityType   = reflect.TypeFor[entity.Entity]()
	remapperType = reflect.TypeFor[Remapper]()
)

// Of describes t.
func Of(t reflect.Type) *Layout { return builder{}.layout(t) }

// HasPointers reports whether the collector scans values of the type.
func (l *Layout) HasPointers() bool { return len(l.pointers) > 0 }

// builder remembers the layouts under construction, since a type may hold a slice of itself.
type builder map[reflect.Type]*Layout

func (b builder) layout(t reflect.Type) *Layout {
	if l := b[t]; l != nil {
		return l
	}
	found := survey(t)
	l := &Layout{
		Type: t, Size: t.Size(), array: reflect.SliceOf(t), inline: mem.HeldInline(t),
		Refs: found.refs, Deep: found.deep, Hidden: found.hidden, Aliased: found.aliased,
	}
	b[t] = l
	b.walk(l, t, 0, scope{})
	return l
}

// scope is what a field inherits from the fields around it.
type scope struct{ immutable, remapsItself bool }

func (b builder) walk(l *Layout, t reflect.Type, offset uintptr, in scope) {
	p := part{offset: offset, size: t.Size(), width: t.Size(), typ: t, immutable: in.immutable}
	if !in.remapsItself && remapsItself(t) {
		l.nested = append(l.nested, p)
		in.remapsItself = true
	}
	if p.size == 0 {
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			b.walk(l, f.Type, offset+f.Offset, scope{in.immutable || isImmutable(f), in.remapsItself})
		}
		return
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			b.walk(l, t.Elem(), offset+i*t.Elem().Size(), in)
		}
		return
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		if t == entityType && !in.remapsItself {
			l.entities = append(l.entities, offset)
		}
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		p.kind = wordPart
	case reflect.Float32, reflect.Float64:
		p.kind = floatPart
	case reflect.Complex64, reflect.Complex128:
		p.kind, p.width = floatPart, p.size/2
	case reflect.String:
		p.kind = stringPart
	case reflect.Slice:
		p.kind, p.elem = slicePart, b.layout(t.Elem())
		if p.elem.Refs && !in.remapsItself && !in.immutable {
			l.nested = append(l.nested, p)
		}
	case reflect.Map:
		p.kind, p.key, p.elem = mapPart, b.layout(t.Key()), b.layout(t.Elem())
	default:
		p.kind = opaquePart
	}
	l.add(p)
}

func (l *Layout) add(p part) {
	if p.kind >= stringPart {
		l.pointers = append(l.pointers, p.offset)
		if p.typ.Kind() == reflect.Interface {
			l.pointers = append(l.pointers, p.offset+mem.WordSize)
		}
	} else if n := len(l.parts); n > 0 {
		last := &l.parts[n-1]
		if last.kind == p.kind && last.width == p.width && last.offset+last.size == p.offset &&
			(p.kind != wordPart || last.typ == p.typ) {
			last.size += p.size
			return
		}
	}
	l.parts = append(l.parts, p)
}

// remapsItself reports whether t has a RemapEntities method of its own. One
// promoted from an embedded field would not know of the fields beside it.
func remapsItself(t reflect.Type) bool {
	has := func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(remapperType) }
	if !has(t) {
		return false
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous && has(f.Type) {
			return false
		}
	}
	return true
}

// isImmutable reports whether f promises that what it refers to never changes.
func isImmutable(f reflect.StructField) bool {
	return slices.Contains(strings.Split(f.Tag.Get("ecs"), ","), "immutable")
}
