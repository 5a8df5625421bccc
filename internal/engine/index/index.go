// Package index finds entities by a key in one of their components.
//
// An index keeps a copy of each chunk's entities and keys. When a chunk may have
// changed it compares the two, and only the rows that differ reach the hash table:
//
//	store.Follower --chunk ids--> compare with the copy --removed, added--> key -> entities
//
// What it answers depends on what the world holds, and not on how that came about.
package index

import (
	"iter"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Key says where an index finds its keys.
type Key struct {
	Type *store.Type
	// Field is the name of the field at Offset, or empty if the component is its own key.
	Field  string
	Offset uintptr
	// Prefabs is set if the index has those too.
	Prefabs bool
}

func (k Key) String() string {
	if k.Field == "" {
		return k.Type.Name
	}
	return k.Type.Name + "." + k.Field
}

// Index is the entities that have each key. Its readers call Refresh first.
type Index[K comparable] struct {
	Key
	Follower   *store.Follower
	prefab     *store.Type
	ofEntities bool // K is an entity

	// keys has the entity with each key, or if there are several, a placeholder whose index is that of their crowd.
	keys   table[K]
	crowds []crowd[K]
	chunks [][]entry[K] // by id
	// rekeyed has, by chunk id, the first version that includes the chunk's latest changes.
	rekeyed []uint64
	len     int
	built   bool
	// version rises with every change.
	version uint64

	removed, added []entry[K] // found by Chunk, for Caught
	touched        []int      // the crowds that Caught has changed
}

type entry[K comparable] struct {
	entity store.Entity
	key    K
}

// Refresh brings the index up to date, for a reader who writes by the given clock.
func (x *Index[K]) Refresh(reader *store.Clock) {
	if x.Follower.Stale(reader) {
		x.Follower.Catch(reader, x)
	}
}

// Recheck has the next Refresh see every write so far of one who writes by the given clock.
func (x *Index[K]) Recheck(writer *store.Clock) { x.Follower.Recheck(writer) }

// Version is the same only for as long as the answers are.
func (x *Index[K]) Version() uint64 { return x.version }

// Rekeyed reports whether a key in a chunk may have changed since the index had a version.
func (x *Index[K]) Rekeyed(chunk uint32, since uint64) bool {
	return int(chunk) < len(x.rekeyed) && x.rekeyed[chunk] > since
}

// First returns the lowest entity with a key, or zero.
func (x *Index[K]) First(key K) store.Entity {
	e := x.keys.slots[x.keys.find(key)].entity
	if entity.IsPlaceholder(e) {
		return x.crowds[e.Index()].entities[0]
	}
	return e
}

// Count returns the number of entities with a key.
func (x *Index[K]) Count(key K) int {
	switch e := x.keys.slots[x.keys.find(key)].entity; {
	case e == 0:
		return 0
	case entity.IsPlaceholder(e):
		return x.crowds[e.Index()].len()
	default:
		return 1
	}
}

// Append appends the entities with a key to dst, in ascending order.
func (x *Index[K]) Append(dst []store.Entity, key K) []store.Entity {
	e := x.keys.slots[x.keys.find(key)].entity
	if e == 0 {
		return dst
	}
	if !entity.IsPlaceholder(e) {
		return append(dst, e)
	}
	c := &x.crowds[e.Index()]
	if c.large == nil {
		return append(dst, c.entities...)
	}
	dst = slices.Grow(dst, c.large.len)
	for _, page := range c.large.pages {
		dst = append(dst, page...)
	}
	return dst
}

// Each calls visit with the entities that have a key, in ascending order, for as long as it returns true, and reports whether it always did.
func (x *Index[K]) Each(key K, visit func(store.Entity) bool) bool {
	e := x.keys.slots[x.keys.find(key)].entity
	if !entity.IsPlaceholder(e) {
		return e == 0 || visit(e)
	}
	c := &x.crowds[e.Index()]
	if c.large == nil {
		return each(c.entities, visit)
	}
	for _, page := range c.large.pages {
		if !each(page, visit) {
			return false
		}
	}
	return true
}

func each(entities []store.Entity, visit func(store.Entity) bool) bool {
	for _, e := range entities {
		if !visit(e) {
			return false
		}
	}
	return true
}

// Keys yields each key that some entity has, in no order.
func (x *Index[K]) Keys(yield func(K) bool) {
	for _, e := range x.keys.slots {
		if e.entity != 0 && !yield(e.key) {
			return
		}
	}
}

// Duplicate returns the lowest entity that shares its key, and the next with that key. They are zero if there is none.
func (x *Index[K]) Duplicate() (key K, first, second store.Entity) {
	for i := range x.crowds {
		if c := &x.crowds[i]; first == 0 || c.entities[0] < first {
			key, first, second = c.key, c.entities[0], c.entities[1]
		}
	}
	return key, first, second
}

// Chunk compares some rows with their copies.
func (x *Index[K]) Chunk(id uint32, t *store.Table, chunk, lo, hi int) {
	var entities []store.Entity
	if t != nil && (x.Prefabs || t.Column(x.prefab) == nil) {
		entities = t.Chunks[chunk].Entities()
	}
	x.resize(id, len(entities))
	if len(entities) == 0 {
		return
	}
	col, copies := t.Column(x.Type), x.chunks[id]
	keys, stride := mem.Add(col.Value(chunk, 0), x.Offset), col.Stride
	for row := lo; row < min(hi, len(entities)); row++ {
		was, key := &copies[row], mem.As[K](mem.Add(keys, uintptr(row)*stride))
		if was.entity != entities[row] || was.key != *key {
			x.removed = x.appendKeyed(x.removed, *was)
			*was = entry[K]{entities[row], *key}
			x.added = x.appendKeyed(x.added, *was)
			x.rekeyed[id] = x.version + 1
		}
	}
}

// resize gives the copy of a chunk n rows. Those that it gains have no entity.
func (x *Index[K]) resize(id uint32, n int) {
	x.chunks = mem.Lengthen(x.chunks, int(id)+1)
	x.rekeyed = mem.Lengthen(x.rekeyed, int(id)+1)
	copies := x.chunks[id]
	for i := n; i < len(copies); i++ {
		x.removed = x.appendKeyed(x.removed, copies[i])
		copies[i] = entry[K]{}
	}
	if n == 0 {
		copies = nil
	}
	x.chunks[id] = slices.Grow(copies, max(n-len(copies), 0))[:n]
}

// appendKeyed appends an entry unless the index leaves it out, as it does a NaN and the zero entity.
func (x *Index[K]) appendKeyed(entries []entry[K], e entry[K]) []entry[K] {
	var zero K
	if same := e.key; e.entity == 0 || same != e.key || x.ofEntities && e.key == zero {
		return entries
	}
	return mem.Push(entries, e)
}

// Caught applies the differences. Removals come first, since an entity that has only moved is in both lists.
func (x *Index[K]) Caught() {
	x.built = true
	if len(x.removed)+len(x.added) == 0 {
		return
	}
	for run := range runs(x.removed) {
		x.remove(run)
	}
	more := len(x.added)
	for run := range runs(x.added) {
		more -= len(run)
		x.add(run, more)
	}
	slices.Sort(x.touched)
	for _, i := range slices.Backward(x.touched) { // since the last crowd takes the place of one that ends
		x.settle(i)
	}
	x.keys.trim()
	x.len += len(x.added) - len(x.removed)
	x.removed, x.added, x.touched = emptied(x.removed), emptied(x.added), emptied(x.touched)
	x.version++
}

// runs cuts a list wherever the key changes.
func runs[K comparable](entries []entry[K]) iter.Seq[[]entry[K]] {
	return func(yield func([]entry[K]) bool) {
		for lo, hi := 0, 1; lo < len(entries); lo, hi = hi, hi+1 {
			for hi < len(entries) && entries[hi].key == entries[lo].key {
				hi++
			}
			if !yield(entries[lo:hi]) {
				return
			}
		}
	}
}

func (x *Index[K]) remove(run []entry[K]) {
	slot := x.keys.find(run[0].key)
	if e := x.keys.slots[slot].entity; entity.IsPlaceholder(e) {
		x.touch(int(e.Index())).remove(run)
	} else {
		x.keys.free(slot)
	}
}

// add enters some entities with one key. more says how many others may follow.
func (x *Index[K]) add(run []entry[K], more int) {
	key := run[0].key
	slot := x.keys.find(key)
	held := x.keys.slots[slot].entity
	switch {
	case entity.IsPlaceholder(held):
		x.touch(int(held.Index())).add(run)
		return
	case held == 0 && len(run) == 1:
		x.keys.fill(slot, key, run[0].entity, more)
		return
	}
	i := len(x.crowds)
	c := crowd[K]{key: key, entities: make([]store.Entity, 0, min(len(run)+1, smallCrowd))}
	if held == 0 {
		x.keys.fill(slot, key, crowdHandle(i), more/len(run))
	} else {
		x.keys.slots[slot].entity = crowdHandle(i)
		c.entities = append(c.entities, held)
	}
	x.crowds = mem.Push(x.crowds, c)
	x.touch(i).add(run)
}

// crowdHandle returns what the hash table holds in place of an entity, for the key of a crowd.
func crowdHandle(crowd int) store.Entity { return entity.Placeholder(uint32(crowd), 0) }

// touch returns a crowd that is to be settled later.
func (x *Index[K]) touch(i int) *crowd[K] {
	c := &x.crowds[i]
	if !c.touched {
		c.touched = true
		x.touched = append(x.touched, i)
	}
	return c
}

// settle commits the changes to a crowd, and deletes it if fewer than two entities are left.
func (x *Index[K]) settle(i int) {
	c := &x.crowds[i]
	c.commit()
	switch c.len() {
	case 0:
		x.keys.free(x.keys.find(c.key))
	case 1:
		x.keys.slots[x.keys.find(c.key)].entity = c.entities[0]
	default:
		return
	}
	last := len(x.crowds) - 1
	if i < last {
		*c = x.crowds[last]
		x.keys.slots[x.keys.find(c.key)].entity = crowdHandle(i)
	}
	x.crowds[last] = crowd[K]{}
	x.crowds = x.crowds[:last]
	if 4*last < cap(x.crowds) && mem.Held(x.crowds) > mem.Small {
		x.crowds = slices.Clone(x.crowds)
	}
}

// emptied returns a list for use again, unless it is large.
func emptied[T any](list []T) []T {
	if mem.Held(list) > mem.Small {
		return nil
	}
	clear(list)
	return list[:0]
}
