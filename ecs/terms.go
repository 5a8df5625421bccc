package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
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
// whose own T has been added, switched or handed out for writing. One that did
// not match the query at the time passes once it does. To mark only some rows of
// a chunk, write with [Write.At] or [Write.Put].
type ChangedEntity[T any] struct{}

// Added is a change filter for a [Tracked] T. It passes the entities that have gained
// one, the first time that they match the query.
type Added[T any] struct{}

func (*With[T]) bind(b *binder)    { b.term(reflect.TypeFor[T](), query.With, world.AsAny) }
func (*Without[T]) bind(b *binder) { b.term(reflect.TypeFor[T](), query.Without, world.AsAny) }
func (*Changed[T]) bind(b *binder) { b.term(reflect.TypeFor[T](), query.Changed, world.AsAny) }
func (*Added[T]) bind(b *binder)   { b.term(reflect.TypeFor[T](), query.AddedRows, world.AsTracked) }

func (*ChangedEntity[T]) bind(b *binder) {
	b.term(reflect.TypeFor[T](), query.ChangedRows, world.AsTracked)
}

func (*OrderChanged) bind(b *binder) {
	b.needsRuns()
	b.enclosing().OrderChanged = true
}

// Removed is a field that lists the entities which have lost their [Tracked] T,
// or died with one, since the job's last run. Read it before [Added]: an entity
// may have lost its T and gained another.
type Removed[T any] struct{ tracker *store.Tracker }

func (r *Removed[T]) bind(b *binder) {
	b.needsRuns()
	owner, t := &b.job.Owner, b.typeOf(reflect.TypeFor[T](), world.AsTracked)
	query.New(b.core.Store, owner, b.path).Add(query.Term{Type: t, Name: b.path})
	r.tracker = owner.Track(t, true)
}

// All returns the entities, in the order of their loss. Do not write to the slice.
func (r Removed[T]) All() []Entity {
	if r.tracker == nil {
		query.Unbound("Removed.All")
	}
	return r.tracker.Removed()
}
