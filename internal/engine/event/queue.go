package event

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// queue is a list of events that gives back the memory of a burst.
type queue struct {
	layout.Vec
	idle mem.Idle[layout.Vec]
}

func newQueue(l *layout.Layout) queue { return queue{Vec: layout.Vec{Layout: l}} }

// extend adds n > 0 events, which the caller writes, and returns the first.
func (q *queue) extend(n int) mem.Ptr {
	if q.Len() == 0 {
		q.resume()
	}
	return q.Extend(n)
}

func (q *queue) resume() { q.idle.Resume(&q.Vec) }

// drop drops the first n events.
func (q *queue) drop(n int) {
	l, used := q.Layout, q.Len()*int(q.Layout.Size)
	q.Shift(n)
	switch {
	case q.Len() == 0:
		q.idle.Park(&q.Vec, used, q.Bytes())
		q.Layout = l
	case q.Bytes() > mem.Small && used < q.Bytes()/16:
		old := q.Vec
		q.Vec = layout.Vec{Layout: l}
		l.CopyN(q.Extend(old.Len()), old.At(0), old.Len())
	}
}
