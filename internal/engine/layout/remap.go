package layout

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Rename says what each entity becomes.
type Rename = func(entity.Entity) entity.Entity

// Remap replaces each entity within reach in n values with what to returns for
// it. It writes only to the values themselves: a slice in which something
// changes is replaced with a copy, since others may share it.
//
// If a RemapEntities method panics, the part of the value that it answers for
// becomes zero, all else is remapped, and the first such panic is the error.
func (l *Layout) Remap(p mem.Ptr, n int, to Rename) error {
	if l.facts&indirect != 0 {
		return l.remapIndirect(p, n, to)
	}
	l.RemapDirect(p, n, to)
	return nil
}

// RemapDirect is Remap for the entities in fields and arrays alone, which cannot fail.
func (l *Layout) RemapDirect(p mem.Ptr, n int, to Rename) {
	for _, offset := range l.entities {
		for i := range n {
			ref := mem.As[entity.Entity](mem.Add(l.At(p, i), offset))
			*ref = to(*ref)
		}
	}
}

func (l *Layout) remapIndirect(p mem.Ptr, n int, to Rename) error {
	r := remapper{to: to}
	for i := range n {
		r.copies = nil
		r.value(l, l.At(p, i))
	}
	return r.err
}

type remapper struct {
	to     Rename
	copies map[referent]mem.Ptr // of the slices that may hold themselves
	err    error
}

// value remaps memory that is the remapper's to write.
func (r *remapper) value(l *Layout, p mem.Ptr) {
	switch {
	case l.facts&indirect == 0:
		l.RemapDirect(p, 1, r.to)
	case l.Remaps:
		r.call(l, p)
	case l.pointsToRemapper():
		r.pointee(l.Elem, mem.As[mem.Ptr](p))
	case l.Kind == Struct:
		for i := range l.Fields {
			if f := &l.Fields[i]; f.Immutable {
				r.inPlace(f.Layout, mem.Add(p, f.Offset))
			} else if f.Layout.Refs() {
				r.value(f.Layout, mem.Add(p, f.Offset))
			}
		}
	case l.Kind == Array:
		for i := range l.Type.Len() {
			r.value(l.Elem, l.Elem.At(p, i))
		}
	case l.Kind == Slice:
		r.slice(l, mem.As[mem.SliceHeader](p))
	case l.Kind == Interface:
		if dynamic, held := l.open(*mem.As[box](p)); dynamic != nil && r.alters(dynamic, held, 1) {
			held = dynamic.duplicate(held, 1)
			r.value(dynamic, held)
			mem.Value(l.Type, p).Set(mem.Value(dynamic.Type, held))
		}
	}
}

// inPlace remaps what lies in an immutable field itself, and nothing that it refers to.
func (r *remapper) inPlace(l *Layout, p mem.Ptr) {
	switch {
	case l.facts&remaps == 0:
		l.RemapDirect(p, 1, r.to)
	case l.Remaps:
		r.call(l, p)
	case l.Kind == Array:
		for i := range l.Type.Len() {
			r.inPlace(l.Elem, l.Elem.At(p, i))
		}
	default:
		for _, f := range l.Fields {
			r.inPlace(f.Layout, mem.Add(p, f.Offset))
		}
	}
}

// alters reports whether remapping may change any of n values.
func (r *remapper) alters(l *Layout, p mem.Ptr, n int) bool {
	if l.facts&remaps != 0 {
		return true
	}
	to := r.to
	_, found := l.Find(p, n, func(e entity.Entity, reached bool) bool { return reached && to(e) != e })
	return found
}

func (r *remapper) slice(l *Layout, s *mem.SliceHeader) {
	original := l.sliceReferent(*s)
	if copied, ok := r.copies[original]; ok {
		s.Data, s.Cap = copied, s.Len
		return
	}
	// Searching a recursive value again at each level would take quadratic time.
	if s.Len == 0 || l.facts&cyclic == 0 && !r.alters(l.Elem, s.Data, s.Len) {
		return
	}
	s.Data, s.Cap = l.Elem.duplicate(s.Data, s.Len), s.Len
	if l.facts&cyclic != 0 {
		r.copies = note(r.copies, original, s.Data)
	}
	for i := range s.Len {
		r.value(l.Elem, l.Elem.At(s.Data, i))
	}
}

// pointee remaps a copy of the Remapper that *p points to, and points there if that changes anything.
func (r *remapper) pointee(l *Layout, p *mem.Ptr) {
	if *p == nil {
		return
	}
	to, changed := r.to, false
	inner := remapper{to: func(e entity.Entity) entity.Entity {
		renamed := to(e)
		changed = changed || renamed != e
		return renamed
	}}
	copied := l.duplicate(*p, 1)
	inner.call(l, copied)
	if changed || inner.err != nil {
		*p = copied
	}
	r.fail(inner.err)
}

// call runs a value's RemapEntities method, after giving the value its own copies of its slices and maps.
func (r *remapper) call(l *Layout, p mem.Ptr) {
	defer func() {
		if raised := recover(); raised != nil {
			l.Zero(p, 1)
			r.fail(Panicked(l.name()+".RemapEntities", raised))
		}
	}()
	l.Unshare(p, 1)
	method, _ := reflect.NewAt(l.Type, p).Interface().(Remapper)
	method.RemapEntities(r.to)
	if l.Type.Implements(reflect.TypeFor[Remapper]()) {
		l.RemapDirect(p, 1, r.to) // a value receiver has remapped only a copy of these
		for _, part := range l.parts {
			if part.Kind == Interface && !part.immutable {
				r.value(part.Layout, mem.Add(p, part.offset))
			}
		}
	}
}

func (r *remapper) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Visit calls see for each entity that Remap would come to in n values, and
// returns the error that it would. Their methods are called on copies.
func (l *Layout) Visit(p mem.Ptr, n int, see func(entity.Entity)) error {
	switch {
	case l.facts&indirect == 0:
		for _, offset := range l.entities {
			for i := range n {
				see(*mem.As[entity.Entity](mem.Add(l.At(p, i), offset)))
			}
		}
	case !l.CallsMethods():
		l.Find(p, n, func(e entity.Entity, reached bool) bool {
			if reached {
				see(e)
			}
			return false
		})
	case n > 0:
		return l.Remap(l.duplicate(p, n), n, func(e entity.Entity) entity.Entity {
			see(e)
			return e
		})
	}
	return nil
}

// Panicked returns the error for a user's function that has panicked. It wraps the value, if that is an error.
func Panicked(function string, raised any) error {
	if err, ok := raised.(error); ok {
		return fmt.Errorf("%s panicked: %w", function, err)
	}
	return fmt.Errorf("%s panicked: %v", function, raised)
}

// Remappable returns an error if no value of the type can be remapped.
func (l *Layout) Remappable() error {
	if l.facts&hidden != 0 {
		return l.OutOfReach(l.Hidden())
	}
	return nil
}

// OutOfReach returns the error for an entity that is out of reach in the named field.
func (l *Layout) OutOfReach(field string) error {
	return fmt.Errorf("%s keeps an entity in a map, behind a pointer or in immutable data, where it cannot be remapped; give *%s a RemapEntities method", field, l.name())
}

// Rehearse is a dry run of Remap. It returns an error if an entity that moves is out of reach,
// or if a RemapEntities method panics, and it changes nothing.
func (l *Layout) Rehearse(p mem.Ptr, n int, moves func(entity.Entity) bool) error {
	if l.facts&indirect == 0 {
		return nil
	}
	if err := l.Remappable(); err != nil {
		return err
	}
	found, ok := l.Find(p, n, func(e entity.Entity, reached bool) bool { return !reached && moves(e) })
	switch {
	case found.Err != nil:
		return found.Err
	case ok:
		return l.OutOfReach(l.name() + found.Field)
	case l.CallsMethods():
		return l.Visit(p, n, func(entity.Entity) {})
	}
	return nil
}
