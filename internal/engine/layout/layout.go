// Package layout is the one description of a Go type, and the operations that
// follow from it: copying, comparing, hashing, and finding and remapping entities.
//
// Reflection describes a type once, as a graph with a node for each type that it
// can reach. Every operation, and the scene codec, walks that graph, so they all
// agree on what a value owns:
//
//	                                   copied   its entities
//	fields and arrays                  yes      are remapped
//	slices, and values in interfaces   yes      are remapped
//	maps                               yes      are out of reach
//	behind a pointer                   no       are out of reach
//	behind a field tagged "immutable"  no       are out of reach
//
// A type with a RemapEntities method answers for all the entities in it. Any
// other entity that is out of reach makes an operation refuse the value.
package layout

import (
	"reflect"
	"sync"

	"github.com/weft/weft/internal/engine/mem"
)

// Kind is how the operations treat a type.
type Kind uint8

// The kinds. Those up to Entity are numbers.
const (
	Bits  Kind = iota // bools, and integers of a fixed width
	Word              // int, uint and uintptr, whose width varies by platform
	Float             // complex numbers too
	Entity
	Struct
	Array
	String
	Slice
	Map
	Pointer
	Interface
	Opaque // functions, channels and untyped pointers
)

// Layout describes one Go type. It is immutable.
type Layout struct {
	Type reflect.Type
	Kind Kind
	Size uintptr
	// Fields are those of a struct. Elem is what an array, a slice or a map
	// holds or what a pointer points to, and Key is the key of a map.
	Fields    []Field
	Key, Elem *Layout
	// Remaps is set if the type has a RemapEntities method of its own.
	Remaps bool

	facts    facts
	parts    []part    // every byte that is not padding, in order
	pointers []uintptr // offsets of the words that the collector follows
	entities []uintptr // offsets of the entities in its fields and arrays
	array    reflect.Type
	inline   bool // in an interface
}

// Field is a field of a struct.
type Field struct {
	reflect.StructField
	Layout *Layout
	// Immutable is set by the tag that promises that what it refers to never changes.
	Immutable bool
}

// described holds every Layout, by reflect.Type. They depend on nothing but the
// type, so all worlds can share them. describing is held while new ones are made.
var (
	described  sync.Map
	describing sync.Mutex
)

// Of describes t. It is safe for concurrent use.
func Of(t reflect.Type) *Layout {
	if l := known(t); l != nil {
		return l
	}
	describing.Lock()
	defer describing.Unlock()
	return describe(t)
}

func known(t reflect.Type) *Layout {
	v, _ := described.Load(t)
	l, _ := v.(*Layout)
	return l
}

// HasPointers reports whether the collector scans values of the type.
func (l *Layout) HasPointers() bool { return len(l.pointers) > 0 }

// Refs reports whether a value can hold entities, within reach or not.
func (l *Layout) Refs() bool { return l.facts&(holdsEntity|holdsInterface) != 0 }

// HoldsEntity is Refs for what the type alone tells, whatever its interfaces hold.
func (l *Layout) HoldsEntity() bool { return l.facts&holdsEntity != 0 }

// CallsMethods reports whether Remap may call a RemapEntities method.
func (l *Layout) CallsMethods() bool { return l.facts&remaps != 0 }

// Deep reports whether a value can own memory, which Unshare copies.
func (l *Layout) Deep() bool { return l.facts&deep != 0 }

// Direct returns the offsets of the entities in the fields and arrays of a
// value, and whether those are all that it can hold.
func (l *Layout) Direct() (offsets []uintptr, all bool) { return l.entities, l.facts&indirect == 0 }

// At returns value i of the array that starts at p.
func (l *Layout) At(p mem.Ptr, i int) mem.Ptr { return mem.Add(p, uintptr(i)*l.Size) }

// Unbox returns the address of the value in *v, which has the layout's type.
func (l *Layout) Unbox(v *any) mem.Ptr { return mem.Unbox(v, l.inline) }

// box is the two words of an interface value. Operations pass it by value, so
// that the component which holds it can stay on their caller's stack.
type box = [2]mem.Ptr

// open returns the value in an interface of the layout's type, to be read only, or nil.
func (l *Layout) open(b box) (*Layout, mem.Ptr) {
	v := mem.Value(l.Type, mem.Of(&b))
	if v.IsNil() {
		return nil, nil
	}
	held := v.Interface()
	dynamic := Of(reflect.TypeOf(held))
	return dynamic, dynamic.Unbox(&held)
}

// entries yields the key and the value of each entry of a map of the layout's
// type, in no order. They are copies, which the next entry overwrites.
func (l *Layout) entries(m mem.Ptr) func(yield func(key, value mem.Ptr) bool) {
	return func(yield func(key, value mem.Ptr) bool) {
		key, value := reflect.New(l.Key.Type), reflect.New(l.Elem.Type)
		for entry := mem.Value(l.Type, mem.Of(&m)).MapRange(); entry.Next(); {
			key.Elem().SetIterKey(entry)
			value.Elem().SetIterValue(entry)
			if !yield(key.UnsafePointer(), value.UnsafePointer()) {
				return
			}
		}
	}
}

// referent identifies the memory behind a slice, a map or a pointer, so that a
// walk can tell that it has come round a cycle.
type referent struct {
	layout *Layout
	at     mem.Ptr
	len    int
}

func (l *Layout) sliceReferent(s mem.SliceHeader) referent { return referent{l, s.Data, s.Len} }

// note returns m with an entry more. Most walks note nothing, and make no map.
func note[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
