package grid

import (
	"math"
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
	for radius := 0.0; len(best) < k; radius = max(1.5*radius, g.cell, gap, tiny) {
		var s Search
		s.Within(g, centre, radius)
		if s.everywhere && radius > 0 {
			s = Search{}
			s.Within(g, centre, math.Inf(1))
		}
		best = s.keepNearest(best[:0], radius == 0)
	}
	for last := k - 1; last > 0; last-- {
		best[0], best[last] = best[last], best[0]
		sink(best[:last], 0)
	}
	return k
}

// keepNearest fills best with the nearest of the search's points. Once full it is
// a heap, with the farthest on top. If the points come in order, that is the end.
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
			case nearer(&hits[i], &best[0]):
				best[0] = hits[i]
				sink(best, 0)
			}
		}
	}
	return best
}

func sink(heap []Hit, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && nearer(&heap[child], &heap[child+1]) {
			child++
		}
		if nearer(&heap[child], &heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

func nearer(a, b *Hit) bool {
	if a.DistanceSquared != b.DistanceSquared {
		return a.DistanceSquared < b.DistanceSquared
	}
	return winsTie(a, b)
}

// winsTie looks again at squares that may have overflowed or underflowed, and then goes by the index.
func winsTie(a, b *Hit) bool {
	k := scaleFor(math.Sqrt(a.DistanceSquared))
	if first, second := square(scaled(a.Offset, k)), square(scaled(b.Offset, k)); first != second {
		return first < second
	}
	return a.Index < b.Index
}
