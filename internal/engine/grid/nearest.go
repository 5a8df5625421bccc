package grid

import (
	"cmp"
	"math"
	"slices"
)

// Nearest fills room with the points that are nearest to centre, and returns their number.
// The nearest comes first, and those that are equally near are in the order of their indices.
func (g *Grid) Nearest(room []Hit, centre Vec) int {
	k := min(len(room), g.Len())
	if !finite(centre) {
		return 0
	}
	best := room[:0:k]
	gap := max(g.x.gap(centre.X), g.y.gap(centre.Y), g.z.gap(centre.Z))
	// The radius starts at zero, since any number of points may be at the centre itself.
	for radius := 0.0; len(best) < k; radius = max(2*radius, g.cell, gap) {
		var s Search
		s.Within(g, centre, radius)
		if s.everywhere && radius > 0 {
			s = Search{}
			s.Within(g, centre, math.Inf(1))
		}
		best = s.keepNearest(best[:0], radius == 0)
	}
	slices.SortFunc(best, func(a, b Hit) int { return compare(&a, &b) })
	return k
}

// keepNearest fills best with the nearest of the search's points. If they come in order, it stops when that is full.
// Otherwise it is then a heap, with the farthest on top.
func (s *Search) keepNearest(best []Hit, inOrder bool) []Hit {
	for hits := s.Next(); len(hits) > 0; hits = s.Next() {
		for i := range hits {
			switch {
			case len(best) < cap(best):
				best = append(best, hits[i])
				for top := len(best)/2 - 1; top >= 0 && len(best) == cap(best); top-- {
					sink(best, top)
				}
			case inOrder:
				return best
			case compare(&hits[i], &best[0]) < 0:
				best[0] = hits[i]
				sink(best, 0)
			}
		}
	}
	return best
}

func sink(heap []Hit, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && compare(&heap[child], &heap[child+1]) < 0 {
			child++
		}
		if compare(&heap[i], &heap[child]) > 0 {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

func compare(a, b *Hit) int {
	switch {
	case a.DistanceSquared < b.DistanceSquared:
		return -1
	case a.DistanceSquared > b.DistanceSquared:
		return 1
	}
	k := scaleFor(math.Sqrt(a.DistanceSquared))
	return cmp.Or(cmp.Compare(square(scaled(a.Offset, k)), square(scaled(b.Offset, k))), a.Index-b.Index)
}
