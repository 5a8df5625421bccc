package relation

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// stampPage is how many sources share the stamp that lets a search pass over them.
const stampPage = 256

// stamps say when the links of each source last changed. Like those of blocks, they go back with a snapshot.
type stamps struct {
	sources []store.Version // by entity index
	pages   []store.Version
	newest  store.Version

	// These stay as they are through a restore.
	wanted   bool
	restored store.Version
}

func (s *stamps) copyFrom(src *stamps) {
	s.sources = append(s.sources[:0], src.sources...)
	s.pages = append(s.pages[:0], src.pages...)
	s.newest = src.newest
}

// Watch has the changes of links stamped from now on.
func (l *Links) Watch() { l.stamps.wanted = true }

func (l *Links) stamp(source entity.Entity) {
	if l.stamps.wanted {
		l.StampAt(source.Index(), l.Type.Now())
	}
}

// StampAt marks the links of the source with an index as having changed at some time.
func (l *Links) StampAt(index uint32, at store.Version) {
	s, page := &l.stamps, int(index/stampPage)
	s.sources, s.pages = mem.Lengthen(s.sources, int(index)+1), mem.Lengthen(s.pages, page+1)
	s.sources[index], s.pages[page], s.newest = at, max(s.pages[page], at), max(s.newest, at)
}

func (l *Links) stampRestored() { l.stamps.restored = l.Type.Now() }

// Restored returns when a snapshot, a checkpoint or a reset last altered any link.
func (l *Links) Restored() store.Version { return l.stamps.restored }

// Stamp returns when the links of a source last changed.
func (l *Links) Stamp(source entity.Entity) store.Version {
	if i := uint(source.Index()); i < uint(len(l.stamps.sources)) {
		return l.stamps.sources[i]
	}
	return 0
}

// Changed calls see with the index and the stamp of each source whose stamp is after since, in ascending order.
func (l *Links) Changed(since store.Version, see func(index uint32, stamp store.Version)) {
	s := &l.stamps
	for page := 0; page < len(s.pages) && s.newest > since; page++ {
		for i := page * stampPage; s.pages[page] > since && i < min(len(s.sources), (page+1)*stampPage); i++ {
			if s.sources[i] > since {
				see(uint32(i), s.sources[i])
			}
		}
	}
}

// Indices returns the bound of the indices of the entities that have links.
func (l *Links) Indices() int { return len(l.heads) }

// SourceAt returns the entity with an index, if it is the source of a link, and otherwise zero.
func (l *Links) SourceAt(index uint32) entity.Entity {
	if uint(index) < uint(len(l.heads)) {
		return l.links[l.heads[index][Source]].ends[Source]
	}
	return 0
}
