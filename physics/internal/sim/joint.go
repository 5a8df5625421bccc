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
	Riding  bool // for the caller: whether an end only rides on its body
	solver.Joint
}

// A Joint ties two bodies together.
type Joint struct {
	Def     JointDef
	Live    bool // false in a free slot
	snap    bool // whether Snap is still to be done
	lapsed  bool // whether Snap is clear only for as long as it is pulled apart
	steered bool // whether it is yet to keep its bodies from sleep
	forces  solver.JointForces
}

// Joint returns a joint to look at, valid until one is added.
func (w *World) Joint(i int32) *Joint { return &w.joints.items[i] }

// JointSlots returns the bound of the joints' indices.
func (w *World) JointSlots() int32 { return w.joints.count }

// AddJoint adds a joint and returns its index.
func (w *World) AddJoint(def JointDef) int32 {
	i := w.joints.add()
	j := w.joints.edit(i)
	w.attach(j, def)
	j.snap = def.Snap
	w.leaping = w.leaping || def.Snap
	return i
}

// SetJoint changes a joint.
func (w *World) SetJoint(i int32, def JointDef) {
	j := w.Joint(i)
	old := &j.Def
	w.SetMotor(i, def.Motor)
	if def.Snap != old.Snap {
		w.setSnap(i, def.Snap)
	}
	def.Motor = old.Motor
	if def == *old {
		return
	}
	w.joints.edit(i)
	w.wakeEnds(old.A, old.B)
	if def.A != old.A || def.B != old.B || def.Kind != old.Kind || def.Collide != old.Collide {
		w.rejoin(old)
		w.attach(j, def)
		return
	}
	if def.Cone != old.Cone || def.Twist != old.Twist {
		j.forces.ReleaseLimits()
	}
	held := j.holds()
	j.Def = def
	w.graph.stale = w.graph.stale || held != j.holds()
}

// SetMotor changes a joint's motor. The target moves from the old to the new one
// in the course of the next step.
func (w *World) SetMotor(i int32, m solver.Motor) {
	j := w.Joint(i)
	old := &j.Def.Motor
	m.From = old.From
	if m == *old {
		return
	}
	w.joints.edit(i)
	if old.Hertz == 0 {
		m.From = m.To
	}
	if m.MaxTorque == 0 {
		j.forces.ReleaseMotor(j.Def.Kind)
	}
	held := j.holds()
	*old = m
	w.graph.stale = w.graph.stale || held != j.holds()
	w.wakeEnds(j.Def.A, j.Def.B)
}

// Steer is [World.SetMotor] for a spring that is at work and stays so. It reports
// whether that was the case, and otherwise does nothing. Workers may call it at
// once for different joints.
func (w *World) Steer(i int32, m *solver.Motor) bool {
	j := w.Joint(i)
	old := &j.Def.Motor
	if old.Hertz == 0 || m.Hertz == 0 || !w.isDynamic(j.Def.B) || !w.Body(j.Def.B).awake {
		return false
	}
	m.From = old.From
	if *m != *old {
		w.joints.edit(i)
		*old = *m
		j.steered = true
	}
	return true
}

// RemoveJoint removes a joint.
func (w *World) RemoveJoint(i int32) {
	w.rejoin(&w.Joint(i).Def)
	w.joints.remove(i)
}

func (w *World) attach(j *Joint, def JointDef) {
	def.Motor.From = def.Motor.To
	*j = Joint{Def: def, Live: true, snap: j.snap, lapsed: j.lapsed}
	w.rejoin(&def)
}

// rejoin notes that a joint comes or goes, which may change what its bodies collide with.
func (w *World) rejoin(def *JointDef) {
	w.graph.stale = true
	for _, body := range [...]int32{def.A, def.B} {
		if w.isDynamic(body) {
			w.disturb(body)
		}
	}
}

func (w *World) wakeEnds(a, b int32) {
	if a != NoBody {
		w.Wake(a)
	}
	w.Wake(b)
}

// holds reports whether a joint passes any force.
func (j *Joint) holds() bool {
	d := &j.Def
	return j.Live && (d.Kind != solver.Free || d.Motor.MaxTorque > 0 || d.Motor.MaxForce > 0 ||
		d.Cone != solver.Arc{} || d.Twist != solver.Arc{})
}

// Jointed reports whether a body had joints in the last step.
func (w *World) Jointed(body int32) bool { return len(w.graph.of(body)) > 0 }

// Welded reports whether two bodies are the same, or had a Fixed joint in the last step.
func (w *World) Welded(a, b int32) bool {
	return a == b || slices.ContainsFunc(w.graph.of(a), func(i int32) bool {
		d := &w.Joint(i).Def
		return d.Kind == solver.Fixed && (d.A == b || d.B == b)
	})
}

// A jointGraph lists the joints of each body.
type jointGraph struct {
	ends   buckets // item 2i is the first end of joint i, and the next is its second
	apart  []int32 // beside the items of ends: the body that the joint keeps from colliding, or nowhere
	holds  []bool  // by joint
	snappy []bool  // by body: whether any of its joints [Joint.snaps]
	bodies int32
	stale  bool
}

func (g *jointGraph) update(w *World) {
	if !g.stale {
		return
	}
	g.ends.keys = g.ends.keys[:0]
	g.bodies = w.BodySlots()
	g.stale = false
	w.islands.jointing.current = false
	g.holds = resize(g.holds, int(w.JointSlots()))
	for i := range w.JointSlots() {
		g.holds[i] = w.Joint(i).holds()
		if j := w.Joint(i); j.Live {
			g.ends.keys = append(g.ends.keys, j.Def.A, j.Def.B) // NoBody is nowhere
		} else {
			g.ends.keys = append(g.ends.keys, nowhere, nowhere)
		}
	}
	g.ends.sort(int(g.bodies))
	g.apart, g.snappy = resize(g.apart, len(g.ends.items)), resize(g.snappy, int(g.bodies))
	clear(g.snappy)
	for i, end := range g.ends.items {
		j := w.Joint(end / 2)
		g.ends.items[i], g.apart[i] = end/2, g.ends.keys[end^1]
		if j.Def.Collide {
			g.apart[i] = nowhere
		}
		if j.snaps() {
			g.snappy[g.ends.keys[end]] = true
		}
	}
}

func (g *jointGraph) snaps(body int32) bool { return body < g.bodies && g.snappy[body] }

func (g *jointGraph) endsOf(joint int32) (a, b int32) {
	return g.ends.keys[2*joint], g.ends.keys[2*joint+1]
}

// of returns a body's joints, in order.
func (g *jointGraph) of(body int32) []int32 {
	if body >= g.bodies {
		return nil
	}
	return g.ends.of(int(body))
}

// excused reports whether a joint keeps two bodies from colliding.
func (w *World) excused(a, b int32) bool {
	g := &w.graph
	if max(a, b) >= g.bodies {
		return false
	}
	lo, hi := g.ends.span(int(a))
	if from, to := g.ends.span(int(b)); to-from < hi-lo {
		lo, hi, b = from, to, a
	}
	return slices.Contains(g.apart[lo:hi], b)
}
