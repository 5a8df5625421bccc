package index

import (
	"slices"
	"sort"

	"github.com/weft/weft/internal/engine/store"
)

// A pagedSet is a sorted set of entities, cut into pages like the leaves of a B-tree, so that
// a change moves the entities of one page only. Changes are queued, and applied in sorted batches.
type pagedSet struct {
	pages          [][]store.Entity // at least one; only a sole page has fewer than minPage entities
	len            int
	added, removed []store.Entity // the queues
}

// Pages that are cut get between half and all of cutPage entities. So a page takes many changes before it is out of bounds again.
const (
	minPage = 64
	cutPage = 384
	maxPage = 512
)

// newPagedSet takes over a sorted list that fits in a page.
func newPagedSet(entities []store.Entity) *pagedSet {
	return &pagedSet{pages: [][]store.Entity{entities}, len: len(entities)}
}

// commit applies the queued changes.
func (s *pagedSet) commit() {
	slices.Sort(s.removed)
	slices.Sort(s.added)
	removed, added := withoutCommon(s.removed, s.added)
	s.len += len(added) - len(removed)
	balanced := true
	for rest := s.pages; len(removed)+len(added) > 0; rest = rest[1:] {
		rest = rest[pageOf(rest, lowest(removed, added)):]
		r, a := len(removed), len(added)
		if len(rest) > 1 {
			r, _ = slices.BinarySearch(removed, rest[1][0])
			a, _ = slices.BinarySearch(added, rest[1][0])
		}
		rest[0] = insert(remove(rest[0], removed[:r]), added[:a])
		removed, added = removed[r:], added[a:]
		balanced = balanced && s.inBounds(rest[0])
	}
	if !balanced {
		s.rebalance()
	}
	s.added, s.removed = nil, nil
}

func (s *pagedSet) inBounds(page []store.Entity) bool {
	return len(page) <= maxPage && (len(page) >= minPage || len(s.pages) == 1)
}

// pageOf returns the index of the page in which an entity belongs.
func pageOf(pages [][]store.Entity, e store.Entity) int {
	return sort.Search(len(pages)-1, func(i int) bool { return pages[i+1][0] > e })
}

// lowest returns the lowest entity of two sorted lists, of which one may be empty.
func lowest(a, b []store.Entity) store.Entity {
	if len(a) == 0 || len(b) > 0 && b[0] < a[0] {
		return b[0]
	}
	return a[0]
}

// rebalance joins each short page to a neighbour, and cuts up the long ones.
func (s *pagedSet) rebalance() {
	joined := s.pages[:1]
	for _, page := range s.pages[1:] {
		if last := &joined[len(joined)-1]; len(*last) < minPage || len(page) < minPage {
			*last = append(*last, page...)
		} else {
			joined = append(joined, page)
		}
	}
	s.pages = make([][]store.Entity, 0, len(joined)+1)
	for _, page := range joined {
		s.pages = appendCut(s.pages, page)
	}
}

// appendCut appends a page, in equal parts if it is too long. Those are copies, so that each can be freed alone.
func appendCut(pages [][]store.Entity, page []store.Entity) [][]store.Entity {
	if len(page) <= maxPage {
		return append(pages, fitted(page))
	}
	for parts := (len(page) + cutPage - 1) / cutPage; parts > 0; parts-- {
		n := len(page) / parts
		pages = append(pages, slices.Clone(page[:n]))
		page = page[n:]
	}
	return pages
}

// fitted returns a list, or a copy if it leaves most of its memory unused.
func fitted(list []store.Entity) []store.Entity {
	if 4*len(list) < cap(list) {
		return slices.Clone(list)
	}
	return list
}

// withoutCommon drops the entities that are in both of two sorted lists: those whose rows have only moved.
func withoutCommon(a, b []store.Entity) (onlyA, onlyB []store.Entity) {
	onlyA, onlyB = a[:0], b[:0]
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			onlyA = append(onlyA, a[0])
			a = a[1:]
		case b[0] < a[0]:
			onlyB = append(onlyB, b[0])
			b = b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(onlyA, a...), append(onlyB, b...)
}

// remove takes some entities from a list. Both are sorted.
func remove(list, removed []store.Entity) []store.Entity {
	if len(removed) == 0 {
		return list
	}
	at, _ := slices.BinarySearch(list, removed[0])
	kept, rest := list[:at], list[at+1:]
	for _, e := range removed[1:] {
		at, _ = slices.BinarySearch(rest, e)
		kept = append(kept, rest[:at]...)
		rest = rest[at+1:]
	}
	return append(kept, rest...)
}

// insert undoes remove.
func insert(list, added []store.Entity) []store.Entity {
	end := len(list)
	list = append(list, added...)
	for i, e := range slices.Backward(added) {
		at, _ := slices.BinarySearch(list[:end], e)
		copy(list[at+i+1:], list[at:end])
		list[at+i] = e
		end = at
	}
	return list
}
