package store

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// Registry finds the Type of a Go type, describing it on first use. It is safe
// for concurrent use, since a parallel job may be the first to mention a type.
type Registry struct {
	// The built-in components.
	Prefab, Inactive, Destroyed, Linked, Name *Type

	components typeIndex
	payloads   typeIndex
	entity     *Type // of the blocks that list a chunk's entities
	vocabulary Vocabulary
	store      *Store

	mu  sync.Mutex
	all []*Type
}

// typeIndex is an open-addressed hash table that is read without a lock. It is
// several times quicker than a map, and every typed call begins here.
type typeIndex struct {
	slots atomic.Pointer[[]atomic.Pointer[Type]]
	count int
}

func spread(key uintptr) uint { return uint(uint64(key) * 0x9e3779b97f4a7c15 >> 44) }

func (x *typeIndex) find(key uintptr) *Type {
	slots := *x.slots.Load()
	for i := spread(key); ; i++ {
		if t := slots[i&uint(len(slots)-1)].Load(); t == nil || t.key == key {
			return t
		}
	}
}

func (x *typeIndex) insert(t *Type) {
	slots := *x.slots.Load()
	x.count++
	if 4*x.count > len(slots) {
		grown := make([]atomic.Pointer[Type], 2*len(slots))
		for i := range slots {
			if old := slots[i].Load(); old != nil {
				probe(grown, old)
			}
		}
		probe(grown, t)
		x.slots.Store(&grown)
		return
	}
	probe(slots, t)
}

func probe(slots []atomic.Pointer[Type], t *Type) {
	for i := spread(t.key); !slots[i&uint(len(slots)-1)].CompareAndSwap(nil, t); {
		i++
	}
}

func (r *Registry) init(v Vocabulary, s *Store) {
	r.vocabulary, r.store = v, s
	for _, index := range []*typeIndex{&r.components, &r.payloads} {
		index.slots.Store(new(make([]atomic.Pointer[Type], 128)))
	}
	r.entity = r.add(&Type{store: r.store, Value: layout.Of(reflect.TypeFor[Entity]())})
	r.entity.setCell(r.entity.Value.Type)
	r.Prefab, r.Inactive, r.Destroyed = r.Of(v.Prefab), r.Of(v.Inactive), r.Of(v.Destroyed)
	r.Linked, r.Name = r.Of(v.Linked), r.Of(v.Name)
}

func (r *Registry) add(t *Type) *Type {
	t.ID = int32(len(r.all))
	r.all = append(r.all, t)
	return t
}

// All returns every type, by id.
func (r *Registry) All() []*Type {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.all
}

// Of returns the Type of a component or relation. It panics if rt cannot be one.
func (r *Registry) Of(rt reflect.Type) *Type {
	if t := r.components.find(mem.TypeKey(rt)); t != nil {
		return t
	}
	return r.register(rt)
}

// Seen returns the Type of a component, or nil if Of has not been called for it.
func (r *Registry) Seen(rt reflect.Type) *Type { return r.components.find(mem.TypeKey(rt)) }

// Known returns the Type of a payload, or nil if Payload has not been called for it.
func (r *Registry) Known(rt reflect.Type) *Type { return r.payloads.find(mem.TypeKey(rt)) }

// Payload returns the Type under which commands carry values of rt.
func (r *Registry) Payload(rt reflect.Type, apply func(payload, component mem.Ptr)) *Type {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.Known(rt)
	if t == nil {
		t = r.newType(rt)
		t.Kind, t.Apply = Payload, apply
		t.setCell(reflect.TypeFor[struct{}]())
		r.payloads.insert(r.add(t))
	}
	return t
}

// unfit says why a type cannot be a component, if it cannot.
func (r *Registry) unfit(rt reflect.Type) string {
	switch {
	case rt == nil:
		return "pass a value of a named type"
	case rt.Kind() == reflect.Pointer:
		return "it is a pointer; use the value, or wrap the pointer in a named struct"
	case rt == reflect.TypeFor[any]():
		return "it is an interface; use the concrete type, or pass it to Spawn or Apply, which take any value and ecs.Off"
	case rt.Kind() == reflect.Interface:
		return "it is an interface; use the concrete type, or wrap the interface in a named struct"
	case rt == r.vocabulary.Handle:
		return "it only stands for a type; pass its New().Interface()"
	case rt == reflect.TypeFor[reflect.Value]():
		return "it only stands for a value; pass its Interface()"
	case rt == r.entity.Value.Type:
		return "it is a handle; to refer to an entity, use a component such as `type Target struct{ Entity ecs.Entity }`; to get a row's own, use Rows.In or Chunk.Entities"
	case !layout.Named(rt):
		return "it is predeclared or unnamed; declare a named type, such as `type Health struct{ Value " + layout.Spell(rt) + " }`"
	}
	return ""
}

// register describes a component and those that it requires. If any is refused, none is listed.
func (r *Registry) register(rt reflect.Type) *Type {
	if fault := r.unfit(rt); rt == nil {
		r.store.Guard.Fail("nil as a component", "%s", fault)
	} else if fault != "" {
		r.store.Guard.Fail(layout.Spell(rt)+" as a component", "%s", fault)
	}
	declarations := r.declarations(rt)
	r.mu.Lock()
	defer r.mu.Unlock()
	var fresh []*Type
	types := map[reflect.Type]*Type{}
	for _, d := range declarations {
		t := r.Seen(d.typ)
		if t == nil {
			t = r.newType(d.typ)
			r.describe(t)
			fresh = append(fresh, t)
		}
		types[d.typ] = t
	}
	r.require(declarations, types, fresh)
	for _, t := range fresh {
		if t.Ticks != nil {
			r.add(t.Ticks)
		}
		r.add(t)
	}
	// Others read the index without the lock, and may follow one type to the rest.
	for _, t := range fresh {
		r.components.insert(t)
	}
	return types[rt]
}

func (r *Registry) newType(rt reflect.Type) *Type {
	t := &Type{store: r.store, key: mem.TypeKey(rt), Value: layout.Of(rt)}
	if layout.Named(rt) {
		pkg, name := layout.NameOf(rt)
		t.Name, t.Path = name, pkg+"."+name
	}
	return t
}

// describe works out a component's kind from the markers that it embeds.
func (r *Registry) describe(t *Type) {
	rt := t.Value.Type
	r.readMarkers(t, rt)
	t.set(Linked, rt == r.vocabulary.Linked)
	t.set(Lingering, rt == r.vocabulary.Destroyed)
	t.set(Hidden, isSidecar(rt))
	if err := t.Value.Check(); err != nil {
		r.store.Guard.Fail(t.Name+" as a component", "%v", err)
	}
	switch {
	case t.Kind != Data && t.Has(Tracked):
		r.store.Guard.Fail(t.Name+" as a component", "only plain components and tags can embed ecs.Tracked")
	case (t.Kind == Relation || t.Kind == PerChunk) && t.Has(Enableable|Cleanup):
		r.store.Guard.Fail(t.Name+" as a component", "a relation or chunk component cannot embed ecs.Enableable or ecs.Cleanup")
	}
	switch t.Kind {
	case Shared:
		t.values = map[string]*Value{}
		t.setCell(reflect.TypeFor[struct{}]())
	case Buffer:
		t.setCell(bufferCell(t))
	default:
		t.setCell(rt)
	}
	if t.Has(Tracked) {
		t.Ticks = &Type{store: r.store, Kind: Ticks, Traits: Hidden, Name: t.Name + " ticks", Path: t.Path + " ticks", Value: layout.Of(reflect.TypeFor[RowTicks]())}
		t.Ticks.setCell(t.Ticks.Value.Type)
	}
}

func (r *Registry) readMarkers(t *Type, rt reflect.Type) {
	if rt.Kind() != reflect.Struct {
		return
	}
	v := &r.vocabulary
	kinds := map[reflect.Type]Kind{v.Shared: Shared, v.Element: Buffer, v.PerChunk: PerChunk, v.Relation: Relation}
	for f := range rt.Fields() {
		if !f.Anonymous {
			continue
		}
		switch kind, isKind := kinds[f.Type]; {
		case isKind && t.Kind != Data:
			r.store.Guard.Fail(t.Name+" as a component", "it may embed only one of ecs.Shared, ecs.Element, ecs.PerChunk and ecs.Relation")
		case isKind:
			t.Kind = kind
			r.readOptions(t, f)
		case f.Type == v.Enableable:
			t.Traits |= Enableable
		case f.Type == v.Cleanup:
			t.Traits |= Cleanup
		case f.Type == v.Tracked:
			t.Traits |= Tracked
		default:
			r.readMarkers(t, f.Type)
		}
	}
}

func (r *Registry) readOptions(t *Type, marker reflect.StructField) {
	for option := range strings.FieldsFuncSeq(marker.Tag.Get("ecs"), func(c rune) bool { return c == ',' }) {
		count, isInline := strings.CutPrefix(option, "inline=")
		switch n, err := strconv.Atoi(count); {
		case t.Kind == Buffer && isInline && err == nil && n > 0 && n <= 4096:
			t.Inline = n
		case t.Kind == Relation && option == "exclusive":
			t.Exclusive = true
		case t.Kind == Relation && option == "cascade":
			t.Cascade = true
		default:
			r.store.Guard.Fail(t.Name+" as a component", `unknown tag ecs:%q; ecs.Element takes "inline=N" with N from 1 to 4096, and ecs.Relation takes "exclusive" and "cascade"`, option)
		}
	}
}
