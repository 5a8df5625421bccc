package entity

import "slices"

// IssueConsecutive is IssueMany for n handles, but lists only the reused ones,
// which come first. The others have consecutive indices, beginning with that of
// fresh. The caller places them all before anything is looked up.
func (t *Table) IssueConsecutive(n int) (reused []Entity, fresh Entity) {
	reused = make([]Entity, min(n, len(t.free)))
	t.IssueMany(reused)
	first, rest := len(t.slots), n-len(reused)
	t.slots = slices.Grow(t.slots, rest)[:first+rest]
	return reused, New(uint32(first), 1)
}
