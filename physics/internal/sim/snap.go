package sim

import (
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// A new joint with Snap moves its second body into place, unless the joint holds already. In a
// copy of a world, such as a loaded scene, every joint is new, and yet nothing may jump. So
// while a joint is pulled apart its Snap is cleared ("lapses"), and it is set again once the
// joint holds.

const (
	// A new joint holds if it is within so many metres and radians.
	snapStretch, snapBend = 0.02, 0.1
	// In a copy, the first body may have moved on before the first step: by what the second covers in
	// snapLead seconds, and by nearBy metres. The latter is closed without a turn, which would shut a door.
	snapLead, nearBy = 1.0 / 15, 0.25
	// lapseShare of what holds is where Snap lapses, so that rounding cannot make a copy snap.
	lapseShare = 0.9
)

// snapOf returns the leap that brings a new joint's second body into place, with its first at a pose.
func (w *World) snapOf(d *JointDef, poseA rigid.Pose) leap {
	body := w.Body(d.B)
	a, b := poseA.Mul(d.FrameA), body.Pose.Mul(d.FrameB)
	coasted := b
	if velocity := body.VelocityAt(b.Position); velocity.Len() > 0 {
		closest := a.Position.Sub(b.Position).Dot(velocity.Normalize()) / velocity.Len()
		coasted.Position = b.Position.AddScaled(velocity, min(max(closest, 0), snapLead))
	}
	bend := snapBend + float32(snapLead*body.Angular.Len())
	switch relative := a.Inverse().Mul(coasted); {
	case d.Admits(relative, snapStretch, bend):
		return leap{}
	case d.Kind != solver.Fixed && d.Admits(relative, nearBy, bend):
		shift := rigid.Identity()
		shift.Position = a.Position.Sub(coasted.Position)
		return leap{shift, true}
	default:
		return leap{a.Mul(b.Inverse()), true}
	}
}

// isApart reports whether a copy of a joint may snap.
func (w *World) isApart(d *JointDef) bool {
	a := d.FrameA
	if d.A != NoBody {
		a = w.Body(d.A).Pose.Mul(a)
	}
	b := w.Body(d.B).Pose.Mul(d.FrameB)
	return w.isDynamic(d.B) && !d.Admits(a.Inverse().Mul(b), lapseShare*snapStretch, lapseShare*snapBend)
}

// Resnapped returns the joints whose Snap the last step has cleared, or set again.
func (w *World) Resnapped() []int32 { return w.resnapped }

// reviewSnaps looks at the joints of some bodies that may have moved.
func (w *World) reviewSnaps(bodies []int32) {
	for _, body := range bodies {
		if !w.graph.snaps(body) {
			continue
		}
		for _, i := range w.graph.of(body) {
			w.reviewSnap(i)
		}
	}
}

func (w *World) reviewSnap(i int32) {
	if j := w.Joint(i); j.snaps() && !j.snap && j.Def.Snap == w.isApart(&j.Def) {
		w.joints.edit(i)
		j.Def.Snap, j.lapsed = !j.Def.Snap, j.Def.Snap
		w.resnapped = append(w.resnapped, i)
	}
}

// setSnap changes the Snap of a joint that is no longer new, which wakes nothing.
func (w *World) setSnap(i int32, snap bool) {
	j := w.joints.edit(i)
	w.graph.stale = w.graph.stale || j.snaps() != snap
	j.Def.Snap, j.lapsed = snap, false
	w.unreviewed = append(w.unreviewed, i)
}

// snaps reports whether a joint has Snap, or is to get it back.
func (j *Joint) snaps() bool { return j.Def.Snap || j.lapsed }
