package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Join matches the entities whose link L leads to a target that matches the query Q.
// L is a [Relation], or a component with an [Entity] field. Q is a struct that
// embeds [Query], or Query itself; its fields read and write the target by entity:
//
//	type Flee struct {
//		ecs.Query
//		Vel   ecs.Write[Velocity]
//		Enemy ecs.Join[Faces, struct {
//			ecs.Query
//			ecs.With[Burning]
//			Pos ecs.Read[Position]
//		}]
//	}
//
// A change filter in Q counts as one of the enclosing query: it passes the entities
// whose target passes it. That, or a [Changed] term, also passes those whose link has
// changed, or whose target may have only now come to match. Tags change a join:
//
//   - `ecs:"up"`: the target is the first that matches along a chain of links. A relation must be exclusive.
//   - `ecs:"optional"`: entities match with or without a target.
//   - `ecs:"without"`: only those without one match.
//   - `ecs:"key=Name"`: of several Entity fields, Name is the link.
//
// The matches are cached: while no link or target changes, a loop costs what one over enabled bits does.
//
// To ask only whether there is a link, use a Relation in [With], [Without] or [Changed].
type Join[L, Q any] struct {
	// To is the query that targets match.
	To Q

	join *query.Join
}

func (j *Join[L, Q]) bind(b *binder) {
	outer := b.enclosing()
	if !embedsQuery(reflect.TypeFor[Q]()) {
		b.fail("%v is not a query; use a struct that embeds ecs.Query, or ecs.Query itself for any target", reflect.TypeFor[Q]())
	}
	j.join = &query.Join{Name: b.path, Up: b.take("up"), Optional: b.take("optional"), Without: b.take("without")}
	b.link(j.join, reflect.TypeFor[L]())
	b.refuseTags()

	b.path += ".To"
	b.query = query.New(b.core.Store, &b.job.Owner, b.path)
	j.join.Inner = b.query
	b.bindField(mem.Value(reflect.TypeFor[Q](), mem.Of(&j.To)), nil)
	b.path, b.query = j.join.Name, outer

	outer.AddJoin(j.join)
	if j.join.Without && (j.join.Optional || j.join.Watches) {
		b.fail(`a join tagged "without" has no target, so it can neither be "optional" nor have a change filter; drop one`)
	}
}

// link tells a join where its links are.
func (b *binder) link(j *query.Join, rt reflect.Type) {
	j.Type = b.core.Store.Types.Of(rt)
	if j.Type.Kind == store.Relation {
		if j.Up && !j.Type.Exclusive {
			b.fail("an entity may have many %s links, so there is no one way up; tag its ecs.Relation `ecs:\"exclusive\"`", j.Type.Name)
		}
		j.Links = b.core.Links(j.Type)
		return
	}
	entityType := reflect.TypeFor[Entity]()
	if j.Type.Kind != store.Data || len(fieldsOfType(rt, entityType, index.Key{})) == 0 {
		b.fail("%s is no link; use a type that embeds ecs.Relation, or a plain component with a field of type ecs.Entity", j.Type.Name)
	}
	key := b.key(j.Type, entityType)
	key.Prefabs = true
	b.lookup(rt, world.AsRow)
	j.Sources = index.Of[Entity](&b.core.Indexes, b.core.Store, key)
	b.job.Indexes = append(b.job.Indexes, j.Sources)
}

// linkTerm binds With, Without or Changed for a relation.
func (b *binder) linkTerm(t *store.Type, r query.Role) {
	j := &query.Join{Name: b.path, Type: t, Links: b.core.Links(t), Without: r == query.Without, Watches: r == query.Changed}
	j.Optional = !j.Without && b.take("optional")
	if len(b.tags) > 0 {
		b.fail(`a term on a relation takes no tag ecs:%q; With and Changed take "optional"`, b.tags[0])
	}
	if j.Watches {
		b.needsRuns()
	}
	b.enclosing().AddJoin(j)
}

// Target returns the target of row i of a chunk, or zero if it has none. Of several, it is that of the oldest link.
func (j *Join[L, Q]) Target(c Chunk, i int) Entity { return j.join.Target(c.run, i) }

// Only makes e the only target that counts, until the next call of Only or Any. A loop in progress
// goes on as it began. For a target that its last run did not ask for, a change filter passes every entity.
func (j *Join[L, Q]) Only(e Entity) { j.join.SetOnly(e, true) }

// Any lets every target that matches Q count again, after [Join.Only].
func (j *Join[L, Q]) Any() { j.join.SetOnly(0, false) }
