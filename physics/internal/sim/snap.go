package sim

import "github.com/weft/weft/physics/internal/rigid"

// A new joint with Snap moves its second body into place, unless the joint holds already. In a
// copy of a world, such as a loaded scene, every joint is new, and yet nothing may jump. So
// while a joint is pulled apart its Snap is cleared ("lapses"), and it is set again once the
// joint holds.

const (
	// A new joint holds if it is within so many metres and radians, and what its second
	// body covers in snapLead seconds: the first may have moved on since they were copied.
	snapStretch, snapBend, snapLead = 0.02, 0.1, 1.0 / 15
	// lapseShare of that is where Snap lapses, so that rounding cannot make a copy snap.
	lapseShare = 0.9
)

// holdsAt reports whether a new joint would hold, with its first body at a pose.
func (w *World) holdsAt(d *JointDef, poseA rigid.Pose) bool {
	b := w.Body(d.B)
	frame := b.Pose.Mul(d.FrameB)
	speed := b.Linear.Add(b.Angular.Cross(frame.Position.Sub(b.Pose.Position).Sub(b.Arm()))).Len()
	stretch, bend := snapStretch+float32(snapLead*speed), snapBend+float32(snapLead*b.Angular.Len())
	return d.Admits(poseA.Mul(d.FrameA).Inverse().Mul(frame), stretch, bend)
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
