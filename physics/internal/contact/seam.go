package contact

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A body that rests on a floor sinks into it a little. Where the floor is made of
// pieces, it then runs into the rim of the next one, and gets a normal that the
// floor as a whole does not have:
//
//	      +-----+
//	      |   * | -->
//	------+---:-+-+-----------
//	     this     |<- normal   next
//
// That is a ghost collision, and it can be recognised: a face lies under the body,
// level with the contact, and reaches out in front of it. The contact is then welded
// to that face, which means that it takes the face's normal.
// "Under the body" is under a point inside it (*), and so the sides that are buried
// between the pieces do not count. Looking at geometry needs no adjacency, so it
// serves the triangles of a mesh, with split vertices and T-junctions, just as it
// does separate boxes, hulls and meshes.

const (
	// seamWidth is the gap or the step, in metres, up to which two pieces are one surface.
	seamWidth = 3e-3
	// sunk is how far, in metres, a resting body may be below a surface.
	sunk = 0.03
	// inward is how far the point inside a body is from the contact, as a share of the way to its centre.
	inward = 0.25
	// same is the cosine above which two directions differ only by rounding.
	same = 1 - 1e-6
)

// Ground is the shapes that a body may slide from one to the next of.
type Ground interface {
	// AppendNear appends those whose bounds touch a box.
	AppendNear(dst []Mover, box geom.Box) []Mover
}

// mend corrects the patch of a and b if it lies on a seam, and reports whether it does.
func (f *Finder) mend(a, b *solid) bool {
	if f.patch.count == 0 || b.kind == Plane || f.ground == nil && b.kind != triangle {
		return false
	}
	start := f.first.centre()
	if b.isSquareTo(start, f.patch.normal) {
		return false
	}
	thickness := f.a.Shape.Thickness()
	s := &f.seam
	*s = seam{
		patch: &f.patch, b: b, pieces: [2][]solid{f.solids, f.surroundings()},
		found: f.patch.normal, radius: a.radius, start: start, centre: a.centre(),
		depth: min(sunk, thickness) + f.stride, play: min(seamWidth, thickness*inward/2), bearing: max(f.patch.leastGap(), 0) + slack,
	}
	if a != &f.first || s.leastGap() > touchGap { // the contact is yet to come
		s.try((*seam).bury)
	}
	s.try((*seam).weld)
	return s.mended
}

// isSquareTo reports whether a point is over the face of s that has a normal, and over no other.
func (s *solid) isSquareTo(p, normal geom.Vec3) bool {
	if s.kind == triangle {
		return geom.Abs(s.axes[1].Dot(normal)) >= same && s.isUnder(p)
	}
	for face := range s.faceCount() {
		if h := s.plane(face); h.height(p) > 0 && h.normal.Dot(normal) < same {
			return false
		}
	}
	return true
}

// surroundings returns the solids of the other shapes that a may pass on its way to b.
func (f *Finder) surroundings() []solid {
	if f.surveyed {
		return f.around
	}
	f.around, f.surveyed = f.around[:0], true
	if f.ground == nil {
		return nil
	}
	path := f.path().Grow(f.margin)
	near := f.b.Shape.Bounds(rigid.Pose{Position: f.b.Pose.Position.Sub(f.origin), Rotation: f.b.Pose.Rotation})
	near = near.Grow(f.margin + f.stride + float32(2*inward*f.a.Shape.Extent()))
	box := geom.Box{Min: path.Min.Max(near.Min), Max: path.Max.Min(near.Max)}
	f.neighbours = f.ground.AppendNear(f.neighbours[:0], geom.Box{Min: box.Min.Add(f.origin), Max: box.Max.Add(f.origin)})
	for i := range f.neighbours {
		if m := &f.neighbours[i]; m.Pose != f.b.Pose || *m.Shape != *f.b.Shape {
			f.around = f.appendSolids(f.around, m, box)
		}
	}
	return f.around
}

// A seam is a patch, between a body and b, that is being tested for a ghost collision.
type seam struct {
	*patch
	b      *solid
	pieces [2][]solid // all that are near, b among them
	found  geom.Vec3  // its normal, before any weld
	radius float32    // of the body
	// start and centre are the body's centre as the step begins, and at the patch.
	// By then it may have gone through the floor, which nothing has stopped it at yet.
	start, centre geom.Vec3

	depth   float32 // how far under a face the patch may lie
	play    float32 // how far beyond its rim a point is still over a face
	bearing float32 // the gap up to which a spot is one of the deepest
	mended  bool
}

// A floor is a face of one of the pieces.
type floor struct {
	halfSpace
	piece *solid
	face  int
}

// floors yields the faces that the body starts in front of.
func (s *seam) floors(yield func(floor) bool) {
	for _, pieces := range s.pieces {
		for i := range pieces {
			piece := &pieces[i]
			for face := range piece.faceCount() {
				if h := piece.plane(face); h.height(s.start) > 0 && !yield(floor{h, piece, face}) {
					return
				}
			}
		}
	}
}

// try calls a method with each floor, and the place on b of each of the deepest spots
// that is not far under it. The method reports whether it has changed the patch.
func (s *seam) try(method func(*seam, floor, geom.Vec3) bool) {
	for f := range s.floors {
		for _, spot := range s.spots[:s.count] {
			at := spot.at.AddScaled(s.normal.Sub(s.found), s.radius).AddScaled(s.found, -spot.gap) // as before any weld
			if spot.gap <= s.bearing && f.height(at) >= -s.depth && method(s, f, at) {
				s.mended = true
				break
			}
		}
	}
}

// bury discards the patch if the body would have to go through a face to reach it. That is so
// if the point inside the body is under the face, or if the patch is under it and that point
// is too near to tell the face from the sides.
func (s *seam) bury(f floor, at geom.Vec3) bool {
	inside := at.Lerp(s.centre, inward)
	from, to := f.height(s.start), f.height(inside)
	if to > 2*s.play || f.height(at) > -s.play && to >= 0 || !s.isFlush(f.halfSpace) {
		return false
	}
	if !s.isUnder(f, s.start.Lerp(inside, from/(from-min(to, 0)))) {
		return false
	}
	s.count = 0
	return true
}

// weld gives the patch the normal of a face under the body, if the patch lies on a seam with
// that face, or else the normal of a slope that rises from the face.
func (s *seam) weld(f floor, at geom.Vec3) bool {
	inside, height := at.Lerp(s.centre, inward), f.height(at)
	reach := inside.Sub(at).Len()
	if f.normal.Dot(s.normal) >= same || height > seamWidth+reach || f.height(inside) < 0 || !s.isUnder(f, inside) {
		return false
	}
	isLevel := height <= seamWidth
	if isLevel {
		at = at.AddScaled(f.normal, -height)
		if !s.goesOn(f, at) {
			return false
		}
		if s.isFlush(f.halfSpace) {
			s.turnTo(f.normal)
			return true
		}
	}
	// Anything steeper than a slope is a wall, and really in the way. So is a step,
	// which is higher than the slope could have got since it passed under the point.
	slope := s.slopeAt(at, f.normal)
	if slope.normal.Dot(f.normal) <= 0.5 || slope.normal.Dot(s.normal) >= same {
		return false
	}
	if !isLevel && (height > seamWidth+float32(reach*slope.normal.Cross(f.normal).Len()) || !s.goesOn(slope, at)) {
		return false
	}
	s.turnTo(slope.normal)
	return true
}

// isFlush reports whether b is level with a floor, or below it.
func (s *seam) isFlush(floor halfSpace) bool { return s.b.top(floor.normal) <= floor.offset+seamWidth }

// slopeAt returns the face through a point that b is flush with, and that looks most
// nearly along up, or zero.
func (s *seam) slopeAt(at, up geom.Vec3) (slope floor) {
	for f := range s.floors {
		if f.normal.Dot(up) > slope.normal.Dot(up) && geom.Abs(f.height(at)) <= seamWidth && s.isFlush(f.halfSpace) && s.isUnder(f, at) {
			slope = f
		}
	}
	return slope
}

// isUnder reports whether a point lies over or under a face.
func (s *seam) isUnder(f floor, p geom.Vec3) bool { return s.isWithin(s.play, f, p) }

// isWithin is isUnder for a face whose rim is taken to lie some way farther out.
func (s *seam) isWithin(play float32, f floor, p geom.Vec3) bool {
	var outside float32
	for _, side := range s.window.of(f.piece, f.face) {
		outside = max(outside, side.height(p))
	}
	if outside == 0 || outside > play {
		return outside == 0
	}
	// Near the line of every side may yet be far beyond a sharp corner.
	p = p.AddScaled(f.normal, -f.height(p))
	f.piece.outline(&s.face, f.face)
	from := s.face.corners[s.face.count-1].at
	for _, to := range s.face.corners[:s.face.count] {
		edge := rod{start: from, span: to.at.Sub(from)}
		if squared(edge.nearest(p).Sub(p)) <= play*play {
			return true
		}
		from = to.at
	}
	return false
}

// goesOn reports whether a floor reaches out in front of the patch from a point of
// its plane: by itself, or through a face that is level with it and holds the point.
func (s *seam) goesOn(f floor, at geom.Vec3) bool {
	if s.reachesOut(f, at) {
		return true
	}
	for next := range s.floors {
		if next.normal.Dot(f.normal) > aligned && geom.Abs(next.height(at)) <= seamWidth && s.isWithin(seamWidth, next, at) && s.reachesOut(next, at) {
			return true
		}
	}
	return false
}

func (s *seam) reachesOut(f floor, at geom.Vec3) bool {
	if f.piece == s.b || f.piece.kind == Plane { // b is convex, and so all behind its own contact
		return f.piece != s.b
	}
	f.piece.outline(&s.face, f.face)
	return s.face.leaves(halfSpace{s.normal, at.Dot(s.normal)})
}

// turnTo gives the deepest spots the normal of a face, and drops the others. They
// keep their gaps: a spot may be beyond the face, where its plane means nothing.
func (s *seam) turnTo(normal geom.Vec3) {
	roll := s.normal.Sub(normal).Scale(s.radius) // takes a spot round a Round to its lowest point
	spots := s.spots[:s.count]
	s.normal, s.count = normal, 0
	for _, spot := range spots {
		if spot.gap <= s.bearing {
			s.add(spot.at.Add(roll), spot.gap, spot.id)
		}
	}
}
