package world

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Hash digests the entities with their ids, components and links, in storage
// order, and the ids that will be issued next.
func (c *Core) Hash() uint64 {
	if guard := &c.Store.Guard; guard.Busy() == store.Running {
		guard.Refuse("Hash")
	}
	var h layout.Hasher
	for _, t := range c.Store.Tables {
		if t.Len > 0 {
			hashTable(&h, t)
		}
	}
	for _, links := range c.editor.Links.Kinds {
		for _, at := range links.All() {
			h.String(links.Type.Name)
			h.Uint(uint64(links.Entity(at, relation.Source)))
			h.Uint(uint64(links.Entity(at, relation.Target)))
			h.Values(links.Type.Value, links.Data(at), 1)
		}
	}
	for _, e := range c.Store.Entities.View().Free {
		h.Uint(uint64(e))
	}
	return h.Sum()
}

func hashTable(h *layout.Hasher, t *store.Table) {
	h.Uint(uint64(t.Len))
	cols := t.Components()
	for _, col := range cols {
		h.String(col.Type.Name)
		if col.Shared != nil {
			h.Values(col.Type.Value, col.Shared.Data, 1)
		}
	}
	for chunk := range t.Chunks {
		entities := t.Chunks[chunk].Entities()
		for _, e := range entities {
			h.Uint(uint64(e))
		}
		for _, col := range cols {
			hashBlock(h, col, chunk, len(entities))
		}
	}
}

func hashBlock(h *layout.Hasher, col *store.Column, chunk, n int) {
	switch typ := col.Type; typ.Kind {
	case store.Buffer:
		for row := range n {
			b := mem.As[store.BufferHeader](col.Cell(chunk, row))
			h.Uint(uint64(b.Len()))
			h.Values(typ.Value, b.Data(), b.Len())
		}
	case store.PerChunk:
		h.Values(typ.Cell, col.Cell(chunk, 0), 1)
	default:
		h.Values(typ.Cell, col.Cell(chunk, 0), n)
	}
	if col.Type.Has(store.Enableable) {
		on := store.First(n)
		on.And(col.On(chunk))
		for _, word := range on {
			h.Uint(word)
		}
	}
}
