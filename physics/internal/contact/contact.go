// Package contact finds where two shapes touch, or will within a step.
//
// A contact that still has a gap is speculative: it lets the solver close the gap
// and no more, so a fast body stops at a surface in place of passing through it.
// But the solver takes a contact for an endless plane, and the plane between the
// nearest points may lie across a path that misses the shape:
//
//	         \ plane
//	o - - - - \ - - - >  path
//	           +----+
//	           |    |
//
// So before a contact is allowed to act, the pair is followed through the step. If
// it meets, the contact is that of the moment of impact, with its gaps taken back
// to the present. If it misses, there is nothing in the way.
//
// The work is done with the first shape's position as the origin, which keeps
// precision far from the world's.
package contact

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// touchGap is the distance, in metres, within which a pair has met.
const touchGap = 5e-5

// A Finder does the work for one goroutine. It holds only scratch memory.
type Finder struct {
	// The pair in hand.
	a, b         *Mover
	origin       geom.Vec3
	pathA, pathB motion
	first        solid   // a
	solids       []solid // b, or its triangles that are in reach
	swing        float32 // a bound on how much nearer rotation can bring the pair in the step
	stride       float32 // the same bound for rotation and translation together
	margin       float32
	ground       Ground

	patch      patch
	seam       seam
	triangles  []collide.Triangle
	neighbours []Mover
	around     []solid // those of the neighbours
	surveyed   bool    // whether around is up to date
	groups     []group
	points     []Point
	merged     []Point
	found      [MaxManifolds]Manifold
}

// Collide returns the manifolds of two shapes that meet in the step, or end it
// within margin. They are valid until the next call. Only a Mesh gives more than
// one. The ground, which may be nil, is what surrounds b.
func (f *Finder) Collide(a, b *Mover, margin float32, ground Ground) []Manifold {
	f.start(a, b)
	f.margin = margin
	f.ground = ground
	f.surveyed = false
	f.gather(margin)
	if b.Shape.Kind == Mesh {
		return f.collideMesh()
	}
	f.points = f.points[:0]
	normal, _ := f.meet(&f.solids[0])
	if len(f.points) == 0 {
		return nil
	}
	f.found[0].set(normal, f.points)
	return f.found[:1]
}

func (f *Finder) start(a, b *Mover) {
	f.a, f.b, f.origin = a, b, a.Pose.Position
	f.pathA.set(a, f.origin)
	f.pathB.set(b, f.origin)
	f.first.place(a.Shape, geom.Vec3{}, a.Pose.Rotation)

	f.swing = float32(a.Turn.Len() * (a.Shape.Lever() + a.Arm.Len()))
	if b.Turn != (geom.Vec3{}) {
		lever := b.Shape.Lever() + b.Arm.Len()
		if b.Shape.Kind >= Plane {
			lever = f.distance()
		}
		f.swing += float32(b.Turn.Len() * lever)
	}
	f.stride = a.Travel.Sub(b.Travel).Len() + f.swing
}

// distance returns the farthest that any part of a gets from b's pivot.
func (f *Finder) distance() float32 {
	return f.pathA.pivot.Sub(f.pathB.pivot).Len() + f.a.Arm.Len() + f.a.Shape.Extent() + f.a.Travel.Sub(f.b.Travel).Len()
}

// bounds returns the box around a.
func (f *Finder) bounds() geom.Box {
	return f.a.Shape.Bounds(rigid.Pose{Rotation: f.a.Pose.Rotation})
}

// path returns the box that a stays in, as b sees it.
func (f *Finder) path() geom.Box {
	box, travel := f.bounds(), f.a.Travel.Sub(f.b.Travel)
	return box.Union(geom.Box{Min: box.Min.Add(travel), Max: box.Max.Add(travel)}).Grow(f.swing)
}

// gather lists the solids of b that may come within margin of a.
func (f *Finder) gather(margin float32) {
	var reach geom.Box
	if f.b.Shape.Kind == Mesh {
		reach = f.path().Grow(margin)
	}
	f.solids = f.appendSolids(f.solids[:0], f.b, reach)
}

// meet appends the points of a's contact with one solid, and returns their normal. misses is
// set if the pair will not meet on its present paths, so that the points matter only if
// something pushes it.
func (f *Finder) meet(b *solid) (normal geom.Vec3, misses bool) {
	p := &f.patch
	p.find(&f.first, b, f.margin+f.stride)
	if p.clearance > p.margin {
		return geom.Vec3{}, true
	}
	closing := p.normal.Dot(f.b.Travel.Sub(f.a.Travel)) + f.swing
	switch {
	case p.leastGap() <= touchGap || f.stride <= touchGap || f.isSureToMeet(b):
	case p.clearance >= max(closing, 0):
		misses = true
	default:
		var search approach
		search.start(f, b, touchGap)
		if search.advance(0) {
			return f.meetLater(b, &search), false
		}
		misses = true
	}
	f.dropSpots(misses)
	if f.mend(&f.first, b) {
		f.dropSpots(misses)
	}
	for _, s := range p.spots[:p.count] {
		f.points = append(f.points, f.pointOf(s, b))
	}
	return p.normal, misses
}

func (f *Finder) pointOf(s spot, b *solid) Point {
	onB := s.at.AddScaled(f.patch.normal, -s.gap)
	// The multiplier scatters the triangle's index over the id's bits.
	return Point{s.at.Sub(f.pathA.pivot), onB.Sub(f.pathB.pivot), s.gap, s.id ^ b.index*0x9e3779b1}
}

// opening returns how much a point's gap grows in the step, as the solver will reckon it.
func (f *Finder) opening(offset, other, normal geom.Vec3) float32 {
	return f.pathA.velocity(offset).Sub(f.pathB.velocity(other)).Dot(normal)
}

// finalGap returns a spot's gap at the end of the step.
func (f *Finder) finalGap(s *spot) float32 {
	return s.gap + f.opening(s.at.Sub(f.pathA.pivot), s.at.Sub(f.pathB.pivot), f.patch.normal)
}

// dropSpots drops the spots that stay beyond the margin, and if the pair misses,
// those that would stop it all the same.
func (f *Finder) dropSpots(misses bool) {
	p, kept := &f.patch, 0
	for i := range p.count {
		s := &p.spots[i]
		if misses || s.gap > f.margin {
			if final := f.finalGap(s); misses && wouldAct(s.gap, final) || min(s.gap, final) > f.margin {
				continue
			}
		}
		p.spots[kept] = *s
		kept++
	}
	p.count = kept
}

// wouldAct reports whether the solver may push at a point whose gap goes from one
// size to another in the step.
func wouldAct(gap, final float32) bool { return gap < 0 || final < min(slack, gap/2) }

// isSureToMeet avoids the search for an impact when a Round comes at b nearly head on. Its
// surface then curves away from the contact's plane by less than it would cross that plane.
func (f *Finder) isSureToMeet(b *solid) bool {
	p, radius := &f.patch, f.first.radius+b.radius
	travel := f.a.Travel.Sub(f.b.Travel)
	aside := travel.AddScaled(p.normal, -travel.Dot(p.normal)).Len() + f.swing
	if !(aside < 0.25*radius) {
		return false
	}
	curve := aside*aside/radius + float32(f.swing*(f.a.Turn.Len()+f.b.Turn.Len()))
	for i := range p.count {
		if f.finalGap(&p.spots[i]) < -curve {
			return true
		}
	}
	return false
}

// meetLater is meet for a pair that a search has brought together. The patch is
// found with b where it is now, among its neighbours, and a moved to suit.
func (f *Finder) meetLater(b *solid, search *approach) geom.Vec3 {
	p, t := &f.patch, search.time
	moveB := f.pathB.after(t)
	back := moveB.Inverse()
	a := f.first
	a.displace(back.Mul(f.pathA.after(t)))
	p.find(&a, b, f.margin+float32(f.stride*(1-t)))
	exact := search.now
	exact.Normal, exact.Point = back.Rotation.Rotate(exact.Normal), back.Apply(exact.Point)
	// Where corners meet, clipping may lose them, or find a face that the body is not coming at.
	left := back.Rotation.Rotate(f.b.Travel.Sub(f.a.Travel)).Scale(1 - t)
	if p.leastGap() > exact.Distance+slack || exact.Normal.Sub(p.normal).Dot(left) > slack {
		p.only(exact)
	}
	f.mend(&a, b)

	normal := moveB.Rotation.Rotate(p.normal)
	for _, s := range p.spots[:p.count] {
		point := f.pointOf(s, b)
		point.Offset = moveB.Apply(s.at).Sub(f.pathA.pivot).AddScaled(f.pathA.travel, -t)
		point.Other = moveB.Rotation.Rotate(point.Other)
		opening := f.opening(point.Offset, point.Other, normal)
		point.Gap -= float32(min(opening, 0) * t)
		if point.Gap+min(opening, 0) <= f.margin {
			f.points = append(f.points, point)
		}
	}
	return normal
}
