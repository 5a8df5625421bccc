package compare

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Hashes returns a digest for each type, and under Order, one of the order of the rows.
// That of a component is a sum over its entities, so that their order does not show in it.
func (s *Side) Hashes() map[string]uint64 {
	hashes := map[string]uint64{}
	var buf []byte
	for i := range s.File.Tables {
		t := &s.File.Tables[i]
		for k := 0; k < len(t.Columns) && t.Rows > 0; k++ {
			c, sum := &t.Columns[k], uint64(0)
			for row := range t.Rows {
				buf = append(binary.LittleEndian.AppendUint64(buf[:0], t.Handle(row)), 0)
				if c.On(row) {
					buf[8] = 1
				}
				buf = entity{s, t, i, row}.cell(c).canonical(buf)
				sum += xxh3.Hash(buf)
			}
			hashes[c.Type.Name] += sum
		}
	}
	for _, links := range s.File.Links {
		sum := uint64(0)
		for _, l := range s.links(links.Type.Name) {
			buf = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(buf[:0], l.ends[0]), l.ends[1])
			buf = l.value.canonical(buf)
			sum = xxh3.HashSeed(buf, sum)
		}
		hashes[links.Type.Name] += sum
	}
	for key, v := range s.named {
		buf = v.canonical(buf[:0])
		if isZero := len(bytes.TrimLeft(buf, "\x00")) == 0; !key.plain || !isZero { // a zero resource is as one that was never used
			hashes[key.name] += xxh3.HashSeed(buf, uint64(key.purpose))
		}
	}
	buf = buf[:0]
	for handle := range s.handles {
		buf = binary.LittleEndian.AppendUint64(buf, handle)
	}
	for _, end := range s.chunkEnds() {
		buf = binary.LittleEndian.AppendUint32(buf, uint32(end))
	}
	hashes[Order] = xxh3.Hash(buf)
	return hashes
}
