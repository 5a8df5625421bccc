package blob

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"sync"
)

// A layout says which bytes of a type need attention. It is the same on every platform.
type layout struct {
	typ         reflect.Type
	size, align int
	padding     []int // offsets of the bytes that belong to no named field
	bools       []slot
	arrays      []slot
}

// A slot is a bool or an Array somewhere in a type.
type slot struct {
	offset int
	path   string  // from the type to the slot, as in ".Parts[2].Name"
	elem   *layout // of an Array
}

var layouts sync.Map // reflect.Type to *layout; a cache of a pure function

// layoutOf returns t's layout, or says which field keeps t out of a blob.
func layoutOf(t reflect.Type) (*layout, error) {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout), nil
	}
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, errors.New("blob: big-endian platforms are not supported")
	}
	l, err := surveyor{}.layout(t, t.String())
	if err != nil {
		return nil, fmt.Errorf("blob: %w", err)
	}
	layouts.Store(t, l)
	return l, nil
}

// A surveyor lays out one root and the element types that it reaches. It remembers
// those it has begun, since a type may hold an Array of itself.
type surveyor map[reflect.Type]*layout

func (s surveyor) layout(t reflect.Type, where string) (*layout, error) {
	if l := s[t]; l != nil {
		return l, nil
	}
	l := &layout{typ: t, size: int(t.Size()), align: portableAlign(t)}
	s[t] = l
	if l.size == 0 {
		return nil, fmt.Errorf("%s has no data; give it a field", where)
	}
	return l, s.add(l, t, 0, where, "")
}

// add records in l the part of type t that lies at offset. Its name is where+path.
func (s surveyor) add(l *layout, t reflect.Type, offset int, where, path string) error {
	if remedy := refusal(t); remedy != "" {
		return fmt.Errorf("%s%s is of type %v, which a blob cannot hold; %s", where, path, t, remedy)
	}
	if e := arrayElement(t); e != nil {
		elem, err := s.layout(e, where+path+"[]")
		l.arrays = append(l.arrays, slot{offset, path, elem})
		return err
	}
	switch t.Kind() {
	case reflect.Bool:
		l.bools = append(l.bools, slot{offset: offset, path: path})
	case reflect.Array:
		for i := range t.Len() {
			if err := s.add(l, t.Elem(), offset+i*int(t.Elem().Size()), where, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
			if len(l.padding)+len(l.bools)+len(l.arrays) == 0 || isNumber(t.Elem()) {
				break // the other elements would add nothing either
			}
		}
	case reflect.Struct:
		return s.addStruct(l, t, offset, where, path)
	}
	return nil
}

func (s surveyor) addStruct(l *layout, t reflect.Type, offset int, where, path string) error {
	pad := func(from, to int) {
		for at := from; at < to; at++ {
			l.padding = append(l.padding, offset+at)
		}
	}
	end := 0
	for f := range t.Fields() {
		name, start := path+"."+f.Name, int(f.Offset)
		if err := s.add(l, f.Type, offset+start, where, name); err != nil {
			return err
		}
		if wide(f.Type, end) {
			return fmt.Errorf("%s%s has another offset on 32-bit platforms; put the 8-byte fields first", where, name)
		}
		pad(end, start)
		end = start + int(f.Type.Size())
		if f.Name == "_" {
			pad(start, end)
		}
	}
	pad(end, int(t.Size()))
	if n := t.NumField(); n > 0 && end > 0 && t.Field(n-1).Type.Size() == 0 {
		end++ // as the compiler does, to keep the last field's address inside the struct
	}
	if wide(t, end) {
		return fmt.Errorf("%s%s has another size on 32-bit platforms; end it with the field `_ [%d]byte`", where, path, roundUp(end, 8)-end)
	}
	return nil
}

// wide reports whether aligning offset for t gives two answers: 32-bit platforms
// align 8-byte numbers to 4.
func wide(t reflect.Type, offset int) bool {
	return portableAlign(t) == 8 && roundUp(offset, 4)%8 != 0
}

// portableAlign returns t's alignment on 64-bit platforms.
func portableAlign(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Int64, reflect.Uint64, reflect.Float64, reflect.Complex128:
		return 8
	case reflect.Array:
		return portableAlign(t.Elem())
	case reflect.Struct:
		align := 1
		for f := range t.Fields() {
			align = max(align, portableAlign(f.Type))
		}
		return align
	}
	return t.Align()
}

// refusal returns what to use in place of t, or "" if t itself is no obstacle.
func refusal(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool, reflect.Array, reflect.Struct:
		return ""
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return "its size depends on the platform, so use int32, uint64 or the like"
	case reflect.String:
		return "use blob.String"
	case reflect.Slice:
		return "use blob.Array"
	}
	if !isNumber(t) {
		return "store the data itself, or an index into a blob.Array"
	}
	if _, ok := t.MethodByName("IsEntity"); ok {
		return "entity ids change when a scene is loaded, so keep it in a component"
	}
	return ""
}

func isNumber(t reflect.Type) bool {
	return reflect.Int <= t.Kind() && t.Kind() <= reflect.Complex128
}

// arrayElement returns E if t is defined as an Array[E], byte if it is a String,
// and otherwise nil.
func arrayElement(t reflect.Type) reflect.Type {
	if t == reflect.TypeFor[String]() {
		return reflect.TypeFor[byte]()
	}
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return nil
	}
	if e, ok := reflect.Zero(t.Field(0).Type).Interface().(interface{ elementType() reflect.Type }); ok {
		return e.elementType()
	}
	return nil
}
