package main

import (
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
)

// Linked groups and cascading links make one entity's fate that of others. A
// record has at most one member and one parent, but they form chains and cycles.

func (s *soak) enlist(to ecs.Target, leader, member *record) {
	ecs.SetBuffer(to, leader.entity, ecs.Linked{Entity: member.entity})
	leader.member = member.serial
}

func (s *soak) adopt(to ecs.Target, child, parent *record) {
	ecs.Relate(to, child.entity, parent.entity, childOf{})
	child.parent = parent.serial
}

// group returns a record and then the members of its group, each after the one that lists it.
func (m *model) group(root *record) []record {
	var group []record
	for r := root; r != nil; r = m.find(r.member) {
		if slices.ContainsFunc(group, func(listed record) bool { return listed.serial == r.serial }) {
			break
		}
		group = append(group, *r)
	}
	return group
}

// enrolCopy gives new serials to the copy of a group, and records it. Commands
// return no handle of a member, so a group of several must have been copied directly.
func (s *soak) enrolCopy(to ecs.Target, group []record, e ecs.Entity) {
	first := s.serial + 1
	renamed := func(serial uint64) uint64 {
		if i := slices.IndexFunc(group, func(r record) bool { return r.serial == serial }); i >= 0 {
			return first + uint64(i)
		}
		return serial
	}
	for i, r := range group {
		if i > 0 {
			e = ecs.Elements[ecs.Linked](s.world, e)[0].Entity
		}
		s.serial++
		r.serial = s.serial
		r.entity = e
		r.slots[cleanupKind] = slot{}
		r.follows, r.member, r.parent = renamed(r.follows), renamed(r.member), renamed(r.parent)
		ecs.Set(to, e, identity{Serial: r.serial})
		s.records = append(s.records, r)
	}
}

// forget drops records, and those that die with them.
func (m *model) forget(records []*record) {
	children, dead := map[uint64][]*record{}, map[uint64]bool{}
	for i := range m.records {
		r := &m.records[i]
		children[r.parent] = append(children[r.parent], r)
	}
	for work := slices.Clone(records); len(work) > 0; work = work[1:] {
		if r := work[0]; r != nil && !dead[r.serial] {
			dead[r.serial] = true
			work = append(append(work, m.find(r.member)), children[r.serial]...)
		}
	}
	m.records = slices.DeleteFunc(m.records, func(r record) bool { return dead[r.serial] })
}

// compareTies compares an entity's links and its group with its record.
func (s *soak) compareTies(r *record) error {
	leader, _ := s.links.Target(r.entity)
	parent, _ := s.parents.Target(r.entity)
	var member ecs.Entity
	if listed := ecs.Elements[ecs.Linked](s.world, r.entity); len(listed) > 0 && s.world.Alive(listed[0].Entity) {
		member = listed[0].Entity
	}
	got, want := [...]ecs.Entity{leader, parent, member}, [...]ecs.Entity{s.handle(r.follows), s.handle(r.parent), s.handle(r.member)}
	if got != want {
		return fmt.Errorf("its leader, parent and member are %v, and should be %v", got, want)
	}
	return nil
}

func (m *model) handle(serial uint64) ecs.Entity {
	if r := m.find(serial); r != nil {
		return r.entity
	}
	return 0
}
