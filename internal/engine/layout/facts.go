package layout

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
)

// facts are properties of a type that follow from the types that it can reach. Types may be
// recursive, so describe computes them by iterating to a fixed point.
type facts uint16

const (
	// holdsEntity: an entity or a Remapper, by any path.
	holdsEntity facts = 1 << iota
	// holdsInterface: an interface in which to look for entities. Behind a
	// pointer only exported fields count, which exportsInterface tells: the rest
	// is another package's private state, and may be in use on other goroutines.
	holdsInterface
	exportsInterface
	// indirect: a place for entities that is no plain field or array.
	indirect
	// mutableEntity: either of those, by a path with no immutable field.
	mutableEntity
	// hidden: such an entity that is out of reach.
	hidden
	// deep: a slice, a map or an interface, by a path with no pointer or immutable field.
	deep
	// aliased: a mutable pointer, interface, function or channel, by such a path.
	aliased
	// cyclic: a value may lead back to itself.
	cyclic
	// remaps: a Remapper, or an interface that might hold one.
	remaps

	// mutableFacts do not pass through an immutable field.
	mutableFacts = mutableEntity | hidden | deep | aliased
)

// deduce returns what follows from the facts that l's neighbours have so far.
func (l *Layout) deduce() (f facts) {
	switch l.Kind {
	case Entity:
		f = holdsEntity | mutableEntity
	case Struct:
		for i := range l.Fields {
			f |= l.Fields[i].facts()
		}
	case Array:
		f = l.Elem.facts
	case Slice:
		f = l.Elem.facts | deep
	case Map:
		f = (l.Key.facts|l.Elem.facts)&^remaps | deep
	case Pointer:
		f = l.Elem.facts&^(deep|holdsInterface|remaps) | aliased
		f |= when(f&exportsInterface != 0, holdsInterface)
	case Interface:
		f = holdsInterface | exportsInterface | deep | aliased | cyclic | remaps
	case Opaque:
		f = aliased
	default:
	}
	f |= when(l.Kind >= Slice && f&(holdsEntity|holdsInterface) != 0, indirect)
	f |= when((l.Kind == Map || l.Kind == Pointer) && f&mutableEntity != 0, hidden)
	if l.Remaps || l.pointsToRemapper() {
		f = f&^hidden | holdsEntity | mutableEntity | indirect | remaps
	}
	return f
}

func when(condition bool, f facts) facts {
	if condition {
		return f
	}
	return 0
}

func (f *Field) facts() facts {
	return f.Layout.facts &^ when(f.Immutable, mutableFacts) &^ when(f.private(), exportsInterface)
}

func (f *Field) private() bool { return !f.IsExported() && !f.Anonymous }

func (l *Layout) pointsToRemapper() bool { return l.Kind == Pointer && l.Elem.Remaps }

// Hidden names a field whose entities are out of reach in every value, if there is one.
func (l *Layout) Hidden() string {
	return l.path(hidden, mutableEntity, func(at *Layout) bool { return at.Kind == Entity || at.Remaps })
}

// Aliased names a field that Unshare leaves shared although it is mutable, if there is one.
func (l *Layout) Aliased() string {
	return l.path(aliased, aliased, func(at *Layout) bool { return at.Kind >= Pointer })
}

// path names the first field that is the reason for a fact. Inside a map or a
// pointer it follows the second fact instead.
func (l *Layout) path(fact, beyond facts, isReason func(*Layout) bool) string {
	if l.facts&fact == 0 {
		return ""
	}
	seen := map[*Layout]facts{}
	var search func(at *Layout, fact facts, path string) string
	search = func(at *Layout, fact facts, path string) string {
		if at == nil || at.facts&fact&^seen[at] == 0 {
			return ""
		}
		if isReason(at) {
			return path
		}
		seen[at] |= fact
		for _, f := range at.Fields {
			if f.Immutable {
				continue
			}
			if found := search(f.Layout, fact, path+"."+f.Name); found != "" {
				return found
			}
		}
		if at.Kind == Map || at.Kind == Pointer {
			fact = beyond
		}
		if found := search(at.Key, fact, path); found != "" {
			return found
		}
		return search(at.Elem, fact, path)
	}
	return search(l, fact, l.name())
}

func (l *Layout) name() string {
	_, name := NameOf(l.Type)
	return name
}

// Remapper is implemented by types that keep entities out of reach.
type Remapper interface {
	RemapEntities(remap func(entity.Entity) entity.Entity)
}

// remapsItself reports whether t declares a RemapEntities method.
func remapsItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Remapper]()) && remapMethod.DeclaredBy(t)
}

var remapMethod Method = func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("RemapEntities") }

// Check returns an error if the type, or one that its values own, has a
// RemapEntities method that would never be called because of its signature.
func (l *Layout) Check() error { return l.check(map[*Layout]bool{}) }

func (l *Layout) check(seen map[*Layout]bool) error {
	if l == nil || l.Kind >= Pointer || seen[l] {
		return nil
	}
	seen[l] = true
	if _, has := remapMethod.of(l.Type); has && !reflect.PointerTo(l.Type).Implements(reflect.TypeFor[Remapper]()) {
		return fmt.Errorf("%s has a RemapEntities method that is never called; declare it as RemapEntities(remap func(ecs.Entity) ecs.Entity)", l.name())
	}
	for _, f := range l.Fields {
		if err := f.Layout.check(seen); err != nil {
			return err
		}
	}
	return l.Elem.check(seen)
}
