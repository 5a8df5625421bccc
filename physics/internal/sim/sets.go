package sim

import "slices"

// sets is a union-find forest. The root of a set is its lowest member, so it
// does not depend on the order of the unions.
type sets []int32

func (s *sets) reset(n int) {
	*s = resize(*s, n)
	for i := range *s {
		(*s)[i] = int32(i)
	}
}

func (s sets) root(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(a, b int32) {
	a, b = s.root(a), s.root(b)
	s[max(a, b)] = min(a, b)
}

// nowhere is the key of an item that belongs in no bucket.
const nowhere = -1

// buckets is a stable counting sort of item numbers.
type buckets struct {
	keys  []int32 // the input: each item's bucket
	ends  []int32
	items []int32
}

// sort distributes the items among n buckets.
func (b *buckets) sort(n int) {
	b.ends = resize(b.ends, n+1)
	clear(b.ends)
	for key, run := range b.runs {
		b.ends[key+1] += run.hi - run.lo
	}
	for i := range n {
		b.ends[i+1] += b.ends[i]
	}
	b.items = resize(b.items, int(b.ends[n]))
	for key, run := range b.runs {
		items := b.items[b.ends[key]:][:run.hi-run.lo]
		for i := range items {
			items[i] = run.lo + int32(i)
		}
		b.ends[key] += run.hi - run.lo
	}
}

// A run is the items from lo up to hi.
type run struct{ lo, hi int32 }

// runs yields the stretches of items that have one bucket, as neighbours mostly do.
func (b *buckets) runs(yield func(key int32, items run) bool) {
	for lo, hi := 0, 0; lo < len(b.keys); lo = hi {
		key := b.keys[lo]
		for hi < len(b.keys) && b.keys[hi] == key {
			hi++
		}
		if key != nowhere && !yield(key, run{int32(lo), int32(hi)}) {
			return
		}
	}
}

// of returns the items in one bucket.
func (b *buckets) of(key int) []int32 {
	lo, hi := b.span(key)
	return b.items[lo:hi]
}

func (b *buckets) span(key int) (lo, hi int32) {
	if key == 0 {
		return 0, b.ends[0]
	}
	return b.ends[key-1], b.ends[key]
}

// resize returns s with length n and arbitrary contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
