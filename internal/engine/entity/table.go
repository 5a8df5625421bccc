package entity

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// Location is a chunk id and a row, packed by the store.
type Location = uint32

type slot struct {
	generation uint32
	location   Location
}

// Table maps handles to locations. It holds no pointers, so the collector never scans it.
type Table struct {
	slots []slot
	// free is a stack of the handles to issue next. Keeping whole handles lets
	// bulk creation and destruction write slots without reading them.
	free    []Entity
	skipped uint32 // the generations up to this one are never issued in new slots
	retired int    // slots whose generations are used up
	huge    bool   // asks for huge pages
}

// NewTable returns an empty table, which asks for huge pages if huge is set.
func NewTable(huge bool) Table { return Table{huge: huge} }

// Locate returns where e lives, or false if it is not alive or is held.
func (t *Table) Locate(e Entity) (Location, bool) {
	if uint(e>>32) >= uint(len(t.slots)) {
		return 0, false
	}
	s := t.slots[e>>32]
	return s.location, s.generation == uint32(e)
}

// At returns the entity with an index, or zero if Locate would find none.
func (t *Table) At(index uint32) Entity {
	if uint(index) < uint(len(t.slots)) && Issuable(New(index, t.slots[index].generation)) {
		return New(index, t.slots[index].generation)
	}
	return 0
}

// Len returns the number of living entities.
func (t *Table) Len() int { return len(t.slots) - len(t.free) - t.retired }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int { return 8 * (cap(t.slots) + cap(t.free)) }

// Issue returns an unused handle, which lives once it is placed.
func (t *Table) Issue() Entity {
	if n := len(t.free) - 1; n >= 0 {
		e := t.free[n]
		t.free = t.free[:n]
		return e
	}
	t.Reserve(1)
	t.slots = append(t.slots, slot{generation: freeBit})
	return New(uint32(len(t.slots)-1), t.skipped+1)
}

// IssueMany fills out with unused handles.
func (t *Table) IssueMany(out []Entity) {
	t.Reserve(len(out))
	keep := max(len(t.free)-len(out), 0)
	out = out[copy(out, t.free[keep:]):]
	t.free = t.free[:keep]
	first := len(t.slots)
	t.slots = t.slots[:first+len(out)]
	for i := range out {
		t.slots[first+i] = slot{generation: freeBit}
		out[i] = New(uint32(first+i), t.skipped+1)
	}
}

// IssueConsecutive is IssueMany for n handles, but lists only the reused ones,
// which come first. The others have consecutive indices, beginning with that of
// fresh. The caller places them all before anything is looked up.
func (t *Table) IssueConsecutive(n int) (reused []Entity, fresh Entity) {
	t.Reserve(n)
	reused = make([]Entity, min(n, len(t.free)))
	t.IssueMany(reused)
	first, rest := len(t.slots), n-len(reused)
	t.slots = t.slots[:first+rest]
	return reused, New(uint32(first), t.skipped+1)
}

// Reserve makes room for n more entities in one step.
func (t *Table) Reserve(n int) {
	if need := len(t.slots) + n - len(t.free); need > cap(t.slots) {
		slots := make([]slot, len(t.slots), max(need, len(t.slots)+max(len(t.slots)/8, min(len(t.slots), 1<<14)), 64))
		if t.huge {
			mem.AdviseHuge(mem.Data(slots), 8*uintptr(cap(slots)))
		}
		copy(slots, t.slots)
		t.slots = slots
	}
}

// Place records that e lives at the given location.
func (t *Table) Place(e Entity, at Location) { t.slots[e>>32] = slot{uint32(e), at} }

// PlaceMany records that the entities live in consecutive rows.
func (t *Table) PlaceMany(entities []Entity, first Location) {
	slots := t.slots
	for i, e := range entities {
		slots[e>>32] = slot{uint32(e), first + Location(i)}
	}
}

// Relocate changes the location of e, held or not.
func (t *Table) Relocate(e Entity, at Location) { t.slots[e>>32].location = at }

// Free ends the lives of the entities.
func (t *Table) Free(entities ...Entity) {
	slots, n := t.slots, len(t.free)
	free := slices.Grow(t.free, len(entities))[:n+len(entities)]
	for _, e := range entities {
		slots[e>>32].generation = freeBit
		if uint32(e) == maxGeneration {
			t.retired++
			continue
		}
		free[n] = e + 1
		n++
	}
	t.free = free[:n]
}

// FreeOne is Free for one entity.
func (t *Table) FreeOne(e Entity) {
	t.slots[e>>32].generation = freeBit
	if uint32(e) == maxGeneration {
		t.retired++
	} else {
		t.free = append(t.free, e+1)
	}
}

// Freed returns the number of handles that wait to be issued again.
func (t *Table) Freed() int { return len(t.free) }

// Unscramble is called after n entities were freed at once. If that was a good
// part of the table, and left the free handles in no order, it sorts them.
// Entities that are made together then have neighbouring slots again.
func (t *Table) Unscramble(n int) {
	const samples, near = 64, 8
	if n < 4096 || n < len(t.slots)/8 {
		return
	}
	apart := 0
	for i := range samples {
		at := len(t.free) - 2 - i*(n/samples-1)
		if t.free[at].Index()-t.free[at+1].Index()+near > 2*near {
			apart++
		}
	}
	if apart < samples/16 {
		return
	}
	// A bucket sort, in which each slot is its handle's bucket.
	const waiting = freeBit | 1
	for _, e := range t.free {
		t.slots[e>>32] = slot{waiting, uint32(e)}
	}
	t.free = t.free[:0]
	for i := len(t.slots) - 1; i >= 0; i-- {
		if s := &t.slots[i]; s.generation == waiting {
			s.generation = freeBit
			t.free = append(t.free, New(uint32(i), s.location))
		}
	}
}

// Hold hides e from Locate and attaches a number to it, until Release. This
// gives playback a map from entity to pending change that costs no memory.
func (t *Table) Hold(e Entity, n int) { t.slots[e>>32].generation = heldBit | uint32(n) }

// Held returns the number attached to the slot of e. The caller checks that
// the number belongs to this very handle.
func (t *Table) Held(e Entity) (int, bool) {
	if i := uint(e >> 32); i < uint(len(t.slots)) {
		g := t.slots[i].generation
		return int(g &^ heldBit), g&heldBit != 0
	}
	return 0, false
}

// HeldAt returns the location of a living entity, held or not.
func (t *Table) HeldAt(e Entity) Location { return t.slots[e>>32].location }

// Release undoes Hold, if e is held.
func (t *Table) Release(e Entity) { t.slots[e>>32].generation = uint32(e) }

// Reset forgets every entity and keeps the memory.
func (t *Table) Reset() { *t = Table{slots: t.slots[:0], free: t.free[:0], huge: t.huge} }

// Newest returns the highest generation that has been issued, or more.
func (t *Table) Newest() uint32 {
	newest := t.skipped
	for _, s := range t.slots {
		newest = max(newest, s.generation&maxGeneration)
	}
	for _, e := range t.free {
		newest = max(newest, uint32(e))
	}
	return newest
}

// Skip makes an empty table issue only generations above the given one, so that old handles stay dead.
func (t *Table) Skip(generation uint32) { t.skipped = min(generation, maxGeneration-1) }

// Spare is the part of a table that cannot be worked out from the living entities.
type Spare struct {
	Slots, Retired int
	Skipped        uint32
	Free           []Entity // never written once saved
}

// Save returns the table's spare state, sharing memory with prev where they agree.
func (t *Table) Save(prev Spare) Spare {
	if !slices.Equal(prev.Free, t.free) {
		prev.Free = slices.Clone(t.free)
	}
	return Spare{len(t.slots), t.retired, t.skipped, prev.Free}
}

// View returns the spare state without copying it.
func (t *Table) View() Spare { return Spare{len(t.slots), t.retired, t.skipped, t.free} }

// Evict makes the entities unfindable without freeing their slots, ahead of Restore.
func (t *Table) Evict(entities []Entity) {
	for _, e := range entities {
		t.slots[e>>32].generation = freeBit
	}
}

// Restore puts spare state back. The caller has evicted the entities that
// should not be there, and goes on to place those that should.
func (t *Table) Restore(s Spare) {
	t.free = t.free[:0]
	t.Reserve(s.Slots - len(t.slots))
	for len(t.slots) < s.Slots {
		t.slots = append(t.slots, slot{generation: freeBit})
	}
	t.slots = t.slots[:s.Slots]
	t.retired = s.Retired
	t.skipped = s.Skipped
	t.free = append(t.free, s.Free...)
}
