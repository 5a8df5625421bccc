package layout

import (
	"cmp"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Found is an entity in a value.
type Found struct {
	Entity entity.Entity
	// Field is the way to one that is out of reach, as in ".Brain.Foes".
	Field string
	// Reached is set if Remap would come to it.
	Reached bool
	// Err is set, in place of the others, if a RemapEntities method has panicked, so that the value may hold any entity.
	Err error
}

// Find searches n values for an entity that match accepts. match is also told whether Remap
// would reach the entity. Find only reads: it calls the method of a Remapper that is out of
// reach on a copy.
func (l *Layout) Find(p mem.Ptr, n int, match func(e entity.Entity, reached bool) bool) (Found, bool) {
	var s search
	if s.values(l, p, n, 0, match) {
		return s.found, true
	}
	return Found{Err: s.err}, s.err != nil
}

type search struct {
	found Found
	err   error
	seen  map[visit]bool
}

type visit struct {
	referent
	route Route
}

type matcher = func(e entity.Entity, reached bool) bool

func (s *search) values(l *Layout, p mem.Ptr, n int, via Route, match matcher) bool {
	for i := 0; i < n && l.Refs(); i++ {
		if s.value(l, l.At(p, i), via, match) {
			return true
		}
	}
	return false
}

func (s *search) value(l *Layout, p mem.Ptr, via Route, match matcher) bool {
	via = via.Enter(l)
	if l.Remaps && !via.Remapped() {
		return s.ask(l, p, match)
	}
	switch l.Kind {
	case Entity:
		s.found = Found{Entity: *mem.As[entity.Entity](p), Reached: via.Reached()}
		return match(s.found.Entity, s.found.Reached)
	case Struct:
		return s.fields(l, p, via, match)
	case Array:
		return s.values(l.Elem, p, l.Type.Len(), via, match)
	case Slice:
		slice := *mem.As[mem.SliceHeader](p)
		return s.firstVisit(l.sliceReferent(slice), via) && s.values(l.Elem, slice.Data, slice.Len, via, match)
	case Map:
		return s.entries(l, *mem.As[mem.Ptr](p), via, match)
	case Pointer:
		to := *mem.As[mem.Ptr](p)
		return s.firstVisit(referent{l, to, 1}, via) && s.values(l.Elem, to, 1, via, match)
	case Interface:
		dynamic, held := l.open(*mem.As[box](p))
		return dynamic != nil && s.values(dynamic, held, 1, via, match)
	default:
		return false
	}
}

// ask searches a Remapper, whose entities may be in any form, through its method.
func (s *search) ask(l *Layout, p mem.Ptr, match matcher) bool {
	var entities []entity.Entity
	s.err = cmp.Or(s.err, l.Visit(p, 1, func(e entity.Entity) { entities = append(entities, e) }))
	for _, e := range entities {
		if match(e, false) {
			s.found = Found{Entity: e}
			return true
		}
	}
	return false
}

func (s *search) fields(l *Layout, p mem.Ptr, via Route, match matcher) bool {
	for i := range l.Fields {
		f := &l.Fields[i]
		if !f.Layout.Refs() || via&viaPointer != 0 && f.facts()&(holdsEntity|exportsInterface) == 0 {
			continue
		}
		if s.value(f.Layout, mem.Add(p, f.Offset), via.Through(f), match) {
			if !s.found.Reached { // only those are ever named
				s.found.Field = "." + f.Name + s.found.Field
			}
			return true
		}
	}
	return false
}

func (s *search) entries(l *Layout, m mem.Ptr, via Route, match matcher) (found bool) {
	if !s.firstVisit(referent{l, m, 1}, via) {
		return false
	}
	for key, value := range l.entries(m) {
		if s.values(l.Key, key, 1, via, match) || s.values(l.Elem, value, 1, via, match) {
			return true
		}
	}
	return false
}

// firstVisit reports whether there is memory to search, which has not been searched.
func (s *search) firstVisit(r referent, via Route) bool {
	if r.at == nil || r.layout.facts&cyclic == 0 {
		return r.at != nil
	}
	if s.seen[visit{r, via}] {
		return false
	}
	s.seen = note(s.seen, visit{r, via}, true)
	return true
}
