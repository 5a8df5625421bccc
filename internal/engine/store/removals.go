package store

import "slices"

// Removals is the log of the entities that lost a tracked type. It is kept
// only while someone reads it.
type Removals struct {
	Entities []Entity
	Versions []Version // ascending

	readers []*Version // their last versions
}

// WatchRemovals keeps each removal of t until *last has passed it, or stop is called.
func (s *Store) WatchRemovals(t *Type, last *Version) (stop func()) {
	log := &t.Removals
	if log.readers = append(log.readers, last); !slices.Contains(s.watched, log) {
		s.watched = append(s.watched, log)
	}
	return func() { log.readers = slices.DeleteFunc(log.readers, func(v *Version) bool { return v == last }) }
}

// Since returns the entities logged after a version.
func (log *Removals) Since(v Version) []Entity {
	first, _ := slices.BinarySearch(log.Versions, v+1)
	return slices.Clip(log.Entities[first:])
}

// TrimRemovals drops the removals that every reader has seen.
func (s *Store) TrimRemovals() {
	for _, log := range s.watched {
		oldest := s.Now
		for _, last := range log.readers {
			oldest = min(oldest, *last)
		}
		seen := len(log.Entities) - len(log.Since(oldest))
		log.Entities, log.Versions = slices.Delete(log.Entities, 0, seen), slices.Delete(log.Versions, 0, seen)
	}
}

// logRemovals notes the entities as having lost the tracked types that to lacks.
func (s *Store) logRemovals(from, to *Table, entities ...Entity) {
	for i := range from.Cols {
		typ := from.Cols[i].Type
		if log := &typ.Removals; len(log.readers) > 0 && (to == nil || to.Column(typ) == nil) {
			log.Entities = append(log.Entities, entities...)
			for range entities {
				log.Versions = append(log.Versions, s.Now)
			}
		}
	}
}
