package world

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// These are short cuts through the commonest direct calls. Each gives up, having
// done nothing, if a type is store.Checked, anyone is watching, or anything is
// amiss. The full path then makes the same change, or reports the mistake.

// Unwatched reports whether the structure may change, and no observer or probe needs to know.
func (c *Core) Unwatched() bool {
	return store.ShortCuts && c.Store.Guard.Free() && c.editor.Watch == nil && c.Store.Probe == nil
}

// AddQuickly gives an entity a component that it lacks, and returns the
// cell, or nil. The caller writes it and then settles the store.
func (c *Core) AddQuickly(rt reflect.Type, e Entity) mem.Ptr {
	s := c.Store
	t, at := s.Types.Seen(rt), s.Find(e)
	if t == nil || at.Table == nil || !c.Unwatched() || at.Table != t.Gain.From && !s.Learn(t, at.Table, false) {
		return nil
	}
	at = s.Move(e, at, t.Gain.To, t.Gain.Gained)
	return t.Gain.Gained.Cell(at.Chunk, at.Row)
}

// SetQuickly stamps an entity's component and returns its cell, or nil.
func (c *Core) SetQuickly(rt reflect.Type, e Entity) mem.Ptr {
	s := c.Store
	t, at := s.Types.Seen(rt), s.Find(e)
	if !store.ShortCuts || t == nil || t.Has(store.Checked) || at.Table == nil || s.Guard.Busy() != store.Idle || s.Probe != nil {
		return nil
	}
	col := at.Table.Column(t)
	if col == nil {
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
