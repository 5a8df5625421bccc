// Package slab hands out equal blocks of typed memory.
//
// A loop over many chunks is quick only if it reads memory as one stream, which
// the prefetcher can follow. So a column that grows is given the block after its
// last, and at the end of a slab a whole unused one. Several columns of one type
// that grow and shrink by turns then do not end up interleaved.
package slab

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

const (
	maxBlocks = 64       // in a slab, one bit each in its mask
	maxBytes  = 16 << 20 // of one allocation, unless a single block is larger
)

// slab is a part of an allocation.
type slab struct {
	base   mem.Ptr
	origin mem.Ptr // of the allocation
	blocks int
	free   uint64
	idle   bool // wholly free ever since the last Trim
}

func (s *slab) unused() bool { return s.free == allOf(s.blocks) }

func allOf(blocks int) uint64 { return ^uint64(0) >> (maxBlocks - blocks) }

// Pool holds blocks of one type and length. Their contents are arbitrary,
// except that users return blocks of a type with pointers zeroed.
type Pool struct {
	layout *layout.Layout
	rows   int
	slabs  []slab // by address
	first  int    // no slab before this one has a free block
	recent int    // the slab that a block last came from or went back to

	blocks, free int
	unused       int // slabs that are wholly free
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
	return p.take(p.first, bits.TrailingZeros64(p.slabs[p.first].free))
}

// GetAfter returns a block that continues the stream that prev ends, or starts a long one.
func (p *Pool) GetAfter(prev mem.Ptr) mem.Ptr {
	if i, block, ok := p.locate(prev); ok {
		if p.slabs[i].free>>(block+1)&1 != 0 {
			return p.take(i, block+1)
		}
		if i+1 < len(p.slabs) && p.slabs[i+1].unused() {
			return p.take(i+1, 0)
		}
	}
	// Unless that would leave more than a quarter of the pool unused.
	if p.unused == 0 && p.free <= p.blocks/4 {
		p.grow()
	}
	if p.unused == 0 {
		return p.Get()
	}
	return p.take(p.first+slices.IndexFunc(p.slabs[p.first:], func(s slab) bool { return s.unused() }), 0)
}

func (p *Pool) take(i, block int) mem.Ptr {
	s := &p.slabs[i]
	if s.unused() {
		p.unused--
	}
	s.free &^= 1 << block
	s.idle, p.recent = false, i
	p.free--
	return mem.Add(s.base, uintptr(block)*p.blockSize())
}

// grow doubles a small pool, and adds a sixteenth to a large one.
func (p *Pool) grow() { p.allocate(max(min(p.blocks, maxBlocks), p.blocks/16, 1)) }

// Reserve makes sure that n blocks are free. Memory that is allocated in one
// piece is read a tenth faster, so bulk creation says what it will need.
func (p *Pool) Reserve(n int) {
	for p.free < n {
		p.allocate(max(n-p.free, p.blocks/16))
	}
}

func (p *Pool) allocate(blocks int) {
	size := p.blockSize()
	blocks = min(blocks, max(1, int(maxBytes/size)))
	origin := p.layout.New(blocks * p.rows)
	mem.AdviseHuge(origin, uintptr(blocks)*size)
	for first := 0; first < blocks; first += maxBlocks {
		n := min(blocks-first, maxBlocks)
		p.insert(slab{base: mem.Add(origin, uintptr(first)*size), origin: origin, blocks: n, free: allOf(n)})
	}
}

func (p *Pool) insert(s slab) {
	i := p.after(s.base)
	p.slabs = slices.Insert(p.slabs, i, s)
	p.first = min(p.first, i)
	p.count(&s)
}

func (p *Pool) count(s *slab) {
	p.blocks += s.blocks
	p.free += bits.OnesCount64(s.free)
	if s.unused() {
		p.unused++
	}
}

// after returns the index of the first slab that starts beyond the address.
func (p *Pool) after(at mem.Ptr) int {
	i, _ := slices.BinarySearchFunc(p.slabs, uintptr(at)+1, func(s slab, at uintptr) int {
		return cmp.Compare(uintptr(s.base), at)
	})
	return i
}

// locate returns the slab and the number of a block, if it is one of the pool's.
func (p *Pool) locate(at mem.Ptr) (i, block int, ok bool) {
	size := p.blockSize()
	holds := func(i int) bool {
		return uint(i) < uint(len(p.slabs)) && uintptr(at)-uintptr(p.slabs[i].base) < uintptr(p.slabs[i].blocks)*size
	}
	if i = p.recent; !holds(i) {
		if i = p.after(at) - 1; !holds(i) {
			return 0, 0, false
		}
	}
	return i, int((uintptr(at) - uintptr(p.slabs[i].base)) / size), true
}

// Put takes a block back.
func (p *Pool) Put(at mem.Ptr) {
	i, block, _ := p.locate(at)
	s := &p.slabs[i]
	if s.free |= 1 << block; s.unused() {
		p.unused++
	}
	p.first, p.recent = min(p.first, i), i
	p.free++
}

// Trim gives back the allocations that have not been used since the last Trim.
func (p *Pool) Trim() {
	for rest := p.slabs; len(rest) > 0; {
		n, idle := 0, true
		for ; n < len(rest) && rest[n].origin == rest[0].origin; n++ {
			idle = idle && rest[n].idle
		}
		for i := range n {
			rest[i].idle = idle
		}
		rest = rest[n:]
	}
	*p = Pool{layout: p.layout, rows: p.rows, slabs: slices.DeleteFunc(p.slabs, func(s slab) bool { return s.idle })}
	for i := range p.slabs {
		p.slabs[i].idle = p.slabs[i].unused()
		p.count(&p.slabs[i])
	}
}

// Absorb takes over every slab of other, with the blocks that are in use.
func (p *Pool) Absorb(other *Pool) {
	for _, s := range other.slabs {
		p.insert(s)
	}
	*other = NewPool(other.layout, other.rows)
}
