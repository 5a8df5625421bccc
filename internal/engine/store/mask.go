package store

import "math/bits"

// Rows is the most entities that a chunk holds.
const Rows = 256

// Mask is a set of rows of one chunk.
type Mask [Rows / 64]uint64

// ascending lists every row, so that a slice of it names a range of rows.
var ascending = func() (rows [Rows]uint8) {
	for i := range rows {
		rows[i] = uint8(i)
	}
	return rows
}()

// prefixes[n] is the set of the first n rows.
var prefixes = func() (masks [Rows + 1]Mask) {
	for n := 1; n <= Rows; n++ {
		masks[n] = masks[n-1]
		masks[n].Put(n-1, true)
	}
	return masks
}()

// Span returns the set of n rows that starts at lo.
func Span(lo, n int) Mask {
	m := prefixes[lo+n]
	m.AndNot(&prefixes[lo])
	return m
}

// First returns the set of the first n rows.
func First(n int) Mask { return prefixes[n] }

// Prefix is First without a copy. Do not write to the result.
func Prefix(n int) *Mask { return &prefixes[n] }

// SetFirst makes m the set of the first n rows.
func (m *Mask) SetFirst(n int) { *m = prefixes[n] }

// IsFirst reports whether m is the set of the first n rows. It reads word by
// word, since a wide load of words that have just been stored would stall.
func (m *Mask) IsFirst(n int) bool {
	p := &prefixes[n]
	return (m[0]^p[0])|(m[1]^p[1])|(m[2]^p[2])|(m[3]^p[3]) == 0
}

// Has reports whether the row is in the set.
func (m *Mask) Has(row int) bool { return m[uint8(row)/64]>>(uint(row)%64)&1 != 0 }

// Put adds or removes a row.
func (m *Mask) Put(row int, in bool) {
	word, bit := &m[uint8(row)/64], uint64(1)<<(uint(row)%64)
	*word &^= bit
	if in {
		*word |= bit
	}
}

// Add adds a row.
func (m *Mask) Add(row int) { m[uint8(row)/64] |= 1 << (uint(row) % 64) }

// And keeps the rows that are also in o.
func (m *Mask) And(o *Mask) { m[0] &= o[0]; m[1] &= o[1]; m[2] &= o[2]; m[3] &= o[3] }

// AndNot removes the rows that are in o.
func (m *Mask) AndNot(o *Mask) { m[0] &^= o[0]; m[1] &^= o[1]; m[2] &^= o[2]; m[3] &^= o[3] }

// Or adds the rows that are in o.
func (m *Mask) Or(o *Mask) { m[0] |= o[0]; m[1] |= o[1]; m[2] |= o[2]; m[3] |= o[3] }

// Empty reports whether the set has no rows.
func (m *Mask) Empty() bool { return m[0]|m[1]|m[2]|m[3] == 0 }

// Count returns the number of rows.
func (m *Mask) Count() int {
	return bits.OnesCount64(m[0]) + bits.OnesCount64(m[1]) + bits.OnesCount64(m[2]) + bits.OnesCount64(m[3])
}

// List writes the rows to buf in ascending order and returns them.
func (m *Mask) List(buf *[Rows]uint8) []uint8 {
	n := 0
	for i, word := range m {
		for ; word != 0; word &= word - 1 {
			buf[uint8(n)] = uint8(64*i + bits.TrailingZeros64(word))
			n++
		}
	}
	return buf[:n]
}

// Run returns the first run of consecutive rows that starts at or after from.
// Its length is zero if there is none.
func (m *Mask) Run(from int) (lo, n int) {
	lo = m.next(from, 0)
	return lo, m.next(lo, ^uint64(0)) - lo
}

// Runs yields each run of consecutive rows as its first row and its length.
func (m *Mask) Runs(yield func(lo, n int) bool) {
	for lo, n := m.Run(0); n > 0 && yield(lo, n); {
		lo, n = m.Run(lo + n)
	}
}

// next returns the first row at or after from that is in the set, or with
// flip all ones, that is not. It returns Rows if there is none.
func (m *Mask) next(from int, flip uint64) int {
	for ; from < Rows; from = from | 63 + 1 {
		if word := (m[uint8(from)/64] ^ flip) >> (uint(from) % 64); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return Rows
}
