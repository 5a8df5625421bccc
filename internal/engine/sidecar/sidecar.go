// Package sidecar lets one of our packages keep private state with an entity, where
// a component would change the hashes, row order and scene types of the programs that use it.
//
// A sidecar is a hidden column beside a buffer, its owner, which lists it in its
// RequiredComponents. It comes and goes with the owner, so it makes no archetype of its own.
// It starts at zero, and jobs read and write it as they do a component.
//
//	moves, copies, snapshots, checkpoints   carry it
//	scenes                                  carry it, without its being among their types
//	hashes, diffs, deltas                   leave it out
package sidecar

import "reflect"

// Value is implemented by a pointer to a sidecar. That must be plain data with
// a pointer in it, since only such cells start at zero, and it must hold no entity.
type Value interface {
	// Infer sets a zero sidecar to what the components of its entity imply. That stands in for
	// the value that a scene lacks, so scenes store sidecars only where they say more.
	Infer(Row)
}

// A Row returns a pointer to an entity's plain component of some type, or nil.
type Row func(reflect.Type) any

// Get returns the T of a row, to be read only, or nil.
func Get[T any](row Row) *T {
	component, _ := row(reflect.TypeFor[T]()).(*T)
	return component
}
