package query

import (
	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/store"
)

// Audit catches writes that were made without write access, which Go's types
// cannot forbid, by taking checksums before and after a job.
type Audit struct{ sums []uint64 }

// Before takes the checksums of all that the owner can read.
func (a *Audit) Before(o *Owner) {
	a.sums = a.sums[:0]
	o.blocks(func(_ *Field, t *store.Table, col *store.Column, chunk int) {
		a.sums = append(a.sums, Checksum(t, col, chunk))
	})
}

// After returns an error if a block has changed without being stamped.
func (a *Audit) After(o *Owner) (err *misuse.Error) {
	sums := a.sums
	o.blocks(func(f *Field, t *store.Table, col *store.Column, chunk int) {
		// A write between frames has the number of the first job, so the stamp alone proves nothing.
		stamped := col.Blocks[chunk].Version() == o.Clock.Now() && o.writesIn(f.Type, t)
		if err == nil && !stamped && sums[0] != Checksum(t, col, chunk) {
			err = misuse.New("a write to "+f.Type.Name+" through "+f.Name,
				"what Read, Get and Each give from it is read-only, and no Changed filter would see the write; declare the field ecs.Write and call Write")
		}
		sums = sums[1:]
	})
	return err
}

func (o *Owner) blocks(visit func(f *Field, t *store.Table, col *store.Column, chunk int)) {
	for _, q := range o.Queries {
		for _, f := range q.Fields {
			for i := range q.Matches {
				m := &q.Matches[i]
				if col := m.Cols[f.slot]; col != nil && (f.Role == Read || f.Role == Write) {
					for chunk := range m.Table.Chunks {
						visit(f, m.Table, col, chunk)
					}
				}
			}
		}
	}
}

// Checksum digests the bytes of one block, and the elements of its buffers.
// It is good only for comparing with the same block at another time.
func Checksum(t *store.Table, col *store.Column, chunk int) uint64 {
	typ, n := col.Type, int(t.Chunks[chunk].Len)
	if n == 0 {
		return 0
	}
	if typ.Kind == store.Shared || typ.Kind == store.PerChunk {
		return xxh3.Hash(mem.Bytes(col.Value(chunk, 0), typ.Value.Size))
	}
	sum := xxh3.Hash(mem.Bytes(col.Cell(chunk, 0), uintptr(n)*typ.Cell.Size))
	for row := 0; typ.Kind == store.Buffer && row < n; row++ {
		b := mem.As[store.BufferHeader](col.Cell(chunk, row))
		sum = xxh3.HashSeed(mem.Bytes(b.Data(), uintptr(b.Len())*typ.Value.Size), sum)
	}
	return sum
}
