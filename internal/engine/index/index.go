// Package index finds entities by a key in one of their components.
//
// An index keeps a copy of each chunk's entities and keys. When a chunk may have
// changed it compares the two, and only the rows that differ reach the hash table:
//
//	store.Follower --chunk ids--> compare with the copy --gone, come--> key -> entities
//
// What it answers depends on what the world holds, and not on how that came about.
package index

import (
	"slices"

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

	first  map[K]store.Entity // the lowest with each key
	crowds map[K]*crowd       // of the keys that several have
	chunks [][]entry[K]       // by id
	len    int
	// version rises with every change.
	version uint64

	gone, come []entry[K] // found by Chunk, for Caught
	touched    []touched[K]
}

type entry[K comparable] struct {
	entity store.Entity
	key    K
}

// touched is a crowd that Caught has changed.
type touched[K comparable] struct {
	*crowd
	key K
}

// Refresh brings the index up to date, for a reader who writes by the given clock.
func (x *Index[K]) Refresh(reader *store.Clock) {
	if x.Follower.Stale(reader) {
		x.Follower.Catch(reader, x)
	}
}

// Version is the same only for as long as the answers are.
func (x *Index[K]) Version() uint64 { return x.version }

// First returns the lowest entity with a key, or zero.
func (x *Index[K]) First(key K) store.Entity { return x.first[key] }

// All returns the entities with a key, in ascending order and to be read only. It uses room if there is just one.
func (x *Index[K]) All(key K, room *[1]store.Entity) []store.Entity {
	if c := x.crowds[key]; c != nil {
		return c.entities
	}
	room[0] = x.first[key]
	if room[0] == 0 {
		return nil
	}
	return room[:]
}

// Keys yields each key that some entity has, in no order.
func (x *Index[K]) Keys(yield func(K) bool) {
	for key := range x.first {
		if !yield(key) {
			return
		}
	}
}

// Duplicate returns the lowest entity that shares its key, and the next with that key. They are zero if there is none.
func (x *Index[K]) Duplicate() (key K, first, second store.Entity) {
	for k, c := range x.crowds {
		if first == 0 || c.entities[0] < first {
			key, first, second = k, c.entities[0], c.entities[1]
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
			x.gone = x.list(x.gone, *was)
			*was = entry[K]{entities[row], *key}
			x.come = x.list(x.come, *was)
		}
	}
}

// resize gives the copy of a chunk n rows. Those that it gains have no entity.
func (x *Index[K]) resize(id uint32, n int) {
	x.chunks = mem.Lengthen(x.chunks, int(id)+1)
	copies := x.chunks[id]
	for i := n; i < len(copies); i++ {
		x.gone = x.list(x.gone, copies[i])
		copies[i] = entry[K]{}
	}
	if n == 0 {
		copies = nil
	}
	x.chunks[id] = slices.Grow(copies, max(n-len(copies), 0))[:n]
}

// list appends an entry unless the index leaves it out, as it does a NaN and the zero entity.
func (x *Index[K]) list(entries []entry[K], e entry[K]) []entry[K] {
	var zero K
	if same := e.key; e.entity == 0 || same != e.key || x.ofEntities && e.key == zero {
		return entries
	}
	return append(entries, e)
}

// Caught enters the differences. Entities go first, since one that has only moved is in both lists.
func (x *Index[K]) Caught() {
	if len(x.gone)+len(x.come) == 0 {
		return
	}
	for _, e := range x.gone {
		x.remove(e)
	}
	if len(x.first) == 0 && len(x.come) > store.Rows {
		x.first = make(map[K]store.Entity, guessKeys(x.come))
	}
	for _, e := range x.come {
		x.add(e)
	}
	for _, t := range x.touched {
		x.settle(t)
	}
	x.len += len(x.come) - len(x.gone)
	x.gone, x.come, x.touched = emptied(x.gone), emptied(x.come), emptied(x.touched)
	x.version++
	if x.len == 0 {
		x.first, x.crowds = map[K]store.Entity{}, map[K]*crowd{} // no map ever shrinks
	}
}

// guessKeys guesses how many different keys there are: all, if a sample has no two alike.
func guessKeys[K comparable](entries []entry[K]) int {
	sample := map[K]bool{}
	for i := range store.Rows {
		sample[entries[i].key] = true
	}
	if len(sample) < store.Rows {
		return len(sample)
	}
	return len(entries)
}

func (x *Index[K]) remove(e entry[K]) {
	switch c := x.crowds[e.key]; {
	case c == nil:
		delete(x.first, e.key)
	case x.touch(c, e.key):
		c.gone = append(c.gone, e.entity)
	default:
		c.entities = remove(c.entities, []store.Entity{e.entity})
	}
}

func (x *Index[K]) add(e entry[K]) {
	c := x.crowds[e.key]
	if c == nil {
		other := x.first[e.key]
		if other == 0 {
			x.first[e.key] = e.entity
			return
		}
		c = &crowd{entities: append(make([]store.Entity, 0, 4), other)}
		x.crowds[e.key] = c
	}
	if x.touch(c, e.key) {
		c.come = append(c.come, e.entity)
	} else {
		c.entities = insert(c.entities, []store.Entity{e.entity})
	}
}

// touch has a crowd settled later, and reports whether it is so large that its changes should wait for that.
func (x *Index[K]) touch(c *crowd, key K) (large bool) {
	if !c.touched {
		c.touched, x.touched = true, append(x.touched, touched[K]{c, key})
	}
	return len(c.entities) > 64
}

func (x *Index[K]) settle(t touched[K]) {
	t.merge()
	if len(t.entities) < 2 {
		delete(x.crowds, t.key)
	}
	if len(t.entities) == 0 {
		delete(x.first, t.key)
	} else {
		x.first[t.key] = t.entities[0]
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
