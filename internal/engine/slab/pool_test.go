package slab_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/slab"
)

const blockSize = 8 * 16

func newPool() slab.Pool { return slab.NewPool(layout.Of(reflect.TypeFor[uint64]()), 16, false) }

// One column shrinks from its end while two others grow by turns.
func TestGrowingColumnsStayInLongStreams(t *testing.T) {
	pool := newPool()
	pool.Reserve(2000)
	shrinking := []mem.Ptr{pool.Get()}
	for len(shrinking) < 2000 {
		shrinking = append(shrinking, pool.GetAfter(shrinking[len(shrinking)-1]))
	}
	last, breaks, inUse := [2]mem.Ptr{pool.Get(), pool.Get()}, 0, map[mem.Ptr]bool{}
	for i := range 1900 {
		pool.Put(shrinking[len(shrinking)-1-i])
		block := pool.GetAfter(last[i%2])
		if uintptr(block) != uintptr(last[i%2])+blockSize {
			breaks++
		}
		if inUse[block] {
			t.Fatal("a block was handed out twice")
		}
		last[i%2], inUse[block] = block, true
	}
	if breaks > 1900/32 || pool.Bytes() > 2500*blockSize {
		t.Errorf("the streams break %d times, and the pool has %d blocks for 2002", breaks, pool.Bytes()/blockSize)
	}
}

func take(pool *slab.Pool, n int) []mem.Ptr {
	pool.Reserve(n)
	blocks := make([]mem.Ptr, n)
	for i := range blocks {
		blocks[i] = pool.Get()
	}
	return blocks
}

func giveBack(pool *slab.Pool, blocks []mem.Ptr) {
	for _, block := range blocks {
		pool.Put(block)
	}
}

const many = 16 * mem.Small / blockSize

func TestShedMemoryIsReclaimedByALikeNeedOnly(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	pool := newPool()
	blocks := take(&pool, many)
	giveBack(&pool, blocks)
	if !pool.Loose() || pool.Sparse() {
		t.Errorf("with every block free, loose: %v, sparse: %v", pool.Loose(), pool.Sparse())
	}
	pool.Shed()
	take(&pool, 1)
	if pool.Bytes() != blockSize {
		t.Errorf("one block keeps %d bytes", pool.Bytes())
	}
	if again := take(&pool, many); again[0] != blocks[0] {
		t.Error("the same need got new memory")
	}
}

func TestAFewBlocksInALargeAllocationMakeItSparse(t *testing.T) {
	pool := newPool()
	blocks := take(&pool, many)
	giveBack(&pool, blocks[many/2:])
	if pool.Sparse() {
		t.Error("half in use counts as sparse")
	}
	giveBack(&pool, blocks[3:many/2])
	pool.Shed()
	if !pool.Sparse() || pool.Loose() || pool.Bytes() != many*blockSize {
		t.Errorf("with 3 in use, sparse: %v, loose: %v, %d bytes", pool.Sparse(), pool.Loose(), pool.Bytes())
	}
	fresh := pool.Like()
	take(&fresh, 3)
	giveBack(&pool, blocks[:3])
	pool.Shed()
	pool.Absorb(&fresh)
	if pool.Sparse() || pool.Used() != 3 || pool.Bytes() != 3*blockSize || fresh.Bytes() != 0 {
		t.Errorf("after the move %d are in use, in %d bytes", pool.Used(), pool.Bytes())
	}
}

func TestNoBlockIsHandedOutTwiceWhateverIsShed(t *testing.T) {
	r, pool := rand.New(rand.NewPCG(1, 1)), newPool()
	var held []mem.Ptr
	for step := range 400 {
		n, old := 1<<r.IntN(11), len(held)
		switch r.IntN(8) {
		case 0:
			held = append(held, take(&pool, n)...)
		case 1:
			for i := 0; i < n && old > 0; i++ {
				held = append(held, pool.GetAfter(held[len(held)-1]))
			}
		case 2:
			other := pool.Like()
			other.Reserve(2 * n)
			held = append(held, take(&other, n)...)
			pool.Absorb(&other)
		case 3:
			pool.Shed()
		case 4:
			pool.Expire()
			if step%8 == 0 {
				runtime.GC()
			}
		default:
			lo := r.IntN(old + 1)
			hi := min(lo+4*n, old)
			giveBack(&pool, held[lo:hi])
			held = append(held[:lo], held[hi:]...)
		}
		for i, block := range held {
			*mem.As[uint64](block) = uint64(i)
		}
		for i, block := range held {
			if *mem.As[uint64](block) != uint64(i) {
				t.Fatalf("step %d: block %d is held twice", step, i)
			}
		}
		if pool.Used() != len(held) {
			t.Fatalf("step %d: %d blocks count as used, want %d", step, pool.Used(), len(held))
		}
	}
	giveBack(&pool, held)
	pool.Shed()
	if pool.Bytes() != 0 {
		t.Errorf("%d bytes stay for no block", pool.Bytes())
	}
}
