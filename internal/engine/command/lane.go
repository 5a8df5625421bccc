package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Lane is where one goroutine records.
type Lane struct {
	Buffer *Buffer
	log
	// closed diverts recording to the slow path, mustBeOpen. It is set if the lane is parked,
	// which means that its memory has been released to a mem.Idle, or if its buffer has shut it.
	closed, parked bool
	spare          mem.Idle[log]
	_              [64]byte // keeps two workers' lanes off one cache line
}

// reset empties the lane, and parks its memory if there is much.
func (l *Lane) reset() {
	if l.parked {
		return
	}
	used := mem.SizeOf[op](len(l.ops)) + mem.SizeOf[Entity](len(l.targets))
	size := mem.Held(l.ops) + mem.Held(l.targets)
	for _, s := range l.used {
		used, size = used+s.Len()*int(s.Layout.Size), size+s.Bytes()
		s.Truncate(0)
		s.waiting = s.waiting[:0]
		l.streams[s.Type.ID] = nil
		l.recent[recentSlot(s.key)] = nil
		s.edge = edge{}
	}
	clear(l.queries)
	l.ops = l.ops[:0]
	l.targets = l.targets[:0]
	l.used = l.used[:0]
	l.segments = l.segments[:0]
	l.queries = l.queries[:0]
	l.settings = l.settings[:0]
	l.serial = 0
	l.end = 0
	l.size = max(l.size, size)
	l.begin(-1)
	l.parked = l.spare.Park(&l.log, used, l.size)
	l.closed, l.order = l.parked, -1
}

// wake undoes the parking.
func (l *Lane) wake() {
	if !l.parked {
		return
	}
	l.spare.Resume(&l.log)
	l.parked = false
	l.closed = l.shut()
	if len(l.segments) == 0 {
		l.begin(-1)
	}
}

// shut reports whether recording here is a mistake at present.
func (l *Lane) shut() bool {
	return l.Buffer.playing || l.Buffer.parallel != nil && l == l.Buffer.Main()
}

func (l *Lane) mustBeOpen() {
	if l.closed {
		l.open()
	}
}

func (l *Lane) open() {
	switch guard := &l.Buffer.Store.Guard; {
	case l.Buffer.playing:
		guard.Fail("a command for a buffer that is being played back", "record it in other Commands, such as a field of the observer")
	case l.shut():
		guard.Fail("a command without For in UpdateParallel", "all workers share the field; record in Cmd.For(c), which keeps the order of chunks")
	}
	l.wake()
}

func (l *Lane) begin(order int) {
	l.order, l.floor = order, len(l.ops)
	l.segments = append(l.segments, segment{order, len(l.ops), len(l.targets)})
}

// Stream returns the stream of a type. A command's values are written there
// first, and the command is pushed straight after.
func (l *Lane) Stream(t *store.Type) *Stream {
	if !l.closed && int(t.ID) < len(l.streams) && l.streams[t.ID] != nil {
		return l.streams[t.ID]
	}
	return l.openStream(t)
}

func (l *Lane) openStream(t *store.Type) *Stream {
	l.mustBeOpen()
	for int(t.ID) >= len(l.idle) {
		l.streams = append(l.streams, nil)
		l.idle = append(l.idle, nil)
	}
	s := l.idle[t.ID]
	if s == nil {
		s = &Stream{Vec: layout.Vec{Layout: t.Value}, Type: t, Traits: t.Traits, key: mem.TypeKey(t.Value.Type)}
	}
	s.refs, _ = t.Value.Direct()
	s.buffer = l.Buffer
	if !s.Has(store.Special) {
		l.recent[recentSlot(s.key)] = s
	}
	if probe := l.Buffer.Store.Probe; probe != nil {
		s.Site = probe.Site()
	}
	l.streams[t.ID] = s
	l.idle[t.ID] = s
	l.used = append(l.used, s)
	return s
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
	if l.closed || !l.Usable(e) || values > 0 && s.Has(store.Refs) {
		l.vet(kind, s, values, e)
	}
	if values > 0 && s.Layout.Deep() {
		l.detach(s, 1, false)
	}
	l.extend(kind, s, 0, values, 1)
	l.targets = append(l.targets, e)
}

// PushTarget is Push for a command that has no type.
func (l *Lane) PushTarget(kind Kind, other, e Entity) {
	if l.closed || !l.Usable(e) || !l.Usable(other) {
		l.vet(kind, nil, 0, other, e)
	}
	if o := l.last(); o != nil && o.kind == kind && o.stream == nil && o.other == other {
		o.n++
	} else {
		l.push(kind, nil).other = other
	}
	l.targets = append(l.targets, e)
}

// last returns the op that a like command may extend, if there is one.
func (l *Lane) last() *op {
	if len(l.ops) > l.floor {
		return &l.ops[len(l.ops)-1]
	}
	return nil
}

// push starts an op with one target. It writes the fields in place: building the op on the
// stack and copying it would stall store-to-load forwarding.
func (l *Lane) push(kind Kind, s *Stream) *op {
	l.ops = append(l.ops, op{})
	o := &l.ops[len(l.ops)-1]
	o.stream = s
	o.kind = kind
	o.n = 1
	return o
}

func (o *op) setValues(first, count int) { o.value, o.count = int32(first), int32(count) }

// PushPair is Push for a command that involves a second entity.
func (l *Lane) PushPair(kind Kind, s *Stream, values int, e, other Entity) {
	l.vet(kind, s, values, e, other)
	l.extend(kind, s, other, values, 1)
	l.targets = append(l.targets, e)
}

// PushEach records a command for each entity. If values is not zero, they have one each, the last in s.
func (l *Lane) PushEach(kind Kind, s *Stream, values int, entities []Entity) {
	l.vet(kind, s, values, entities...)
	if len(entities) > 0 {
		if values > 0 {
			l.detach(s, values, false)
		}
		l.extend(kind, s, 0, values, len(entities))
		l.targets = append(l.targets, entities...)
	}
}

// PushSame records a command that gives each entity a copy of the last count values in s.
func (l *Lane) PushSame(kind Kind, s *Stream, count int, entities ...Entity) {
	l.vet(kind, s, count, entities...)
	l.pushSame(kind, s, count, len(entities))
	l.targets = append(l.targets, entities...)
}

// PushArg is PushSame for an Add of a component that has yet to be staged.
func (l *Lane) PushArg(arg edit.Arg, entities ...Entity) {
	l.PushSame(Add, l.Stage(arg), arg.Len, entities...)
	l.last().off = arg.Off
}

// detach deep-copies the last count values in s as far as a direct call would, so that the
// caller may reuse its memory before playback. If sharedOut is set, several entities get the
// value, and all its slices and maps are copied. Otherwise only the elements of a bundle's
// buffers are.
func (l *Lane) detach(s *Stream, count int, sharedOut bool) {
	if count == 0 || !s.Layout.Deep() {
		return
	}
	first := s.Len() - count
	if sharedOut || s.Type.Kind == store.Shared || s.Bundle != nil && s.Bundle.Varies {
		s.Layout.Unshare(s.At(first), count)
		return
	}
	for i := 0; s.Bundle != nil && i < len(s.Bundle.Fields); i++ {
		for f, k := &s.Bundle.Fields[i], first; f.Type.Kind == store.Buffer && k < s.Len(); k++ {
			if arg := f.Arg(s.At(k)); arg.Len > 0 {
				elements := l.Stage(arg)
				*mem.As[mem.SliceHeader](mem.Add(s.At(k), f.Offset)) = mem.SliceHeader{Data: elements.At(elements.Len() - arg.Len), Len: arg.Len, Cap: arg.Len}
			}
		}
	}
}

func (l *Lane) pushSame(kind Kind, s *Stream, count, n int) {
	l.detach(s, count, n != 1 || s.Type.Kind != store.Buffer)
	l.ops = append(l.ops, op{stream: s, kind: kind, same: true, n: int32(n), value: int32(s.Len() - count), count: int32(count)})
}

// extend adds n targets to the last op if it is alike, and otherwise to a new one.
func (l *Lane) extend(kind Kind, s *Stream, other Entity, values, n int) {
	if o := l.last(); o != nil && o.kind == kind && o.stream == s && o.other == other && !o.same {
		o.n += int32(n)
		return
	}
	o := l.push(kind, s)
	o.other, o.n = other, int32(n)
	if values > 0 {
		o.setValues(s.Len()-values, 1)
	}
}

// Placeholder returns a new placeholder.
func (l *Lane) Placeholder() Entity {
	if l.serial == l.end {
		l.claimSerials()
	}
	l.serial++
	return entity.Placeholder(l.serial-1, l.Buffer.ticket)
}

func (l *Lane) claimSerials() {
	const block = 64
	l.end = l.Buffer.serials.Add(block)
	l.serial = l.end - block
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
		l.detach(s, n, false)
		l.extend(Spawn, s, 0, n, n)
	}
	return l.create(n)
}

// InstantiateOne records the creation of one copy.
func (l *Lane) InstantiateOne(prefab Entity) Entity {
	l.mustBeOpen()
	e := l.Placeholder()
	l.PushTarget(Instantiate, prefab, e)
	return e
}

// Instantiate records the creation of n copies. The result lasts until the next command.
func (l *Lane) Instantiate(prefab Entity, n int) []Entity {
	l.vet(Instantiate, nil, 0, prefab)
	l.extend(Instantiate, nil, prefab, 0, n)
	return l.create(n)
}

// PushRemoval records one part of the change that the next ChangeAll makes.
func (l *Lane) PushRemoval(t *store.Type) { l.pushSame(PartRemove, l.Stream(t), 0, 0) }

// PushAddition is like PushRemoval. The caller has vetted the component.
func (l *Lane) PushAddition(arg edit.Arg) {
	l.pushSame(PartAdd, l.Stage(arg), arg.Len, 0)
	l.last().off = arg.Off
}

// PushAll records a command for the entities that q will match at playback.
func (l *Lane) PushAll(kind Kind, s *Stream, q *query.Query) {
	l.mustBeOpen()
	f := frozen{query: q, settings: len(l.settings)}
	l.settings, f.since = q.Freeze(l.settings)
	l.ops = append(l.ops, op{stream: s, other: Entity(len(l.queries)), kind: kind, same: true})
	l.queries = append(l.queries, f)
}
