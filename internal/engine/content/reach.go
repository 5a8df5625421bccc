package content

import (
	"math"

	"github.com/weft/weft/internal/engine/store"
)

// Indexing every reference would slow down a scene that loads whole, which may never
// unload a section. So a whole draft notes only the range of ids that each span
// refers to, and the index reads a span when a section in that range first loads again.

// reach is the range of ids, outside itself, that a span's components referred to on loading.
type reach struct{ span, lo, hi int32 }

// measuresReach reports whether the draft notes the reach of its spans.
func (d *Draft) measuresReach() bool { return d.Whole() && len(d.sections) > 1 }

// measure widens the reach of a span by some of its rows.
func (d *Draft) measure(span int, run store.Run) {
	r, own := reach{int32(span), math.MaxInt32, -1}, d.outline.spans[span]
	if n := len(d.reaches) - 1; n >= 0 && d.reaches[n].span == r.span {
		r = d.reaches[n]
		d.reaches = d.reaches[:n]
	}
	see := func(ref Entity) {
		if id := int32(ref.Index()); ref != 0 && !own.has(int(id)) {
			r.lo, r.hi = min(r.lo, id), max(r.hi, id)
		}
	}
	for i := range run.Table.Cols {
		switch col := &run.Table.Cols[i]; {
		case callsMethods(col.Type):
			r.lo, r.hi = 0, math.MaxInt32 // only its method knows, and that waits for the rehearsal
		case col.Has(store.Refs):
			_ = visitRun(col, run, see) // it calls no method, and cannot fail
		}
	}
	if r.lo <= r.hi {
		d.reaches = append(d.reaches, r)
	}
}

// readReaching reads the unread spans that may refer to the entities of a draft.
func (r *referrers) readReaching(d *Draft) error {
	spans := r.in.outline.spans
	last := spans[d.spans[len(d.spans)-1]]
	lo, hi := int32(spans[d.spans[0]].First), int32(last.First+last.Rows-1)
	for i := len(r.unread) - 1; i >= 0; i-- {
		if r.unread[i].hi < lo || r.unread[i].lo > hi {
			continue
		}
		if err := r.readRuns(r.referring(r.in.living([]int{int(r.unread[i].span)}), 0)); err != nil {
			return err
		}
		n := len(r.unread) - 1
		r.unread[i] = r.unread[n]
		r.unread = r.unread[:n]
	}
	return nil
}
