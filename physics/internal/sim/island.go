package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/solver"
)

// sleepAfter is how long, in seconds, a whole island must be slow to fall asleep.
const sleepAfter = 0.5

// islands lists the members of each island that is awake. An island is the
// dynamic bodies that touches and joints connect; other bodies connect nothing.
type islands struct {
	count                   int
	number                  []int32 // by root body, or nowhere
	bodies, touches, joints buckets
}

func (w *World) findIslands() {
	n, is := len(w.bodies.items), &w.islands
	w.sets.reset(n)
	is.touches.keys = resize(is.touches.keys, len(w.touches))
	for i := range w.touches {
		is.touches.keys[i] = nowhere
		if t := &w.touches[i]; t.Count > 0 {
			is.touches.keys[i] = w.connect(t.a, t.b)
		}
	}
	is.joints.keys = resize(is.joints.keys, len(w.joints.items))
	for i := range w.joints.items {
		is.joints.keys[i] = nowhere
		if j := &w.joints.items[i]; j.holds() {
			is.joints.keys[i] = w.connect(j.Def.A, j.Def.B)
		}
	}

	is.count, is.number, is.bodies.keys = 0, resize(is.number, n), resize(is.bodies.keys, n)
	for i := range int32(n) {
		is.number[i], is.bodies.keys[i] = nowhere, nowhere // no root comes after its members
		b := w.Body(i)
		if !b.dynamic() {
			continue
		}
		is.bodies.keys[i] = i
		if root := w.sets.root(i); (b.awake || b.roused) && is.number[root] == nowhere {
			is.number[root] = int32(is.count)
			is.count++
		}
	}
	for _, list := range [...]*buckets{&is.bodies, &is.touches, &is.joints} {
		for i, body := range list.keys {
			if body != nowhere {
				list.keys[i] = is.number[w.sets.root(body)]
			}
		}
		list.sort(is.count)
	}
	w.stats.Islands, w.stats.Contacts = is.count, len(is.touches.items)
}

// connect notes a constraint between two bodies, and returns one that is dynamic.
func (w *World) connect(a, b int32) int32 {
	if !w.isDynamic(a) {
		a, b = b, a
	}
	switch {
	case !w.isDynamic(a):
		return nowhere
	case w.isDynamic(b):
		w.sets.join(a, b)
	case b != NoBody && w.Body(b).active():
		w.Wake(a)
	}
	return a
}

func (w *World) solveIslands(worker, lo, hi int) {
	s := &w.workers[worker].island
	for island := lo; island < hi; island++ {
		bodies, joints := w.islands.bodies.of(island), w.islands.joints.of(island)
		s.Reset(w.dt, w.settings.Substeps)
		for _, i := range bodies {
			b := w.Body(i)
			b.Gravity = w.settings.Gravity.Scale(b.Def.GravityScale)
			b.local = s.AddBody(&b.Body)
		}
		for _, i := range joints {
			j := w.Joint(i)
			s.AddJoint(w.enter(s, j.Def.A), w.enter(s, j.Def.B), &j.Def.Joint, &j.impulses)
		}
		for _, i := range w.islands.touches.of(island) {
			t := &w.touches[i]
			a, b := w.Body(t.a), w.Body(t.b)
			second := int32(solver.Ground) // which will do for any that stands still
			if b.dynamic() || b.awake {
				second = w.enter(s, t.b)
			}
			s.AddContact(w.enter(s, t.a), second, &t.Contact, surface(a, b))
		}
		s.Step()
		for _, i := range joints {
			m := &w.Joint(i).Def.Motor
			m.From = m.To
		}
		if !s.IsFinite() {
			w.halt(s, island)
		}
		w.settle(s, bodies)
	}
}

// enter returns a body's index in the solver. Islands share the bodies that are
// not dynamic, so each constraint gets a copy of those.
func (w *World) enter(s *solver.Island, i int32) int32 {
	if i == NoBody {
		return solver.Ground
	}
	b := w.Body(i)
	if b.dynamic() {
		return b.local
	}
	return s.AddBody(&b.Body)
}

// halt undoes a step that has overflowed, as absurd masses and sizes can make it,
// so that no NaN spreads from the island.
func (w *World) halt(s *solver.Island, island int) {
	for _, i := range w.islands.bodies.of(island) {
		*s.Body(w.Body(i).local) = solver.Body{Pose: w.Body(i).Pose}
	}
	for _, i := range w.islands.joints.of(island) {
		w.Joint(i).impulses = solver.Impulses{}
	}
	for _, i := range w.islands.touches.of(island) {
		w.touches[i].Contact = solver.Contact{Manifold: w.touches[i].Manifold}
	}
}

// settle takes the solver's results, and puts the island to sleep if it is at rest.
func (w *World) settle(s *solver.Island, bodies []int32) {
	awake := false
	for _, i := range bodies {
		b := w.Body(i)
		before := b.Pose.Position
		solved := s.Body(b.local)
		b.Pose, b.Linear, b.Angular, b.stepped = solved.Pose, solved.Linear, solved.Angular, true
		b.bound()
		// A body that is being eased out of an overlap moves, yet has no velocity.
		speed := max(b.Linear.Len(), b.Pose.Position.Sub(before).Len()/w.dt)
		if speed+float32(b.Angular.Len()*b.shape.Extent()) < w.settings.SleepSpeed {
			b.still += w.dt
		} else {
			b.still = 0
		}
		awake = awake || b.still < sleepAfter
	}
	for _, i := range bodies {
		b := w.Body(i)
		if b.awake = awake; !awake {
			b.Linear, b.Angular = geom.Vec3{}, geom.Vec3{}
		}
	}
}
