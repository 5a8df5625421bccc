package contact

import "github.com/weft/weft/geom"

// A body that rests on a floor sinks into it a little. Where the floor is made of
// pieces, it then runs into the rim of the next one, and gets a normal that the
// floor as a whole does not have:
//
//	      +-----+
//	      |     | -->
//	------+-----+-+-----------
//	     this     |<- normal   next
//
// Such a normal gives itself away: a face of some other piece passes through the
// same point and rises along it. The contact is then welded to that face. Looking
// at geometry needs no adjacency, so it serves the triangles of a mesh, with split
// vertices and T-junctions, just as it does separate boxes, hulls and meshes.

const (
	// seamWidth is the gap or the step, in metres, up to which two pieces are one surface.
	seamWidth = 3e-3
	// sunk is how far, in metres, a resting body may be below a surface.
	sunk = 0.03
)

// Ground is the shapes that a body may slide from one to the next of.
type Ground interface {
	// AppendNear appends those whose bounds touch a box.
	AppendNear(dst []Mover, box geom.Box) []Mover
}

// weld mends the patch of a and b if it lies on a seam.
func (f *Finder) weld(a, b *solid) {
	p := &f.patch
	if p.count == 0 || f.ground == nil && b.kind != triangle || !b.mayMeetAtRim(a.centre(), p.normal) {
		return
	}
	s := seam{patch: p, a: a, b: b, depth: sunk + f.stride, bearing: max(p.leastGap(), 0) + slack}
	if b.kind == triangle && s.weldToAny(f.solids) || f.ground == nil {
		return
	}
	box := geom.EmptyBox()
	for _, spot := range p.spots[:p.count] {
		box = box.Extend(spot.at.AddScaled(p.normal, -spot.gap))
	}
	// A deep point is on the side of b, which its neighbour may meet only at the top.
	if b.kind == triangle {
		box = box.Grow(seamWidth)
	} else {
		box = box.Grow(s.depth)
	}
	f.neighbours = f.ground.AppendNear(f.neighbours[:0], geom.Box{Min: box.Min.Add(f.origin), Max: box.Max.Add(f.origin)})
	f.around = f.around[:0]
	for i := range f.neighbours {
		if m := &f.neighbours[i]; m.Pose != f.b.Pose || *m.Shape != *f.b.Shape {
			f.around = f.appendSolids(f.around, m, box)
		}
	}
	s.weldToAny(f.around)
}

// mayMeetAtRim reports whether a body with the given centre is in front of a
// face of s that is not the one with the given normal.
func (s *solid) mayMeetAtRim(centre, normal geom.Vec3) bool {
	for face := range s.faceCount() {
		if h := s.plane(face); h.height(centre) > 0 && h.normal.Dot(normal) < 1-1e-6 {
			return true
		}
	}
	return false
}

// A seam is a patch under suspicion.
type seam struct {
	*patch
	a, b    *solid
	depth   float32 // how far under a face the patch may lie
	bearing float32 // the gap up to which a spot is one of the deepest
}

// weldToAny tries the faces of some solids that a is in front of.
func (s *seam) weldToAny(neighbours []solid) bool {
	centre := s.a.centre()
	for i := range neighbours {
		n := &neighbours[i]
		for face := range n.faceCount() {
			if n != s.b && n.plane(face).height(centre) > 0 && s.weldTo(n, face) {
				return true
			}
		}
	}
	return false
}

// weldTo welds the patch if it lies on a seam with a neighbour's face.
func (s *seam) weldTo(neighbour *solid, face int) bool {
	floor := neighbour.plane(face)
	for _, spot := range s.spots[:s.count] {
		at := spot.at.AddScaled(s.normal, -spot.gap)
		height := floor.height(at)
		if spot.gap > s.bearing || height > seamWidth || height < -s.depth {
			continue
		}
		at = at.AddScaled(floor.normal, -height)
		if !s.risesFrom(neighbour, face, at) {
			continue
		}
		if s.b.top(floor.normal) <= floor.offset+seamWidth { // b is flush with the floor, or falls away
			s.turnTo(floor)
			return true
		}
		// Or it is the foot of a slope. Anything steeper is a wall, and really in the way.
		if slope := s.b.slopeAt(at, floor.normal); slope.normal.Dot(floor.normal) > 0.5 {
			s.turnTo(slope)
			return true
		}
	}
	return false
}

// slopeAt returns the face through a point that looks most nearly along up, or zero.
func (s *solid) slopeAt(at, up geom.Vec3) (slope halfSpace) {
	for face := range s.faceCount() {
		if h := s.plane(face); geom.Abs(h.height(at)) <= seamWidth && h.normal.Dot(up) > slope.normal.Dot(up) {
			slope = h
		}
	}
	return slope
}

// risesFrom reports whether a face holds a point of its plane, and goes on from
// there along the patch's normal.
func (s *seam) risesFrom(n *solid, face int, at geom.Vec3) bool {
	if n.kind == Plane {
		return n.axes[1].Dot(s.normal) < 1-1e-6
	}
	n.outline(&s.face, face)
	if !s.face.leaves(halfSpace{s.normal, at.Dot(s.normal)}) {
		return false
	}
	for _, side := range s.window.of(n, face) {
		if side.height(at) > seamWidth {
			return false
		}
	}
	return true
}

// turnTo makes the deepest spots a contact with a plane, and drops the others.
func (s *seam) turnTo(floor halfSpace) {
	roll := s.normal.Sub(floor.normal).Scale(s.a.radius) // takes a spot round a Round to its lowest point
	spots := s.spots[:s.count]
	s.normal, s.count = floor.normal, 0
	for _, spot := range spots {
		if at := spot.at.Add(roll); spot.gap <= s.bearing {
			s.add(at, floor.height(at), spot.id)
		}
	}
}
