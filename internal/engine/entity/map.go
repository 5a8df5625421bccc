package entity

import "slices"

// pageSlots is the number of slots that one page of a Map covers.
const pageSlots = 256

// Map holds a value for each of some entities, by slot: it has room for one
// generation of each, and a look-up is two loads with no hashing. Memory comes and
// goes a page at a time, and copies share the pages that neither has written to.
// Its zero value is empty.
type Map[V any] struct {
	pages []*page[V]
	len   int
	spare *page[V] // empty; keeps a map that hovers around nothing from allocating
}

type page[V any] struct {
	len         int
	shared      bool
	generations [pageSlots]uint32 // zero where there is no value
	values      [pageSlots]V
}

// Len returns the number of values.
func (m *Map[V]) Len() int { return m.len }

// Peek returns the address of the value of e, to be read only, or nil.
func (m *Map[V]) Peek(e Entity) *V {
	if i := uint(e>>32) / pageSlots; i < uint(len(m.pages)) {
		if p := m.pages[i]; p != nil && p.generations[uint8(e>>32)] == uint32(e) && uint32(e) != 0 {
			return &p.values[uint8(e>>32)]
		}
	}
	return nil
}

// At returns the entity that has a value in a slot, and the address of that, to be read only, or nil.
func (m *Map[V]) At(index uint32) (Entity, *V) {
	if i := uint(index) / pageSlots; i < uint(len(m.pages)) && m.pages[i] != nil {
		if g := m.pages[i].generations[uint8(index)]; g != 0 {
			return New(index, g), &m.pages[i].values[uint8(index)]
		}
	}
	return 0, nil
}

// Get returns the value of e, if it has one.
func (m *Map[V]) Get(e Entity) (value V, ok bool) {
	if p := m.Peek(e); p != nil {
		return *p, true
	}
	return value, false
}

// Put returns the address of the value of e, which is zero if it is new. That
// replaces the value of any other generation of its slot. e has a generation.
func (m *Map[V]) Put(e Entity) *V {
	p, slot := m.writable(int(e.Index()/pageSlots)), uint8(e.Index())
	if p.generations[slot] == 0 {
		p.len++
		m.len++
	}
	if p.generations[slot] != e.Generation() {
		var zero V
		p.generations[slot], p.values[slot] = e.Generation(), zero
	}
	return &p.values[slot]
}

func (m *Map[V]) writable(i int) *page[V] {
	for len(m.pages) <= i {
		m.pages = append(m.pages, nil)
	}
	switch p := m.pages[i]; {
	case p == nil && m.spare != nil:
		m.pages[i], m.spare = m.spare, nil
	case p == nil:
		m.pages[i] = new(page[V])
	case p.shared:
		m.pages[i] = new(*p)
		m.pages[i].shared = false
	}
	return m.pages[i]
}

// Delete drops the value of e, and reports whether it had one.
func (m *Map[V]) Delete(e Entity) bool {
	if m.Peek(e) == nil {
		return false
	}
	i, slot := int(e.Index()/pageSlots), uint8(e.Index())
	p := m.writable(i)
	var zero V
	p.generations[slot], p.values[slot] = 0, zero
	p.len--
	m.len--
	if p.len == 0 {
		m.pages[i], m.spare = nil, p
	}
	return true
}

// All yields the entities in ascending order, with the addresses of their
// values, to be read only. The loop may delete and put.
func (m *Map[V]) All(yield func(Entity, *V) bool) {
	for i := range m.pages {
		for slot := 0; slot < pageSlots && i < len(m.pages) && m.pages[i] != nil; slot++ {
			p := m.pages[i]
			if g := p.generations[slot]; g != 0 && !yield(New(uint32(i*pageSlots+slot), g), &p.values[slot]) {
				return
			}
		}
	}
}

// Clone returns a shallow copy, in time proportional to the number of pages.
func (m *Map[V]) Clone() Map[V] {
	for _, p := range m.pages {
		if p != nil && !p.shared {
			p.shared = true
		}
	}
	return Map[V]{pages: slices.Clone(m.pages), len: m.len}
}
