package ecs

import (
	"iter"
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Relate links source to target with a [Relation], or sets the data of the
// link that they have. Like a structural change, it waits for a sync point or
// needs the world to itself, so jobs can always read links.
func Relate[R any](to Target, source, target Entity, data R) {
	core, lane := to.target()
	t := core.Type("Relate", reflect.TypeFor[R](), world.AsRelation)
	if lane != nil {
		s := lane.Stream(t)
		*mem.As[R](s.Extend(1)) = data
		lane.PushPair(command.Relate, s, 1, source, target)
		return
	}
	core.Allow("Relate", t, source, true)
	*mem.As[R](t.Scratch()) = data
	core.Relate(t, source, target)
}

// Unrelate drops the link of type R from source to target, if there is one.
func Unrelate[R any](to Target, source, target Entity) {
	core, lane := to.target()
	if t := core.Type("Unrelate", reflect.TypeFor[R](), world.AsRelation); lane != nil {
		lane.PushPair(command.Unrelate, lane.Stream(t), 0, source, target)
	} else {
		core.Unrelate(t, source, target)
	}
}

// Related is a field that reads the links of a [Relation]. Outside jobs, use [NewRelated].
//
// Each answer takes time in proportion to its length, and lists the oldest link
// first. The pointers are to the links' data; do not write through them.
type Related[R any] struct{ related *related }

type related struct {
	links *relation.Links
	guard *store.Guard
	name  string
}

// NewRelated returns a reader of the links of type R, for use outside systems.
func NewRelated[R any](w *World) Related[R] {
	core := w.core()
	core.Scheduler.Root.MustBeIdle("NewRelated")
	t := core.Type("NewRelated", reflect.TypeFor[R](), world.AsRelation)
	return Related[R]{&related{core.Links(t), &core.Store.Guard, "the links of " + t.Name}}
}

func (r *Related[R]) bind(b *binder) { *r = NewRelated[R](b.world) }

func (r *related) first(op string, e Entity, end relation.End) relation.Link {
	if r == nil {
		query.Unbound(op)
	}
	r.guard.RefusePlaceholder(op, e)
	return r.links.First(e, end)
}

// Targets yields the entities that source links to.
func (r Related[R]) Targets(source Entity) iter.Seq2[Entity, *R] {
	return r.ring(source, relation.Source)
}

// Sources yields the entities that link to target.
func (r Related[R]) Sources(target Entity) iter.Seq2[Entity, *R] {
	return r.ring(target, relation.Target)
}

// Target returns the first entity that source links to: the only one, if the relation is exclusive.
func (r Related[R]) Target(source Entity) (Entity, bool) {
	at := r.related.first("Target", source, relation.Source)
	return r.related.links.Entity(at, relation.Target), at != 0
}

// Get returns the data of the link from source to target, if there is one.
func (r Related[R]) Get(source, target Entity) (data R, ok bool) {
	r.related.first("Get", source, relation.Source)
	r.related.guard.RefusePlaceholder("Get", target)
	if at := r.related.links.Find(source, target); at != 0 {
		return *mem.As[R](r.related.links.Data(at)), true
	}
	return data, false
}
