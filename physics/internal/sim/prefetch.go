package sim

import "github.com/weft/weft/physics/internal/cache"

// ahead is the prefetch distance, in items. A stage does little work on each, and in a large
// world would otherwise mostly wait for memory.
const ahead = 8

// expectPlace prefetches a body's first place. The body must have come by now.
func (w *World) expectPlace(body int32) {
	if first := w.Body(body).shapes; first != noLink {
		cache.Prefetch(&w.places[first.index()])
	}
}

// expectBoxes prefetches the boxes and flags of a later pair of a list than the one at k.
func (w *World) expectBoxes(pairs []pair, k int) {
	if k+2*ahead < len(pairs) {
		p := &pairs[k+2*ahead]
		cache.Prefetch(&w.places[p.a].swept)
		cache.Prefetch(&w.places[p.b].swept)
	}
}

// expectTouch prefetches all that it takes to find the contacts of a pair.
func (w *World) expectTouch(i int) {
	p, was := &w.pairs.Pairs[i], &w.previous.Pairs[i]
	if p.count == 0 {
		return
	}
	cache.Prefetch(&w.places[p.a])
	cache.Prefetch(&w.places[p.b])
	if was.count > 0 {
		cache.Prefetch(&w.previous.Contacts[was.first])
		cache.Prefetch(&w.pairs.Contacts[p.first])
	}
}
