package relation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Set holds the links of every relation type in a world. Its zero value is empty.
type Set struct {
	// Kinds is sorted by name, so that no outcome depends on the order of first use.
	Kinds []*Links

	byType []*Links
	links  int
	clock  uint64
	shrunk bool // links have gone since Tidy
}

// Empty reports whether there are no links at all.
func (s *Set) Empty() bool { return s.links == 0 }

// Known returns the links of a type, or nil if Of has not been called for it.
func (s *Set) Known(t *store.Type) *Links {
	if int(t.ID) < len(s.byType) {
		return s.byType[t.ID]
	}
	return nil
}

// Of returns the links of a relation type.
func (s *Set) Of(t *store.Type) *Links {
	if l := s.Known(t); l != nil {
		return l
	}
	l := &Links{Type: t, set: s}
	l.clear()
	s.byType = mem.Lengthen(s.byType, int(t.ID)+1)
	s.byType[t.ID] = l
	s.Kinds = append(s.Kinds, l)
	slices.SortStableFunc(s.Kinds, func(a, b *Links) int { return cmp.Compare(a.Type.Path, b.Type.Path) })
	return l
}

// Involves reports whether e is at either end of any link.
func (s *Set) Involves(e entity.Entity) bool {
	if s.Empty() {
		return false
	}
	for _, l := range s.Kinds {
		if l.First(e, Source) != 0 || l.First(e, Target) != 0 {
			return true
		}
	}
	return false
}

// Drop removes every link of the entities, and tells no listener.
func (s *Set) Drop(entities []entity.Entity) {
	for _, l := range s.Kinds {
		for _, e := range entities {
			for end := Source; end <= Target; end++ {
				for at := l.First(e, end); at != 0; at = l.First(e, end) {
					l.remove(at)
				}
			}
		}
	}
}

// Reset removes every link.
func (s *Set) Reset() {
	for _, l := range s.Kinds {
		l.clear()
		l.stamps.copyFrom(&stamps{})
		l.stampRestored()
	}
	s.links, s.shrunk = 0, true
	s.Tidy()
}

// Snapshot is an immutable copy of a Set.
type Snapshot map[*store.Type]*Links

// Save copies the set, sharing the types that have not changed since prev.
func (s *Set) Save(prev Snapshot) (Snapshot, error) {
	snap := Snapshot{}
	for _, l := range s.Kinds {
		switch was := prev[l.Type]; {
		case l.Len() == 0 && l.stamps.newest == 0:
		case l.Type.Has(store.Aliased) && l.Len() > 0:
			return nil, store.AliasError(l.Type.Value.Aliased())
		case was != nil && was.version == l.version:
			snap[l.Type] = was
		default:
			snap[l.Type] = &Links{}
			snap[l.Type].copyFrom(l)
		}
	}
	return snap, nil
}

// Restore makes the set what it was at the snapshot.
func (s *Set) Restore(snap Snapshot) {
	s.links = 0
	for _, l := range s.Kinds {
		switch was := snap[l.Type]; {
		case was == nil && (l.Len() > 0 || l.stamps.newest != 0):
			l.clear()
			l.stamps.copyFrom(&stamps{})
			l.stampRestored()
		case was != nil && was.version != l.version:
			l.copyFrom(was)
			l.stampRestored()
		}
		s.links += l.Len()
	}
	s.shrunk = true
	s.Tidy()
}

// Resume replaces the links with those of another store's set, which it uses up. types translates the types.
func (s *Set) Resume(draft *Set, types *store.Registry) {
	s.Reset()
	s.clock = max(s.clock, draft.clock)
	for _, from := range draft.Kinds {
		l := s.Of(types.Of(from.Type.Value.Type))
		l.idle = mem.Idle[arrays]{}
		l.arrays = from.arrays
		l.stamps.copyFrom(&from.stamps)
		l.stampRestored()
		l.changed()
		s.links += l.Len()
	}
}

// Check verifies that the rings are whole and that their entities are alive.
func (s *Set) Check(alive func(entity.Entity) bool) error {
	total := 0
	for _, l := range s.Kinds {
		total += l.Len()
		for _, at := range l.All() {
			k := &l.links[at]
			if l.Find(k.ends[Source], k.ends[Target]) != at {
				return fmt.Errorf("the %s link from %v to %v cannot be found", l.Type.Name, k.ends[Source], k.ends[Target])
			}
			for end, e := range k.ends {
				if !alive(e) || l.First(e, End(end)) == 0 || l.links[k.next[end]].prev[end] != at || l.links[k.next[end]].ends[end] != e {
					return fmt.Errorf("the %s link from %v to %v is broken", l.Type.Name, k.ends[Source], k.ends[Target])
				}
			}
		}
	}
	if total != s.links {
		return fmt.Errorf("%d links are counted as %d", total, s.links)
	}
	return nil
}
