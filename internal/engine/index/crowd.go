package index

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// crowd is the entities that share a key, in ascending order.
type crowd[K comparable] struct {
	key      K
	entities []store.Entity
	skipped  int // the room before them, which the lowest have left
	touched  bool
	waiting  *changes // if it is too large to take each at once
}

type changes struct{ gone, come []store.Entity }

// waits reports whether n changes should wait for merge.
func (c *crowd[K]) waits(n int) bool {
	const small = 64
	if c.waiting == nil && len(c.entities)+n > small {
		c.waiting = &changes{}
	}
	return c.waiting != nil
}

func (c *crowd[K]) add(run []entry[K]) {
	if c.waits(len(run)) {
		c.waiting.come = appendEntities(c.waiting.come, run)
		return
	}
	c.entities = appendEntities(c.entities, run)
	slices.Sort(c.entities)
}

func (c *crowd[K]) remove(run []entry[K]) {
	if c.waits(0) {
		c.waiting.gone = appendEntities(c.waiting.gone, run)
		return
	}
	for _, e := range run {
		c.entities = remove(c.entities, []store.Entity{e.entity})
	}
}

func appendEntities[K comparable](dst []store.Entity, run []entry[K]) []store.Entity {
	for i := range run {
		dst = append(dst, run[i].entity)
	}
	return dst
}

// merge enters the changes that wait, in two passes that move only the entities above the lowest of them.
func (c *crowd[K]) merge() {
	if w := c.waiting; w != nil {
		slices.Sort(w.gone)
		slices.Sort(w.come)
		gone, come := withoutCommon(w.gone, w.come)
		for len(gone) > 0 && gone[0] == c.entities[0] { // taking the lowest, again and again, moves nothing
			gone, c.entities = gone[1:], c.entities[1:]
			c.skipped++
		}
		c.entities = insert(remove(c.entities, gone), come)
	}
	c.waiting, c.touched = nil, false
	if 4*len(c.entities) < c.skipped+cap(c.entities) && len(c.entities) > 1 {
		c.entities, c.skipped = slices.Clone(c.entities), 0
	}
}

// withoutCommon drops the entities that are in both of two sorted lists: those whose rows have only moved.
func withoutCommon(a, b []store.Entity) (onlyA, onlyB []store.Entity) {
	onlyA, onlyB = a[:0], b[:0]
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			onlyA, a = append(onlyA, a[0]), a[1:]
		case b[0] < a[0]:
			onlyB, b = append(onlyB, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(onlyA, a...), append(onlyB, b...)
}

// remove takes some entities from a list. Both are sorted.
func remove(list, gone []store.Entity) []store.Entity {
	if len(gone) == 0 {
		return list
	}
	at, _ := slices.BinarySearch(list, gone[0])
	kept, rest := list[:at], list[at+1:]
	for _, e := range gone[1:] {
		at, _ = slices.BinarySearch(rest, e)
		kept, rest = append(kept, rest[:at]...), rest[at+1:]
	}
	return append(kept, rest...)
}

// insert undoes remove.
func insert(list, come []store.Entity) []store.Entity {
	end := len(list)
	list = append(list, come...)
	for i, e := range slices.Backward(come) {
		at, _ := slices.BinarySearch(list[:end], e)
		copy(list[at+i+1:], list[at:end])
		list[at+i], end = e, at
	}
	return list
}
