package replica

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/shape"
)

// selection is the rows of a chunk that a delta has. Those that are new to the view have all their values there.
type selection struct {
	*chunk
	rows, entering content.Mask
}

// encoder cuts one delta from the mirror.
type encoder struct {
	*View
	header
	selected []selection
	fans     [][]ecs.Entity // for each relation, the sources whose links it has
	out      []byte
}

func (v *View) encode(h header) []byte {
	x := &encoder{View: v, header: h}
	x.selectRows()
	x.selectLinks()
	x.out = h.append(make([]byte, 0, x.estimate()))
	if x.base == 0 {
		x.schema()
	}
	x.blobTable()
	x.entities(x.gone())
	x.out = appendCount(x.out, len(x.selected))
	for i := range x.selected {
		x.group(&x.selected[i])
	}
	x.links()
	return slices.Clip(binary.LittleEndian.AppendUint64(x.out, xxh3.Hash(x.out)))
}

// selectRows goes through the chunks that have changed or through the view's members, whichever are fewer.
func (x *encoder) selectRows() {
	m := &x.server.mirror
	changed := m.changedSince(x.base)
	if !x.limited {
		for _, c := range changed {
			x.selected = append(x.selected, selection{chunk: c, rows: c.changedRows(x.base)})
		}
	} else {
		x.selectMembers(changed)
	}
	x.selected = slices.DeleteFunc(x.selected, func(s selection) bool { return s.rows.Empty() })
}

func (x *encoder) selectMembers(changed []*chunk) {
	positions := map[*chunk]int{}
	var last *chunk
	at := 0
	add := func(e ecs.Entity) {
		c, row := x.server.mirror.find(e)
		m := x.members.Peek(e)
		if c == nil || m == nil || c.changed <= x.base && m.entered <= x.base {
			return
		}
		if c != last {
			var known bool
			last = c
			at, known = positions[c]
			if !known {
				at, positions[c], x.selected = len(x.selected), len(x.selected), append(x.selected, selection{chunk: c})
			}
		}
		x.selected[at].rows.Add(row)
		x.selected[at].entering.Put(row, m.entered > x.base)
	}
	if x.base == 0 || x.members.Len() < len(changed)*content.ChunkRows {
		for e := range x.members.All {
			add(e)
		}
	} else {
		for _, entry := range x.entered.since(x.base) {
			add(entry.entity)
		}
		for _, c := range changed {
			for _, e := range c.entities {
				add(e)
			}
		}
	}
	for i := range x.selected {
		s := &x.selected[i]
		wanted := s.changedRows(x.base)
		wanted.Or(&s.entering)
		s.rows.And(&wanted)
	}
}

func (x *encoder) selectLinks() {
	for _, m := range x.server.links {
		var sources []ecs.Entity
		switch {
		case x.base > 0:
			for _, entry := range slices.Concat(m.journal.since(x.base), x.relinked.since(x.base)) {
				sources = append(sources, entry.entity)
			}
		case x.limited:
			for e := range x.members.All {
				sources = append(sources, e)
			}
		default:
			for e := range m.sources.All {
				sources = append(sources, e)
			}
		}
		sources = slices.DeleteFunc(sources, func(e ecs.Entity) bool { return m.sources.Peek(e) == nil || !x.has(e) })
		slices.Sort(sources)
		x.fans = append(x.fans, slices.Compact(sources))
	}
}

// gone returns the entities that a client may have, and should not. For a whole state it can tell by itself.
func (x *encoder) gone() (entities []ecs.Entity) {
	if x.base == 0 {
		return nil
	}
	for _, entry := range x.server.mirror.gone.since(x.base) {
		if !x.limited || x.members.Peek(entry.entity) != nil {
			entities = append(entities, entry.entity)
		}
	}
	for _, entry := range x.left.since(x.base) {
		entities = append(entities, entry.entity)
	}
	slices.Sort(entities)
	return slices.DeleteFunc(slices.Compact(entities), x.has)
}

// estimate returns about the size of the delta, but for its blobs and links.
func (x *encoder) estimate() int {
	size := 256
	for i := range x.selected {
		s, bytes := &x.selected[i], 0
		for k := range s.blocks {
			if b := &s.blocks[k]; b.newest > x.base || !s.entering.Empty() {
				bytes += len(b.data)
			}
		}
		size += 16 + s.rows.Count()*(2+bytes/len(s.entities))
	}
	return size
}

func (x *encoder) schema() {
	x.out = appendCount(x.out, len(x.server.kinds))
	for _, k := range x.server.kinds {
		x.out = appendText(appendText(x.out, k.name), k.signature())
	}
}

// rowsOf returns the rows of a selection that have a value in a block.
func (x *encoder) rowsOf(s *selection, b *block) content.Mask {
	rows := s.entering
	if b.newest > x.base {
		after(b.changed, x.base, &rows)
	}
	rows.And(&s.rows)
	return rows
}

// blobTable writes the numbers of the blobs that have been dropped, and the blobs that are new to the view.
func (x *encoder) blobTable() {
	table := &x.server.blobs
	var dropped journal
	if x.base > 0 {
		dropped = table.dropped.since(x.base)
	}
	x.out = appendCount(x.out, len(dropped))
	for _, entry := range dropped {
		x.out = binary.AppendUvarint(x.out, uint64(entry.entity))
	}
	if len(table.blobs)+len(x.blobs) > 0 {
		x.noteBlobs()
	}
	var numbers []uint32
	maps.DeleteFunc(x.blobs, func(n uint32, sent frame) bool {
		_, kept := table.blobs[n]
		if kept && sent > x.base {
			numbers = append(numbers, n)
		}
		return !kept
	})
	slices.Sort(numbers)
	x.out = appendCount(x.out, len(numbers))
	for _, n := range numbers {
		b, packed := table.blobs[n], byte(0)
		if b.Packed {
			packed = 1
		}
		x.out = binary.LittleEndian.AppendUint64(binary.AppendUvarint(x.out, uint64(n)), b.Layout)
		x.out = appendText(append(x.out, packed), b.Data)
	}
}

// noteBlobs adds the blobs of the selected values to the view's. Any client that is at this frame
// or gets there has been sent the same values, and so has them too.
func (x *encoder) noteBlobs() {
	note := func(n uint32) {
		if x.blobs[n] == 0 {
			x.blobs[n] = x.frame
		}
	}
	for i := range x.selected {
		s := &x.selected[i]
		for k := range s.blocks {
			if b := &s.blocks[k]; b.kind.cell.Has(shape.Blob.Set()) {
				rows := x.rowsOf(s, b)
				for lo, n := range rows.Runs {
					eachBlob(b.kind.cell, b.span(&b.values, lo, n), note)
				}
			}
		}
	}
	for i, m := range x.server.links {
		for k := 0; k < len(x.fans[i]) && m.kind.cell.Has(shape.Blob.Set()); k++ {
			eachBlob(m.kind.cell, m.sources.Peek(x.fans[i][k]).data, note)
		}
	}
}

func (x *encoder) entities(entities []ecs.Entity) {
	var last series
	x.out = appendCount(x.out, len(entities))
	for _, e := range entities {
		x.out = last.append(x.out, e)
	}
}

func (x *encoder) group(s *selection) {
	var buf [content.ChunkRows]uint8
	var last series
	listed := s.rows.List(&buf)
	out := appendCount(x.out, len(listed))
	for _, row := range listed {
		out = last.append(out, s.entities[row])
	}
	out = appendCount(out, len(s.blocks))
	for i := range s.blocks {
		b := &s.blocks[i]
		rows, mode := x.rowsOf(s, b), someRows
		if rows.Empty() {
			mode = noRows
		} else if rows == s.rows {
			mode = allRows
		}
		out = appendCount(out, b.code*rowModes+mode)
		if mode == someRows {
			out = appendBits(out, new(gather(&rows, listed)), len(listed))
		}
		if mode != noRows && b.kind.Enableable() {
			out = appendBits(out, new(gather(&b.on, listed)), len(listed))
		}
		for lo, n := range rows.Runs {
			out = append(out, b.span(&b.values, lo, n)...)
			if b.kind.Kind() == content.Shared {
				break
			}
		}
	}
	x.out = out
}

// gather returns the bits of some rows, one after another.
func gather(bits *content.Mask, rows []uint8) (gathered content.Mask) {
	for i, row := range rows {
		gathered.Put(i, bits.Has(int(row)))
	}
	return gathered
}

func (x *encoder) links() {
	var targets []ecs.Entity
	var data []byte
	for i, m := range x.server.links {
		x.entities(x.fans[i])
		data = data[:0]
		for _, source := range x.fans[i] {
			targets = targets[:0]
			m.sources.Peek(source).each(m.kind.cell, func(target ecs.Entity, value []byte) {
				if x.has(target) {
					targets, data = append(targets, target), append(data, value...)
				}
			})
			x.entities(targets)
		}
		x.out = append(x.out, data...)
	}
}
