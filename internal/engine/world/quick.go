package world

import (
	"reflect"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// These are short cuts through the commonest direct calls. Each gives up, having
// done nothing, if a type is store.Special or tracked, anyone is watching, or anything is
// amiss. The full path then makes the same change, or reports the mistake.

// Unwatched reports whether the structure may change, and no observer or probe needs to know.
func (c *Core) Unwatched() bool {
	return store.ShortCuts && c.Store.Guard.Free() && c.editor.Watch == nil && c.Store.Probe == nil
}

// plain returns the type of the value at p, if that is known and the value can be stored as it is.
func (c *Core) plain(rt reflect.Type, p mem.Ptr) *store.Type {
	t := c.Store.Types.Seen(rt)
	if t == nil || t.Has(store.Checked) && (t.Has(store.Special|store.Tracked) || holdsPlaceholder(t, p)) {
		return nil
	}
	return t
}

func holdsPlaceholder(t *store.Type, p mem.Ptr) bool {
	offsets, _ := t.Value.Direct()
	for _, offset := range offsets {
		if entity.IsPlaceholder(*mem.As[Entity](mem.Add(p, offset))) {
			return true
		}
	}
	return false
}

// AddQuickly gives an entity a component that it lacks, and returns the cell
// for the value at p, or nil. The caller writes it and then settles the store.
func (c *Core) AddQuickly(rt reflect.Type, e Entity, p mem.Ptr) mem.Ptr {
	s := c.Store
	t, at := c.plain(rt, p), s.Find(e)
	if t == nil || at.Table == nil || !c.Unwatched() || at.Table != t.Gain.From && !s.Learn(t, at.Table, false) {
		return nil
	}
	at = s.Move(e, at, t.Gain.To, t.Gain.Gained)
	return t.Gain.Gained.Cell(at.Chunk, at.Row)
}

// SpawnQuickly creates an entity from the bundle value at p, or returns zero.
func (c *Core) SpawnQuickly(b *edit.Bundle, p mem.Ptr) Entity {
	t, parts := b.Plain(c.Store)
	if t == nil || !c.Unwatched() {
		return 0
	}
	e := c.Store.CreateFrom(t, parts, p)
	c.Store.Settle()
	return e
}

// SpawnCopiesQuickly is SpawnQuickly for n entities, and reports whether it did.
func (c *Core) SpawnCopiesQuickly(b *edit.Bundle, p mem.Ptr, n int) bool {
	t, parts := b.Plain(c.Store)
	switch {
	case t == nil || !c.Unwatched() || n < 1 || n > mostAtOnce:
		return false
	case n == 1:
		c.Store.CreateFrom(t, parts, p)
	default:
		c.Store.CreateCopies(t, parts, p, n)
	}
	c.Store.Settle()
	return true
}

// SetQuickly stamps an entity's component and returns its cell for the value at p, or nil.
func (c *Core) SetQuickly(rt reflect.Type, e Entity, p mem.Ptr) mem.Ptr {
	s := c.Store
	t, at := c.plain(rt, p), s.Find(e)
	if !store.ShortCuts || t == nil || at.Table == nil || s.Guard.Busy() != store.Idle || s.Probe != nil {
		return nil
	}
	col := at.Table.Column(t)
	if col == nil || col.Has(store.Followed) {
		return nil
	}
	col.Blocks[at.Chunk].Stamp(s.Now())
	return col.Cell(at.Chunk, at.Row)
}

// RemoveQuickly takes a component from an entity, and reports whether it did.
func (c *Core) RemoveQuickly(rt reflect.Type, e Entity) bool {
	s := c.Store
	t, at := s.Types.Seen(rt), s.Find(e)
	if t == nil || at.Table == nil || !c.Unwatched() || at.Table != t.Loss.From && !s.Learn(t, at.Table, true) {
		return false
	}
	s.Move(e, at, t.Loss.To, nil)
	s.Settle()
	return true
}

// DestroyQuickly destroys an entity that takes no other with it, and reports whether it did.
func (c *Core) DestroyQuickly(e Entity) bool {
	s := c.Store
	at := s.Find(e)
	if at.Table == nil || !c.Unwatched() || !c.editor.AllAlone(at.Table) && !c.editor.Alone(e, at.Table) {
		return false
	}
	s.Drop(e, at)
	s.Settle()
	return true
}

// Setting up a batch costs more than a change to a few entities, so a query that matches just one chunk goes without.

func (c *Core) soleChunk(q *query.Query) *store.Table {
	if q == nil || q.Store != c.Store || !c.Unwatched() {
		return nil
	}
	return q.SoleChunk()
}

// AddAllQuickly gives the value at p to matching entities that lack its type, and reports whether it did.
func (c *Core) AddAllQuickly(rt reflect.Type, q *query.Query, p mem.Ptr) bool {
	s := c.Store
	t, from := c.plain(rt, p), c.soleChunk(q)
	if t == nil || from == nil || t.Has(store.NotBytes) || from != t.Gain.From && !s.Learn(t, from, false) {
		return false
	}
	n, col := from.Len, t.Gain.Gained
	chunk := s.Relabel(from, 0, t.Gain.To)
	mem.Repeat(col.Cell(chunk, 0), p, col.Stride, n)
	s.Settle()
	return true
}

// RemoveAllQuickly takes a component from the matching entities, and reports whether it did.
func (c *Core) RemoveAllQuickly(rt reflect.Type, q *query.Query) bool {
	s := c.Store
	t, from := s.Types.Seen(rt), c.soleChunk(q)
	if t == nil || from == nil || from != t.Loss.From && !s.Learn(t, from, true) {
		return false
	}
	s.Relabel(from, 0, t.Loss.To)
	s.Settle()
	return true
}

// DestroyAllQuickly destroys matching entities that take no others with them, and reports whether it did.
func (c *Core) DestroyAllQuickly(q *query.Query) bool {
	from := c.soleChunk(q)
	if from == nil || !c.editor.AllAlone(from) {
		return false
	}
	c.Store.Relabel(from, 0, nil)
	c.Store.Settle()
	return true
}
