package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A pivot is a joint, linearised at the bodies' present poses. Each visit works it
// out anew, which on vectors is quicker than storing and loading it.
//
// The point and the angular rows of a limb are tightly coupled: a torque about
// its centre moves its end. Solved in turn they would converge slowly, so the
// point is eliminated (a Schur complement). Each angular impulse brings along the
// linear one that leaves the point undisturbed, and the angular rows see the
// inertia about the pivot.
type pivot struct {
	offsetA, offsetB geom.Vec3 // from the centres of mass
	frameA, frameB   geom.Quat
	axes             rigid.Mat // of frame A
	axisB            geom.Vec3 // the x axis of frame B

	pointMass rigid.Sym
	coupling  rigid.Mat // from a linear impulse to relative spin
	response  rigid.Sym // from an angular impulse, with its linear partner, to relative spin

	// The impulses of this visit so far, and the relative spin that they leave.
	linear, angular, spin geom.Vec3
}

// place finds the joint's frames in the world.
func (v *pivot) place(j *jointRow, a, b *mover) {
	v.offsetA, v.offsetB = a.rotation.Rotate(j.armA), b.rotation.Rotate(j.armB)
	v.frameA, v.frameB = a.rotation.Mul(j.frameA), b.rotation.Mul(j.frameB)
	var axesB rigid.Mat
	v.axes.SetRotation(v.frameA)
	axesB.SetRotation(v.frameB)
	v.axisB = axesB.X
}

// weigh sets pointMass, coupling and response.
func (v *pivot) weigh(a, b *mover, holdsPoint bool) {
	spinA, spinB := spinFrom(a.tensor, v.offsetA), spinFrom(b.tensor, v.offsetB)
	turning := rigid.Mat{
		X: spinA.X.Cross(v.offsetA).Add(spinB.X.Cross(v.offsetB)),
		Y: spinA.Y.Cross(v.offsetA).Add(spinB.Y.Cross(v.offsetB)),
		Z: spinA.Z.Cross(v.offsetA).Add(spinB.Z.Cross(v.offsetB)),
	}
	v.pointMass = invert(turning.Sym().Add(rigid.Diagonal(a.invMass.Add(b.invMass))))
	v.coupling = rigid.Mat{X: spinA.X.Add(spinB.X), Y: spinA.Y.Add(spinB.Y), Z: spinA.Z.Add(spinB.Z)}
	v.response = a.tensor.Add(b.tensor)
	if holdsPoint {
		v.response = v.response.Sub(v.pointMass.Through(&v.coupling))
	}
}

// spinFrom returns the map from an impulse at offset r to angular velocity.
func spinFrom(tensor rigid.Sym, r geom.Vec3) rigid.Mat {
	x, y, z := tensor.Columns()
	return rigid.Mat{
		X: y.Scale(r.Z).Sub(z.Scale(r.Y)),
		Y: z.Scale(r.X).Sub(x.Scale(r.Z)),
		Z: x.Scale(r.Y).Sub(y.Scale(r.X)),
	}
}

// swing returns the axis about which B's x axis has turned from A's, times the sine of the angle.
func (v *pivot) swing() geom.Vec3 { return v.axes.X.Cross(v.axisB) }

// coneAxis returns the direction of an impulse that narrows the swing.
func (v *pivot) coneAxis() geom.Vec3 { return v.swing().Normalize().Neg() }

// twistAxis returns the direction of an impulse that adds to the twist, and not to the swing.
func (v *pivot) twistAxis() geom.Vec3 {
	return v.axes.X.Add(v.axisB).Scale(rigid.Reciprocal(1 + v.axes.X.Dot(v.axisB)))
}

// turn adds an angular impulse.
func (v *pivot) turn(impulse geom.Vec3) {
	v.angular, v.spin = v.angular.Add(impulse), v.spin.Add(v.response.Mul(impulse))
}

// apply gives the impulses to the bodies.
func (v *pivot) apply(a, b *mover) exchange {
	a.pull(v.linear, v.angular.Add(v.offsetA.Cross(v.linear)))
	b.push(v.linear, v.angular.Add(v.offsetB.Cross(v.linear)))
	return exchange{a.velocity, b.velocity}
}
