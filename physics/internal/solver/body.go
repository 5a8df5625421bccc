package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// MaxSpeed is the speed, in metres a second, to which bodies are held.
const MaxSpeed = 400

// Axes is a set of the world's axes: 1 is x, 2 is y and 4 is z.
type Axes uint8

// Free returns a vector that has 0 on these axes, and 1 on the others.
func (a Axes) Free() geom.Vec3 {
	return geom.V3(float32(^a&1), float32(^a>>1&1), float32(^a>>2&1))
}

// A Body is what the solver needs of a rigid body. One with no inverse mass
// keeps its velocity.
type Body struct {
	Pose            rigid.Pose
	Linear, Angular geom.Vec3 // the velocity of the centre of mass
	Centre          geom.Vec3 // of mass, in the body's space
	InvMass         float32
	InvInertia      rigid.Sym // about the centre, in the body's space
	Gravity         geom.Vec3
	LinearDamping   float32
	AngularDamping  float32
	NoMove, NoTurn  Axes
}

var ground = Body{Pose: rigid.Identity()}

// Arm returns the way from the body's origin to its centre of mass.
func (b *Body) Arm() geom.Vec3 {
	if b.Centre == (geom.Vec3{}) {
		return geom.Vec3{}
	}
	return b.Pose.Rotation.Rotate(b.Centre)
}

// Tensor returns the inverse inertia in the world's axes.
func (b *Body) Tensor() rigid.Sym { return lock(b.InvInertia.Rotate(b.Pose.Rotation), b.NoTurn.Free()) }

// lock returns the inverse inertia of a body that is held on the axes where free
// is zero. Each is eliminated in turn, as by the torque that holds it.
func lock(t rigid.Sym, free geom.Vec3) rigid.Sym {
	if free.X+free.Y+free.Z == 3 {
		return t
	}
	x, _, _ := t.Columns()
	t = t.Sub(rigid.Outer(x).Scale((1 - free.X) * rigid.Reciprocal(t.XX)))
	_, y, _ := t.Columns()
	t = t.Sub(rigid.Outer(y).Scale((1 - free.Y) * rigid.Reciprocal(t.YY)))
	_, _, z := t.Columns()
	t = t.Sub(rigid.Outer(z).Scale((1 - free.Z) * rigid.Reciprocal(t.ZZ)))
	return t.Stretch(free) // rounding has left a trace
}

// A member is a body in a batch.
type member struct {
	*Body
	arm float32 // the square of the longest arm of its joints
}

// AddBody adds a body and returns its index. The dynamic ones come first. Any other
// is only read, and must be added anew for each constraint, so that it joins no islands.
func (s *Batch) AddBody(b *Body) int32 {
	if b.InvMass > 0 {
		s.dynamic++
	}
	s.bodies = append(s.bodies, member{Body: b})
	return int32(len(s.bodies) - 1)
}

type velocity struct{ linear, angular geom.Vec3 }

// An impetus is a body's velocity, and what the next substep will add to it: gravity,
// and the impulses that last held its constraints.
type impetus struct {
	velocity
	kick velocity
}

// A motion is what constraints change of a body.
type motion struct {
	impetus
	keepSpeed, keepSpin float32    // the shares that damping leaves in a substep
	_                   [2]float32 // fills a cache line, so that workers share none
}

// A mover is what constraints only read of a body. They gather its fields four at
// a time, so those that contacts need are at the front, and those of joints at the back.
type mover struct {
	// turn and shift are the motion since the step began. The position is left
	// alone until the end, so that small moves are not lost far from the origin.
	turn, shift geom.Vec3
	inverseMass
	rotation geom.Quat
	_        float32
}

// An inverseMass is how a body responds to impulses, with its inverse inertia.
type inverseMass struct {
	invMass geom.Vec3 // along each axis
	tensor  rigid.Sym // inverse inertia, in the world's axes
}

// traits are the constants of a body that only its own motion needs.
type traits struct {
	fall       geom.Vec3 // the velocity that gravity adds in a substep
	freeTurn   geom.Vec3
	invInertia rigid.Sym
}

// push applies an impulse through the centre, and an angular one.
func (h *inverseMass) push(v *velocity, linear, angular geom.Vec3) {
	v.linear = v.linear.Add(linear.Mul(h.invMass))
	v.angular = v.angular.Add(h.tensor.Mul(angular))
}

// pull is push with the opposite impulses.
func (h *inverseMass) pull(v *velocity, linear, angular geom.Vec3) {
	v.linear = v.linear.Sub(linear.Mul(h.invMass))
	v.angular = v.angular.Sub(h.tensor.Mul(angular))
}

func (s *Batch) loadBodies(_, lo, hi int) {
	h := s.clock.h
	for i := lo; i < hi; i++ {
		m, v, t := &s.movers[i], &s.motions[i], &s.traits[i]
		if i >= len(s.bodies) {
			*m, *v, *t = mover{}, motion{}, traits{}
			continue
		}
		b := s.bodies[i]
		freeMove, freeTurn := b.NoMove.Free(), b.NoTurn.Free()
		m.turn = geom.Vec3{}
		m.shift = geom.Vec3{}
		m.rotation = b.Pose.Rotation
		v.linear, v.angular = b.Linear.Mul(freeMove), b.Angular.Mul(freeTurn)
		m.invMass = freeMove.Scale(b.InvMass)
		v.keepSpeed, v.keepSpin = 1/(1+float32(h*b.LinearDamping)), 1/(1+float32(h*b.AngularDamping))
		t.fall, t.freeTurn = b.Gravity.Mul(freeMove).Scale(h*v.keepSpeed), freeTurn
		v.kick.linear, v.kick.angular = t.fall, geom.Vec3{}
		t.invInertia = b.InvInertia
		b.steady(&t.invInertia)
	}
	orientVec(s.movers[lo:hi], s.traits[lo:hi])
}

// steady limits a body's inverse inertia, so that its radius of gyration is at
// least a twentieth of its joints' arms. A speck on a long arm would flutter faster
// than the substeps can follow, and its matrices would be too ill-conditioned for float32.
func (b member) steady(t *rigid.Sym) {
	most := 400 * b.InvMass / b.arm
	if t.XX > most || t.YY > most || t.ZZ > most {
		share := func(x float32) float32 { return geom.Sqrt(min(most/x, 1)) }
		*t = t.Stretch(geom.V3(share(t.XX), share(t.YY), share(t.ZZ)))
	}
}

func (s *Batch) accelerate(_, lo, hi int) { accelerateVec(s.motions[lo:hi]) }

func (s *Batch) move(_, lo, hi int) {
	moveVec(s.movers[lo:hi], s.motions[lo:hi], s.traits[lo:hi], s.clock.h, s.clock.maxSpin)
}

//weft:vectorize
func orient(movers []mover, traits []traits) {
	for i := range movers {
		movers[i].orient(&traits[i])
	}
}

func (m *mover) orient(t *traits) { m.tensor = lock(t.invInertia.Rotate(m.rotation), t.freeTurn) }

//weft:vectorize
func accelerate(motions []motion) {
	for i := range motions {
		v := &motions[i]
		v.linear, v.angular = v.kick.linear.AddScaled(v.linear, v.keepSpeed), v.kick.angular.AddScaled(v.angular, v.keepSpin)
	}
}

//weft:vectorize
func move(movers []mover, motions []motion, traits []traits, h, maxSpin float32) {
	for i := range movers {
		m, v := &movers[i], &motions[i]
		v.linear, v.angular = rigid.Limit(v.linear, MaxSpeed), rigid.Limit(v.angular, maxSpin)
		v.kick = velocity{linear: traits[i].fall}
		turn := v.angular.Scale(h)
		m.shift, m.turn = m.shift.AddScaled(v.linear, h), m.turn.Add(turn)
		m.rotation = rigid.Spin(m.rotation, turn)
		m.orient(&traits[i])
	}
}

// storeBodies halts a body whose numbers have overflowed, as absurd masses and
// sizes can make them, so that no NaN outlives the step.
func (s *Batch) storeBodies(_, lo, hi int) {
	for i := lo; i < hi; i++ {
		b, m, v := s.bodies[i], &s.movers[i], &s.motions[i]
		if !geom.IsFinite(m.shift.Add(v.linear).Dot(v.angular) + m.rotation.W) {
			b.Linear, b.Angular = geom.Vec3{}, geom.Vec3{}
			continue
		}
		arm := b.Arm()
		b.Pose.Rotation, b.Linear, b.Angular = m.rotation, v.linear, v.angular
		b.Pose.Position = b.Pose.Position.Add(m.shift.Add(arm.Sub(b.Arm())))
	}
}
