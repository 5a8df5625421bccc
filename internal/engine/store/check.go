package store

import (
	"errors"
	"fmt"

	"github.com/weft/weft/internal/engine/mem"
)

// Check verifies the invariants that hold between series of changes.
func (s *Store) Check() error {
	entities, chunks := 0, 0
	blocks := map[mem.Ptr]bool{}
	for i, t := range s.Tables {
		if t.Index != i || t.Serial == 0 || i > 0 && t.Serial <= s.Tables[i-1].Serial || (s.tables[t.key] == t) == t.retired {
			return fmt.Errorf("table %v is not listed in order", t)
		}
		if err := s.checkTable(t, blocks); err != nil {
			return fmt.Errorf("table %v: %w", t, err)
		}
		if t.retired && len(t.Chunks) > 0 || !t.retired && t.Len == 0 && !t.emptied {
			return fmt.Errorf("table %v is retired with rows, or empty and never to be retired", t)
		}
		entities += t.Len
		chunks += len(t.Chunks)
	}
	if entities != s.Entities.Len() {
		return fmt.Errorf("the tables have %d rows for %d entities", entities, s.Entities.Len())
	}
	if inUse := len(s.chunks) - len(s.freeChunks); chunks != inUse {
		return fmt.Errorf("the tables have %d chunks for %d ids", chunks, inUse)
	}
	for _, e := range s.Entities.View().Free {
		if _, alive := s.Entities.Locate(e); alive {
			return fmt.Errorf("entity %v is both free and alive", e)
		}
	}
	for _, typ := range s.Types.All() {
		for id, block := range typ.Directory {
			if block != nil && (s.chunks[id].table == nil || s.chunks[id].table.Column(typ) == nil) {
				return fmt.Errorf("the directory of %s has a block that is gone", typ.Name)
			}
		}
	}
	if len(s.untidy) > 0 {
		return errors.New("a change was left unfinished")
	}
	return nil
}

func (s *Store) checkTable(t *Table, blocks map[mem.Ptr]bool) error {
	rows := 0
	for i := range t.Chunks {
		c := &t.Chunks[i]
		rows += int(c.Len)
		switch {
		case c.Cap == 0 || c.Len > c.Cap || c.Len == 0 && len(t.Chunks) > 1:
			return fmt.Errorf("chunk %d has %d rows of %d", i, c.Len, c.Cap)
		case c.Len <= Rows/2 && i < len(t.Chunks)-1:
			return fmt.Errorf("chunk %d of %d has only %d rows", i, len(t.Chunks), c.Len)
		case t.vacant && (c.Len > 0 || t.hasRoom()):
			return errors.New("its vacant chunk is in use")
		case c.Len < Rows && !t.vacant && (i < t.fill || t.open[i/64]>>(i%64)&1 == 0):
			return fmt.Errorf("the room in chunk %d has been forgotten", i)
		case c.arrived > t.arrived || c.restored > t.restored || c.order > s.Now():
			return fmt.Errorf("the stamps of chunk %d are out of order", i)
		}
		for row, e := range c.Entities() {
			if s.Find(e) != (Place{t, i, row}) {
				return fmt.Errorf("the entity table does not find %v in row %d of chunk %d", e, row, i)
			}
		}
	}
	if rows != t.Len {
		return fmt.Errorf("it counts %d rows and has %d", t.Len, rows)
	}
	for i := range t.Cols {
		if err := t.Cols[i].check(t, s.Now(), blocks); err != nil {
			return fmt.Errorf("column %s: %w", t.Cols[i].Type.Name, err)
		}
	}
	return nil
}

func (c *Column) check(t *Table, now Version, blocks map[mem.Ptr]bool) error {
	if len(c.Blocks) != len(t.Chunks) || c.Type.Has(Enableable) && len(c.flags) != len(t.Chunks) {
		return fmt.Errorf("it has %d blocks for %d chunks", len(c.Blocks), len(t.Chunks))
	}
	if v := c.Shared; v != nil && (c.Type.values[v.Key] != v || string(c.Type.Value.AppendKey(nil, v.Data)) != v.Key) {
		return errors.New("its shared value has been written to")
	}
	for i, b := range c.Blocks {
		if b.version > now {
			return fmt.Errorf("block %d is stamped in the future", i)
		}
		if id := t.Chunks[i].ID; c.Type.indexed && (int(id) >= len(c.Type.Directory) || c.Type.Directory[id] != b.Data) {
			return fmt.Errorf("the directory lacks block %d", i)
		}
		if c.Type.Cell.Size == 0 {
			continue
		}
		if blocks[b.Data] {
			return fmt.Errorf("block %d is in use twice", i)
		}
		blocks[b.Data] = true
		if chunk := &t.Chunks[i]; c.Stride > 0 && c.Type.Cell.HasPointers() && chunk.Len < chunk.Cap &&
			c.Type.Cell.Retains(c.Cell(i, int(chunk.Len)), int(chunk.Cap-chunk.Len)) {
			return fmt.Errorf("an unused row of block %d keeps memory alive", i)
		}
	}
	return nil
}
