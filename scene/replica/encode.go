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
		after(b.changed, x.base, &s.rows, &rows)
	}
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
					targets = append(targets, target)
					data = append(data, value...)
				}
			})
			x.entities(targets)
		}
		x.out = append(x.out, data...)
	}
}
