package ecs

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// An Index is a field that finds entities by a key of type K in their component T.
// It has every entity with a T, also if that is switched off or the entity inactive, but no
// prefab. A job that has one waits for every writer of T.
//
// It is never stale: a look-up first compares the chunks of T that have been written since the
// last one. While no T changes, it costs a hash table's. Fields with the same key share one index.
//
// The key is T itself, or its one field of type K. A NaN and the zero [Entity] are no keys. Tags change an index:
//
//   - `ecs:"key=Name"`: the key is the field Name.
//   - `ecs:"prefabs"`: it has prefabs too.
//   - `ecs:"unique"`: [World.Update] returns a [DuplicateError] for each run that begins while two entities share a key.
//
// UpdateParallel sees the keys as they were when the workers began. Of the pointers and slices that are kept
// across a look-up, an index watches the present rows of each loop and each query's latest four pointers: take older ones again.
type Index[T any, K comparable] struct{ bound *boundIndex[K] }

type boundIndex[K comparable] struct {
	*index.Index[K]
	query *query.Query
	job   *schedule.Job
	guard *store.Guard
}

// NewIndex returns an index for use outside systems. For one with tags, make it a field of a query.
func NewIndex[T any, K comparable](w *World) Index[T, K] {
	return NewQuery[struct {
		Query
		Any Index[T, K]
	}](w).Any
}

func (x *Index[T, K]) bind(b *binder) {
	f := b.lookup(reflect.TypeFor[T](), world.AsValue)
	if f.Type.Kind == store.PerChunk {
		b.fail("%s belongs to a chunk, and not to an entity; index a component that each entity has", f.Type.Name)
	}
	key := b.key(f.Type, reflect.TypeFor[K]())
	key.Prefabs = b.take("prefabs")
	x.bound = &boundIndex[K]{index.Of[K](&b.core.Indexes, b.core.Store, key), f.Query, b.job, &b.core.Store.Guard}
	b.job.Forkers = append(b.job.Forkers, x.bound)
	b.job.Indexes = append(b.job.Indexes, x.bound.Index)
	if !b.take("unique") {
		return
	}
	if b.role != serial && b.role != parallel {
		b.fail(`only a job has runs in which to report a duplicate; drop the tag "unique", and call Duplicate`)
	}
	b.job.Openers = append(b.job.Openers, x.bound)
}

// key finds the key of type k in a component.
func (b *binder) key(t *store.Type, k reflect.Type) index.Key {
	if holdsInterface(k) {
		b.fail("a %v may hold values that cannot be compared; use a key without interfaces", k)
	}
	name := b.takeValue("key")
	if name == "" && t.Value.Type == k {
		return index.Key{Type: t}
	}
	var keys []index.Key
	var names []string
	for _, key := range fieldsOfType(t.Value.Type, k, index.Key{Type: t}) {
		if name == "" || key.Field == name {
			keys = append(keys, key)
			names = append(names, key.Field)
		}
	}
	switch {
	case len(keys) > 1:
		b.fail("%s has several fields of type %v: %s; choose one with the tag `ecs:\"key=%s\"`, or add \",key=%[4]s\" inside the ecs tag that is there", t.Name, layout.Spell(k), strings.Join(names, ", "), names[0])
	case len(keys) == 0 && name != "":
		b.fail("%s has no field %s of type %v; name one that it has", t.Name, name, layout.Spell(k))
	case len(keys) == 0:
		b.fail("%s has no field of type %v; the key must be the component, or a field of it", t.Name, layout.Spell(k))
	}
	return keys[0]
}

// fieldsOfType lists the fields of type k in rt, which lies at the given place, and in the structs inside it.
func fieldsOfType(rt, k reflect.Type, at index.Key) (keys []index.Key) {
	if rt.Kind() != reflect.Struct {
		return nil
	}
	for f := range rt.Fields() {
		key := at
		key.Offset += f.Offset
		if !f.Anonymous || f.Type == k {
			key.Field = strings.TrimPrefix(at.Field+"."+f.Name, ".")
		}
		if f.Type != k {
			keys = append(keys, fieldsOfType(f.Type, k, key)...)
		} else if f.Name != "_" {
			keys = append(keys, key)
		}
	}
	return keys
}

func holdsInterface(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return holdsInterface(t.Elem())
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if holdsInterface(t.Field(i).Type) {
			return true
		}
	}
	return t.Kind() == reflect.Interface
}

func (x *boundIndex[K]) Fork(*query.Query) { x.Refresh(x.query.Owner.Clock) }
func (x *boundIndex[K]) Join()             {}
func (x *boundIndex[K]) Close(bool)        {}

func (x *boundIndex[K]) Open() {
	if err := x.duplicate(); err != nil {
		x.job.Report(err)
	}
}

// current returns the index, up to date.
func (x *boundIndex[K]) current(op string) *index.Index[K] {
	if x == nil {
		query.Unbound(op)
	}
	owner := x.query.Owner
	if owner.Phase == query.Outside && x.guard.Busy() == store.Running {
		x.query.Ready(op)
	}
	if owner.Phase != query.Parallel {
		x.Refresh(owner.Clock)
	}
	return x.Index
}

func (x *boundIndex[K]) duplicate() error {
	key, first, second := x.current("Duplicate").Duplicate()
	if first == 0 {
		return nil
	}
	s := x.query.Store
	message := fmt.Sprintf("%s and %s both have the %v %+v, which is to be unique", s.Describe(first), s.Describe(second), x.Key, key)
	return &DuplicateError{Key: key, First: first, Second: second, message: message}
}

// Get returns the entity with a key, or false if there is none. Of several it returns the lowest.
func (x Index[T, K]) Get(key K) (Entity, bool) {
	b := x.bound
	if b == nil || !b.Follower.Idle() || b.guard.Busy() == store.Running && b.job.Owner.Phase == query.Outside {
		b.current("Get")
	}
	e := b.First(key)
	return e, e != 0
}

// Count returns the number of entities with a key.
func (x Index[T, K]) Count(key K) int { return x.bound.current("Count").Count(key) }

// AppendEntities appends the entities with a key to dst, in ascending order.
func (x Index[T, K]) AppendEntities(dst []Entity, key K) []Entity {
	return x.bound.current("AppendEntities").Append(dst, key)
}

// Duplicate returns a [DuplicateError] if two entities share a key, and otherwise nil.
func (x Index[T, K]) Duplicate() error { return x.bound.duplicate() }

// A DuplicateError names two entities that share a key of an [Index]: the lowest that shares any, and the next with that key.
type DuplicateError struct {
	Key           any
	First, Second Entity

	message string
}

// Error names the key and both entities.
func (e *DuplicateError) Error() string { return e.message }
