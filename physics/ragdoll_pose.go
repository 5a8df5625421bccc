package physics

import (
	"cmp"
	"math"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// A motor's frequency is that of its own two bodies, but it has to carry all
// that hangs from them. So these are far above the sway of a whole ragdoll.
const (
	muscleHertz, muscleDamping = 60, 2
	guideHertz, guideDamping   = 90, 2
)

// poseRagdolls takes the animation's pose from the bones and gives it to the
// motors, then puts the bodies' pose in its place.
//
// A jointed limb needs only its own bone, the two bodies, and the bones between
// that no limb moves, so all run in parallel. A root or a severed limb looks at
// every ancestor, and waits for EndParallel.
type poseRagdolls struct {
	ecs.Query
	Part   ecs.Read[Part]
	Muscle ecs.Write[muscle]
	Joint  ecs.Write[Joint]
	Body   ecs.Read[transform.Local]

	Loose struct {
		ecs.Query
		Part   ecs.Read[Part]
		Muscle ecs.Write[muscle]
		Body   ecs.Read[transform.Local]
		_      ecs.Without[Joint]
	}
	Guides struct {
		ecs.Query
		Guide ecs.Read[guide]
		Joint ecs.Write[Joint]
	}
	Bones struct {
		ecs.Query
		Local ecs.Write[transform.Local] `ecs:"unchecked"`
	}
	Locals   ecs.Lookup[transform.Local] `ecs:"unchecked"`
	Parents  ecs.Lookup[transform.Parent]
	Ragdolls ecs.Lookup[Ragdoll]
	Blends   ecs.Lookup[RagdollBlend]
}

func (p *poseRagdolls) UpdateParallel(c ecs.Chunk) {
	parts, muscles, joints, bodies := p.Part.Read(c), p.Muscle.Write(c), p.Joint.Read(c), p.Body.Read(c)
	var character ecs.Entity
	var doll Ragdoll
	var blend RagdollBlend
	var isDoll bool
	var aimed []Joint // joints, once one has changed
	for row := range parts {
		part, m, joint := &parts[row], &muscles[row], &joints[row]
		if part.Character != character { // the limbs of one are mostly together
			character = part.Character
			doll, isDoll = p.Ragdolls.Get(character)
			blend, _ = p.Blends.Get(character)
		}
		above, ok := p.Locals.Get(joint.A)
		parent := &m.AboveBone // of the bone, in the space of the body above
		if link, _ := p.Parents.Get(part.Bone); link.Entity != m.Above {
			between, reached, _ := hierarchy{p.Locals, p.Parents}.climb(part.Bone, geom.IdentityTRS(),
				func(bone ecs.Entity) bool { return bone == m.Above })
			between = compose(m.AboveBone, between)
			parent = &between
			ok = ok && reached != 0
		}
		if !isDoll || !ok {
			continue
		}
		p.override(part.Bone, m, &bodies[row].TRS, &above.TRS, parent, blend.Amount)

		var motor Motor
		if drive := doll.drive(); drive > 0 {
			target := joint.FrameA.Rotation.Conjugate().Mul(m.aim(parent)).Mul(joint.FrameB.Rotation)
			motor = Motor{Target: target, Hertz: muscleHertz * drive, DampingRatio: muscleDamping, MaxTorque: m.Torque * drive}
		}
		if motor == joint.Motor {
			continue
		}
		if aimed == nil {
			aimed = p.Joint.Write(c)
		}
		aimed[row].Motor = motor
		if motor.Hertz > 0 {
			aimed[row].admit(motor.Target)
		}
	}
}

// aim returns the rotation that the animation wants of the body, in the space that its bone's parent is given in.
func (m *muscle) aim(parent *geom.TRS) geom.Quat {
	bone := parent.Rotation.Mul(m.Animated.Rotation)
	if !isEven(parent.Scale) {
		bone = compose(*parent, m.Animated).Rotation
	}
	return bone.Mul(m.Bone.Rotation.Conjugate())
}

func (p *poseRagdolls) EndParallel() {
	for c := range p.Loose.Chunks() {
		muscles, bodies := p.Loose.Muscle.Write(c), p.Loose.Body.Read(c)
		for row, part := range p.Loose.Part.Read(c) {
			if p.Ragdolls.Has(part.Character) {
				blend, _ := p.Blends.Get(part.Character)
				world, parent := geom.IdentityTRS(), p.parentOf(part.Bone)
				p.override(part.Bone, &muscles[row], &bodies[row].TRS, &world, &parent, blend.Amount)
			}
		}
	}
	for c := range p.Guides.Chunks() {
		joints := p.Guides.Joint.Read(c)
		for row, g := range p.Guides.Guide.Read(c) {
			doll, _ := p.Ragdolls.Get(g.Character)
			var motor Motor
			if drive := doll.drive(); drive > 0 && !doll.Unsupported {
				motor = Motor{Hertz: guideHertz * drive, DampingRatio: guideDamping, MaxTorque: g.Torque * drive, MaxForce: g.Force * drive}
				p.lead(c.Entities()[row], joints[row].B)
			}
			if motor != joints[row].Motor {
				p.Guides.Joint.At(c, row).Motor = motor
			}
		}
	}
}

// parentOf returns the world transform of a bone's parent.
func (p *poseRagdolls) parentOf(bone ecs.Entity) geom.TRS {
	t, _, _ := hierarchy{p.Locals, p.Parents}.climb(bone, geom.IdentityTRS(), nil) // package transform reports cycles
	return t
}

// lead puts a guide where the animation would put its root limb.
func (p *poseRagdolls) lead(guide, root ecs.Entity) {
	part, _ := p.Loose.Part.Get(root)
	if m, ok := p.Loose.Muscle.Get(root); ok {
		bone := poseOf(compose(p.parentOf(part.Bone), m.Animated))
		p.setLocal(guide, trsOf(bone.Mul(poseOf(m.Bone).Inverse())))
	}
}

// override notes what the animation wants of a bone, and moves it to its body. The
// bone's parent is given in the space of another body.
func (p *poseRagdolls) override(bone ecs.Entity, m *muscle, body, other, parent *geom.TRS, blend float32) {
	c, row, ok := p.Bones.Locate(bone)
	if !ok {
		return
	}
	local := &p.Bones.Local.Read(c)[row]
	m.notice(&local.TRS)
	if isEven(parent.Scale) { // the same as below, in half the time
		back := other.Rotation.Mul(parent.Rotation).Conjugate()
		arm := body.Translation.Sub(other.Translation).Add(body.Rotation.Rotate(m.Bone.Translation)).Sub(other.Rotation.Rotate(parent.Translation))
		m.Overridden.Translation = back.Rotate(arm).Scale(1 / parent.Scale.X)
		m.Overridden.Rotation = back.Mul(body.Rotation).Mul(m.Bone.Rotation)
	} else {
		m.Overridden = relative(compose(*other, *parent), compose(*body, m.Bone))
	}
	// Each bone is blended in its parent's space, so that none leaves its socket.
	switch {
	case blend >= 1:
		m.Overridden = m.Animated
	case blend > 0:
		m.Overridden = m.Overridden.Blend(m.Animated, blend)
	}
	m.Overridden.Scale = m.Animated.Scale
	if m.Overridden != local.TRS {
		p.Bones.Local.At(c, row).TRS = m.Overridden
	}
}

func (p *poseRagdolls) setLocal(e ecs.Entity, t geom.TRS) {
	if old, ok := p.Bones.Local.Get(e); ok && old.TRS != t {
		p.Bones.Local.Ref(e).TRS = t
	}
}

// notice records the pose that the animation wants for a bone, given the bone's present
// transform. A channel that is exactly as the ragdoll left it has not been written since, and
// keeps its earlier target. Otherwise the target of a paused animation, or of one that lacks a
// channel, would follow the ragdoll.
func (m *muscle) notice(now *geom.TRS) {
	if now.Translation != m.Overridden.Translation {
		m.Animated.Translation = now.Translation
	}
	if now.Rotation != m.Overridden.Rotation {
		m.Animated.Rotation = now.Rotation
	}
	m.Animated.Scale = now.Scale
}

func (r Ragdoll) drive() float32 {
	if r.Drive > 0 { // and so not NaN
		return min(r.Drive, 1)
	}
	return 0
}

// play is the angle that a joint is widened by, beyond what it must admit.
const play = 0.05

// clearlyAdmits spares most joints two arctangents: it tests the tangents of the
// half angles, which are larger than those. W must not be negative.
func (j *Joint) clearlyAdmits(q geom.Quat) bool {
	bend, cone := float32(q.Y*q.Y)+float32(q.Z*q.Z), j.Cone
	if j.Kind == Hinge {
		cone = min(play, cmp.Or(cone, play))
	}
	twist := 2 * q.X
	return 4*bend <= cone*cone*(1-bend) && j.Twist.Min*q.W <= min(twist, 0) && j.Twist.Max*q.W >= max(twist, 0)
}

// admit widens a joint's limits until frame B may have the rotation q in frame A.
func (j *Joint) admit(q geom.Quat) {
	if q.W < 0 {
		q = q.Neg()
	}
	if j.clearlyAdmits(q) {
		return
	}
	swing := float32(2 * geom.Atan2(geom.Vec2{X: q.Y, Y: q.Z}.Len(), geom.Vec2{X: q.X, Y: q.W}.Len()))
	twist := float32(2 * geom.Atan2(q.X, q.W))
	if j.Kind == Hinge && swing > play {
		j.Kind, j.Cone = Ball, play
	}
	if j.Cone > 0 && swing > j.Cone {
		j.Cone = min(swing+play, math.Pi)
	}
	switch {
	case j.Twist == Limit{}:
	case twist < j.Twist.Min:
		j.Twist.Min = max(twist-play, -math.Pi)
	case twist > j.Twist.Max:
		j.Twist.Max = min(twist+play, math.Pi)
	}
}
