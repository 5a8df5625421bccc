package slab_test

import (
	"reflect"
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
