package index

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/store"
)

func (tb *table[K]) check(t *testing.T) {
	t.Helper()
	used := 0
	for i, e := range tb.slots {
		if e.entity == 0 {
			continue
		}
		used++
		if found := tb.find(e.key); found != i {
			t.Fatalf("key %v is in slot %d, but a probe ends at %d", e.key, i, found)
		}
	}
	if size := len(tb.slots); used != tb.len || 2*used > size || size > max(32*used, fewestSlots) {
		t.Fatalf("%d keys, counted as %d, have %d slots", used, tb.len, size)
	}
}

func TestATableAgreesWithAMapAsItGrowsAndShrinks(t *testing.T) {
	const keys, phase = 300, 4000
	r := rand.New(rand.NewPCG(1, 1))
	tb, want := newTable[int](), map[int]store.Entity{}
	for step := range 6 * phase {
		key := r.IntN(keys)
		slot := tb.find(key)
		if got := tb.slots[slot].entity; got != want[key] {
			t.Fatalf("step %d: key %d has %v; want %v", step, key, got, want[key])
		}
		adding := step/phase%2 == 0 && r.IntN(4) > 0
		switch {
		case adding && want[key] == 0:
			want[key] = entity.New(uint32(step), 1)
			tb.fill(slot, key, want[key], r.IntN(keys))
		case !adding && want[key] != 0:
			delete(want, key)
			tb.free(slot)
		}
		tb.trim()
		if step%16 == 0 {
			tb.check(t)
		}
	}
}
