package sim

import (
	"slices"
	"sync/atomic"
)

// pageSize is how many items of a table are saved together.
const pageSize = 16

// A table holds items at indices that last until they are removed. A free slot
// holds the zero value.
//
// Its images share the pages that have not been edited in between, so saving and
// restoring copy only what has changed.
type table[T any] struct {
	items []T // in whole pages
	count int32
	free  []int32
	saved []*[pageSize]T // by page: an unchanging copy of it, unless it is dirty
	dirty []atomic.Bool
}

// An image is a table as it once was.
type image[T any] struct {
	Pages []*[pageSize]T
	Count int32 // of slots, free ones included
	Free  []int32
}

func (t *table[T]) len() int { return int(t.count) - len(t.free) }

// edit returns an item that may be changed until the next save. Workers may edit different items at once.
func (t *table[T]) edit(i int32) *T {
	if dirty := &t.dirty[uint32(i)/pageSize]; !dirty.Load() {
		dirty.Store(true)
	}
	return &t.items[i]
}

func (t *table[T]) add() int32 {
	if n := len(t.free) - 1; n >= 0 {
		i := t.free[n]
		t.free = t.free[:n]
		return i
	}
	if int(t.count) == len(t.items) {
		t.grow()
	}
	t.count++
	return t.count - 1
}

func (t *table[T]) grow() {
	t.items = append(t.items, make([]T, pageSize)...)
	t.saved = append(t.saved, nil)
	t.dirty = append(t.dirty, atomic.Bool{})
	t.dirty[len(t.dirty)-1].Store(true)
}

func (t *table[T]) remove(i int32) {
	*t.edit(i) = *new(T)
	t.free = append(t.free, i)
}

func (t *table[T]) page(p int) *[pageSize]T { return (*[pageSize]T)(t.items[p*pageSize:]) }

func (t *table[T]) save() image[T] {
	for p := range t.saved {
		if t.dirty[p].Load() {
			t.saved[p] = new(*t.page(p))
			t.dirty[p].Store(false)
		}
	}
	return image[T]{slices.Clone(t.saved), t.count, slices.Clone(t.free)}
}

// restore makes t what it was. Before it overwrites an item, it calls replace.
func (t *table[T]) restore(from *image[T], replace func(i int32, now, then *T)) {
	for len(t.saved) < len(from.Pages) {
		t.grow()
	}
	var blank [pageSize]T
	for p, saved := range t.saved {
		then := &blank
		if p < len(from.Pages) {
			then = from.Pages[p]
		}
		if then == saved && !t.dirty[p].Load() {
			continue
		}
		now := t.page(p)
		for k := range now {
			replace(int32(p*pageSize+k), &now[k], &then[k])
		}
		*now = *then
		t.dirty[p].Store(false)
	}
	t.items = t.items[:len(from.Pages)*pageSize]
	t.saved = append(t.saved[:0], from.Pages...)
	t.dirty = t.dirty[:len(from.Pages)]
	t.count = from.Count
	t.free = append(t.free[:0], from.Free...)
}
