package sim

import (
	"slices"

	"github.com/weft/weft/physics/internal/solver"
)

// NoBody stands for the world, as the first body of a joint.
const NoBody = -1

// A JointDef describes a joint. Its motor's From is not used.
type JointDef struct {
	ID      uint64
	A, B    int32
	Collide bool // whether A and B still collide with each other
	Snap    bool // whether a new joint first brings B to where it holds
	solver.Joint
}

// A Joint ties two bodies together.
type Joint struct {
	Def      JointDef
	Live     bool // false in a free slot
	snap     bool // whether Snap is still to be done
	impulses solver.Impulses
}

// Joint returns a joint to look at, valid until one is added.
func (w *World) Joint(i int32) *Joint { return &w.joints.items[i] }

// JointSlots returns the bound of the joints' indices.
func (w *World) JointSlots() int32 { return int32(len(w.joints.items)) }

// AddJoint adds a joint and returns its index.
func (w *World) AddJoint(def JointDef) int32 {
	i := w.joints.add()
	w.attach(w.Joint(i), def)
	w.Joint(i).snap, w.leaping = def.Snap, w.leaping || def.Snap
	return i
}

// SetJoint changes a joint.
func (w *World) SetJoint(i int32, def JointDef) {
	j := w.Joint(i)
	old := &j.Def
	w.SetMotor(i, def.Motor)
	if def.Motor = old.Motor; def == *old {
		return
	}
	w.wakeEnds(old)
	if def.A != old.A || def.B != old.B || def.Kind != old.Kind || def.Collide != old.Collide {
		w.attach(j, def)
		return
	}
	if def.Cone != old.Cone || def.Twist != old.Twist {
		j.impulses.ReleaseLimits()
	}
	j.Def = def
}

// SetMotor changes a joint's motor. The target moves from the old to the new one
// in the course of the next step.
func (w *World) SetMotor(i int32, m solver.Motor) {
	j := w.Joint(i)
	old := &j.Def.Motor
	if m.From = old.From; m == *old {
		return
	}
	if old.Hertz == 0 {
		m.From = m.To
	}
	if m.MaxTorque == 0 {
		j.impulses.ReleaseMotor(j.Def.Kind)
	}
	*old = m
	w.wakeEnds(&j.Def)
}

// RemoveJoint removes a joint.
func (w *World) RemoveJoint(i int32) {
	w.wakeEnds(&w.Joint(i).Def)
	w.joints.remove(i)
	w.jointedStale = true
}

func (w *World) attach(j *Joint, def JointDef) {
	def.Motor.From = def.Motor.To
	*j = Joint{Def: def, Live: true, snap: j.snap}
	w.wakeEnds(&def)
	w.jointedStale = true
}

func (w *World) wakeEnds(def *JointDef) {
	if def.A != NoBody {
		w.Wake(def.A)
	}
	w.Wake(def.B)
}

// holds reports whether a joint passes any force.
func (j *Joint) holds() bool {
	d := &j.Def
	return j.Live && (d.Kind != solver.Free || d.Motor.MaxTorque > 0 || d.Motor.MaxForce > 0 ||
		d.Cone != solver.Arc{} || d.Twist != solver.Arc{})
}

func (w *World) isDynamic(i int32) bool { return i != NoBody && w.Body(i).dynamic() }

// jointedPairs returns the pairs of bodies that a joint keeps from colliding.
func (w *World) jointedPairs() []pairKey {
	if w.jointedStale {
		w.jointed, w.jointedStale = w.jointed[:0], false
		for i := range w.joints.items {
			if j := &w.joints.items[i]; j.Live && !j.Def.Collide && j.Def.A != NoBody {
				w.jointed = append(w.jointed, keyOf(j.Def.A, j.Def.B))
			}
		}
		slices.Sort(w.jointed)
	}
	return w.jointed
}
