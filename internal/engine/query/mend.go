package query

import "github.com/weft/weft/internal/engine/store"

// From one frame to the next, few links and few targets change. So a join looks
// again at only the rows that those concern, while that is the lesser work.

// mend brings the rows up to date if it can, and reports whether it has.
func (j *Join) mend(part *joined, was, now basis) bool {
	relinked := was.links != now.links || now.linkBits
	retargeted := was.inner != now.inner || now.innerBits
	if retargeted && !part.listed || relinked && j.Links != nil && j.Links.Restored() >= part.asOf {
		return false
	}
	m := mending{j, part, j.outer.rows() / 4}
	if was.outer != now.outer || relinked && j.Links == nil {
		m.chunks(was.links)
	}
	if relinked && j.Links != nil {
		j.Links.Changed(max(part.asOf, 1)-1, func(index uint32, _ store.Version) { m.redo(j.outer.Store.Entities.At(index)) })
	}
	if retargeted {
		m.targets()
	}
	return m.budget >= 0
}

type mending struct {
	*Join
	part   *joined
	budget int // of rows to look at
}

// redo finds the target of one source again, and reports whether there was budget for that.
func (m *mending) redo(source store.Entity) bool {
	m.budget--
	if at := m.outer.Store.Find(source); at.Table != nil && m.budget >= 0 {
		m.part.put(m.outer.Store, source, m.target(at))
	}
	return m.budget >= 0
}

// chunks redoes those in which rows have moved, or the component with the link has been written.
// A write can come long after its stamp, so the index says which have changed since its given version.
func (m *mending) chunks(links uint64) {
	for i := range m.outer.Matches {
		t := m.outer.Matches[i].Table
		col := t.Column(m.Type)
		for chunk := 0; chunk < len(t.Chunks) && m.budget >= 0; chunk++ {
			c := &t.Chunks[chunk]
			written := col != nil && (col.Blocks[chunk].Version() >= m.part.asOf || m.Links == nil && sourcesOf(m.Join).Rekeyed(c.ID, links))
			if written || max(c.Order(), c.Restored()) >= m.part.asOf {
				m.budget -= int(c.Len)
				m.redoChunk(m.part, t, chunk)
			}
		}
	}
}

// targets redoes the sources of the entities that have begun or ceased to be accepted.
func (m *mending) targets() {
	p := m.part
	if p.rounds.Len() == 0 {
		for _, e := range p.accepted {
			*p.rounds.Put(e) = p.round
		}
	}
	p.round++
	p.before, p.accepted = p.accepted, p.before[:0]
	rows := m.outer.rows()
	m.eachTarget(func(e store.Entity) bool {
		known := p.rounds.Peek(e) != nil
		*p.rounds.Put(e) = p.round
		p.accepted = append(p.accepted, e)
		if len(p.accepted) > rows { // it is quicker to start from the sources
			m.budget = -1
		}
		return m.budget >= 0 && (known || m.eachSource(e, m.redo))
	})
	for i := 0; i < len(p.before) && m.budget >= 0; i++ {
		e := p.before[i]
		if round, _ := p.rounds.Get(e); round != p.round {
			p.rounds.Delete(e)
			m.eachSource(e, m.redo)
		}
	}
}
