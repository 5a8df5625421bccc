// Package slab hands out equal blocks of typed memory.
//
// A loop over many chunks is quick only if it reads memory as one stream, which
// the prefetcher can follow. So a column that grows is given the block after its
// last, and at the end of a slab a whole unused one. Several columns of one type
// that grow and shrink by turns then do not end up interleaved.
//
// Slabs are cut from larger allocations. One that falls wholly free is shed: the
// pool takes it back if it has to grow soon, and otherwise the collector does.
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

// allocation is one piece of Go memory. Only its slabs keep that alive.
type allocation struct {
	blocks, used int
	spare        mem.Spare[byte] // the memory, once it has been shed
}

// slab is a part of an allocation.
type slab struct {
	base   mem.Ptr
	home   *allocation
	blocks int
	free   uint64
}

func (s *slab) unused() bool { return s.free == allOf(s.blocks) }

func allOf(blocks int) uint64 { return ^uint64(0) >> (maxBlocks - blocks) }

// Pool holds blocks of one type and length. Their contents are arbitrary,
// except that users return blocks of a type with pointers zeroed.
type Pool struct {
	layout *layout.Layout
	rows   int
	huge   bool
	slabs  []slab // by address
	first  int    // no slab before this one has a free block
	recent int    // the slab that a block last came from or went back to

	blocks, free int
	unused       int // slabs that are wholly free
	idle         int // blocks in allocations that are wholly free

	shed []*allocation
}

// NewPool returns a pool of blocks of the given number of values, whose size
// is not zero. It asks for huge pages if huge is set.
func NewPool(l *layout.Layout, rows int, huge bool) Pool {
	return Pool{layout: l, rows: rows, huge: huge}
}

// Like returns an empty pool of the same blocks.
func (p *Pool) Like() Pool { return NewPool(p.layout, p.rows, p.huge) }

func (p *Pool) blockSize() uintptr { return p.layout.Size * uintptr(p.rows) }

// Bytes returns the memory that the pool holds, in use or not.
func (p *Pool) Bytes() int { return p.blocks * int(p.blockSize()) }

// Used returns the number of blocks that are in use.
func (p *Pool) Used() int { return p.blocks - p.free }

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
	if s.home.used == 0 {
		p.idle -= s.home.blocks
	}
	s.free &^= 1 << block
	s.home.used++
	p.recent = i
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
	home, origin := p.reclaim(4 * (p.blocks + blocks))
	if home == nil {
		home, origin = &allocation{blocks: blocks}, p.layout.New(blocks*p.rows)
		if p.huge {
			mem.AdviseHuge(origin, uintptr(blocks)*size)
		}
	}
	for first := 0; first < home.blocks; first += maxBlocks {
		n := min(home.blocks-first, maxBlocks)
		p.insert(slab{base: mem.Add(origin, uintptr(first)*size), home: home, blocks: n, free: allOf(n)})
	}
	p.idle += home.blocks
}

// reclaim takes back an allocation that was shed, if there is one of at most the
// given number of blocks. A small need must not keep a large one alive.
func (p *Pool) reclaim(most int) (*allocation, mem.Ptr) {
	for i, home := range slices.Backward(p.shed) {
		if home.blocks > most {
			continue
		}
		p.shed = slices.Delete(p.shed, i, i+1)
		if origin := home.spare.Get(); origin != nil {
			return home, mem.Of(origin)
		}
	}
	return nil, nil
}

func (p *Pool) insert(s slab) {
	i := p.after(s.base)
	p.slabs = slices.Insert(p.slabs, i, s)
	p.first = min(p.first, i)
	p.count(&s, 1)
}

// count adds a slab to the totals, or with a sign of -1 takes it off.
func (p *Pool) count(s *slab, sign int) {
	p.blocks += sign * s.blocks
	p.free += sign * bits.OnesCount64(s.free)
	if s.unused() {
		p.unused += sign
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
	i = p.recent
	if !holds(i) {
		i = p.after(at) - 1
	}
	if !holds(i) {
		return 0, 0, false
	}
	return i, int((uintptr(at) - uintptr(p.slabs[i].base)) / size), true
}

// Put takes a block back.
func (p *Pool) Put(at mem.Ptr) {
	i, block, _ := p.locate(at)
	s := &p.slabs[i]
	s.free |= 1 << block
	s.home.used--
	if s.unused() {
		p.unused++
	}
	if s.home.used == 0 {
		p.idle += s.home.blocks
	}
	p.first, p.recent = min(p.first, i), i
	p.free++
}

// Loose reports whether enough is free for Shed to be worth its while.
func (p *Pool) Loose() bool { return p.idle > p.blocks/2 && p.idle*int(p.blockSize()) > mem.Small }

// Sparse reports whether a few blocks keep much memory in use. Their owner then
// moves them to a pool that is Like this one, and has this one Absorb that.
func (p *Pool) Sparse() bool {
	pinned := p.blocks - p.idle
	return 16*p.Used() < pinned && pinned*int(p.blockSize()) > 4*mem.Small
}

// Shed lets go of the allocations that are wholly free.
func (p *Pool) Shed() {
	p.shed = slices.DeleteFunc(p.shed, func(home *allocation) bool { return home.spare.Get() == nil })
	// Backwards, so that reclaim comes to the lowest address first.
	for i, s := range slices.Backward(p.slabs) {
		if s.home.used > 0 {
			continue
		}
		p.count(&s, -1)
		if i == 0 || p.slabs[i-1].home != s.home {
			s.home.spare.Put(mem.As[byte](s.base))
			p.shed = append(p.shed, s.home)
		}
	}
	p.slabs = slices.DeleteFunc(p.slabs, func(s slab) bool { return s.home.used == 0 })
	p.first, p.idle = 0, 0
}

// Expire sheds even a small share of the pool, and lets the next collection take all that has been shed.
func (p *Pool) Expire() {
	if p.idle*int(p.blockSize()) > mem.Small {
		p.Shed()
	}
	for _, home := range p.shed {
		home.spare.Expire()
	}
}

// Forget gives up the allocations that were shed, which a pool that is fed by Absorb would never take back.
func (p *Pool) Forget() { p.shed = nil }

// Absorb takes over every slab of other, with the blocks that are in use.
func (p *Pool) Absorb(other *Pool) {
	for _, s := range other.slabs {
		p.insert(s)
	}
	p.idle += other.idle
	*other = other.Like()
}
