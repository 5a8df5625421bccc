package command

import (
	"github.com/weft/weft/internal/edit"
	"github.com/weft/weft/internal/entity"
	"github.com/weft/weft/internal/layout"
	"github.com/weft/weft/internal/query"
	"github.com/weft/weft/internal/store"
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
}

type segment struct{ order, op, target int }

// frozen is a query with its filters as they were when a command was recorded.
type frozen struct {
	query    *query.Query
	since    store.Version
	settings int // where they start in log.settings
}

type log struct {
	ops      []op
	targets  []Entity
	streams  []*Stream // by type id; nil unless used since the last reset
	idle     []*Stream // by type id; all that exist
	used     []*Stream
	segments []segment
	queries  []frozen
	settings []query.Only

	order       int // of the open segment
	floor       int // its first op; none before it may be extended
	serial, end uint32
}

// Lane is where one goroutine records.
type Lane struct {
	Buffer *Buffer
	log
	closed bool
	parked []*Stream
	_      [64]byte // keeps two workers' lanes off one cache line
}

func (l *Lane) reset() {
	for _, s := range l.used {
		s.Truncate(0)
		l.streams[s.Type.ID] = nil
	}
	clear(l.queries)
	l.ops, l.targets, l.used, l.segments = l.ops[:0], l.targets[:0], l.used[:0], l.segments[:0]
	l.queries, l.settings, l.serial, l.end = l.queries[:0], l.settings[:0], 0, 0
	l.begin(-1)
}

func (l *Lane) begin(order int) {
	l.order, l.floor = order, len(l.ops)
	l.segments = append(l.segments, segment{order, len(l.ops), len(l.targets)})
}

// Stream returns the stream of a type. A command's values are written there
// first, and the command is pushed straight after.
func (l *Lane) Stream(t *store.Type) *Stream {
	if int(t.ID) < len(l.streams) && l.streams[t.ID] != nil {
		return l.streams[t.ID]
	}
	return l.openStream(t)
}

func (l *Lane) openStream(t *store.Type) *Stream {
	l.mustBeOpen()
	for int(t.ID) >= len(l.idle) {
		l.streams, l.idle = append(l.streams, nil), append(l.idle, nil)
	}
	s := l.idle[t.ID]
	if s == nil {
		s = &Stream{Vec: layout.Vec{Layout: t.Value}, Type: t}
	}
	if probe := l.Buffer.Store.Probe; probe != nil {
		s.Site = probe.Site()
	}
	l.streams[t.ID], l.idle[t.ID], l.used = s, s, append(l.used, s)
	return s
}

func (l *Lane) mustBeOpen() {
	if l.closed {
		l.Buffer.Store.Guard.Fail("a command without For in UpdateParallel", "all workers share the field; record in Cmd.For(c), which keeps the order of chunks")
	}
}

// usable reports whether e is anything but another buffer's placeholder.
func (l *Lane) usable(e Entity) bool {
	return !entity.IsPlaceholder(e) || entity.HasTicket(e, l.Buffer.ticket)
}

// vet panics if a command would hold a placeholder that playback could not
// resolve, among the entities or the last count values of s.
func (l *Lane) vet(kind Kind, s *Stream, count int, entities ...Entity) {
	l.mustBeOpen()
	floor := l.floor
	l.Seal() // if this panics, the values stay behind in the stream, and belong to no op
	for _, e := range entities {
		if !l.usable(e) {
			l.Buffer.Store.Guard.RefusePlaceholder(kind.String(), e)
		}
	}
	if count > 0 && s.Layout.Refs {
		l.VetArg(kind.String(), edit.Arg{Type: s.Type, Data: s.At(s.Len() - count), Len: count})
	}
	l.floor = floor
}

// VetArg panics if the values of a component hold a placeholder that playback could not resolve.
func (l *Lane) VetArg(op string, arg edit.Arg) {
	for i, value := 0, arg.Type.Value; i < arg.Len && value.Refs; i++ {
		if e, hidden := value.Placeholder(value.At(arg.Data, i), l.Buffer.ticket); e != 0 {
			guard := &l.Buffer.Store.Guard
			if hidden && l.usable(e) {
				guard.Fail(op+" with "+e.String(), "%v", edit.HiddenError(arg.Type))
			}
			guard.RefusePlaceholder(op+"["+arg.Type.Name+"]", e)
		}
	}
}

// Seal keeps later commands from extending the last op.
func (l *Lane) Seal() { l.floor = len(l.ops) }

// Stage copies the arg.Len values of a component to its stream.
func (l *Lane) Stage(arg edit.Arg) *Stream {
	s := l.Stream(arg.Type)
	if arg.Len > 0 {
		s.Layout.CopyN(s.Extend(arg.Len), arg.Data, arg.Len)
	}
	return s
}

// Push records a command for one entity. If values is 1, its value is the last in s.
func (l *Lane) Push(kind Kind, s *Stream, values int, e Entity) {
	if l.closed || !l.usable(e) || values > 0 && s.Layout.Refs {
		l.vet(kind, s, values, e)
	}
	l.extend(kind, s, 0, values, 1)
	l.targets = append(l.targets, e)
}

// PushPair is Push for a command that involves a second entity.
func (l *Lane) PushPair(kind Kind, s *Stream, values int, e, other Entity) {
	l.vet(kind, s, values, e, other)
	l.extend(kind, s, other, values, 1)
	l.targets = append(l.targets, e)
}

// PushEach records a command for each entity. If values is not zero, they have one each, the last in s.
func (l *Lane) PushEach(kind Kind, s *Stream, values int, entities []Entity) {
	l.vet(kind, s, values, entities...)
	l.extend(kind, s, 0, values, len(entities))
	l.targets = append(l.targets, entities...)
}

// PushSame records a command that gives each entity a copy of the last count values in s.
func (l *Lane) PushSame(kind Kind, s *Stream, count int, entities ...Entity) {
	l.vet(kind, s, count, entities...)
	l.pushSame(kind, s, count, len(entities))
	l.targets = append(l.targets, entities...)
}

func (l *Lane) pushSame(kind Kind, s *Stream, count, n int) {
	l.ops = append(l.ops, op{stream: s, kind: kind, same: true, n: int32(n), value: int32(s.Len() - count), count: int32(count)})
}

// extend adds n targets to the last op if it is alike, and otherwise to a new one.
func (l *Lane) extend(kind Kind, s *Stream, other Entity, values, n int) {
	if len(l.ops) > l.floor {
		if o := &l.ops[len(l.ops)-1]; o.kind == kind && o.stream == s && o.other == other && !o.same {
			o.n += int32(n)
			return
		}
	}
	o := op{stream: s, other: other, kind: kind, n: int32(n)}
	if values > 0 {
		o.value, o.count = int32(s.Len()-values), 1
	}
	l.ops = append(l.ops, o)
}

// Placeholder returns a new placeholder.
func (l *Lane) Placeholder() Entity {
	if l.serial == l.end {
		const block = 64
		l.end = l.Buffer.serials.Add(block)
		l.serial = l.end - block
	}
	l.serial++
	return entity.Placeholder(l.serial-1, l.Buffer.ticket)
}

// create logs n new placeholders as the targets of the last op, and returns them.
func (l *Lane) create(n int) []Entity {
	for range n {
		l.targets = append(l.targets, l.Placeholder())
	}
	return l.targets[len(l.targets)-n:]
}

// Spawn records the creation of an entity with no components.
func (l *Lane) Spawn() Entity {
	l.mustBeOpen()
	l.extend(Spawn, nil, 0, 0, 1)
	return l.create(1)[0]
}

// SpawnBundles records the creation of n entities from the last n bundle values
// in s, or if same is set, from the last one. The result lasts until the next command.
func (l *Lane) SpawnBundles(s *Stream, n int, same bool) []Entity {
	if same {
		l.vet(Spawn, s, 1)
		l.pushSame(Spawn, s, 1, n)
	} else {
		l.vet(Spawn, s, n)
		l.extend(Spawn, s, 0, n, n)
	}
	return l.create(n)
}

// Instantiate records the creation of n copies. The result lasts until the next command.
func (l *Lane) Instantiate(prefab Entity, n int) []Entity {
	if l.closed || !l.usable(prefab) {
		l.vet(Instantiate, nil, 0, prefab)
	}
	l.extend(Instantiate, nil, prefab, 0, n)
	return l.create(n)
}

// PushPart records one part of the change that the next ChangeAll makes. Its
// values are the last count in s, and the caller has vetted them.
func (l *Lane) PushPart(kind Kind, s *Stream, count int) { l.pushSame(kind, s, count, 0) }

// PushAll records a command for the entities that q will match at playback.
func (l *Lane) PushAll(kind Kind, s *Stream, q *query.Query) {
	l.mustBeOpen()
	f := frozen{query: q, settings: len(l.settings)}
	l.settings, f.since = q.Freeze(l.settings)
	l.ops = append(l.ops, op{stream: s, other: Entity(len(l.queries)), kind: kind, same: true})
	l.queries = append(l.queries, f)
}
