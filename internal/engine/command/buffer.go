// Package command records changes to a world and plays them back later.
//
// A Buffer has a Lane for each goroutine that records. A lane's log is three lists: ops, which
// are runs of similar commands; the entities that they target; and for each type a Stream of
// the values that they carry. An entity that is yet to be created is named by a placeholder.
// At a sync point the Player reads the logs in order, and applies the changes in batches.
package command

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Entity is a handle.
type Entity = store.Entity

// Recorder names the system or observer that records in a buffer. Its zero value is code outside systems.
type Recorder struct{ Kind, Name string }

// String returns a phrase such as `system "steer"`, or "" for the zero value.
func (r Recorder) String() string {
	if r.Kind == "" {
		return ""
	}
	return fmt.Sprintf("%s %q", r.Kind, r.Name)
}

// Buffer is the log of one job, or of one user outside jobs.
//
// Each worker of a parallel job records in a lane of its own, cut into a
// segment for each chunk. Playback takes the segments in chunk order, so the
// outcome does not depend on who recorded what.
type Buffer struct {
	Store *store.Store
	// World is opaque here. The typed API uses it to find its world from a lane.
	World any
	Owner Recorder
	// Skipped counts the commands whose target had died.
	Skipped int

	lanes    []*Lane      // the first is for single-threaded code
	parallel *query.Query // the query of the parallel job that is recording, or nil
	playing  bool

	ticket  uint32        // tags the placeholders that are valid in the next playback
	serials atomic.Uint32 // handed out to lanes so far
}

// tickets makes placeholders unique across buffers, playbacks and worlds.
var tickets atomic.Uint32

// NewBuffer returns an empty buffer with lanes for the given number of parallel workers.
func NewBuffer(s *store.Store, world any, workers int) *Buffer {
	b := &Buffer{Store: s, World: world, lanes: make([]*Lane, 1+workers)}
	for i := range b.lanes {
		b.lanes[i] = &Lane{Buffer: b}
		b.lanes[i].reset()
	}
	b.renew()
	return b
}

func (b *Buffer) renew() {
	b.ticket = max(tickets.Add(1)&math.MaxInt32, 1) // no placeholder of ticket 0 is usable
	b.serials.Store(0)
}

// Main returns the lane for single-threaded code.
func (b *Buffer) Main() *Lane { return b.lanes[0] }

// Fork closes the main lane while workers record for the chunks of q.
func (b *Buffer) Fork(q *query.Query) {
	b.parallel = q
	b.Main().closed = true
}

// Join undoes Fork.
func (b *Buffer) Join() {
	b.parallel = nil
	b.Main().closed = false
	b.Main().wake()
	b.Main().begin(math.MaxInt)
}

// For returns the lane in which to record for a chunk.
func (b *Buffer) For(c query.Chunk) *Lane {
	if b.parallel == nil {
		return b.lanes[0]
	}
	c.MustBeOf(b.parallel, "Commands.For")
	l := b.lanes[1+c.At.Origin]
	if n := c.Number(); l.order != n {
		l.wake()
		l.begin(n)
	}
	return l
}

// Len returns the number of commands, counting one for each target.
func (b *Buffer) Len() int {
	n := 0
	for _, l := range b.lanes {
		n += max(len(l.targets), len(l.ops))
	}
	return n
}

// shut makes recording panic until Reset, since playback reads the log in place.
func (b *Buffer) shut() {
	b.playing = true
	for _, l := range b.lanes {
		l.closed = true
	}
}

// Reset drops every command and voids the placeholders.
func (b *Buffer) Reset() {
	b.playing = false
	for _, l := range b.lanes {
		l.reset()
	}
	if b.serials.Load() > 0 {
		b.renew()
	}
}

// MoveTo hands the commands of a buffer with one lane to an empty one, so that
// recording can go on here while they are played.
func (b *Buffer) MoveTo(spare *Buffer) {
	spare.Main().wake()
	b.Main().log, spare.Main().log = spare.Main().log, b.Main().log
	b.ticket, spare.ticket = spare.ticket, b.ticket
	spare.Owner = b.Owner
	spare.serials.Store(b.serials.Swap(0))
}

// Expire hastens the return of spare memory.
func (b *Buffer) Expire() {
	for _, l := range b.lanes {
		l.spare.Expire()
	}
}

// part is a segment, ready to be played.
type part struct {
	lane    *Lane
	order   int
	ops     []op
	targets []Entity
}

// parts appends the buffer's segments in the order of playback.
func (b *Buffer) parts(parts []part) []part {
	for _, l := range b.lanes {
		for i, s := range l.segments {
			end := len(l.ops)
			if i+1 < len(l.segments) {
				end = l.segments[i+1].op
			}
			if end > s.op {
				parts = append(parts, part{l, s.order, l.ops[s.op:end], l.targets[s.target:]})
			}
		}
	}
	slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(a.order, b.order) })
	return parts
}
