// Package event keeps the queues of typed events between jobs.
//
// A channel is a window on an endless sequence, and each reader has its own
// position in that sequence. Events leave the window once no reader holds them.
package event

import (
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// Channel holds the events of one type.
type Channel struct {
	Name    string
	Events  layout.Vec
	first   uint64 // the position of Events[0]
	readers []*Reader
}

// NewChannel returns an empty channel.
func NewChannel(l *layout.Layout) *Channel {
	return &Channel{Name: l.Type.String(), Events: layout.Vec{Layout: l}}
}

func (c *Channel) end() uint64 { return c.first + uint64(c.Events.Len()) }

// Sent returns the number of events that have ever been sent.
func (c *Channel) Sent() uint64 { return c.end() }

// Reader is one consumer's position in a channel.
type Reader struct {
	// Holds reports whether events wait for the reader, which last read idle updates ago.
	Holds func(idle int) bool
	// Presents is set if a restored snapshot is not to move the reader back.
	Presents *bool

	channel *Channel
	cursor
	limit  uint64 // the end of the present run's events
	inside bool   // a run
}

type cursor struct {
	next uint64
	idle int
}

// NewReader returns a reader that starts at the oldest event still held.
func (c *Channel) NewReader() *Reader {
	r := &Reader{channel: c, cursor: cursor{next: c.first}}
	c.readers = append(c.readers, r)
	return r
}

// Open fixes the events that a run sees, so that it does not see its own.
func (r *Reader) Open() { r.limit, r.inside = r.channel.end(), true }

// Close ends a run.
func (r *Reader) Close(bool) { r.inside = false }

// Detach removes the reader from its channel.
func (r *Reader) Detach() {
	r.channel.readers = slices.DeleteFunc(r.channel.readers, func(other *Reader) bool { return other == r })
}

func (r *Reader) end() uint64 {
	if r.inside {
		return r.limit
	}
	return r.channel.end()
}

// Unread returns the events that the reader has not consumed.
func (r *Reader) Unread() (first mem.Ptr, n int) {
	from := max(r.next, r.channel.first)
	if from >= r.end() {
		return nil, 0
	}
	return r.channel.Events.At(int(from - r.channel.first)), int(r.end() - from)
}

// Missed returns how many events were dropped before the reader came to them.
func (r *Reader) Missed() int { return int(max(r.next, r.channel.first) - r.next) }

// Consume moves the reader past what Unread returns.
func (r *Reader) Consume() { r.cursor = cursor{next: r.end()} }

// Trim ends an update: it drops the events that no reader holds.
func (c *Channel) Trim() {
	keep := c.end()
	for _, r := range c.readers {
		if r.idle++; r.Holds(r.idle) {
			keep = min(keep, max(r.next, c.first))
		}
	}
	c.Events.Shift(int(keep - c.first))
	c.first = keep
}

// Reset drops every event.
func (c *Channel) Reset() { c.Restore(Snapshot{}) }

// Snapshot is an immutable copy of a channel. Its zero value is that of an unused one.
type Snapshot struct {
	events  layout.Vec
	first   uint64
	cursors map[*Reader]cursor
}

// Save copies the channel.
func (c *Channel) Save() Snapshot {
	snap := Snapshot{first: c.first, cursors: make(map[*Reader]cursor, len(c.readers))}
	snap.events.CopyFrom(&c.Events)
	for _, r := range c.readers {
		snap.cursors[r] = r.cursor
	}
	return snap
}

// Restore makes the channel what it was at the snapshot.
func (c *Channel) Restore(snap Snapshot) {
	snap.events.Layout = c.Events.Layout
	c.Events.CopyFrom(&snap.events)
	c.first = snap.first
	for _, r := range c.readers {
		if was, ok := snap.cursors[r]; *r.Presents {
			r.next = min(r.next, c.end())
		} else if r.cursor = was; !ok {
			r.next = c.first
		}
	}
}
