// Package sidecar lets one of our packages keep private state with an entity, where
// a component would change the hashes, row order and scene types of the programs that use it.
//
// A sidecar is a hidden column beside a buffer, its owner, which lists it in its
// RequiredComponents. It comes and goes with the owner, so it makes no archetype of its own.
// It starts at zero, and jobs read and write it as they do a component.
//
//	moves, copies, snapshots, checkpoints   carry it
//	scenes                                  carry it, without its being among their types
//	hashes, diffs                           leave it out
//	deltas                                  leave it out, and the client brings its own up to date
package sidecar

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// Value is implemented by a pointer to a sidecar. That must be plain data with
// a pointer in it, since only such cells start at zero, and it must hold no entity.
type Value interface {
	// Infer sets a zero sidecar to what the components of its entity imply. That stands in for
	// the value that a scene lacks, so scenes store sidecars only where they say more.
	Infer(Row)
	// Receive is called when a delta has been applied to its entity. The row has only the replicated components.
	Receive(Row) (changed bool)
}

// A Row returns the values that an entity has of some type: one of a plain component, or the elements of a buffer.
type Row func(reflect.Type) (first mem.Ptr, n int)

// Elements returns the buffer of T of a row, to be read only.
func Elements[T any](row Row) []T { return mem.Slice[T](row(reflect.TypeFor[T]())) }

// Get returns the T of a row, to be read only, or nil.
func Get[T any](row Row) *T {
	if values := Elements[T](row); len(values) > 0 {
		return &values[0]
	}
	return nil
}
