package index

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// crowd is the entities that share a key, in ascending order.
type crowd[K comparable] struct {
	key K
	// entities has all of a small crowd, and the first page of a large one.
	entities []store.Entity
	large    *pagedSet // nil if it is small
	touched  bool
}

// A small crowd has at most this many entities, and takes each change at once.
const smallCrowd = 64

func (c *crowd[K]) len() int {
	if c.large != nil {
		return c.large.len
	}
	return len(c.entities)
}

func (c *crowd[K]) add(run []entry[K]) {
	if c.large == nil && len(c.entities)+len(run) > smallCrowd {
		c.large = newPagedSet(c.entities)
	}
	if c.large != nil {
		c.large.added = appendEntities(c.large.added, run)
		return
	}
	c.entities = appendEntities(c.entities, run)
	slices.Sort(c.entities)
}

func (c *crowd[K]) remove(run []entry[K]) {
	if c.large != nil {
		c.large.removed = appendEntities(c.large.removed, run)
		return
	}
	for _, e := range run {
		c.entities = remove(c.entities, []store.Entity{e.entity})
	}
}

func appendEntities[K comparable](dst []store.Entity, run []entry[K]) []store.Entity {
	dst = slices.Grow(dst, len(run))
	for i := range run {
		dst = append(dst, run[i].entity)
	}
	return dst
}

// commit completes the calls of add and remove. The crowd must not be read before.
func (c *crowd[K]) commit() {
	c.touched = false
	if c.large != nil {
		c.large.commit()
		c.entities = c.large.pages[0]
		if c.large.len > smallCrowd/2 {
			return
		}
		c.large = nil
	}
	if len(c.entities) > 1 {
		c.entities = fitted(c.entities)
	}
}
