package sim

import "github.com/weft/weft/physics/internal/rigid"

// A leap moves all the dynamic bodies that are jointed to one.
type leap struct {
	by  rigid.Pose
	set bool
}

// carry moves what hangs from a kinematic body that has jumped, or from a joint
// that snaps. Left behind, it would be dragged after at a violent speed.
func (w *World) carry() {
	if !w.leaping {
		return
	}
	w.leaping = false
	w.sets.reset(len(w.bodies.items))
	for i := range w.joints.items {
		if j := &w.joints.items[i]; j.holds() && !j.snap && w.isDynamic(j.Def.A) && w.isDynamic(j.Def.B) {
			w.sets.join(j.Def.A, j.Def.B)
		}
	}
	w.leaps = resize(w.leaps, len(w.bodies.items))
	clear(w.leaps)
	for i := range w.joints.items {
		if j := &w.joints.items[i]; j.holds() && !j.snap && j.Def.A != NoBody {
			w.leapWith(j.Def.A, j.Def.B)
			w.leapWith(j.Def.B, j.Def.A)
		}
	}
	for i := range w.joints.items {
		j := &w.joints.items[i]
		if !j.snap {
			continue
		}
		w.joints.edit(int32(i)).snap = false
		if !w.isDynamic(j.Def.B) {
			continue
		}
		if l := w.snapOf(&j.Def, w.poseAfterLeap(j.Def.A)); l.set {
			w.leaps[w.sets.root(j.Def.B)] = l
		}
	}
	for i := range w.BodySlots() {
		b, l := w.Body(i), w.leaps[w.sets.root(i)]
		if l.set {
			b = w.bodies.edit(i)
			b.Linear, b.Angular = l.by.Rotation.Rotate(b.Linear), l.by.Rotation.Rotate(b.Angular)
		}
		if l.set || b.jumped {
			w.Place(i, w.poseAfterLeap(i))
		}
	}
}

func (w *World) leapWith(leader, follower int32) {
	if b := w.Body(leader); b.jumped && w.isDynamic(follower) {
		w.leaps[w.sets.root(follower)] = leap{b.target.Mul(b.Pose.Inverse()), true}
	}
}

func (w *World) poseAfterLeap(i int32) rigid.Pose {
	if i == NoBody {
		return rigid.Identity()
	}
	b := w.Body(i)
	if b.jumped {
		return b.target
	}
	pose := b.Pose
	if l := w.leaps[w.sets.root(i)]; l.set {
		pose = l.by.Mul(pose)
		pose.Rotation = pose.Rotation.Normalize()
	}
	return pose
}
