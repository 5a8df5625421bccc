package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
)

// A model is what the world should hold.
type model struct {
	records []record // by serial
	serial  uint64   // the last one given out
	random  ecs.Random
}

type record struct {
	serial uint64
	entity ecs.Entity // a placeholder until playback, and zero where the handle is yet to be learnt
	slots  [kindCount]slot

	follows, parent, member uint64 // serials, which may be of the dead
}

type slot struct {
	stamp   stamp
	has, on bool
}

func filled(s stamp) slot { return slot{stamp: s, has: true, on: true} }

func (m model) clone() model {
	m.records = slices.Clone(m.records)
	return m
}

func (m *model) find(serial uint64) *record {
	i, ok := slices.BinarySearchFunc(m.records, serial, func(r record, serial uint64) int { return cmp.Compare(r.serial, serial) })
	if !ok {
		return nil
	}
	return &m.records[i]
}

// update does what the systems should.
func (m *model) update(tick uint64) {
	for i := range m.records {
		r := &m.records[i]
		if !r.slots[plainKind].has {
			continue
		}
		r.slots[plainKind].stamp++
		if isTagged(r.serial, tick) {
			r.slots[tagKind] = filled(0)
		}
	}
}

type everyone struct {
	ecs.Query
	Identity ecs.Read[identity]
}

// verify checks the world's invariants, learns each entity's handle, and compares it with its record.
func (s *soak) verify() error {
	if err := s.world.Check(); err != nil {
		return err
	}
	if all, known := s.world.Len(), s.everyone.Count(); all != len(s.records) || known != all {
		return fmt.Errorf("the world has %d entities, %d with an identity; want %d", all, known, len(s.records))
	}
	for c := range s.everyone.Chunks() {
		for i, id := range s.everyone.Identity.Read(c) {
			r := s.find(id.Serial)
			if r == nil {
				return fmt.Errorf("entity %v should have been destroyed", c.Entities()[i])
			}
			r.entity = c.Entities()[i]
			if want := r.slots[trackedKind]; want.has && id.Echo != want.stamp {
				return fmt.Errorf("entity %v: a change to its tracked component was missed", r.entity)
			}
		}
	}
	for i := range s.records {
		if err := s.compare(&s.records[i]); err != nil {
			return fmt.Errorf("entity %v: %w", s.records[i].entity, err)
		}
	}
	if err := s.display.observed.compare(s.records); err != nil {
		return fmt.Errorf("the display, by observers: %w", err)
	}
	return nil
}

func (s *soak) compare(r *record) error {
	for i := range s.kinds {
		k, want := &s.kinds[i], r.slots[i]
		switch {
		case k.has(s.world, r.entity) != want.has:
			return fmt.Errorf("ecs.Has[%s] should be %v", k.name, want.has)
		case k.enableable && k.isEnabled(s.world, r.entity) != want.on:
			return fmt.Errorf("ecs.IsEnabled[%s] should be %v", k.name, want.on)
		case want.has && !k.holds(r.entity, want.stamp):
			return fmt.Errorf("its %s should be %v", k.name, k.value(want.stamp))
		}
	}
	if r.slots[heavyKind].has && !ecs.Has[badge](s.world, r.entity) {
		return errors.New("an observer's command was lost")
	}
	return s.compareTies(r)
}
