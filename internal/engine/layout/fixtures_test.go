package layout_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

type Entity = entity.Entity

type Owner Entity

func (Owner) IsEntity() {}

// Roster has a method with a pointer receiver.
type Roster struct{ Foes map[Entity]int8 }

func (r *Roster) RemapEntities(to func(Entity) Entity) {
	if r.Foes == nil {
		return
	}
	foes := map[Entity]int8{}
	for e, n := range r.Foes {
		foes[to(e)] = n
	}
	r.Foes = foes
}

// Tally has one with a value receiver, which cannot change Chief.
type Tally struct {
	Chief Entity
	Seen  map[int64]Entity
}

func (t Tally) RemapEntities(to func(Entity) Entity) { remapValues(t.Seen, to) }

func remapValues(m map[int64]Entity, to func(Entity) Entity) {
	for k, e := range m {
		m[k] = to(e)
	}
}

type Bag[T any] struct {
	Items map[int64]Entity
	Label T
}

func (b *Bag[T]) RemapEntities(to func(Entity) Entity) { remapValues(b.Items, to) }

// These only inherit a method, which knows nothing of their own fields.
type (
	Heir struct {
		Roster
		Own Entity
	}
	HeirByPointer struct {
		*Roster
		Own Entity
	}
	HeirOfValue struct {
		Tally
		Own []Entity
	}
	GenericHeir[T any] struct {
		Bag[T]
		Own Entity
	}
)

// These replace the method that they would inherit.
type (
	Usurper struct {
		Roster
		Own map[int64]Entity
	}
	ValueUsurper struct {
		Tally
		Own map[int64]Entity
	}
	GenericUsurper[T any] struct {
		Bag[T]
		Own map[int64]Entity
	}
)

func (u *Usurper) RemapEntities(to func(Entity) Entity) {
	u.Roster.RemapEntities(to)
	remapValues(u.Own, to)
}

func (u ValueUsurper) RemapEntities(to func(Entity) Entity) {
	u.Tally.RemapEntities(to)
	remapValues(u.Own, to)
}

func (u *GenericUsurper[T]) RemapEntities(to func(Entity) Entity) {
	u.Bag.RemapEntities(to)
	remapValues(u.Own, to)
}

type (
	private struct {
		who  Entity
		list []Entity
	}
	Embeds struct {
		private
		Flag bool
	}
	Tree struct {
		Who  Entity
		Kids []Tree
	}
	Chain struct {
		Next *Chain
		Who  Entity
	}
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

var (
	remappers = typesOf(Roster{}, Tally{}, Bag[string]{}, Usurper{}, ValueUsurper{}, GenericUsurper[int16]{})
	leaves    = slices.Concat(remappers, typesOf(
		false, int8(0), uint16(0), int32(0), uint64(0), 0, uint(0), float32(0), 0.0, complex64(0), "", struct{}{},
		Entity(0), Entity(0), Entity(0), Owner(0), Heir{}, HeirByPointer{}, HeirOfValue{}, GenericHeir[string]{},
		Embeds{private: private{who: 0, list: nil}}, Tree{}, Chain{},
	))
	keys = typesOf(0, "", Entity(0), new(int64), [2]int32{})
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomType(r *rand.Rand, depth int) reflect.Type {
	if depth <= 0 {
		return pick(r, leaves)
	}
	switch r.IntN(10) {
	case 0:
		return reflect.ArrayOf(r.IntN(3), randomType(r, depth-1))
	case 1, 2:
		return reflect.SliceOf(randomType(r, depth-1))
	case 3:
		return reflect.MapOf(pick(r, keys), randomType(r, depth-1))
	case 4:
		return reflect.PointerTo(randomType(r, depth-1))
	case 5:
		return reflect.TypeFor[any]()
	case 6:
		return pick(r, leaves)
	}
	fields := make([]reflect.StructField, 1+r.IntN(4))
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: randomType(r, depth-1)}
		if r.IntN(6) == 0 {
			fields[i].Tag = `ecs:"immutable"`
		}
	}
	return reflect.StructOf(fields)
}

func moved(e Entity) Entity { return e + 1 }

// A sample is a random value, with what the package's table of rules says about it.
// Two that have one seed are alike, but for what their options change.
type sample struct {
	*layout.Layout
	at mem.Ptr
	options

	reached     map[Entity]bool // by entity
	scalars     int
	owned       []func() // each overwrites a part that a copy must not share
	hasPointers bool
	ownsMaps    bool
	random      *rand.Rand
}

type options struct {
	remapped bool // the entities within reach have moved
	altered  int  // the scalar that is off by one, counted from 1
}

// way is what lies between a value and one of its parts.
type way struct {
	depth                                 int
	immutable, outOfReach, shared, custom bool
}

func newSample(seed uint64, o options) *sample {
	s := &sample{options: o, reached: map[Entity]bool{}, random: rand.New(rand.NewPCG(seed, 1))}
	v := reflect.New(randomType(s.random, 3))
	s.Layout, s.at = layout.Of(v.Type().Elem()), v.UnsafePointer()
	s.fill(v.Elem(), way{})
	return s
}

func eachSample(t *testing.T, check func(seed uint64, s *sample) error) {
	t.Helper()
	for seed := range uint64(500) {
		s := newSample(seed, options{})
		if err := check(seed, s); err != nil {
			t.Fatalf("seed %d: %v\n%v\n%s", seed, err, s.Type, s.dump(s.at))
		}
	}
}

func (s *sample) fill(v reflect.Value, w way) {
	t := v.Type()
	if t.Kind() == reflect.Pointer && slices.Contains(remappers, t.Elem()) && !w.immutable || slices.Contains(remappers, t) {
		w.custom = w.custom || !w.outOfReach
	}
	w.depth++
	switch t.Kind() {
	case reflect.Struct:
		for f, field := range v.Fields() {
			inner := w
			inner.immutable = w.immutable || f.Tag != ""
			s.fill(mem.Value(f.Type, field.Addr().UnsafePointer()), inner)
		}
	case reflect.Array:
		for i := range v.Len() {
			s.fill(v.Index(i), w)
		}
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		if w.depth < 8 && s.random.IntN(6) > 0 {
			w.outOfReach, w.shared = w.outOfReach || w.immutable, w.shared || w.immutable
			s.fillReference(v, w)
		}
	default:
		s.fillScalar(v, w)
	}
}

func (s *sample) filled(t reflect.Type, w way) reflect.Value {
	v := reflect.New(t).Elem()
	s.fill(v, w)
	return v
}

func (s *sample) fillReference(v reflect.Value, w way) {
	switch t, n := v.Type(), s.random.IntN(3); t.Kind() {
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n+1))
		for i := range n {
			s.fill(v.Index(i), w)
		}
	case reflect.Map:
		w.outOfReach, s.ownsMaps = true, s.ownsMaps || !w.shared
		m := reflect.MakeMap(t)
		v.Set(m)
		for range n {
			key := s.filled(t.Key(), way{outOfReach: true, shared: true, custom: w.custom})
			if key.Kind() != reflect.Pointer || !key.IsNil() {
				m.SetMapIndex(key, s.filled(t.Elem(), w))
			}
		}
		if !w.shared {
			s.owned = append(s.owned, m.Clear)
		}
	case reflect.Pointer:
		w.outOfReach, w.shared, s.hasPointers = true, true, true
		v.Set(s.filled(t.Elem(), w).Addr())
	default:
		v.Set(s.filled(randomType(s.random, 1), w))
	}
}

func (s *sample) fillScalar(v reflect.Value, w way) {
	s.scalars++
	n := 2 * s.scalars // so that keys stay distinct
	if s.scalars == s.altered {
		n++
	}
	switch {
	case v.Type() == reflect.TypeFor[Entity]() || v.Type() == reflect.TypeFor[Owner]():
		e := entity.New(uint32(n), 1)
		s.reached[e] = !w.outOfReach || w.custom
		if s.remapped && s.reached[e] {
			e = moved(e)
		}
		v.SetUint(uint64(e))
	case v.Kind() == reflect.Bool:
		v.SetBool(n%2 == 0)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint(n))
	case v.CanComplex():
		v.SetComplex(complex(1, float64(n)))
	default:
		v.Set(reflect.ValueOf(n).Convert(v.Type()))
	}
	if !w.shared {
		s.owned = append(s.owned, v.SetZero)
	}
}

// dump spells out a value of the sample's type, without the package's help.
func (s *sample) dump(at mem.Ptr) string { return spell(mem.Value(s.Type, at)) }

func spell(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			parts = append(parts, spell(field))
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, spell(key)+":"+spell(value))
		}
		slices.Sort(parts)
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			parts = append(parts, spell(v.Elem()))
		}
	case reflect.Uint64:
		return fmt.Sprintf("%#x", v.Uint())
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func (s *sample) shallowCopy() mem.Ptr {
	copied := s.New(1)
	s.Copy(copied, s.at)
	return copied
}

func layoutOf[T any](*T) *layout.Layout { return layout.Of(reflect.TypeFor[T]()) }

func hashAt(l *layout.Layout, at mem.Ptr) uint64 {
	var h layout.Hasher
	h.Values(l, at, 1)
	return h.Sum()
}

func hashOf[T any](v T) uint64 { return hashAt(layoutOf(&v), mem.Of(&v)) }

// A Knot holds itself, through a slice, a map and an interface.
type Knot struct {
	Who  Entity
	List []Knot
	Map  map[string]Knot
	Any  any
}

func newKnot(who Entity) *Knot {
	list, m := make([]Knot, 1), map[string]Knot{}
	k := Knot{who, list, m, list}
	list[0], m["self"] = k, k
	return &k
}
