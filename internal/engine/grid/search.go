package grid

import (
	"math"

	"github.com/weft/weft/internal/engine/entity"
)

// Hit is a point that a search has found.
type Hit struct {
	Entity          entity.Entity
	Index           int
	Offset          Vec
	DistanceSquared float64
}

// batch is the most points that a search tests at a time.
const batch = 64

// A Search goes through the points in a ball or a box. Start it from its zero value.
type Search struct {
	grid   *Grid
	centre Vec
	shape  shape
	// An offset is inside the ball if, multiplied by scale, its squared length is at most limit.
	limit, scale float64
	box          [3]interval

	x, y, z    span
	ix, iy, iz int64 // the cell of each span that is to be listed next
	everywhere bool  // it reads all points as one run, since that is less work than the cells

	runs         [9]run
	next, listed int    // the runs between these are still to be sifted
	sink         uint32 // keeps the loads in listRuns from being optimised away
	found        [batch]int32
	given, held  int // those of found between these are still to be handed out
	hits         [12]Hit
}

// run is the points of some consecutive buckets. Only those with the key of its row count.
type run struct {
	at, end int32
	row     uint32
	beyond  edges // that lie between the first cell of the search and these
}

// edges has a bit for each axis that wraps around.
type edges uint8

// crossed returns the edges that the search passes on its way to one of its cells.
func (s *Search) crossed(x, y, z int64) edges {
	return edges(bit(x < s.x.first) | bit(y < s.y.first)<<1 | bit(z < s.z.first)<<2)
}

type shape uint8

const (
	plainDisc shape = iota // a plainBall whose centre is in the plane of a flat grid
	plainBall              // reaches over no edge, and has a scale of 1
	ball
	box
)

// Squares lose nothing to overflow or underflow between these lengths. Others are scaled first.
const (
	tiny, huge      = 0x1p-500, 0x1p500
	magnify, reduce = 0x1p600, 0x1p-600
)

func scaleFor(length float64) float64 {
	switch {
	case length < tiny:
		return magnify
	case length > huge:
		return reduce
	}
	return 1
}

func square(v Vec) float64 { return float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z) }

func scaled(v Vec, k float64) Vec { return Vec{v.X * k, v.Y * k, v.Z * k} }

func (g *Grid) fold(v Vec) Vec { return Vec{g.x.fold(v.X), g.y.fold(v.Y), g.z.fold(v.Z)} }

// Within starts a search for the points that are at most radius from centre.
func (s *Search) Within(g *Grid, centre Vec, radius float64) {
	s.grid = g
	if g.Len() == 0 || !finite(centre) || !(radius >= 0) {
		return
	}
	s.centre, s.scale = g.fold(centre), scaleFor(radius)
	s.limit = (radius * s.scale) * (radius * s.scale)
	var wrapsX, wrapsY, wrapsZ bool
	s.x, wrapsX = g.x.around(s.centre.X, radius)
	s.y, wrapsY = g.y.around(s.centre.Y, radius)
	if g.flat && s.centre.Z == 0 {
		s.z = span{0, 1}
	} else {
		s.shape = plainBall
		s.z, wrapsZ = g.z.around(s.centre.Z, radius)
	}
	if wrapsX || wrapsY || wrapsZ || s.scale != 1 || g.flat && s.centre.Z != 0 {
		s.shape = ball
	}
	s.plan()
}

// InBox starts a search for the points from lo to hi. Offsets are from the middle of the box.
func (s *Search) InBox(g *Grid, lo, hi Vec) {
	s.grid = g
	if g.Len() == 0 || !(lo.X <= hi.X && lo.Y <= hi.Y && lo.Z <= hi.Z) {
		return
	}
	s.shape = box
	s.centre = g.fold(Vec{middle(lo.X, hi.X), middle(lo.Y, hi.Y), middle(lo.Z, hi.Z)})
	s.box = [...]interval{g.x.interval(lo.X, hi.X), g.y.interval(lo.Y, hi.Y), g.z.interval(lo.Z, hi.Z)}
	s.x = g.x.between(s.box[0].lo, s.box[0].hi)
	s.y = g.y.between(s.box[1].lo, s.box[1].hi)
	s.z = g.z.between(s.box[2].lo, s.box[2].hi)
	s.plan()
}

// middle returns the middle of an interval, or zero if that has no end.
func middle(lo, hi float64) float64 {
	if math.IsInf(lo, 0) || math.IsInf(hi, 0) {
		return 0
	}
	return float64(lo/2) + float64(hi/2)
}

// plan chooses between the cells and all points, so that no search costs more than reading those.
func (s *Search) plan() {
	const rowCost = 4 // in buckets
	nx, ny, nz, size := s.x.n, s.y.n, s.z.n, int64(s.grid.size())
	switch {
	case nx == 0 || ny == 0 || nz == 0:
		s.z.n = 0
	case nx > size || ny > maxRows || nz > maxRows || (nx+rowCost)*ny*nz > size:
		s.everywhere, s.z.n = true, 0
		s.runs[0], s.listed = run{end: int32(len(s.grid.points))}, 1
	}
}

// listRuns finds the next few runs, and reports whether there are any. It reads
// four cache lines from the start of each, so that their misses overlap.
func (s *Search) listRuns() bool {
	g, n := s.grid, 0
	for ; n < len(s.runs) && s.iz < s.z.n; n++ {
		x, y, z := g.x.nth(s.x, s.ix), g.y.nth(s.y, s.iy), g.z.nth(s.z, s.iz)
		row := rowKey(y, z)
		first := g.bucket(row, x)
		cells := min(s.x.n-s.ix, int64(g.size()-first))
		if g.x.period > 0 {
			cells = min(cells, g.x.cells-x)
		}
		s.runs[n] = run{at: g.starts[first], end: g.starts[first+uint32(cells)], row: row}
		if s.shape > plainBall {
			s.runs[n].beyond = s.crossed(x, y, z)
		}
		s.pass(cells)
	}
	points, sink := g.points, uint32(0)
	for _, r := range s.runs[:n] {
		if ahead := points[r.at:]; len(ahead) > 6 {
			sink += ahead[0].row + ahead[2].row + ahead[4].row + ahead[6].row
		}
	}
	s.sink = sink
	s.next, s.listed = 0, n
	return n > 0
}

// pass moves on by some cells of a row.
func (s *Search) pass(cells int64) {
	s.ix += cells
	if s.ix == s.x.n {
		s.ix = 0
		s.iy++
	}
	if s.iy == s.y.n {
		s.iy = 0
		s.iz++
	}
}

// Next returns some more points, which last until it is called again. It returns none at the end.
func (s *Search) Next() []Hit {
	if s.given == s.held {
		s.given = 0
		s.held = s.gather()
	}
	g, c := s.grid, s.centre
	found := s.found[s.given:min(s.held, s.given+len(s.hits))]
	hits := s.hits[:len(found)]
	s.given += len(found)
	for i, at := range found {
		p, v, h := &g.points[at], g.position(at), &hits[i]
		offset := Vec{v.X - c.X, v.Y - c.Y, v.Z - c.Z}
		h.Entity, h.Index, h.Offset, h.DistanceSquared = p.entity, int(p.index), offset, square(offset)
	}
	for i := 0; i < len(hits) && s.shape > plainBall; i++ {
		hits[i].Offset = s.offset(g.position(found[i]))
		hits[i].DistanceSquared = square(hits[i].Offset)
	}
	return hits
}

// gather fills found anew, and returns with how many points. That is zero at the end.
func (s *Search) gather() int {
	n := 0
	for n < batch/2 && (s.next < s.listed || s.iz < s.z.n && s.listRuns()) {
		r := s.runs[s.next]
		if room := int32(batch - n); r.end-r.at > room {
			r.end = r.at + room
			s.runs[s.next].at = r.end
		} else {
			s.next++
		}
		switch {
		case s.shape > plainBall || s.everywhere:
			n = s.sift(n, r)
		case s.shape == plainDisc:
			n = s.siftDisc(n, r)
		default:
			n = s.siftBall(n, r)
		}
	}
	return n
}

// sift adds the points of a run that are in the shape to the n that have been found.
func (s *Search) sift(n int, r run) int {
	for i := r.at; i < r.end; i++ {
		if s.grid.points[i].row != r.row && !s.everywhere {
			continue
		}
		if p := s.grid.position(i); s.has(p) && (s.everywhere || s.crossedTo(p) == r.beyond) {
			s.found[n] = i
			n++
		}
	}
	return n
}

// crossedTo is crossed for the cell of a point in the shape.
func (s *Search) crossedTo(p Vec) edges {
	g := s.grid
	return s.crossed(g.x.cellOf(p.X), g.y.cellOf(p.Y), g.z.cellOf(p.Z))
}

func (s *Search) has(p Vec) bool {
	if s.shape == box {
		return s.box[0].has(p.X) && s.box[1].has(p.Y) && s.box[2].has(p.Z)
	}
	return square(scaled(s.offset(p), s.scale)) <= s.limit
}

// siftDisc and siftBall are sift for the usual searches. They have no branch on a point, which would often be mispredicted.
func (s *Search) siftDisc(n int, r run) int {
	c, limit, points := s.centre, s.limit, s.grid.points[:r.end]
	for i := uint(r.at); i < uint(len(points)); i++ {
		p := &points[i]
		dx, dy := p.x-c.X, p.y-c.Y
		s.found[n&(batch-1)] = int32(i)
		n += bit(float64(dx*dx)+float64(dy*dy) <= limit) & bit(p.row == r.row)
	}
	return n
}

func (s *Search) siftBall(n int, r run) int {
	c, limit, points, z := s.centre, s.limit, s.grid.points[:r.end], s.grid.pointsZ[:r.end]
	for i := uint(r.at); i < uint(len(points)); i++ {
		p := &points[i]
		s.found[n&(batch-1)] = int32(i)
		n += bit(square(Vec{p.x - c.X, p.y - c.Y, z[i] - c.Z}) <= limit) & bit(p.row == r.row)
	}
	return n
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *Search) offset(p Vec) Vec {
	g := s.grid
	return Vec{g.x.shortest(p.X - s.centre.X), g.y.shortest(p.Y - s.centre.Y), g.z.shortest(p.Z - s.centre.Z)}
}
