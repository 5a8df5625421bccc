package index

import (
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
)

// Check verifies the invariants that hold after a Refresh.
func (x *Index[K]) Check(t *testing.T) {
	t.Helper()
	x.keys.check(t)
	handles := 0
	for _, e := range x.keys.slots {
		if entity.IsPlaceholder(e.entity) {
			handles++
		}
	}
	entities := x.keys.len - handles
	for i := range x.crowds {
		c := &x.crowds[i]
		c.check(t)
		entities += c.len()
		if x.keys.slots[x.keys.find(c.key)].entity != crowdHandle(i) {
			t.Fatalf("key %v does not lead to its crowd", c.key)
		}
	}
	if handles != len(x.crowds) || entities != x.len {
		t.Fatalf("%d handles for %d crowds; %d entities are counted as %d", handles, len(x.crowds), entities, x.len)
	}
}

func (c *crowd[K]) check(t *testing.T) {
	t.Helper()
	if c.touched || len(c.entities) < 2 || !slices.IsSorted(c.entities) {
		t.Fatalf("the crowd of key %v is not settled: %v", c.key, c.entities)
	}
	if c.large == nil {
		if len(c.entities) > smallCrowd {
			t.Fatalf("the crowd of key %v has %d entities and no pages", c.key, len(c.entities))
		}
		return
	}
	c.large.check(t)
	if !slices.Equal(c.entities, c.large.pages[0]) {
		t.Fatalf("the crowd of key %v has lost its first page", c.key)
	}
}
