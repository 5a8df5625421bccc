package world

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Change applies a change to a list of entities.
func (c *Core) Change(op string, change edit.Change, entities []Entity) {
	c.beginChange(op, change)
	batch := c.Select(op, nil, entities)
	for _, arg := range change.Add {
		c.mustHave(batch, op, arg.Type, true)
	}
	c.editor.Change(batch, change)
	c.End()
}

// ChangeAll applies a change to the entities that match a query.
func (c *Core) ChangeAll(op string, change edit.Change, q *query.Query) {
	c.Own(op, q)
	c.beginChange(op, change)
	c.editor.Change(q.Select(), change)
	c.End()
}

func (c *Core) beginChange(op string, change edit.Change) {
	c.Begin(op)
	if probe := c.Store.Probe; probe != nil {
		for _, t := range change.Remove {
			probe.Calling(op, t, 0)
		}
		for _, arg := range change.Add {
			probe.Calling(op, arg.Type, 0)
		}
	}
}

// DestroyAll destroys the entities that match a query.
func (c *Core) DestroyAll(q *query.Query) {
	const op = "DestroyAll"
	c.Begin(op)
	c.editor.Destroy(c.Own(op, q).Select())
	c.End()
}

// SetActive activates or deactivates entities and their linked groups.
func (c *Core) SetActive(active bool, entities []Entity) {
	c.Begin("SetActive")
	c.editor.SetActive(c.Select("SetActive", c.Store.Types.Inactive, entities), active)
	c.End()
}

// Select returns a batch of the entities, which must be alive. If t is not nil
// they are to be given one, so those that linger must have it already.
func (c *Core) Select(op string, t *store.Type, entities []Entity) *store.Batch {
	batch := c.Store.NewBatch()
	if rest := batch.Select(entities); len(rest) > 0 {
		c.failDead(op, t, rest[0])
	}
	if t != nil {
		c.mustHave(batch, op, t, true)
	}
	return batch
}

// mustHave panics if a selected entity lacks t, or if onlyDead is set, a lingering one.
func (c *Core) mustHave(batch *store.Batch, op string, t *store.Type, onlyDead bool) {
	for i := range batch.Groups {
		if g := &batch.Groups[i]; (g.Table.Has(store.Lingering) || !onlyDead) && g.Table.Column(t) == nil {
			row, _ := g.Rows.Run(0)
			c.Holding(op, t, g.Table.Chunks[g.Chunk].Entities()[row])
		}
	}
}

// AddEachQuickly is a short cut that gives each entity its own value. It moves the
// rows as playback would, which takes a list that is too short to count as a whole chunk.
func (c *Core) AddEachQuickly(batch *store.Batch, t *store.Type, entities []Entity, values mem.Ptr) bool {
	if !c.Unwatched() || t.Has(store.Checked|store.NotBytes) || len(entities) > store.Rows/2 {
		return false
	}
	// Both lists may be a chunk's own, which the move overwrites.
	var room [store.Rows / 2]Entity
	entities = append(room[:0], entities...)
	s, staged := c.Store, c.Staging().Stage(edit.Arg{Type: t, Data: values, Len: len(entities)})
	for i := range batch.Groups {
		g := &batch.Groups[i]
		g.To = c.editor.With(g.Table, edit.Arg{Type: t})
	}
	batch.Apply()
	first := staged.Len() - len(entities)
	for i, e := range entities {
		at := s.Find(e)
		at.Table.Column(t).Put(at.Chunk, at.Row, staged.At(first+i), s.Now())
	}
	staged.Truncate(first)
	s.Settle()
	return true
}
