package replica

import (
	"bytes"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/scene/internal/shape"
)

// linkMirror is the mirror of a relation. The links of one source change as one value, which keeps their order.
type linkMirror struct {
	kind    *kind
	code    int
	sources entity.Map[fan]
	journal journal // of the sources that have changed
}

// fan is the outgoing links of one source. An empty one is kept until the loss of its last
// link has passed the horizon.
type fan struct {
	targets []ecs.Entity
	data    []byte
	changed frame
}

// set gives the source with an index its links. The source is zero if there are none.
func (m *linkMirror) set(index uint32, source ecs.Entity, links fan, now frame) {
	known, old := m.sources.At(index)
	if source == 0 {
		source = known
	}
	if source == 0 || source == known && slices.Equal(old.targets, links.targets) && bytes.Equal(old.data, links.data) {
		return
	}
	if source == known {
		links.changed = old.changed
	}
	*m.sources.Put(source) = links
	m.touch(source, now)
}

// touch marks the links of a source as changed, if a client may know of any. A client may also
// if another entity has had links at that index, since a restore of the server's world can
// issue a handle a second time.
func (m *linkMirror) touch(source ecs.Entity, now frame) {
	if known, f := m.sources.At(source.Index()); f != nil && (known != source || f.changed != now) {
		m.sources.Put(source).changed = now
		m.journal.add(source, now)
	}
}

func (m *linkMirror) trim(now frame) {
	for _, old := range m.journal.trim(now) {
		if f := m.sources.Peek(old.entity); f != nil && f.changed == old.frame && len(f.targets) == 0 {
			m.sources.Delete(old.entity)
		}
	}
}

// each calls see with the target and the stored value of each link.
func (f *fan) each(s *shape.Shape, see func(target ecs.Entity, value []byte)) {
	rest := shape.Cursor(f.data)
	for _, target := range f.targets {
		start := rest
		rest.Skip(s, 1)
		see(target, start[:len(start)-len(rest)])
	}
}
