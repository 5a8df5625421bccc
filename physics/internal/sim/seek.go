package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/broad"
	"github.com/weft/weft/physics/internal/cache"
)

// A seeker is a shape whose fat box has changed, and which so looks for new pairs.
type seeker struct {
	fat    geom.Box
	shape  int32
	motion Motion
}

// maxCluster is the most seekers that share a walk of the trees.
const maxCluster = 16

// findPairs appends the pairs that the seekers have, other than those among the sorted ones.
func (w *World) findPairs() {
	if len(w.seekers) == 0 {
		return
	}
	list := &w.pairs
	w.firstPairs = resize(w.firstPairs, len(w.places))
	for i := list.Sorted; i > 0; i-- {
		p := &list.Pairs[i-1]
		w.firstPairs[min(p.a, p.b)] = int32(i - 1)
	}
	w.run((*World).seek, len(w.seekers), 64)
	for i := range w.workers {
		wk := &w.workers[i]
		list.Pairs = append(list.Pairs, wk.found...)
		wk.found = wk.found[:0]
	}
}

// seek walks the trees once for each run of seekers that lie close together, as
// the limbs of a ragdoll and the parts of a compound do.
func (w *World) seek(wk *worker, lo, hi int) {
	for rest := w.seekers[lo:hi]; len(rest) > 0; {
		n, box := cluster(rest)
		wk.near, wk.around = wk.near[:0], wk.around[:0]
		for motion := range w.trees {
			if Motion(motion) != Static || rest[0].motion != Static {
				wk.near = w.trees[motion].AppendOverlaps(wk.near, box)
			}
			for _, k := range wk.near[len(wk.around):] {
				wk.around = append(wk.around, w.trees[motion].Box(k))
			}
		}
		for _, k := range wk.near {
			cache.Prefetch(&w.places[k].swept)
		}
		for i := range rest[:n] {
			w.pairUp(wk, &rest[i])
		}
		rest = rest[n:]
	}
}

// cluster returns how many of the first seekers are close enough to share a walk, and the box around them.
func cluster(seekers []seeker) (n int, box geom.Box) {
	box = seekers[0].fat
	limit := 4 * box.Size().Len()
	for n = 1; n < min(len(seekers), maxCluster) && seekers[n].motion == seekers[0].motion; n++ {
		wider := box.Union(seekers[n].fat)
		if size := wider.Size(); !(size.Dot(size) < limit*limit) {
			break
		}
		box = wider
	}
	return n, box
}

// pairUp lists a seeker's new pairs with the shapes that the worker has found.
func (w *World) pairUp(wk *worker, s *seeker) {
	a := &w.places[s.shape]
	wk.nearest = broad.Select(wk.nearest, wk.near, wk.around, &s.fat)
	for _, k := range wk.nearest {
		p := pair{a: s.shape, b: k}
		if k == s.shape || w.known(p.key()) {
			continue
		}
		b := &w.places[k]
		if b.refit && k < s.shape { // both are seekers, and the other lists the pair
			continue
		}
		if w.pairable(a, b) && b.touches(s.fat) {
			wk.found = append(wk.found, w.open(p))
		}
	}
}

// known reports whether a pair is among the sorted ones. It uses a galloping search from the
// shape's first pair, since a shape has few pairs unless it is the ground.
func (w *World) known(key uint64) bool {
	sorted := w.pairs.Pairs[:w.pairs.Sorted]
	at := int(w.firstPairs[key>>32]) // anything at all, if the shape has none
	if at >= len(sorted) || sorted[at].key()>>32 != key>>32 {
		return false
	}
	stride := 1
	for at+stride < len(sorted) && sorted[at+stride].key() <= key {
		at += stride
		stride *= 2
	}
	for stride /= 2; stride > 0; stride /= 2 {
		if at+stride < len(sorted) && sorted[at+stride].key() <= key {
			at += stride
		}
	}
	return sorted[at].key() == key
}
