package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// With matches the entities that have a T, and reads nothing.
type With[T any] struct{}

// Without matches the entities that have no T, or have it switched off.
type Without[T any] struct{}

// Changed is like [With], but passes only the chunks in which T may have
// changed since the job's last run. It may report too much, never too little:
// it also passes a chunk whose rows may have only now come to match.
//
// A chunk needs to pass only one of a query's change filters. Before a job's
// first run everything has changed, and a job does not see its own direct writes.
type Changed[T any] struct{}

// OrderChanged is a change filter that passes the chunks for which [Chunk.OrderChanged] holds.
type OrderChanged struct{}

// ChangedEntity is a change filter for a [Tracked] T. It passes the entities
// whose own T has been added, switched or handed out for writing. To mark only
// some rows of a chunk, write with [Write.At] or [Write.Put].
type ChangedEntity[T any] struct{}

// Added is a change filter for a [Tracked] T. It passes the entities that have gained one.
type Added[T any] struct{}

func (*With[T]) bind(b *binder)    { b.term(reflect.TypeFor[T](), query.With, world.AsAny) }
func (*Without[T]) bind(b *binder) { b.term(reflect.TypeFor[T](), query.Without, world.AsAny) }
func (*Changed[T]) bind(b *binder) { b.term(reflect.TypeFor[T](), query.Changed, world.AsAny) }
func (*Added[T]) bind(b *binder)   { b.term(reflect.TypeFor[T](), query.AddedRows, world.AsTracked) }

func (*ChangedEntity[T]) bind(b *binder) {
	b.term(reflect.TypeFor[T](), query.ChangedRows, world.AsTracked)
}

func (*OrderChanged) bind(b *binder) { b.enclosing().OrderChanged = true }

// Removed is a field that lists the entities which have lost their [Tracked] T,
// or died with one, since the job's last run. The world keeps the list until
// every such field has seen it.
type Removed[T any] struct{ field *query.Field }

func (r *Removed[T]) bind(b *binder) {
	owner := &b.job.Owner
	r.field = query.New(b.core.Store, owner, b.path).Add(query.Term{Type: b.typeOf(reflect.TypeFor[T](), world.AsTracked), Name: b.path})
	b.job.Detachers = append(b.job.Detachers, b.core.Store.WatchRemovals(r.field.Type, &owner.Last))
}

// All returns the entities, in the order of their loss. Do not write to the slice.
func (r Removed[T]) All() []Entity {
	if r.field == nil {
		query.Unbound("Removed.All")
	}
	return r.field.Type.Removals.Since(r.field.Query.Owner.Last)
}
