package convex

import (
	"errors"
	"fmt"
	"math"

	"github.com/weft/weft/geom"
)

// Hulls are built by Quickhull (Barber, Dobkin and Huhdanpaa): start from a
// tetrahedron, and keep adding the point that lies farthest outside. What goes
// wrong with it in floating point is that faces disagree on which side of them a
// point is. So the points are first rounded to a grid of whole numbers, on which
// that test is exact.

const (
	// MaxHullVertices is the most vertices that a hull has.
	MaxHullVertices = 256
	// gridSize keeps a determinant of differences within an int64.
	gridSize = 1 << 20
	// flatness is the distance, in cells, within which a point counts as on a face.
	flatness = 8
)

type gridPoint [3]int64

func (a gridPoint) sub(b gridPoint) gridPoint {
	return gridPoint{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
}
func (a gridPoint) dot(b gridPoint) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a gridPoint) len() float64          { return vec{float64(a[0]), float64(a[1]), float64(a[2])}.len() }

func (a gridPoint) cross(b gridPoint) gridPoint {
	return gridPoint{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// A hullFace is a triangle of a growing hull, with the points that it has yet to take in.
type hullFace struct {
	corners  [3]int
	normal   gridPoint
	outside  []int
	farthest int
	height   float64 // of the farthest, in cells
}

type quickhull struct {
	points []gridPoint
	faces  []hullFace
}

// Hull returns the triangles of the convex hull of finite points, counter-clockwise
// from outside, as three indices each. If that would have more than
// [MaxHullVertices], it is the hull of those that stand out most.
func Hull(points []geom.Vec3) ([]uint32, error) {
	if len(points) < 4 {
		return nil, fmt.Errorf("there are only %d points", len(points))
	}
	q := quickhull{points: snap(points)}
	if err := q.start(); err != nil {
		return nil, err
	}
	for len(q.faces) < 2*MaxHullVertices-4 {
		top := &q.faces[0]
		for i := range q.faces {
			if q.faces[i].height > top.height {
				top = &q.faces[i]
			}
		}
		if top.height <= flatness {
			break
		}
		q.add(top.farthest)
	}
	indices := make([]uint32, 0, 3*len(q.faces))
	for _, f := range q.faces {
		indices = append(indices, uint32(f.corners[0]), uint32(f.corners[1]), uint32(f.corners[2]))
	}
	return indices, nil
}

// snap rounds points to the grid.
func snap(points []geom.Vec3) []gridPoint {
	box := geom.BoxOf(points...)
	size := widen(box.Max).sub(widen(box.Min))
	cells := gridSize / max(size.x, size.y, size.z, math.SmallestNonzeroFloat32)
	grid := make([]gridPoint, len(points))
	for i, p := range points {
		v := widen(p).sub(widen(box.Min)).scale(cells)
		grid[i] = gridPoint{int64(math.Round(v.x)), int64(math.Round(v.y)), int64(math.Round(v.z))}
	}
	return grid
}

// farthest returns the point with the greatest distance, and that distance.
func (q *quickhull) farthest(distance func(gridPoint) float64) (index int, top float64) {
	for i, p := range q.points {
		if d := distance(p); d > top {
			index, top = i, d
		}
	}
	return index, top
}

// start makes a large tetrahedron.
func (q *quickhull) start() error {
	a, _ := q.farthest(func(p gridPoint) float64 { return p.sub(q.points[0]).len() })
	origin := q.points[a]
	b, length := q.farthest(func(p gridPoint) float64 { return p.sub(origin).len() })
	if length == 0 {
		return errors.New("the points coincide")
	}
	line := q.points[b].sub(origin)
	c, area := q.farthest(func(p gridPoint) float64 { return line.cross(p.sub(origin)).len() })
	if area <= flatness*length {
		return errors.New("the points lie on a line")
	}
	normal := line.cross(q.points[c].sub(origin))
	d, volume := q.farthest(func(p gridPoint) float64 { return math.Abs(float64(normal.dot(p.sub(origin)))) })
	if volume <= flatness*area {
		return errors.New("the points lie in a plane")
	}
	if normal.dot(q.points[d].sub(origin)) > 0 {
		a, b = b, a
	}
	corners := [4]int{a, b, c, d}
	for _, f := range tetrahedron {
		q.addFace(corners[f[0]], corners[f[1]], corners[f[2]])
	}
	for i := range q.points {
		q.assign(i, q.faces)
	}
	return nil
}

func (q *quickhull) addFace(a, b, c int) {
	normal := q.points[b].sub(q.points[a]).cross(q.points[c].sub(q.points[a]))
	q.faces = append(q.faces, hullFace{corners: [3]int{a, b, c}, normal: normal})
}

// side is positive if a point is outside a face.
func (q *quickhull) side(f *hullFace, point int) int64 {
	return f.normal.dot(q.points[point].sub(q.points[f.corners[0]]))
}

// assign gives a point to the face that it is farthest outside, if any.
func (q *quickhull) assign(point int, faces []hullFace) {
	var owner *hullFace
	var height float64
	for i := range faces {
		f := &faces[i]
		if side := q.side(f, point); side > 0 && float64(side)/f.normal.len() > height {
			owner, height = f, float64(side)/f.normal.len()
		}
	}
	if owner == nil {
		return
	}
	owner.outside = append(owner.outside, point)
	// Of points equally high, the one farthest from the grid's corner is a true vertex.
	if height > owner.height || height == owner.height && q.points[point].len() > q.points[owner.farthest].len() {
		owner.farthest, owner.height = point, height
	}
}

// add replaces the faces that a point can see with a cone from it to their rim.
func (q *quickhull) add(apex int) {
	var rim [][2]int
	var orphans []int
	kept := q.faces[:0]
	for _, f := range q.faces {
		if q.side(&f, apex) > 0 {
			rim = addToRim(rim, f.corners)
			orphans = append(orphans, f.outside...)
		} else {
			kept = append(kept, f)
		}
	}
	q.faces = kept
	for _, edge := range rim {
		q.addFace(edge[0], edge[1], apex)
	}
	for _, point := range orphans {
		q.assign(point, q.faces[len(kept):])
	}
}
