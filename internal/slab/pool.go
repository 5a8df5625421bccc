// Package slab hands out equal blocks of typed memory, lowest address first.
//
// Blocks that are taken one after another lie one after another, so a loop over
// many chunks reads memory as one stream and the prefetcher keeps up with it.
package slab

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/weft/weft/internal/layout"
	"github.com/weft/weft/internal/mem"
)

const (
	maxBlocks = 64      // one bit each in slab.free
	maxBytes  = 4 << 20 // unless a single block is larger
)

type slab struct {
	base   mem.Ptr
	blocks int
	free   uint64
	idle   bool // wholly free ever since the last Trim
}

func (s *slab) unused() bool { return bits.OnesCount64(s.free) == s.blocks }

// Pool holds blocks of one type and length. Their contents are arbitrary,
// except that users return blocks of a type with pointers zeroed.
type Pool struct {
	layout *layout.Layout
	rows   int
	slabs  []slab // by address
	first  int    // no slab before this one has a free block
	recent int    // the slab that the last block went back to
	blocks int
}

// NewPool returns a pool of blocks of the given number of values, whose size is not zero.
func NewPool(l *layout.Layout, rows int) Pool { return Pool{layout: l, rows: rows} }

func (p *Pool) blockSize() uintptr { return p.layout.Size * uintptr(p.rows) }

// Bytes returns the memory that the pool holds, in use or not.
func (p *Pool) Bytes() int { return p.blocks * int(p.blockSize()) }

// Get returns the free block with the lowest address.
func (p *Pool) Get() mem.Ptr {
	for p.first < len(p.slabs) && p.slabs[p.first].free == 0 {
		p.first++
	}
	if p.first == len(p.slabs) {
		p.grow()
	}
	s := &p.slabs[p.first]
	i := bits.TrailingZeros64(s.free)
	s.free &= s.free - 1
	s.idle = false
	return mem.Add(s.base, uintptr(i)*p.blockSize())
}

// grow adds a slab as large as all the others together, within the bounds.
func (p *Pool) grow() {
	n := max(1, min(p.blocks, maxBlocks, int(maxBytes/p.blockSize())))
	p.insert(slab{base: p.layout.New(n * p.rows), blocks: n, free: ^uint64(0) >> (maxBlocks - n)})
}

func (p *Pool) insert(s slab) {
	i := p.after(s.base)
	p.slabs = slices.Insert(p.slabs, i, s)
	p.first = min(p.first, i)
	p.blocks += s.blocks
}

// after returns the index of the first slab that starts beyond the address.
func (p *Pool) after(at mem.Ptr) int {
	i, _ := slices.BinarySearchFunc(p.slabs, uintptr(at)+1, func(s slab, at uintptr) int {
		return cmp.Compare(uintptr(s.base), at)
	})
	return i
}

// Put takes a block back.
func (p *Pool) Put(block mem.Ptr) {
	size := p.blockSize()
	s := &p.slabs[p.recent]
	if uintptr(block)-uintptr(s.base) >= uintptr(s.blocks)*size {
		p.recent = p.after(block) - 1
		s = &p.slabs[p.recent]
	}
	s.free |= 1 << ((uintptr(block) - uintptr(s.base)) / size)
	p.first = min(p.first, p.recent)
}

// Trim gives back the slabs that have not been used since the last Trim.
func (p *Pool) Trim() {
	p.slabs = slices.DeleteFunc(p.slabs, func(s slab) bool { return s.idle })
	p.first, p.recent, p.blocks = 0, 0, 0
	for i := range p.slabs {
		s := &p.slabs[i]
		s.idle = s.unused()
		p.blocks += s.blocks
	}
}

// Absorb takes over every slab of other, with the blocks that are in use.
func (p *Pool) Absorb(other *Pool) {
	for _, s := range other.slabs {
		if !s.unused() {
			p.insert(s)
		}
	}
	*other = NewPool(other.layout, other.rows)
}
