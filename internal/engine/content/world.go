// Package content is the engine's interface for package scene: stored entities enter and leave
// a world through it. It knows rows, handles, links and stamps, and nothing of files. Its
// callers supply values through a Source, and take them through a Sink.
//
//	stored form --Source--> Draft --Join, Reload--> world --Export--> Sink
//
// Stored entities have the ids 0 to N-1. An Outline divides them into sections, and an
// Instance knows the handle that each has in one world.
//
// A checkpoint keeps the handles, and all else that a replay depends on:
//
//	stored form --Source--> Resumption --Resume--> world --Image--> Sink
//
// Replication reads the changes of one world and applies them to another:
//
//	world --Survey--> Sink ... Source --Staged--> Patch --> world
package content

import (
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Entity is a handle.
type Entity = entity.Entity

// World is an ecs.World as this package sees it.
type World world.World

// Of returns the engine's side of a *ecs.World.
func Of(w world.Housed) *World { return (*World)(world.Of(w)) }

func (w *World) core() *world.Core { return (*world.World)(w).Core() }

func (w *World) store() *store.Store { return w.core().Store }

func (w *World) links() []*relation.Links { return w.core().Editor().Links.Kinds }

// Begin panics unless the structure of the world may change.
func (w *World) Begin(op string) { w.core().Begin(op) }

// HugePages reports whether the world asks for huge pages. Any goroutine may call it.
func (w *World) HugePages() bool { return w.store().HugePages() }

// Type returns the world's description of a component or a relation. It panics if rt cannot be one.
func (w *World) Type(rt reflect.Type) Type { return Type{w.store().Types.Of(rt)} }

// Lives reports whether e is alive, and not just lingering: destroyed, but kept for its cleanup components.
func (w *World) Lives(e Entity) bool {
	t := w.store().Find(e).Table
	return t != nil && !t.Has(store.Lingering)
}

// HoldStill calls f, which runs the user's code, and refuses every change to the world meanwhile.
func (w *World) HoldStill(f func() error) error {
	guard := &w.store().Guard
	defer guard.Leave(guard.Enter(store.Callback))
	return f()
}

// Kind says where the values of a type live.
type Kind = store.Kind

// The kinds that a Type can have.
const (
	Data     = store.Data
	Shared   = store.Shared
	Buffer   = store.Buffer
	PerChunk = store.PerChunk
	Relation = store.Relation
)

// Type is a component or a relation of one world. Types can be compared.
type Type struct{ t *store.Type }

// Name returns what messages call the type.
func (t Type) Name() string { return t.t.Name }

// Kind returns where its values live.
func (t Type) Kind() Kind { return t.t.Kind }

// Layout describes one value.
func (t Type) Layout() *layout.Layout { return t.t.Value }

// StoredLayout describes what is stored of one value. That of a chunk component is derived, and only checkpoints keep it.
func (t Type) StoredLayout(checkpoint bool) *layout.Layout {
	if t.Kind() == PerChunk && !checkpoint {
		return layout.Of(reflect.TypeFor[struct{}]())
	}
	return t.Layout()
}

// Enableable reports whether each row has a bit that switches it on.
func (t Type) Enableable() bool { return t.t.Has(store.Enableable) }

// CellSize returns the memory that the type takes in each row, with its sidecar.
func (t Type) CellSize() uintptr {
	if t.t.Sidecar != nil {
		return t.t.Cell.Size + t.t.Sidecar.Cell.Size
	}
	return t.t.Cell.Size
}

// A Source yields the stored values of one type, in order. The entity with the
// id n comes out as the first handle of slot n. After an error it yields nothing.
type Source interface {
	// Read overwrites the n values at p.
	Read(p mem.Ptr, n int)
	// Count begins a buffer, and returns how many values to read for it.
	Count() int
	Err() error
}

// A Sink takes the values of one type, in order.
type Sink interface {
	// Infallible reports whether no value can cause an error or a report, in which case Own need not be called.
	Infallible() bool
	// Own names the entity that has the values to come.
	Own(Entity)
	// Write takes the n values at p, and WriteList takes them as one buffer.
	Write(p mem.Ptr, n int)
	WriteList(p mem.Ptr, n int)
	Err() error
}
