package main

import (
	"github.com/weft/weft/ecs"
)

// change makes one random change to the world, now or later, and the same to the model.
func (s *soak) change(to ecs.Target) {
	if len(s.records) == 0 {
		s.spawn(to)
		return
	}
	i, value := s.random.IntN(kindCount), stamp(s.random.Uint64())
	k, some := &s.kinds[i], s.pick()
	switch s.random.IntN(13) {
	case 0, 1, 2:
		switch {
		case len(s.records) > s.entities:
			s.destroy(to, some)
		case value%4 == 0:
			s.instantiate(to, some[0])
		default:
			s.spawn(to)
		}
	case 3, 4:
		k.add(to, handles(some), value)
		setSlots(some, i, filled(value))
	case 5, 6:
		k.remove(to, handles(some))
		setSlots(some, i, slot{})
	case 7:
		other := s.random.IntN(kindCount)
		ecs.Apply(to, ecs.Change{Remove: []any{s.kinds[other].zero}, Add: []any{k.value(value)}}, handles(some)...)
		setSlots(some, other, slot{})
		setSlots(some, i, filled(value))
	case 8:
		s.toggle(to, some)
	case 9:
		s.changeByQuery(to, i, value)
	case 10:
		s.relate(to, some[0], s.pick()[0])
	case 11:
		if other := s.pick()[0]; value%2 == 0 {
			s.enlist(to, some[0], other)
		} else {
			s.adopt(to, some[0], other)
		}
	case 12:
		if r := some[0]; r.slots[trackedKind].has {
			ecs.Modify(to, r.entity, value, func(t *tracked, by stamp) { t.Stamp += by })
			r.slots[trackedKind].stamp += value
		}
	}
}

// pick returns one record, or a run of up to half of them. The pointers are good until the next birth or death.
func (s *soak) pick() []*record {
	first, n := s.random.IntN(len(s.records)), 1
	if s.random.IntN(3) == 0 {
		n += s.random.IntN(len(s.records)/2 + 1)
	}
	picked := make([]*record, n)
	for i := range picked {
		picked[i] = &s.records[(first+i)%len(s.records)]
	}
	return picked
}

func handles(records []*record) []ecs.Entity {
	entities := make([]ecs.Entity, len(records))
	for i, r := range records {
		entities[i] = r.entity
	}
	return entities
}

func setSlots(records []*record, kind int, to slot) {
	for _, r := range records {
		r.slots[kind] = to
	}
}

func (s *soak) spawn(to ecs.Target) {
	s.serial++
	r, components := record{serial: s.serial}, []any{identity{Serial: s.serial}}
	for i := range s.kinds {
		if s.random.IntN(3) == 0 {
			r.slots[i] = filled(stamp(s.random.Uint64()))
			components = append(components, s.kinds[i].value(r.slots[i].stamp))
		}
	}
	r.entity = to.Spawn(components...)
	s.records = append(s.records, r)
}

// instantiate makes one copy, or rarely enough to fill several chunks.
func (s *soak) instantiate(to ecs.Target, original *record) {
	n, group := 1, s.group(original)
	if _, deferred := to.(ecs.Commands); deferred && len(group) > 1 {
		return
	}
	if s.random.IntN(200) == 0 {
		n = (200 + s.random.IntN(500)) / len(group)
	}
	for _, e := range ecs.InstantiateN(to, original.entity, n) {
		s.enrolCopy(to, group, e)
	}
}

func (s *soak) destroy(to ecs.Target, records []*record) {
	to.Destroy(handles(records)...)
	s.forget(records)
}

func (s *soak) toggle(to ecs.Target, records []*record) {
	for _, r := range records {
		for i := range s.kinds {
			if k := &s.kinds[i]; k.enableable && r.slots[i].has {
				r.slots[i].on = s.random.IntN(2) == 0
				k.setEnabled(to, r.entity, r.slots[i].on)
			}
		}
	}
}

func (s *soak) relate(to ecs.Target, source, target *record) {
	if source.follows == target.serial {
		ecs.Unrelate[follows](to, source.entity, target.entity)
		source.follows = 0
	} else if source != target {
		ecs.Relate(to, source.entity, target.entity, follows{})
		source.follows = target.serial
	}
}

// changeByQuery adds or removes kind i, or destroys, wherever some other kind is switched on.
func (s *soak) changeByQuery(to ecs.Target, i int, value stamp) {
	filter := s.random.IntN(kindCount)
	if filter == cleanupKind {
		return // it would match the lingering too, of which the model knows nothing
	}
	var matching []*record
	for j := range s.records {
		if s.records[j].slots[filter].on {
			matching = append(matching, &s.records[j])
		}
	}
	switch k, q, choice := &s.kinds[i], s.kinds[filter].having, s.random.IntN(16); {
	case choice == 0:
		to.DestroyAll(q)
		s.forget(matching)
	case choice < 8 && k.addAll != nil:
		k.addAll(to, q, value)
		setSlots(matching, i, filled(value))
	default:
		k.removeAll(to, q)
		setSlots(matching, i, slot{})
	}
}
