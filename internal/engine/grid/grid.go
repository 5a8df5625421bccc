// Package grid finds the points near a place, in two or three dimensions.
//
// Space is cut into equal cells, without bounds, and the cells along X make a row. Rows
// are laid into one table of about a bucket for each point, each at a place given by a
// hash of its Y and Z. A counting sort then puts the points in the order of the buckets:
//
//	row (y=7)        [x=3][x=4][x=5]
//	row (y=8)                               [x=3][x=4][x=5]
//	table       ...  [   ][   ][   ]  ...   [   ][   ][   ]  ...
//
// So memory goes by the number of points, however far apart they are, and a search reads
// one run of points for each row that it touches. Rows may overlap in the table. A point
// carries the key of its row, and counts only in the run of that row, so none is found twice.
// Cells on two sides of an edge that wraps around are not consecutive, and may share both key
// and bucket. There a point also has to be on the same side as the run.
//
// A grid depends on its points and its Space alone, never on what it held before, and
// every product is rounded before it is added. That fixes the order of a search's results.
package grid

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
)

// Vec is a position or an offset. Z is zero in the plane.
type Vec = struct{ X, Y, Z float64 }

// Space is how space is cut up. Its numbers are finite and not negative.
type Space struct {
	// Cell is the width of a cell, or zero to have it chosen.
	Cell float64
	// Wrap is the period of each axis, or zero if that does not wrap around.
	Wrap Vec
}

// Grid is a set of points. Between one Build and the next Reset, any number of goroutines may search it.
type Grid struct {
	space           Space
	cell            float64
	x, y, z         axis
	flat            bool      // every Z is zero
	count           int32     // of the entities that have been given an index
	added           []point   // in the order of the indices
	buckets         []uint32  // of each that was added
	points          []point   // in the order of the buckets
	addedZ, pointsZ []float64 // the latter unless the grid is flat
	starts          []int32   // of each bucket in points, and then the end
	shift           uint8     // leaves as many bits of a hash as number a bucket
}

// point takes half a cache line, so its Z is kept apart.
type point struct {
	x, y   float64
	entity entity.Entity
	row    uint32
	index  int32
}

// Reset empties the grid, and makes room for n entities.
func (g *Grid) Reset(space Space, n int) {
	if n < cap(g.added)/8 {
		*g = Grid{}
	}
	g.space = space
	g.count = 0
	g.added = slices.Grow(g.added[:0], n)
	g.addedZ = slices.Grow(g.addedZ[:0], n)
	g.x, g.y, g.z = newAxis(space.Wrap.X), newAxis(space.Wrap.Y), newAxis(space.Wrap.Z)
}

// Add gives an entity the next index. Unless its position is finite, no search finds it.
func (g *Grid) Add(e entity.Entity, at Vec) {
	if finite(at) {
		g.added = append(g.added, point{x: g.x.admit(at.X), y: g.y.admit(at.Y), entity: e, index: g.count})
		g.addedZ = append(g.addedZ, g.z.admit(at.Z))
	}
	g.count++
}

// finite relies on zero times an infinity or a NaN being NaN.
func finite(v Vec) bool { return float64(v.X*0)+float64(v.Y*0)+float64(v.Z*0) == 0 }

// Build sorts the points that have been added into their cells.
func (g *Grid) Build() {
	g.cell = g.space.Cell
	if g.cell == 0 {
		g.cell = g.spacing()
	}
	g.x.cut(g.cell)
	g.y.cut(g.cell)
	g.z.cut(g.cell)
	g.flat = g.z.low == 0 && g.z.high == 0

	const fewest = 64
	n := len(g.added)
	order := bits.Len(uint(max(n, fewest) - 1))
	g.shift, g.starts = uint8(32-order), resized(g.starts, 1<<order+1)
	g.points, g.buckets = resized(g.points, n), resized(g.buckets, n)
	if !g.flat {
		g.pointsZ = resized(g.pointsZ, n)
	}
	clear(g.starts)
	for i := range g.added {
		p := &g.added[i]
		p.row = rowKey(g.y.cellOf(p.y), g.z.cellOf(g.addedZ[i]))
		g.buckets[i] = g.bucket(p.row, g.x.cellOf(p.x))
		g.starts[g.buckets[i]]++
	}
	var total int32
	for i, count := range g.starts {
		total += count
		g.starts[i] = total
	}
	for i, bucket := range slices.Backward(g.buckets) {
		g.starts[bucket]--
		g.points[g.starts[bucket]] = g.added[i]
		if !g.flat {
			g.pointsZ[g.starts[bucket]] = g.addedZ[i]
		}
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// position returns that of one of the points.
func (g *Grid) position(i int32) Vec {
	p := &g.points[i]
	if g.flat {
		return Vec{p.x, p.y, 0}
	}
	return Vec{p.x, p.y, g.pointsZ[i]}
}

// Len returns the number of entities that a search can find.
func (g *Grid) Len() int { return len(g.points) }

// Cell returns the width of a cell.
func (g *Grid) Cell() float64 { return g.cell }

// maxRows is how many consecutive cells along Y, and along Z, have rows with different keys.
const maxRows = 1 << 16

func rowKey(y, z int64) uint32 { return uint32(y) + uint32(z)*maxRows }

// size returns the number of buckets, which is a power of two.
func (g *Grid) size() uint32 { return uint32(len(g.starts) - 1) }

// bucket returns that of a cell. Steps of the golden ratio keep consecutive rows as far apart as can be.
func (g *Grid) bucket(row uint32, x int64) uint32 {
	const golden = 0x9e3779b1
	return (row*golden>>(g.shift&31) + uint32(x)) & (g.size() - 1)
}

// spacing returns a width at which a typical point shares its cell with one or two others. It measures
// around a few of the points, since the bounds of all say nothing once there are clusters or strays.
func (g *Grid) spacing() float64 {
	const probes = 5
	var room [probes]float64
	widths := room[:0]
	for i := range min(probes, len(g.added)) {
		probe := int64(2*i+1) * int64(len(g.added)) / (2 * probes)
		if width := g.neighbourRadius(Vec{g.added[probe].x, g.added[probe].y, g.addedZ[probe]}); width > 0 {
			widths = append(widths, width)
		}
	}
	if len(widths) == 0 {
		return 1
	}
	slices.Sort(widths)
	return widths[(len(widths)-1)/2]
}

// neighbourRadius returns the half width of the smallest cube around a place that has eight
// points elsewhere, or all that there are. It returns zero if there is none.
func (g *Grid) neighbourRadius(at Vec) float64 {
	const enough = 8
	var room [enough + 1]float64
	nearest, bound := room[:0], math.MaxFloat64
	for i := range g.added {
		dx := math.Abs(g.added[i].x - at.X)
		if dx >= bound {
			continue
		}
		dy, dz := math.Abs(g.added[i].y-at.Y), math.Abs(g.addedZ[i]-at.Z)
		if dy >= bound || dz >= bound || dx+dy+dz == 0 {
			continue
		}
		place, _ := slices.BinarySearch(nearest, max(dx, dy, dz))
		nearest = slices.Insert(nearest, place, max(dx, dy, dz))
		if len(nearest) >= enough {
			bound = nearest[enough-1]
			nearest = nearest[:enough]
		}
	}
	if len(nearest) == 0 {
		return 0
	}
	return nearest[len(nearest)-1]
}
