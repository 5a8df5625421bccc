package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// The ranges within which the solver's products stay finite in float32.
const (
	huge             = 1e8
	minMass, maxMass = 1e-4, 1e7
	minSize, maxSize = 1e-3, 1e3
)

var (
	errNoLocal      = errors.New("it has no transform.Local; add one")
	errTwoMotions   = errors.New("it is both Dynamic and Kinematic; remove one")
	errDynamicChild = errors.New("a Dynamic body must be a root; remove its transform.Parent, and attach it with a Joint")
)

func between(field string, x, lo, hi float32) error {
	if x >= lo && x <= hi {
		return nil
	}
	return outOfRange(field, x, lo, hi)
}

func outOfRange(field string, x, lo, hi float32) error {
	return fmt.Errorf("%s is %v; it must be from %v to %v", field, x, lo, hi)
}

func bounded(field string, v geom.Vec3) error {
	if v.Dot(v) <= huge*huge {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be finite and no longer than %v", field, v, huge)
}

func rotation(field string, q geom.Quat) error {
	if q.Dot(q) <= huge {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be a unit quaternion", field, q)
}

func validateTransform(t geom.TRS) error {
	return cmp.Or(bounded("its position", t.Translation), rotation("its rotation", t.Rotation), bounded("its scale", t.Scale))
}

func validateScale(scale geom.Vec3) error {
	if s := scale.Abs(); s.X < 1/huge || s.Y < 1/huge || s.Z < 1/huge {
		return fmt.Errorf("its scale is %v, which flattens it; start its transform from geom.At or geom.IdentityTRS", scale)
	}
	return nil
}

func (s *Settings) validate() error {
	err := cmp.Or(
		bounded("Gravity", s.Gravity),
		between("Substeps", float32(s.Substeps), 1, 64),
		between("SleepSpeed", s.SleepSpeed, 0, huge))
	if err != nil {
		return fmt.Errorf("physics: no step is taken: %w", err)
	}
	return nil
}

func (m *Material) validate() error {
	return cmp.Or(
		between("Material.Friction", m.Friction, 0, 1000),
		between("Material.Restitution", m.Restitution, 0, 1),
		between("Material.Rolling", m.Rolling, 0, 1000))
}

// validateSolid checks a shape that is to give a dynamic body its bulk.
func validateSolid(shape collide.Collider) error {
	switch shape.Kind {
	case collide.KindPlane, collide.KindMesh:
		return fmt.Errorf("a Dynamic body cannot be a %v; use a sphere, capsule, box or hull, or make it Kinematic", shape.Kind)
	case collide.KindSphere, collide.KindCapsule, collide.KindBox:
		return between("the radius of its shape", shape.Radius+shape.HalfSize.Len(), minSize, maxSize)
	case collide.KindNone, collide.KindHull:
	}
	return nil
}

func (l Lock) validate() error {
	if (l.Move|l.Turn)&^AllAxes != 0 {
		return fmt.Errorf("Lock is %+v; combine only AxisX, AxisY and AxisZ", l)
	}
	return nil
}

func (d *Dynamic) validate(shape collide.Collider) error {
	return cmp.Or(
		validateSolid(shape),
		between("Dynamic.Mass", cmp.Or(d.Mass, 1), minMass, maxMass),
		bounded("Dynamic.Velocity", d.Velocity),
		bounded("Dynamic.Spin", d.Spin),
		bounded("Dynamic.Impulse", d.Impulse),
		bounded("Dynamic.AngularImpulse", d.AngularImpulse),
		between("Dynamic.Damping", d.Damping, 0, huge),
		between("Dynamic.SpinDamping", d.SpinDamping, 0, huge),
		between("Dynamic.Lift", d.Lift, -1000, 1000),
		between("Dynamic.Gyration", d.Gyration, 0, maxSize))
}

func (j *Joint) validate() error {
	switch {
	case j.Kind > Free:
		return fmt.Errorf("Joint.Kind is %d; use Ball, Hinge, Fixed or Free", j.Kind)
	case j.B == 0:
		return errors.New("Joint.B is no entity; to joint a body to the world, make it B and leave A zero")
	}
	return cmp.Or(
		bounded("Joint.FrameA.Position", j.FrameA.Position),
		bounded("Joint.FrameB.Position", j.FrameB.Position),
		rotation("Joint.FrameA.Rotation", j.FrameA.Rotation),
		rotation("Joint.FrameB.Rotation", j.FrameB.Rotation),
		between("Joint.Cone", j.Cone, 0, math.Pi),
		between("Joint.Twist.Min", j.Twist.Min, -math.Pi, math.Pi),
		between("Joint.Twist.Max", j.Twist.Max, j.Twist.Min, math.Pi),
		between("Joint.Friction", j.Friction, 0, unlimited),
		j.Motor.validate())
}

func (m *Motor) validate() error {
	// Motors are checked on every step, so spare the valid ones the list of errors.
	within := func(x, hi float32) bool { return x >= 0 && x <= hi }
	if m.Target.Dot(m.Target) <= huge && within(m.Hertz, 1e4) && within(m.DampingRatio, 1e4) && within(m.MaxTorque, unlimited) && within(m.MaxForce, unlimited) {
		return nil
	}
	return cmp.Or(
		rotation("Motor.Target", m.Target),
		between("Motor.Hertz", m.Hertz, 0, 1e4),
		between("Motor.DampingRatio", m.DampingRatio, 0, 1e4),
		between("Motor.MaxTorque", m.MaxTorque, 0, unlimited),
		between("Motor.MaxForce", m.MaxForce, 0, unlimited))
}
