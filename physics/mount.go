package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
)

// A mount is what an entity is fixed to: its own dynamic body, that of its nearest ancestor
// with one, or else the world. The bones of a ragdoll count as their limbs, although at this
// point they may hold the animation's pose.
type mount struct {
	body int32    // or sim.NoBody
	at   geom.TRS // of the entity, in the space of the body's pose
	// driven means that the entity, or one between it and the body, is Kinematic,
	// or that the body is a limb.
	driven bool
	// adrift means that it is below a Dynamic entity that has been left out.
	adrift bool
	root   ecs.Entity // its topmost ancestor, or itself, if it is fixed to the world
}

// A limb is the body that moves a bone of a ragdoll.
type limb struct {
	body, bone ecs.Entity
	offset     geom.TRS // of the bone, in the body's space
}

func (s *step) mountOf(w *World, e ecs.Entity) (mount, error) {
	m := mount{body: sim.NoBody, at: geom.IdentityTRS()}
	c, row, ok := s.Places.Locate(e)
	if !ok {
		return m, errNoLocal
	}
	for depth := range maxDepth {
		p := s.Places.placing(c, row)
		if s.fixToLimb(w, &m, e) || p.dynamic && s.fixToBody(w, &m, e) {
			return m, validateTransform(m.at)
		}
		m.driven = m.driven || p.kinematic
		m.adrift = m.adrift || p.dynamic && s.Bodies.Contains(e)
		if depth == 0 {
			m.at = p.local
		} else {
			m.at = compose(p.local, m.at)
		}
		m.root = e
		e = p.parent
		c, row, ok = s.Places.Locate(e)
		if !ok {
			return m, validateTransform(m.at)
		}
	}
	return m, errCycle
}

// fixToBody fixes a mount in the space of e to its dynamic body, if it has one.
func (s *step) fixToBody(w *World, m *mount, e ecs.Entity) bool {
	i, ok := w.bodies.get(e)
	if !ok || w.sim.Body(i).Def.Motion != sim.Dynamic {
		return false
	}
	m.body, m.at = i, compose(geom.TRS{Rotation: geom.IdentityQuat(), Scale: w.sim.Body(i).Def.Scale}, m.at)
	return true
}

// fixToLimb fixes a mount in the space of a bone to its limb, if it has one.
func (s *step) fixToLimb(w *World, m *mount, bone ecs.Entity) bool {
	i, ok := s.limbOf.get(bone)
	if !ok {
		return false
	}
	onLimb := mount{at: compose(s.limbs[i].offset, m.at), driven: true}
	if !s.fixToBody(w, &onLimb, s.limbs[i].body) {
		return false
	}
	*m = onLimb
	return true
}

// listLimbs notes which bones have limbs.
func (s *step) listLimbs() {
	for _, l := range s.limbs {
		s.limbOf.take(l.bone)
	}
	s.limbs = s.limbs[:0]
	for c := range s.Muscles.Chunks() {
		parts, muscles := s.Muscles.Part.Read(c), s.Muscles.Muscle.Read(c)
		for i, e := range c.Entities() {
			if bone := parts[i].Bone; s.Locals.Has(bone) {
				s.limbOf.set(bone, int32(len(s.limbs)))
				s.limbs = append(s.limbs, limb{e, bone, muscles[i].Bone})
			}
		}
	}
}

// BodyOf returns the entity of the body that a collider, such as that of a [Hit],
// was part of in the last step. That is the collider's own entity unless it is
// below a dynamic body or a ragdoll's limb. It is zero if there was no such collider.
func (w *World) BodyOf(collider ecs.Entity) ecs.Entity {
	i := w.bodyNumber(collider)
	if i == sim.NoBody {
		return 0
	}
	return ecs.Entity(w.sim.Body(i).Def.ID)
}

// bodyNumber returns the body that a collider is part of, or sim.NoBody.
func (w *World) bodyNumber(collider ecs.Entity) int32 {
	i, ok := w.shapes.get(collider)
	if !ok {
		return sim.NoBody
	}
	return w.sim.Shape(i).Def.Body
}

func (w *World) isDynamic(body int32) bool {
	return body != sim.NoBody && w.sim.Body(body).Def.Motion == sim.Dynamic
}
