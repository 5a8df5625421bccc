package layout

import (
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Remap replaces each entity in n values with what to returns for it. It
// stores only what differs, so a to that just looks leaves shared slices alone.
func (l *Layout) Remap(p mem.Ptr, n int, to func(entity.Entity) entity.Entity) {
	if !l.Refs {
		return
	}
	for i := range n {
		value := l.At(p, i)
		for _, offset := range l.entities {
			ref := mem.As[entity.Entity](mem.Add(value, offset))
			if e := to(*ref); e != *ref {
				*ref = e
			}
		}
		for j := range l.nested {
			part := &l.nested[j]
			field := mem.Add(value, part.offset)
			if part.kind == slicePart {
				s := mem.As[mem.SliceHeader](field)
				part.elem.Remap(s.Data, s.Len, to)
			} else if r, ok := reflect.NewAt(part.typ, field).Interface().(Remapper); ok {
				r.RemapEntities(to)
			}
		}
	}
}

// Placeholder returns a placeholder in the value at p that lacks the given
// ticket, or one that Remap could not resolve, in which case hidden is set. It
// returns zero if there is neither. The value is only read.
func (l *Layout) Placeholder(p mem.Ptr, ticket uint32) (e entity.Entity, hidden bool) {
	if len(l.nested) > 0 || l.Hidden != "" {
		s := placeholderSearch{ticket: ticket}
		s.search(mem.Value(l.Type, p), false, false)
		return s.found, s.hidden
	}
	for _, offset := range l.entities {
		if e := *mem.As[entity.Entity](mem.Add(p, offset)); entity.IsPlaceholder(e) && !entity.HasTicket(e, ticket) {
			return e, false
		}
	}
	return 0, false
}

type placeholderSearch struct {
	ticket uint32
	found  entity.Entity
	hidden bool
	seen   map[mem.Ptr]bool
}

func (s *placeholderSearch) search(v reflect.Value, outOfReach, handled bool) {
	t := v.Type()
	if t == entityType {
		e, hidden := entity.Entity(v.Uint()), outOfReach && !handled
		if entity.IsPlaceholder(e) && (hidden || !entity.HasTicket(e, s.ticket)) {
			s.found, s.hidden = e, hidden
		}
		return
	}
	handled = handled || !outOfReach && t.Name() != "" && remapsItself(t)
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			s.search(field, outOfReach, handled)
		}
	case reflect.Array, reflect.Slice:
		if elem := t.Elem(); elem != entityType && elem.Kind() < reflect.Array {
			return // numbers
		}
		for i := range v.Len() {
			s.search(v.Index(i), outOfReach, handled)
		}
	case reflect.Map:
		if s.firstVisit(v) {
			for entry := v.MapRange(); entry.Next(); {
				s.search(entry.Key(), true, handled)
				s.search(entry.Value(), true, handled)
			}
		}
	case reflect.Pointer:
		if s.firstVisit(v) {
			s.search(v.Elem(), true, handled)
		}
	default:
	}
}

func (s *placeholderSearch) firstVisit(v reflect.Value) bool {
	p := v.UnsafePointer()
	if p == nil || s.seen[p] {
		return false
	}
	if s.seen == nil {
		s.seen = map[mem.Ptr]bool{}
	}
	s.seen[p] = true
	return true
}

// Direct returns the offsets of the entities in a value, and whether those are all that it can hold.
func (l *Layout) Direct() (offsets []uintptr, all bool) {
	return l.entities, len(l.nested) == 0 && l.Hidden == ""
}
