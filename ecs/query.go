package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
)

// Query is embedded in a struct to make that struct a query. Its other fields say
// which entities match and what may be done to them: [Read], [Write], [With],
// [Without], [Changed] and their like.
//
// A term on an [Enableable] component asks for it to be switched on. Tags change a term:
//
//   - `ecs:"optional"`: entities match with or without the component.
//   - `ecs:"any"`: entities need only one of the terms so tagged. Use "any=name" for several such groups.
//   - `ecs:"present"`: the enabled bit is ignored.
//   - `ecs:"unchecked"`: the rules for UpdateParallel do not apply to the field.
//
// Entities with [Prefab] or [Inactive] match only if a term mentions that type.
type Query struct{ q *query.Query }

// A Querier is a pointer to a struct that embeds [Query]. The struct itself is
// one too, but passing it may allocate.
type Querier interface{ query() *query.Query }

func (q Query) query() *query.Query { return q.q }

// NewQuery returns a query for use outside systems. Keep it: making one is slow, and using it is not.
func NewQuery[Q any](w *World) *Q {
	q := new(Q)
	b := newBinder(w, "NewQuery", reflect.ValueOf(q), outside)
	if !embedsQuery(reflect.TypeFor[Q]()) {
		b.fail("it is not a query; use a struct that embeds ecs.Query")
	}
	b.bindAll()
	return q
}

// Count returns the number of matching entities.
func (q Query) Count() int { return q.q.Count() }

// IsEmpty reports whether no entity matches. It stops at the first that does.
func (q Query) IsEmpty() bool { return q.q.Nth("IsEmpty", 0) == 0 }

// Contains reports whether e matches, change filters aside.
func (q Query) Contains(e Entity) bool { return q.q.Contains(e) }

// Locate returns a chunk that holds e, and e's row in it, if e matches, change
// filters aside. Entities made together tend to lie together, so one call can
// stand in for many lookups.
func (q Query) Locate(e Entity) (c Chunk, row int, ok bool) {
	c.run, row = q.q.Locate(e)
	return c, row, c.run.N > 0
}

// Single returns the matching entity, if there is exactly one.
func (q Query) Single() (Entity, bool) {
	if q.q.Nth("Single", 1) != 0 {
		return 0, false
	}
	return q.Nth(0)
}

// Nth returns the entity that a loop would reach after n others, if there is
// one. It takes time in proportion to the chunks before it.
func (q Query) Nth(n int) (Entity, bool) {
	e := q.q.Nth("Nth", n)
	return e, e != 0
}

// AppendEntities appends the matching entities to dst.
func (q Query) AppendEntities(dst []Entity) []Entity {
	for c := range q.Chunks() {
		dst = append(dst, c.Entities()...)
	}
	return dst
}

// LastVersion returns the version after which a write counts as a change: that
// of the job's last run, or of the last Advance.
func (q Query) LastVersion() Version {
	q.q.Ready("LastVersion")
	return Version(q.q.Owner.Last)
}

// Advance makes a query outside systems forget the changes and events so far.
// Looping and counting never do.
func (q Query) Advance() {
	q.q.Ready("Advance")
	if q.q.Owner.Holder != nil {
		q.q.Store.Guard.Fail("Advance on "+q.q.Name, "it belongs to a job, which advances each time that it runs; use ecs.NewQuery for a query of your own")
	}
	clock := q.q.Store.Take()
	q.q.Owner.Advance(clock.Now())
	q.q.Owner.Settle()
}

// A Chunk is consecutive entities in one chunk of storage. It is good until the
// next structural change.
//
// One that comes with [Rows] is the whole of that chunk, and they say which of its
// entities match. One that comes alone is a run of matching entities: the whole
// chunk again, unless enabled bits or per-entity filters cut it.
type Chunk struct{ run query.Chunk }

// Len returns the number of entities, which is at least 1.
func (c Chunk) Len() int { return c.run.N }

// ID returns a number for the storage chunk, which it keeps for as long as it has
// rows, whatever archetype it moves to. Use it to find what you keep for a chunk.
//
// IDs are small and dense, and one is used again once its chunk has gone;
// [Chunk.OrderChanged] then holds. Results must not depend on their values.
func (c Chunk) ID() int { return int(c.run.Header("ID").ID) }

// Entities returns the entities. Do not write to the slice.
func (c Chunk) Entities() []Entity { return mem.Slice[Entity](c.run.FirstEntity(), c.run.N) }

// OrderVersion returns the version at which rows last arrived in the storage
// chunk, left it or moved, or the chunk changed archetype.
func (c Chunk) OrderVersion() Version { return Version(c.run.Header("OrderVersion").Order()) }

// OrderChanged reports whether the chunk's OrderVersion is after the query's last version.
func (c Chunk) OrderChanged() bool { return c.run.OrderChanged() }
