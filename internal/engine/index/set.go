package index

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// Set holds the indexes of a world. All who ask for one key share its index. The zero value is empty.
type Set struct{ All []Any }

// Any is an Index with any type of key.
type Any interface {
	Refresh(reader *store.Clock)
	Recheck(writer *store.Clock)
	Summary() Summary
}

// Summary describes an index as of its last Refresh.
type Summary struct {
	Key
	// Built is set once it has been refreshed.
	Built bool
	// Shared counts the keys that more than one entity has.
	Entities, Keys, Shared int
}

// Summary describes the index.
func (x *Index[K]) Summary() Summary {
	return Summary{x.Key, x.built, x.len, x.keys.len, len(x.crowds)}
}

// EndUpdate has the indexes see all writes so far, even if no job has run. It refreshes those that
// hold mostly what has gone, which nobody might ask again. The caller has the world to itself.
func (set *Set) EndUpdate(s *store.Store) {
	const few = 1 << 12
	for _, x := range set.All {
		x.Recheck(s.Clock())
		summary, rows := x.Summary(), 0
		for i := 0; summary.Entities > few && i < len(summary.Type.Tables); i++ {
			rows += summary.Type.Tables[i].Len
		}
		if summary.Entities > 4*rows+few {
			x.Refresh(s.Clock())
		}
	}
}

// Of returns the index for a key of type K. No job may be running beside the caller.
func Of[K comparable](set *Set, s *store.Store, key Key) *Index[K] {
	i := slices.IndexFunc(set.All, func(x Any) bool { return x.Summary().Key == key })
	if i >= 0 {
		if x, ok := set.All[i].(*Index[K]); ok {
			return x
		}
	}
	x := &Index[K]{Key: key, Follower: key.Type.Follow(), prefab: s.Types.Prefab, keys: newTable[K]()}
	x.ofEntities = reflect.TypeFor[K]() == reflect.TypeFor[store.Entity]()
	set.All = append(set.All, x)
	return x
}
