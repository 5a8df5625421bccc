package relation

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// arrays is the memory of one type's links.
type arrays struct {
	links   []link     // links[0] is unused
	data    layout.Vec // by link
	heads   [][2]Link  // by entity index, then by the end at which the entity is
	free    []Link
	crowded crowd
}

// copyFrom makes l a deep copy of src, but for the set that it belongs to.
func (l *Links) copyFrom(src *Links) {
	l.idle.Resume(&l.arrays)
	l.Type, l.version = src.Type, src.version
	l.links = append(l.links[:0], src.links...)
	l.heads = append(l.heads[:0], src.heads...)
	l.free = append(l.free[:0], src.free...)
	l.crowded = src.crowded.clone()
	l.data.CopyFrom(&src.data)
	l.stamps.copyFrom(&src.stamps)
}

func (l *Links) clear() {
	l.links = append(l.links[:0], link{})
	l.heads = l.heads[:0]
	l.free = l.free[:0]
	l.crowded = nil
	l.data.Layout = l.Type.Value
	l.data.Truncate(0)
	l.data.Extend(1)
	l.changed()
}

// Tidy gives back the memory of links that have gone. It renumbers those that stay.
func (s *Set) Tidy() {
	if s.shrunk {
		s.tidy()
	}
}

func (s *Set) tidy() {
	s.shrunk = false
	for _, l := range s.Kinds {
		held, peak := mem.Held(l.links)+l.data.Bytes(), len(l.links)
		switch {
		case held <= mem.Small || 8*l.Len() >= cap(l.links):
		case l.Len() == 0:
			l.clear()
			l.idle.Park(&l.arrays, held/cap(l.links)*peak, held)
			l.clear()
		default:
			l.rebuild()
		}
	}
}

// Expire hastens the return of spare memory.
func (s *Set) Expire() {
	for _, l := range s.Kinds {
		l.idle.Expire()
	}
}

// rebuild relates every link again, in new memory.
func (l *Links) rebuild() {
	all, old := l.All(), l.arrays
	l.arrays = arrays{}
	l.clear()
	l.set.links -= len(all)
	for _, at := range all {
		ends := old.links[at].ends
		l.Type.Value.Copy(l.relate(ends[Source], ends[Target]), old.data.At(int(at)))
	}
}
