package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// Resource returns the world's one value of type T, which can be any Go type
// and is zero at first. The pointer never changes. Jobs use [ReadRes] and [WriteRes].
func Resource[T any](w *World) *T {
	value, _ := w.core().Resource("Resource", reflect.TypeFor[T]()).Value.(*T)
	return value
}

func claimResource[T any](b *binder, writes bool) *T {
	value := Resource[T](b.world)
	t := reflect.TypeFor[T]()
	b.job.Claims = append(b.job.Claims, schedule.Claim{Key: t, Name: "resource " + t.String(), Writes: writes})
	return value
}

// ReadRes is a field that lets a job read a [Resource].
type ReadRes[T any] struct{ value *T }

func (r *ReadRes[T]) bind(b *binder) { r.value = claimResource[T](b, false) }

// Get returns the resource. Do not write to it.
func (r ReadRes[T]) Get() *T {
	if r.value == nil {
		query.Unbound("ReadRes.Get")
	}
	return r.value
}

// WriteRes is a field that lets a job read and write a [Resource].
type WriteRes[T any] struct{ res *writtenResource[T] }

type writtenResource[T any] struct {
	value     *T
	owner     *query.Owner
	name      string
	unchecked bool
}

func (w *WriteRes[T]) bind(b *binder) {
	w.res = &writtenResource[T]{claimResource[T](b, true), &b.job.Owner, b.path, b.take("unchecked")}
}

// Get returns the resource. In UpdateParallel it panics, unless the field is
// tagged `ecs:"unchecked"`: write the resource before or after, in BeginParallel
// or EndParallel, and let the workers read it through a [ReadRes].
func (w WriteRes[T]) Get() *T {
	if w.res == nil {
		query.Unbound("WriteRes.Get")
	}
	if w.res.owner.Phase == query.Parallel && !w.res.unchecked {
		failParallel("Get on "+w.res.name, "gather results in an ecs.Reduce and write them in EndParallel, or read through an ecs.ReadRes")
	}
	return w.res.value
}
