package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// A job does not see its own writes. From one run to the next the numbers take
// care of that. Within a run, its stamp hides whether the block had changed
// before, so a job that writes a type and also filters by it keeps a note.

func (o *Owner) watches(t *store.Type) bool {
	return slices.ContainsFunc(o.Queries, func(q *Query) bool {
		return slices.ContainsFunc(q.Fields, func(f *Field) bool { return f.Type == t && f.Role == Changed })
	})
}

// noteOwnWrite is called before the owner stamps a block.
func (o *Owner) noteOwnWrite(b *store.Block) {
	if b.Version > o.Last {
		return
	}
	if o.own == nil {
		o.own = map[*store.Block]bool{}
	}
	o.own[b] = true
}

// changedByOthers reports whether a block has a stamp after since that is not just the running owner's.
func (o *Owner) changedByOthers(b *store.Block, since store.Version) bool {
	return b.Version > since && (len(o.own) == 0 || since != o.Last || !o.own[b])
}

// Leave ends a run of the owner. Its queries are then those of outside code, which stamps with *now.
func (o *Owner) Leave(now *store.Version) {
	o.Phase, o.Now = Outside, now
	if len(o.own) > 0 {
		clear(o.own)
	}
}
