package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Kind is what a command does.
type Kind uint8

// The kinds.
const (
	Add Kind = iota
	Set
	Append
	Modify
	Remove
	Enable
	Disable
	Destroy
	Activate
	Deactivate
	Relate
	Unrelate
	Spawn
	Instantiate
	// The parts of a Change that come before a ChangeAll.
	PartAdd
	PartRemove
	ChangeAll
	DestroyAll
	EnableAll
	DisableAll
	// renew is never recorded. Playback uses it for the write that marks a tracked component as
	// removed and added again.
	renew
)

var kindNames = [...]string{
	"Add", "Set", "Append", "Modify", "Remove", "SetEnabled", "SetEnabled", "Destroy", "SetActive", "SetActive",
	"Relate", "Unrelate", "Spawn", "Instantiate", "AddAll", "RemoveAll", "ApplyAll", "DestroyAll", "SetEnabledAll", "SetEnabledAll",
}

func (k Kind) String() string { return kindNames[k] }

// op is a run of like commands. Consecutive calls that differ only in target
// and value share one, so a loop of single commands is logged as a list.
type op struct {
	stream *Stream
	// other is a prefab, the target of a link, or the index of a frozen query.
	other Entity
	kind  Kind
	// same is set if all n targets get the count values that start at value.
	// Otherwise each gets one of its own, if the kind has values.
	same         bool
	off          bool // an Add switches the component off, not on
	n            int32
	value, count int32
}

// Stream holds the values of one type that a lane has recorded, as typed
// memory, so that the collector sees what they point to.
type Stream struct {
	layout.Vec
	Type *store.Type
	// Subject is the component that a payload modifies, and Bundle describes one that is spawned.
	Subject *store.Type
	Bundle  *edit.Bundle
	// Site is where the stream was first used since the last playback, if the store has a probe.
	Site uintptr

	store.Traits
	buffer *Buffer
	refs   []uintptr // the offsets of the entities in the fields and arrays of a value
	key    uintptr   // of the Go type
	// edge remembers the last table that playback added the type to, and the result.
	edge edge
	// waiting has the entities of the postponed runs of values, and run describes the last.
	waiting []Entity
	run     struct {
		era   uint64
		write int   // its index in the player's list
		next  int32 // the value that would extend it
		kind  Kind
	}
}

type edge struct{ from, to *store.Table }

type segment struct{ order, op, target int }

// frozen is a query, with its filters as they were when a command was recorded.
type frozen struct {
	query    *query.Query
	since    store.Version
	settings int // where they start in log.settings
}

type log struct {
	ops     []op
	targets []Entity
	streams []*Stream // by type id; nil unless used since the last reset
	idle    []*Stream // by type id; all that exist
	used    []*Stream
	// recent finds the streams of types that are not store.Special by Go type, without asking the registry.
	recent   [16]*Stream
	segments []segment
	queries  []frozen
	settings []query.Only

	order       int // of the open segment
	floor       int // the first op of the open segment; earlier ops must not be extended
	serial, end uint32
	size        int // about how many bytes all this holds
}

// values returns the address of the values for target i of an op.
func (o *op) values(i int) mem.Ptr {
	if o.count == 0 {
		return nil
	}
	if o.same {
		i = 0
	}
	return o.stream.At(int(o.value) + i)
}

func (o *op) arg(i int) edit.Arg {
	return edit.Arg{Type: o.stream.Type, Data: o.values(i), Len: int(o.count), Off: o.off}
}

// subject returns the component that an op is about.
func (o *op) subject() *store.Type {
	if o.kind == Modify {
		return o.stream.Subject
	}
	return o.stream.Type
}
