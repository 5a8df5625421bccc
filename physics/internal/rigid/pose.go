// Package rigid holds the algebra of rigid bodies that geom lacks: poses and
// 3x3 matrices. Like geom, it never lets the compiler fuse a product into a sum.
package rigid

import "github.com/weft/weft/geom"

// A Pose is a rotation followed by a translation.
type Pose struct {
	Position geom.Vec3
	Rotation geom.Quat
}

// Identity returns the pose that changes nothing.
func Identity() Pose { return Pose{Rotation: geom.IdentityQuat()} }

// Apply returns the point v transformed by p.
func (p Pose) Apply(v geom.Vec3) geom.Vec3 { return p.Position.Add(p.Rotation.Rotate(v)) }

// Mul returns the pose that applies q and then p.
func (p Pose) Mul(q Pose) Pose { return Pose{p.Apply(q.Position), p.Rotation.Mul(q.Rotation)} }

// Inverse returns the pose that undoes p.
func (p Pose) Inverse() Pose {
	r := p.Rotation.Conjugate()
	return Pose{r.Rotate(p.Position.Neg()), r}
}

// Turn returns the rotation from a to b as an axis scaled by 2 sin(angle/2),
// which is close to the angle while that is small and grows with it up to π.
func Turn(a, b geom.Quat) geom.Vec3 {
	d := b.Mul(a.Conjugate())
	if d.W < 0 {
		return d.Vec3().Scale(-2)
	}
	return d.Vec3().Scale(2)
}

// Spin returns q turned further by the small rotation vector v.
func Spin(q geom.Quat, v geom.Vec3) geom.Quat {
	return geom.Quat(v.Scale(0.5).Vec4(1)).Mul(q).Normalize()
}

// Limit returns v, shortened to length if it is longer.
func Limit(v geom.Vec3, length float32) geom.Vec3 {
	if d := v.Dot(v); d > length*length {
		return v.Scale(length / geom.Sqrt(d))
	}
	return v
}
