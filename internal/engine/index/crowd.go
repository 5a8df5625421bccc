package index

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// crowd is the entities that share a key, in ascending order.
type crowd struct {
	entities   []store.Entity
	gone, come []store.Entity // wait for merge
	touched    bool
}

// merge enters all the changes in one pass each, which moves only the entities above the lowest that has changed.
func (c *crowd) merge() {
	slices.Sort(c.gone)
	slices.Sort(c.come)
	gone, come := withoutCommon(c.gone, c.come)
	c.entities = insert(remove(c.entities, gone), come)
	c.gone, c.come, c.touched = nil, nil, false
	if 4*len(c.entities) < cap(c.entities) {
		c.entities = slices.Clone(c.entities)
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
