package sim

import (
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
)

// margin is the gap, in metres, within which bodies at rest have a contact.
// Moving ones add the distance that they cover in a step, so that they meet the
// contact before they reach the surface and cannot pass through it.
const margin = 0.02

// A pairKey names two bodies, the lower index first.
type pairKey uint64

func keyOf(a, b int32) pairKey { return pairKey(min(a, b))<<32 | pairKey(max(a, b)) }

func (k pairKey) bodies() (lo, hi int32) { return int32(k >> 32), int32(k) }

// findPairs lists the neighbours of some active bodies. Of two that move, the
// faster finds the slower, so it looks twice as far as its own reach.
func (w *World) findPairs(worker, lo, hi int) {
	wk := &w.workers[worker]
	for _, i := range w.active[lo:hi] {
		b := w.Body(i)
		w.search(wk, &w.moving, i, b.bounds.Grow(b.reach+b.reach+2*margin))
		if b.dynamic() {
			w.search(wk, &w.static, i, b.bounds.Grow(b.reach+2*margin))
		}
	}
}

func (w *World) search(wk *worker, t *tree, i int32, box geom.Box) {
	a := w.Body(i)
	var err error
	if wk.near, err = t.AppendOverlaps(wk.near[:0], box, a.Def.Ignore); err != nil {
		return // it has left the range of coordinates
	}
	for _, n := range wk.near {
		j := t.bodies[n]
		b := w.Body(j)
		findsMe := t == &w.moving && b.active() && (b.reach > a.reach || b.reach == a.reach && j <= i)
		if findsMe || !a.dynamic() && !b.dynamic() || b.Def.Ignore&a.Def.Layers != 0 {
			continue
		}
		if a.bounds.Grow(a.reach + b.reach + margin).Overlaps(b.bounds) {
			wk.pairs = append(wk.pairs, keyOf(i, j))
		}
	}
}

// sortPairs gathers the workers' pairs in order, without those that a joint excuses.
func (w *World) sortPairs() {
	found := &w.workers[0].pairs
	for i := range w.workers[1:] {
		wk := &w.workers[i+1]
		*found, wk.pairs = append(*found, wk.pairs...), wk.pairs[:0]
	}
	w.buckets.keys = resize(w.buckets.keys, len(*found))
	for i, key := range *found {
		w.buckets.keys[i], _ = key.bodies()
	}
	w.buckets.sort(len(w.bodies.items))
	w.pairs = w.pairs[:0]
	for body := range w.bodies.items {
		start := len(w.pairs)
		for _, i := range w.buckets.of(body) {
			w.pairs = append(w.pairs, (*found)[i])
		}
		slices.Sort(w.pairs[start:])
	}
	*found = (*found)[:0]

	jointed := w.jointedPairs()
	kept := w.pairs[:0]
	for _, key := range slices.Compact(w.pairs) {
		for len(jointed) > 0 && jointed[0] < key {
			jointed = jointed[1:]
		}
		if len(jointed) == 0 || jointed[0] != key {
			kept = append(kept, key)
		}
	}
	w.pairs = kept
}

// renewTouches merges this step's pairs with the last step's touches. Those
// between resting bodies are kept as they are; the rest are left to findContacts.
func (w *World) renewTouches() {
	w.previous, w.touches = w.touches, w.previous[:0]
	pairs := w.pairs
	for i := range w.previous {
		old := &w.previous[i]
		if old.Count == 0 {
			continue
		}
		for len(pairs) > 0 && pairs[0] < old.key {
			w.open(pairs[0], nowhere)
			pairs = pairs[1:]
		}
		a, b := w.Body(old.a), w.Body(old.b)
		from := int32(i)
		switch {
		case !a.active() && !b.active():
			old.renew = false
			w.touches = append(w.touches, *old)
			continue
		case a.disturbed || b.disturbed:
			// What rested on it must notice. Waking it now would lose its other touches.
			a.still, b.still, from = 0, 0, nowhere
			a.roused, b.roused = true, true
		}
		if len(pairs) > 0 && pairs[0] == old.key {
			w.open(pairs[0], from)
			pairs = pairs[1:]
		}
	}
	for _, key := range pairs {
		w.open(key, nowhere)
	}
}

// open adds the empty touches of a pair, whose old ones start at from.
func (w *World) open(key pairKey, from int32) {
	a, b := key.bodies()
	if w.Body(a).shape.Kind > w.Body(b).shape.Kind {
		a, b = b, a
	}
	t := touch{key: key, a: a, b: b, from: from, renew: true}
	w.touches = append(w.touches, t)
	if w.Body(b).shape.Kind == contact.Mesh {
		t.renew = false
		for range contact.MaxManifolds - 1 {
			w.touches = append(w.touches, t)
		}
	}
}
