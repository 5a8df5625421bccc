package physics

import (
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

	Loose struct {
		ecs.Query
		Part   ecs.Read[Part]
		Muscle ecs.Write[muscle]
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
}

func (p *poseRagdolls) UpdateParallel(c ecs.Chunk) {
	parts, muscles, joints := p.Part.Read(c), p.Muscle.Write(c), p.Joint.Read(c)
	for row, e := range c.Entities() {
		part, m, joint := parts[row], &muscles[row], joints[row]
		doll, isDoll := p.Ragdolls.Get(part.Character)
		above, ok := p.Locals.Get(joint.A)
		between, reached, _ := hierarchy{p.Locals, p.Parents}.climb(part.Bone, geom.IdentityTRS(),
			func(bone ecs.Entity) bool { return bone == m.Above })
		if !isDoll || !ok || reached == 0 {
			continue
		}
		parent := compose(m.AboveBone, between) // of the bone, in the space of the body above
		p.override(e, part.Bone, m, compose(above.TRS, parent), doll.Blend)

		joint.Motor = Motor{}
		if drive := doll.drive(); drive > 0 {
			body := compose(parent, m.Animated).Rotation.Mul(m.Bone.Rotation.Conjugate())
			target := joint.FrameA.Rotation.Conjugate().Mul(body).Mul(joint.FrameB.Rotation)
			joint.Motor = Motor{Target: target, Hertz: muscleHertz * drive, DampingRatio: muscleDamping, MaxTorque: m.Torque * drive}
			joint.admit(target)
		}
		if joint != joints[row] {
			*p.Joint.At(c, row) = joint
		}
	}
}

func (p *poseRagdolls) EndParallel() {
	for c := range p.Loose.Chunks() {
		muscles := p.Loose.Muscle.Write(c)
		for row, part := range p.Loose.Part.Read(c) {
			if doll, ok := p.Ragdolls.Get(part.Character); ok {
				p.override(c.Entities()[row], part.Bone, &muscles[row], p.parentOf(part.Bone), doll.Blend)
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

// override notes what the animation wants of a bone, and moves it to its body.
func (p *poseRagdolls) override(body, bone ecs.Entity, m *muscle, parent geom.TRS, blend float32) {
	local, ok := p.Locals.Get(bone)
	if !ok {
		return
	}
	at, _ := p.Locals.Get(body)
	m.Animated = m.intent(local.TRS)
	m.Overridden = relative(parent, compose(at.TRS, m.Bone))
	// Each bone is blended in its parent's space, so that none leaves its socket.
	switch {
	case blend >= 1:
		m.Overridden = m.Animated
	case blend > 0:
		m.Overridden = m.Overridden.Blend(m.Animated, blend)
	}
	m.Overridden.Scale = m.Animated.Scale
	if m.Overridden != local.TRS {
		p.setLocal(bone, m.Overridden)
	}
}

func (p *poseRagdolls) setLocal(e ecs.Entity, t geom.TRS) {
	if old, ok := p.Bones.Local.Get(e); ok && old.TRS != t {
		p.Bones.Local.Ref(e).TRS = t
	}
}

// intent returns the pose that others want for a bone that now has the given one.
// A part that is as the ragdoll left it has not been set again, and so a paused
// animation, or one that leaves out a channel, does not chase the ragdoll.
func (m *muscle) intent(now geom.TRS) geom.TRS {
	if now.Translation == m.Overridden.Translation {
		now.Translation = m.Animated.Translation
	}
	if now.Rotation == m.Overridden.Rotation {
		now.Rotation = m.Animated.Rotation
	}
	return now
}

func (r Ragdoll) drive() float32 {
	if r.Drive > 0 { // and so not NaN
		return min(r.Drive, 1)
	}
	return 0
}

// admit widens a joint's limits until frame B may have the rotation q in frame A.
func (j *Joint) admit(q geom.Quat) {
	const play = 0.05
	if q.W < 0 {
		q = q.Neg()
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
