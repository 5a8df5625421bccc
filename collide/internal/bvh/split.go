package bvh

import "github.com/weft/weft/geom"

// This file chooses splits by the binned surface area heuristic (SAH): drop the items into
// bins along each axis by their centres, then price each boundary between bins as area times
// leaves, summed over both sides.

const maxBins = 32

// An extent bounds a span's boxes and their centres. The IDs mean nothing.
type extent struct{ bounds, centres Item }

// centre returns twice the centre, which sorts just as well.
func (it *Item) centre() geom.Vec3 { return it.low.Sub(it.negHigh) }

func (it *Item) unite(other *Item) {
	it.low, it.negHigh = it.low.Min(other.low), it.negHigh.Min(other.negHigh)
}

func (it *Item) halfArea() float32 {
	d := it.low.Add(it.negHigh)
	return d.Dot(geom.V3(d.Y, d.Z, d.X))
}

var emptyItem = Item{low: geom.V3(inf, inf, inf), negHigh: geom.V3(inf, inf, inf)}

// A plane has on its left the items with (centre[axis]-origin)*scale < bin.
type plane struct {
	axis               uint32
	origin, scale, bin float32
}

// bins is the state of one search. Its rows of four are axes, padded to a vector.
type bins struct {
	boxes  [maxBins][4]Item
	counts [maxBins][4]uint32
	right  [maxBins][4]float32 // the cost of this bin and all after it

	origin, scale [4]float32
	used          uint32
	leafShift     uint32

	cost [4]float32 // of the best boundary; infinite if there is none
	best [4]uint32  // the first bin to its right
}

// bestPlane returns the cheapest plane that has items on both sides, if any.
func (b *bins) bestPlane(items []Item, centres *Item, leafShift int) (plane, bool) {
	b.used, b.leafShift = uint32(min(maxBins, 4+len(items)/16)), uint32(leafShift)
	low, size := centres.low, centres.low.Add(centres.negHigh).Neg()
	b.origin = [4]float32{low.X, low.Y, low.Z}
	b.scale = [4]float32{b.scaleFor(size.X), b.scaleFor(size.Y), b.scaleFor(size.Z)}
	search(b, items)

	var axis uint32
	for a := uint32(1); a < 3; a++ {
		if b.cost[a] < b.cost[axis] {
			axis = a
		}
	}
	return plane{axis, b.origin[axis], b.scale[axis], float32(b.best[axis])}, b.cost[axis] < inf
}

// scaleFor maps a range of centres to just short of all the bins.
func (b *bins) scaleFor(size float32) float32 {
	if size < 1e-30 {
		return 0
	}
	return (float32(b.used) - 0.01) / size
}

func searchGo(b *bins, items []Item) {
	for i := range b.used {
		b.boxes[i], b.counts[i] = [4]Item{emptyItem, emptyItem, emptyItem}, [4]uint32{}
	}
	for i := range items {
		it := &items[i]
		c := it.centre()
		for axis, x := range [3]float32{c.X, c.Y, c.Z} {
			bin := int32((x - b.origin[axis]) * b.scale[axis])
			b.boxes[bin][axis].unite(it)
			b.counts[bin][axis]++
		}
	}
	for axis := range 3 {
		// A side with no items costs infinity times zero, which never wins.
		box, count := emptyItem, uint32(0)
		for i := b.used - 1; i > 0; i-- {
			box.unite(&b.boxes[i][axis])
			count += b.counts[i][axis]
			b.right[i][axis] = b.price(&box, count)
		}
		box, count = emptyItem, 0
		b.cost[axis], b.best[axis] = inf, 0
		for i := uint32(1); i < b.used; i++ {
			box.unite(&b.boxes[i-1][axis])
			count += b.counts[i-1][axis]
			if cost := b.price(&box, count) + b.right[i][axis]; cost < b.cost[axis] {
				b.cost[axis], b.best[axis] = cost, i
			}
		}
	}
}

func (b *bins) price(box *Item, count uint32) float32 {
	leaves := (count + 1<<b.leafShift - 1) >> b.leafShift
	return float32(box.halfArea() * float32(leaves))
}

// partitionGo copies the items left of p to the front of dst and the others,
// reversed, to its back. It returns how many are on the left.
func partitionGo(dst, src []Item, p *plane) int {
	left, right := 0, len(dst)-1
	for i := range src {
		c := src[i].centre()
		// Storing at both ends spares a branch that cannot be predicted.
		dst[left], dst[right] = src[i], src[i]
		isLeft := 0
		if ([3]float32{c.X, c.Y, c.Z}[p.axis]-p.origin)*p.scale < p.bin {
			isLeft = 1
		}
		left += isLeft
		right += isLeft - 1
	}
	return left
}

func measureGo(items []Item, e *extent) {
	bounds, centres := emptyItem, emptyItem
	for i := range items {
		it := &items[i]
		bounds.unite(it)
		centres.unite(&Item{low: it.centre(), negHigh: it.negHigh.Sub(it.low)})
	}
	e.bounds, e.centres = bounds, centres
}
