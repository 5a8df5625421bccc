package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/transform"
)

// These are in proportion to a ragdoll's size and weight, so that they suit any.
const (
	limbGyration = 0.06  // of the size; without it light limbs make the muscles slack
	limbFriction = 0.006 // of a limb's weight times the size: the tone of a limp body
	muscleTorque = 0.4   // of the weight times the size
	guideForce   = 6     // times the weight
)

var flesh = Material{Friction: 0.8, Rolling: 0.1}

// buildRagdolls keeps the bodies in step with the characters. It compares the two
// afresh after each structural change to either, and in every step while a character is
// invalid. So it has nothing to lose in a scene, a copy or a snapshot.
type buildRagdolls struct {
	Characters struct {
		ecs.Query
		Ragdoll  ecs.Read[Ragdoll]
		Limbs    ecs.ReadBuffer[Limb] `ecs:"optional"`
		Material ecs.Read[Material]   `ecs:"optional"`
	}
	Parts struct {
		ecs.Query
		Part   ecs.Read[Part]
		Muscle ecs.Read[muscle]
	}
	Guides struct {
		ecs.Query
		Guide ecs.Read[guide]
	}
	Bones struct {
		ecs.Query
		Local ecs.Write[transform.Local]
	}
	Locals      ecs.Lookup[transform.Local]
	Parents     ecs.Lookup[transform.Parent]
	Controllers ecs.Lookup[Controller]
	Masses      ecs.Lookup[RagdollMass]
	Names       ecs.Lookup[ecs.Name]
	Cmd         ecs.Commands

	compared ecs.Version // the sum of the order versions then, or zero if it is due
	built    map[ecs.Entity]bool
	refused  map[ecs.Entity]string // with the reason that has been reported
	plans    []plan
	faults   faults
}

// A plan is a limb on its way to being a body.
type plan struct {
	bone   geom.TRS // in the world
	pose   rigid.Pose
	shape  collide.Collider
	mass   float32
	above  int // an index of a limb, or -1
	entity ecs.Entity
}

func (b *buildRagdolls) OnRestore()  { b.compared = 0 }
func (b *buildRagdolls) ResetState() { b.compared = 0 }

func (b *buildRagdolls) Update() error {
	q := &b.Characters
	version := 1 + q.Ragdoll.OrderVersion() + b.Parts.Part.OrderVersion()
	if version == b.compared && len(b.refused) == 0 {
		return nil
	}
	if version != b.compared {
		b.compared, b.refused = version, map[ecs.Entity]string{}
	}
	b.dismantle()
	for c := range q.Chunks() {
		for row, e := range c.Entities() {
			if b.built[e] {
				continue
			}
			var limbs []Limb
			if q.Limbs.Has(c) {
				limbs = q.Limbs.Read(c).At(row)
			}
			material := flesh
			if q.Material.Has(c) {
				material = q.Material.Read(c)[row]
			}
			mass, _ := b.Masses.Get(e)
			if err := b.plan(limbs, mass.Total); err != nil {
				b.refuse(e, err)
				continue
			}
			b.build(e, limbs, material)
		}
	}
	return b.faults.take()
}

// refuse reports an invalid character, unless that has been done for the same reason.
func (b *buildRagdolls) refuse(e ecs.Entity, reason error) {
	if b.refused[e] != reason.Error() {
		b.refused[e] = reason.Error()
		b.faults.add("ragdoll", e, b.Names, reason)
	}
}

// dismantle destroys what belongs to no ragdoll any more, and notes which have bodies.
func (b *buildRagdolls) dismantle() {
	if b.built == nil {
		b.built = map[ecs.Entity]bool{}
	}
	clear(b.built)
	for c := range b.Parts.Chunks() {
		muscles := b.Parts.Muscle.Read(c)
		for row, part := range b.Parts.Part.Read(c) {
			if b.Characters.Contains(part.Character) {
				b.built[part.Character] = true
				continue
			}
			b.Cmd.Destroy(c.Entities()[row])
			if local := b.Bones.Local.Ref(part.Bone); local != nil {
				m := muscles[row]
				m.notice(&local.TRS)
				local.TRS = m.Animated
			}
		}
	}
	for c := range b.Guides.Chunks() {
		for row, g := range b.Guides.Guide.Read(c) {
			if !b.built[g.Character] {
				b.Cmd.Destroy(c.Entities()[row])
			}
		}
	}
}

// plan checks the limbs, and works out where their bodies are.
func (b *buildRagdolls) plan(limbs []Limb, mass float32) error {
	if len(limbs) == 0 {
		return errors.New("it has no limbs; give it a buffer of Limb, such as FitLimbs returns")
	}
	if err := between("RagdollMass.Total", mass, 0, maxMass); err != nil {
		return err
	}
	h := hierarchy{b.Locals, b.Parents}
	indexOf := func(bone ecs.Entity) int {
		return slices.IndexFunc(limbs, func(l Limb) bool { return l.Bone == bone })
	}
	b.plans = b.plans[:0]
	for i := range limbs {
		l := &limbs[i]
		local, ok := b.Locals.Get(l.Bone)
		if !ok || indexOf(l.Bone) != i {
			return fmt.Errorf("limb %d: bone %v must have a transform.Local, and no other limb", i, l.Bone)
		}
		bone, _, err := h.climb(l.Bone, local.TRS, nil)
		if err != nil {
			return fmt.Errorf("limb %d: %w", i, err)
		}
		// That did not meet a cycle, so neither will this.
		_, above, _ := h.climb(l.Bone, local.TRS, func(e ecs.Entity) bool { return indexOf(e) >= 0 })
		at := compose(bone, l.Offset.trs())
		p := plan{bone: bone, pose: poseOf(at), shape: scaled(l.Collider.Shape, at.Scale), mass: cmp.Or(l.Mass, 1), above: indexOf(above)}
		joint := Joint{B: l.Bone, Kind: l.Kind, Cone: l.Cone, Twist: l.Twist}
		err = cmp.Or(validateTransform(at), validateScale(at.Scale), p.shape.Validate(),
			(&Dynamic{Mass: l.Mass}).validate(p.shape), joint.validate(),
			rotation("Limb.Axis", l.Axis), rotation("Limb.Neutral", l.Neutral))
		if err != nil {
			return fmt.Errorf("limb %d: %w", i, err)
		}
		b.plans = append(b.plans, p)
	}
	if mass > 0 {
		b.share(mass)
	}
	return nil
}

// share scales the masses of the limbs to a total.
func (b *buildRagdolls) share(mass float32) {
	var total float32
	for _, p := range b.plans {
		total += p.mass
	}
	for i := range b.plans {
		b.plans[i].mass = max(b.plans[i].mass/total*mass, minMass)
	}
}

// controllerOf returns the entity at the top of a character's hierarchy, if that has a Controller.
func (b *buildRagdolls) controllerOf(e ecs.Entity) (ecs.Entity, bool) {
	for range maxDepth {
		parent, ok := b.Parents.Get(e)
		if !ok || !b.Locals.Has(parent.Entity) {
			break
		}
		e = parent.Entity
	}
	return e, b.Controllers.Has(e)
}

func (b *buildRagdolls) build(character ecs.Entity, limbs []Limb, material Material) {
	const gravity = 10
	var weight, size float32
	for i, p := range b.plans {
		weight += float32(gravity * p.mass)
		for _, q := range b.plans[:i+1] {
			size = max(size, p.pose.Position.Sub(q.pose.Position).Len()+p.shape.Radius+p.shape.HalfSize.Len())
		}
	}

	for i := range limbs {
		l, p := &limbs[i], &b.plans[i]
		local, _ := b.Locals.Get(l.Bone)
		m := muscle{Bone: p.boneInBody(), Torque: muscleTorque * weight * size, Animated: local.TRS, Overridden: local.TRS}
		if p.above >= 0 {
			m.Above, m.AboveBone = limbs[p.above].Bone, b.plans[p.above].boneInBody()
		}
		at := transform.Local{TRS: trsOf(p.pose)}
		p.entity = b.Cmd.Spawn(at, Part{character, l.Bone}, m, material,
			Collider{p.shape, l.Collider.Layers, l.Collider.Ignore},
			Dynamic{Mass: p.mass, Gyration: min(limbGyration*size, maxSize), SpinDamping: 0.5})
		if p.above < 0 {
			g := b.Cmd.Spawn(at, Kinematic{}, guide{character, guideForce * weight, 2 * m.Torque})
			ecs.Add(b.Cmd, g, Joint{A: g, B: p.entity, Kind: Free})
		}
	}
	controller, controlled := b.controllerOf(character)
	for i := range b.plans {
		p := &b.plans[i]
		if controlled {
			b.Cmd.Spawn(Joint{A: controller, B: p.entity, Kind: Free})
		}
		if p.above >= 0 {
			joint := p.joint(&limbs[i], &b.plans[p.above])
			joint.Friction = limbFriction * gravity * p.mass * size
			ecs.Add(b.Cmd, p.entity, joint)
		}
		for k, q := range b.plans[:i] {
			if p.above != k && q.above != i && sim.Touch(p.shape, p.pose, q.shape, q.pose) {
				b.Cmd.Spawn(Joint{A: q.entity, B: p.entity, Kind: Free})
			}
		}
	}
}

func (p *plan) boneInBody() geom.TRS { return relative(trsOf(p.pose), p.bone) }

// joint returns the joint between a limb and the one above it.
func (p *plan) joint(l *Limb, above *plan) Joint {
	own := poseOf(compose(p.bone, Frame{Rotation: l.Axis}.trs()))
	neutral := own
	if l.Neutral != (geom.Quat{}) {
		neutral.Rotation = compose(above.bone, Frame{Rotation: l.Neutral}.trs()).Rotation
	}
	j := Joint{
		A: above.entity, FrameA: Frame(above.pose.Inverse().Mul(neutral)),
		B: p.entity, FrameB: Frame(p.pose.Inverse().Mul(own)),
		Kind: l.Kind, Cone: l.Cone, Twist: l.Twist,
	}
	j.admit(neutral.Rotation.Conjugate().Mul(own.Rotation))
	return j
}
