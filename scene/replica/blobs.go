package replica

import (
	"bytes"
	"maps"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// blobTable numbers the blobs that a mirror refers to. A client gets each once, when
// its view first has a value that refers to it, and is told when the table drops it.
type blobTable struct {
	numbers map[blobKey]uint32
	blobs   map[uint32]format.Blob
	last    uint32
	dropped journal // of numbers
	// bytes is the size of all, and sweepAt that at which to look for those that are no longer used.
	bytes, sweepAt int
}

type blobKey struct {
	layout uint64
	hash   blob.Hash
}

// sweepFrom is the size below which a table is not worth sweeping. Each blob counts for blobCost more than its bytes.
const (
	sweepFrom = 1 << 20
	blobCost  = 256
)

func (t *blobTable) number(b format.Blob, hash blob.Hash) uint32 {
	key := blobKey{b.Layout, hash}
	if n, known := t.numbers[key]; known {
		// Another blob with this hash, or its other form, only loses its place in the index.
		if old := t.blobs[n].Data; &old[0] == &b.Data[0] || bytes.Equal(old, b.Data) {
			return n
		}
	}
	if t.numbers == nil {
		t.numbers, t.blobs = map[blobKey]uint32{}, map[uint32]format.Blob{}
	}
	t.last++
	t.numbers[key], t.blobs[t.last], t.bytes = t.last, b, t.bytes+blobCost+len(b.Data)
	return t.last
}

// eachBlob calls see with the number of each blob that some stored values refer to.
func eachBlob(s *shape.Shape, data shape.Cursor, see func(number uint32)) {
	for s.Has(shape.Blob.Set()) && len(data) > 0 {
		data.Find(s, shape.Blob.Set(), func(_ shape.Kind, ref shape.Cursor) {
			if n := uint32(ref.Uint(4)); n != 0 {
				see(n)
			}
		})
	}
}

// sweepBlobs drops the blobs that nothing refers to, if the table has doubled since it last did.
func (s *Server) sweepBlobs() {
	t := &s.blobs
	t.dropped.trim(s.frame)
	if t.bytes < max(t.sweepAt, sweepFrom) {
		return
	}
	used := map[uint32]bool{}
	use := func(n uint32) { used[n] = true }
	for c := range s.mirror.changedSince(0) {
		for i := range c.blocks {
			eachBlob(c.blocks[i].kind.cell, c.blocks[i].data, use)
		}
	}
	for _, m := range s.links {
		for _, f := range m.sources.All {
			eachBlob(m.kind.cell, f.data, use)
		}
	}
	maps.DeleteFunc(t.numbers, func(_ blobKey, n uint32) bool { return !used[n] })
	for _, n := range slices.Sorted(maps.Keys(t.blobs)) {
		if !used[n] {
			t.bytes -= blobCost + len(t.blobs[n].Data)
			delete(t.blobs, n)
			t.dropped.add(ecs.Entity(n), s.frame)
		}
	}
	t.sweepAt = 2 * t.bytes
}
