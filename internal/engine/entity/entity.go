// Package entity defines entity handles and the table that finds their rows.
package entity

import (
	"fmt"
	"strconv"
	"strings"
)

// Entity is a slot index in the high half and a generation in the low half,
// so that handles sort by index.
type Entity uint64

// The top bits of a generation are flags. A handle has at most the first; a
// slot has at most one of the others. So one comparison of a handle with its
// slot proves that the entity is alive and that nothing is special about it.
const (
	placeholderBit = 1 << 31
	heldBit        = 1 << 30
	freeBit        = 1 << 29

	maxGeneration = freeBit - 1
)

// New returns the handle with the given index and generation.
func New(index, generation uint32) Entity { return Entity(index)<<32 | Entity(generation) }

// Index returns the entity's slot, which is reused after the entity is destroyed.
func (e Entity) Index() uint32 { return uint32(e >> 32) }

// Generation tells apart the entities that have used one slot. It starts at 1.
func (e Entity) Generation() uint32 { return uint32(e) }

// IsEntity marks the type for packages that look for entities by reflection.
func (Entity) IsEntity() {}

// Issuable reports whether a table could have issued e.
func Issuable(e Entity) bool { return e.Generation()-1 < maxGeneration }

// Placeholder returns the stand-in for the serial-th entity that a command
// buffer will create. The ticket names the buffer and its coming playback.
func Placeholder(serial, ticket uint32) Entity { return New(serial, ticket|placeholderBit) }

// IsPlaceholder reports whether e was made by Placeholder.
func IsPlaceholder(e Entity) bool { return e&placeholderBit != 0 }

// HasTicket reports whether e is a placeholder made with the given ticket.
func HasTicket(e Entity, ticket uint32) bool { return e.Generation() == ticket|placeholderBit }

// String returns "index:generation", or "none" for the zero entity.
func (e Entity) String() string {
	switch {
	case e == 0:
		return "none"
	case IsPlaceholder(e):
		return fmt.Sprintf("placeholder#%d", e.Index())
	}
	return fmt.Sprintf("%d:%d", e.Index(), e.Generation())
}

// MarshalText returns what String does. A placeholder is an error.
func (e Entity) MarshalText() ([]byte, error) {
	if IsPlaceholder(e) {
		return nil, fmt.Errorf("ecs: %v is not an entity yet; store it with ecs.Set(cmd, ...) and read it after playback", e)
	}
	return []byte(e.String()), nil
}

// UnmarshalText reads what MarshalText writes.
func (e *Entity) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		*e = 0
		return nil
	}
	left, right, _ := strings.Cut(string(text), ":")
	index, indexErr := strconv.ParseUint(left, 10, 32)
	generation, generationErr := strconv.ParseUint(right, 10, 32)
	if indexErr != nil || generationErr != nil || generation == 0 || generation > maxGeneration {
		return fmt.Errorf(`ecs: %q is not an entity; want "index:generation" or "none"`, text)
	}
	*e = New(uint32(index), uint32(generation))
	return nil
}
