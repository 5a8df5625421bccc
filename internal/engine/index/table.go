package index

import (
	"hash/maphash"
	"math/bits"

	"github.com/weft/weft/internal/engine/store"
)

// table is a hash table with linear probing, at most half full. Unlike a Go map it finds
// a key with one cache miss, hands out the slot so that a change hashes once, and shrinks.
type table[K comparable] struct {
	slots []entry[K] // a power of two; a free one has no entity
	len   int
	seed  maphash.Seed
}

const fewestSlots = 8

func newTable[K comparable]() table[K] {
	return table[K]{slots: make([]entry[K], fewestSlots), seed: maphash.MakeSeed()}
}

func (t *table[K]) home(key K) int { return int(maphash.Comparable(t.seed, key)) & (len(t.slots) - 1) }

// find returns the index of the slot that has a key, or of the free one that would.
func (t *table[K]) find(key K) int {
	slots := t.slots
	i := t.home(key)
	for slots[i].entity != 0 && slots[i].key != key {
		i = (i + 1) & (len(slots) - 1)
	}
	return i
}

// fill puts a new key in the slot that find has returned. more says how many others may follow.
func (t *table[K]) fill(i int, key K, value store.Entity, more int) {
	t.slots[i] = entry[K]{value, key}
	t.len++
	if 2*t.len > len(t.slots) {
		t.resize(t.len + min(more, 7*t.len))
	}
}

// free empties a slot, and moves up the later keys that would no longer be found.
func (t *table[K]) free(i int) {
	mask := len(t.slots) - 1
	for k := (i + 1) & mask; t.slots[k].entity != 0; k = (k + 1) & mask {
		if (k-t.home(t.slots[k].key))&mask >= (k-i)&mask {
			t.slots[i] = t.slots[k]
			i = k
		}
	}
	t.slots[i] = entry[K]{}
	t.len--
}

// trim gives memory back if most slots are free.
func (t *table[K]) trim() {
	if 32*t.len < len(t.slots) && len(t.slots) > fewestSlots {
		t.resize(2 * t.len)
	}
}

// resize makes room for n keys.
func (t *table[K]) resize(n int) {
	old := t.slots
	t.slots = make([]entry[K], max(fewestSlots, 2<<bits.Len(uint(max(n, 1)-1))))
	for _, e := range old {
		if e.entity != 0 {
			t.slots[t.find(e.key)] = e
		}
	}
}
