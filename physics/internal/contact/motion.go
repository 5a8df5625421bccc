package contact

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
	"github.com/weft/weft/physics/internal/rigid"
)

// A Mover is a shape, and what it does in one step.
type Mover struct {
	Shape *Shape
	Pose  rigid.Pose
	// Arm leads from the centre of mass of the shape's body to Pose.Position.
	Arm geom.Vec3
	// Travel is the move of that centre, and Turn the rotation about it, as an
	// axis times an angle.
	Travel, Turn geom.Vec3
}

// At returns the shape's pose after a fraction of the step.
func (m *Mover) At(fraction float32) rigid.Pose {
	var path motion
	path.set(m, m.Pose.Position)
	by := path.after(fraction)
	return rigid.Pose{Position: m.Pose.Position.Add(by.Position), Rotation: by.Rotation.Mul(m.Pose.Rotation).Normalize()}
}

// A motion is a steady move of a pivot, with a steady turn about it.
type motion struct{ pivot, travel, turn geom.Vec3 }

func (m *motion) set(of *Mover, origin geom.Vec3) {
	m.pivot = of.Pose.Position.Sub(origin).Sub(of.Arm)
	m.travel = of.Travel
	m.turn = of.Turn
}

// after returns what a fraction of the motion does to a point.
func (m *motion) after(t float32) rigid.Pose {
	q := geom.AxisAngle(m.turn, float32(m.turn.Len()*t))
	return rigid.Pose{Position: m.pivot.Sub(q.Rotate(m.pivot)).AddScaled(m.travel, t), Rotation: q}
}

func (m *motion) isStill() bool { return m.travel == geom.Vec3{} && m.turn == geom.Vec3{} }

// velocity returns how far the point at an offset from the pivot would move in
// the step, if it kept its direction.
func (m *motion) velocity(offset geom.Vec3) geom.Vec3 { return m.travel.Add(m.turn.Cross(offset)) }

// swing returns the turn, scaled by how far from its axis the core of s reaches.
// Turning moves no point of the core along n by more than the length of n × swing.
// A Plane is endless, so it counts only as far out as the other solid of its pair.
func (m *motion) swing(s *solid, planeReach float32) geom.Vec3 {
	if m.turn == (geom.Vec3{}) {
		return m.turn
	}
	axis, middle := m.turn.Normalize(), s.origin.Sub(m.pivot)
	var farthest float32 // squared
	reach := func(offset geom.Vec3) { farthest = max(farthest, squared(axis.Cross(offset))) }
	switch s.kind {
	case Plane:
		return m.turn.Scale(planeReach)
	case Round:
		reach(middle.AddScaled(s.axes[1], s.half[1]))
		reach(middle.AddScaled(s.axes[1], -s.half[1]))
	case Box:
		for i := range 8 {
			signs := geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1))
			reach(middle.Add(s.worldDir(signs.Mul(geom.V3(s.half[0], s.half[1], s.half[2])))))
		}
	case Hull:
		for _, v := range s.hull.Vertices {
			reach(middle.Add(s.worldDir(v)))
		}
	default:
		for _, v := range s.corners {
			reach(v.Sub(m.pivot))
		}
	}
	return m.turn.Scale(geom.Sqrt(farthest))
}

// An approach follows two solids through a step, by Mirtich's conservative
// advancement. The plane between their nearest points separates them, and no
// point of either crosses that plane faster than a bound. So they are free to move
// until the bound has used up the gap; there the plane is found anew.
type approach struct {
	a, b           *solid // at the start of the step
	pathA, pathB   *motion
	swingA, swingB geom.Vec3
	// grain is the tolerance: how near to its goal the search must come.
	grain float32

	time float32
	now  convex.Separation // at that time
}

// maxAdvances ends the search for a pair that keeps spinning with almost no gap. It then counts as having met.
const maxAdvances = 100

// start puts the pair at the beginning of the step.
func (s *approach) start(f *Finder, b *solid, grain float32) {
	*s = approach{a: &f.first, b: b, pathA: &f.pathA, pathB: &f.pathB, grain: grain}
	s.swingA = s.pathA.swing(s.a, 0)
	if s.pathB.turn != (geom.Vec3{}) {
		s.swingB = s.pathB.swing(b, f.distance())
	}
	s.now = separate(s.a, b)
}

// advance goes on until the distance falls to a goal, and reports whether it does so in the step.
func (s *approach) advance(goal float32) bool {
	for range maxAdvances {
		gap, n := s.now.Distance-goal, s.now.Normal
		closing := n.Dot(s.pathB.travel.Sub(s.pathA.travel)) + n.Cross(s.swingA).Len() + n.Cross(s.swingB).Len()
		if gap >= closing*(1-s.time) || math.IsNaN(float64(closing)) {
			return false
		}
		if gap <= s.grain {
			return true
		}
		s.time += (gap - float32(s.grain/2)) / closing
		a, b := *s.a, *s.b
		a.displace(s.pathA.after(s.time))
		if !s.pathB.isStill() {
			b.displace(s.pathB.after(s.time))
		}
		s.now = separate(&a, &b)
	}
	return true
}
