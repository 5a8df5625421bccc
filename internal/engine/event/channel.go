// Package event keeps the queues of typed events between jobs.
//
// A channel is a window on an endless sequence, and each reader has its own
// position in that sequence. Events leave the window once no reader holds them.
package event

import (
	"slices"
	"weak"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// Channel holds the events of one type.
type Channel struct {
	Name   string
	Layout *layout.Layout

	events queue
	first  uint64 // the position of the first event in the window
	// floor is where a reader starts if it is new or has been idle for too long: at the oldest
	// event that a simulating system has yet to read. Other readers must not affect it, since
	// results would then depend on presentation, and on when the garbage collector drops a reader.
	floor   uint64
	readers []weak.Pointer[Reader]
}

// NewChannel returns an empty channel.
func NewChannel(l *layout.Layout) *Channel {
	return &Channel{Name: l.Type.String(), Layout: l, events: newQueue(l)}
}

func (c *Channel) end() uint64 { return c.first + uint64(c.events.Len()) }

// Sent returns the number of events that have ever been sent.
func (c *Channel) Sent() uint64 { return c.end() }

// Held returns the number of events in the window.
func (c *Channel) Held() int { return c.events.Len() }

// Reader is one consumer's position in a channel. The channel refers to it weakly.
type Reader struct {
	holds    func(idle int) bool
	presents *bool

	channel *Channel
	cursor
	limit  uint64 // the end of the present run's events
	inside bool   // a run is in progress
}

type cursor struct {
	next         uint64
	idle, missed int
}

// NewReader returns a reader. holds reports whether events are still kept for it after it has
// been idle for so many updates. presents is set for presentation, which Restore does not
// rewind.
func (c *Channel) NewReader(holds func(idle int) bool, presents *bool) *Reader {
	r := &Reader{holds: holds, presents: presents, channel: c, cursor: cursor{next: c.floor}}
	c.readers = append(c.readers, weak.Make(r))
	return r
}

// Channel returns the channel that it reads.
func (r *Reader) Channel() *Channel { return r.channel }

// Open fixes the events that a run sees, so that it does not see its own.
func (r *Reader) Open() {
	r.limit = r.channel.end()
	r.inside = true
}

// Close ends a run.
func (r *Reader) Close(bool) { r.inside = false }

// Detach removes the reader from its channel.
func (r *Reader) Detach() {
	r.channel.readers = slices.DeleteFunc(r.channel.readers, func(w weak.Pointer[Reader]) bool { return w.Value() == r })
}

func (r *Reader) end() uint64 {
	if r.inside {
		return r.limit
	}
	return r.channel.end()
}

// Unread returns the events that the reader has not consumed.
func (r *Reader) Unread() (first mem.Ptr, n int) {
	from := max(r.next, r.channel.first) // a reader that has been detached holds nothing
	if from >= r.end() {
		return nil, 0
	}
	return r.channel.events.At(int(from - r.channel.first)), int(r.end() - from)
}

// Missed returns how many events were dropped before the reader came to them.
func (r *Reader) Missed() int { return r.missed }

// Consume moves the reader past what Unread returns.
func (r *Reader) Consume() { r.cursor = cursor{next: r.end()} }

// skipTo makes the reader miss the events before a position.
func (r *Reader) skipTo(position uint64) {
	if position > r.next {
		r.missed += int(position - r.next)
		r.next = position
	}
}

// Trim ends an update: it drops the events that no reader holds.
func (c *Channel) Trim() {
	keep := c.end()
	c.floor = keep
	var buf [8]*Reader
	away := buf[:0]
	c.readers = slices.DeleteFunc(c.readers, func(w weak.Pointer[Reader]) bool { return w.Value() == nil })
	for _, w := range c.readers {
		r := w.Value()
		if r == nil {
			continue
		}
		r.idle++
		switch {
		case !r.holds(r.idle):
			away = append(away, r)
		case *r.presents:
			keep = min(keep, r.next)
		default:
			keep = min(keep, r.next)
			c.floor = min(c.floor, r.next)
		}
	}
	for _, r := range away {
		r.skipTo(c.floor)
		keep = min(keep, r.next)
	}
	c.events.drop(int(keep - c.first))
	c.first = keep
}

// Expire hastens the return of spare memory.
func (c *Channel) Expire() { c.events.idle.Expire() }

// Reset drops every event.
func (c *Channel) Reset() { c.Restore(Snapshot{}) }

// Snapshot is an immutable copy of a channel. Its zero value is that of an unused one.
type Snapshot struct {
	events       layout.Vec
	first, floor uint64
	cursors      map[weak.Pointer[Reader]]cursor
}

// Save copies the channel.
func (c *Channel) Save() Snapshot {
	snap := Snapshot{first: c.first, floor: c.floor, cursors: make(map[weak.Pointer[Reader]]cursor, len(c.readers))}
	snap.events.CopyFrom(&c.events.Vec)
	for _, w := range c.readers {
		if r := w.Value(); r != nil {
			snap.cursors[w] = r.cursor
		}
	}
	return snap
}

// Restore makes the channel what it was at the snapshot.
func (c *Channel) Restore(snap Snapshot) {
	snap.events.Layout = c.Layout
	c.events.drop(c.events.Len())
	if snap.events.Len() > 0 {
		c.events.resume()
		c.events.CopyFrom(&snap.events)
	}
	c.first, c.floor = snap.first, snap.floor
	for _, w := range c.readers {
		was, known := snap.cursors[w]
		switch r := w.Value(); {
		case r == nil:
		case *r.presents:
			r.next = min(r.next, c.end())
			r.skipTo(c.first)
		case !known:
			r.cursor = cursor{next: c.floor}
		default:
			r.cursor = was
		}
	}
}

// A Position is where a simulating reader stands, apart from how many events have ever been sent.
type Position struct{ Unread, Idle, Missed int }

// Position returns that of one of the channel's readers.
func (snap *Snapshot) Position(r *Reader) Position {
	was := snap.cursors[weak.Make(r)]
	end := snap.first + uint64(snap.events.Len())
	return Position{int(end - max(was.next, snap.first)), was.idle, was.missed}
}

// Newest returns the last n events, and any before them that a new reader would get.
func (snap *Snapshot) Newest(n int) (first mem.Ptr, count int) {
	skip := min(snap.events.Len()-n, int(snap.floor-snap.first))
	if skip == snap.events.Len() {
		return nil, 0
	}
	return snap.events.At(skip), snap.events.Len() - skip
}

// Resumed returns a snapshot in which n events from another run follow all that c has had.
func (c *Channel) Resumed(events mem.Ptr, n int, readers map[*Reader]Position) Snapshot {
	snap := Snapshot{events: layout.Vec{Layout: c.Layout}, first: c.end(), floor: c.end(), cursors: map[weak.Pointer[Reader]]cursor{}}
	if n > 0 {
		c.Layout.CopyN(snap.events.Extend(n), events, n)
	}
	for _, w := range c.readers {
		if at, known := readers[w.Value()]; known {
			snap.cursors[w] = cursor{snap.first + uint64(max(n-at.Unread, 0)), at.Idle, at.Missed}
		}
	}
	return snap
}
