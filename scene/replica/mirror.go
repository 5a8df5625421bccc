package replica

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/scene/internal/shape"
)

// A mirror is the server's copy of the replicated part of a world, in stored form and chunk
// for chunk, with the frame in which each value last changed. Each capture encodes the blocks
// that have newer stamps, and compares them with the mirror to find the rows that really
// differ. The deltas of all clients are built from the mirror.
//
// A client may be at any frame from the one that it has acknowledged on. So a delta has
// everything that has changed in any frame since, even if it has changed back.
type mirror struct {
	chunks []*chunk // by id
	newest *chunk   // heads the list of all, by when they last changed
	places entity.Map[place]
	gone   journal
}

type chunk struct {
	id       int
	entities []ecs.Entity
	// born says when each entity came into the mirror, and retyped when it last gained or lost a component.
	born, retyped []frame
	blocks        []block // by kind

	changed      frame // the latest of all its frames
	older, newer *chunk
}

// block is one component's part of a chunk.
type block struct {
	kind *kind
	code int // the kind's number
	values
	changed []frame // by row
	newest  frame
}

// values is what is stored of a block.
type values struct {
	data []byte
	ends []int32 // of each row's value, unless they are of one size
	on   content.Mask
}

type place struct {
	chunk uint32
	row   uint8
}

// span returns the bytes of n rows. A shared component has the same for any.
func (b *block) span(v *values, lo, n int) []byte {
	switch size := b.kind.cell.Size; {
	case b.kind.Kind() == content.Shared:
		return v.data
	case b.kind.cell.Fixed:
		return v.data[lo*size : (lo+n)*size]
	case lo == 0:
		return v.data[:v.ends[n-1]]
	}
	return v.data[v.ends[lo-1]:v.ends[lo+n-1]]
}

// index finds where the values of some rows end.
func (v *values) index(k *kind, rows int) {
	v.ends = v.ends[:0]
	rest := shape.Cursor(v.data)
	for i := 0; i < rows && !k.cell.Fixed && k.Kind() != content.Shared; i++ {
		rest.Skip(k.cell, 1)
		v.ends = append(v.ends, int32(len(v.data)-len(rest)))
	}
}

func (b *block) same(v *values, row int, other *values, otherRow int) bool {
	return v.on.Has(row) == other.on.Has(otherRow) && bytes.Equal(b.span(v, row, 1), b.span(other, otherRow, 1))
}

func (m *mirror) find(e ecs.Entity) (*chunk, int) {
	if at := m.places.Peek(e); at != nil {
		return m.chunks[at.chunk], int(at.row)
	}
	return nil, 0
}

// rewrite gives a block of a chunk whose rows have stayed its new values, and leaves the old ones in their place.
func (m *mirror) rewrite(c *chunk, b *block, fresh *values, now frame) {
	if fresh.on == b.on && bytes.Equal(fresh.data, b.data) {
		return
	}
	for row := range b.changed {
		if !b.same(&b.values, row, fresh, row) {
			b.changed[row] = now
		}
	}
	b.values, *fresh = *fresh, b.values
	b.newest = now
	m.unlist(c)
	m.list(c, now)
}

// date sets the frames of the rows of a new chunk: those that their entities have in the
// mirror, or else now. It calls born for each entity that is not in the mirror.
func (m *mirror) date(c *chunk, now frame, born func(ecs.Entity)) {
	n := len(c.entities)
	frames := slices.Repeat([]frame{now}, n*(2+len(c.blocks)))
	c.born, c.retyped = frames[:n], frames[n:2*n]
	for i := range c.blocks {
		c.blocks[i].changed = frames[(2+i)*n:][:n]
	}
	for row, e := range c.entities {
		if old, oldRow := m.find(e); old != nil {
			c.inherit(row, old, oldRow)
		} else {
			born(e)
		}
	}
	for i := range c.blocks {
		c.blocks[i].newest = slices.Max(c.blocks[i].changed)
	}
}

func (c *chunk) inherit(row int, old *chunk, oldRow int) {
	c.born[row] = old.born[oldRow]
	common, rest := 0, old.blocks
	for i := range c.blocks {
		b := &c.blocks[i]
		for len(rest) > 0 && rest[0].code < b.code {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].code != b.code {
			continue
		}
		common++
		if b.same(&b.values, row, &rest[0].values, oldRow) {
			b.changed[row] = rest[0].changed[oldRow]
		}
	}
	if common == len(c.blocks) && common == len(old.blocks) {
		c.retyped[row] = old.retyped[oldRow]
	}
}

// replace puts chunks that have been dated in the place of those with their ids, and drops some others.
func (m *mirror) replace(fresh []*chunk, gone []int, now frame) {
	var old []*chunk
	drop := func(id int) {
		if id < len(m.chunks) && m.chunks[id] != nil {
			m.unlist(m.chunks[id])
			old = append(old, m.chunks[id])
			m.chunks[id] = nil
		}
	}
	for _, id := range gone {
		drop(id)
	}
	for _, c := range fresh {
		drop(c.id)
		for len(m.chunks) <= c.id {
			m.chunks = append(m.chunks, nil)
		}
		m.chunks[c.id] = c
		m.list(c, now)
		for row, e := range c.entities {
			*m.places.Put(e) = place{uint32(c.id), uint8(row)}
		}
	}
	for _, c := range old {
		for _, e := range c.entities {
			if at, row := m.find(e); at == nil || row >= len(at.entities) || at.entities[row] != e {
				m.places.Delete(e)
				m.gone.add(e, now)
			}
		}
	}
}

func (m *mirror) list(c *chunk, now frame) {
	c.changed = now
	c.older = m.newest
	c.newer = nil
	if m.newest != nil {
		m.newest.newer = c
	}
	m.newest = c
}

func (m *mirror) unlist(c *chunk) {
	if c.older != nil {
		c.older.newer = c.newer
	}
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		m.newest = c.older
	}
}

// changedSince yields the chunks that may have changed after a frame, the latest first.
func (m *mirror) changedSince(base frame) iter.Seq[*chunk] {
	return func(yield func(*chunk) bool) {
		c := m.newest
		for c != nil && c.changed > base && yield(c) {
			c = c.older
		}
	}
}

// changedRows returns those of some rows in which anything has changed after a frame.
func (c *chunk) changedRows(base frame, among *content.Mask) (rows content.Mask) {
	after(c.retyped, base, among, &rows)
	for i := range c.blocks {
		if b := &c.blocks[i]; b.newest > base {
			after(b.changed, base, among, &rows)
		}
	}
	return rows
}

// after adds to a set those of some rows whose frames are after base.
func after(frames []frame, base frame, among, rows *content.Mask) {
	for word, rest := range among {
		found := uint64(0)
		for ; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest)
			found |= (uint64(base) - uint64(frames[64*word+i])) >> 63 << (i & 63)
		}
		rows[word] |= found
	}
}
