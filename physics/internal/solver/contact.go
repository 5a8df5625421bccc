package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
)

const (
	// maxPoints is that of package contact, on whose source the twins then need not depend.
	maxPoints = 4
	// minBounce is the speed below which an impact does not bounce, so that
	// bouncing comes to an end.
	minBounce = 1
	// grip is how far above the deepest point of a contact, in metres, another
	// has half as much say in where friction acts.
	grip = 0.005
)

var _ [maxPoints]contact.Point = contact.Manifold{}.Points

// A Surface says how two bodies act on each other where they touch.
type Surface struct {
	Friction    float32
	Restitution float32
	Rolling     float32 // the torque that resists turning, per unit of normal force
}

// A Contact is a manifold with the forces that last held it. A step also brings
// its gaps up to date.
type Contact struct {
	contact.Manifold
	Surface Surface
	Forces  ContactForces
	Impulse float32 // along the normal, in the whole of the last step
}

// ContactForces act on the first body of a contact. Within a step they are the
// impulses of one substep.
type ContactForces struct {
	Normal   [maxPoints]float32
	Friction geom.Vec3
	Twist    float32   // the torque of friction about the normal
	Rolling  geom.Vec3 // the torque of rolling resistance
}

// Load returns the whole force along the normal.
func (f *ContactForces) Load() float32 { return f.Normal[0] + f.Normal[1] + f.Normal[2] + f.Normal[3] }

func (f *ContactForces) setScaled(from *ContactForces, k float32) {
	for i := range f.Normal {
		f.Normal[i] = from.Normal[i] * k
	}
	f.Friction = from.Friction.Scale(k)
	f.Twist = from.Twist * k
	f.Rolling = from.Rolling.Scale(k)
}

// A contactSet is the contacts of a batch.
type contactSet struct {
	schedule
	all            []*Contact
	mutual, braced []entry // between dynamic bodies, and with one that is not
	bouncy         bool

	rows   []contactRow
	totals []contactTotals
}

// A contactRow is what stays the same in a step. Friction acts at one place, the
// centre, with a torque about the normal in place of the points' several forces.
type contactRow struct {
	link
	count            int32
	friction         float32
	normal           geom.Vec3
	rolling          float32
	centreA, centreB geom.Vec3 // from each body's centre of mass
	points           [maxPoints]pointRow
}

type pointRow struct {
	armA, armB geom.Vec3 // the angular impulses that a unit impulse gives
	gap        float32   // when the step began
	lever      float32   // the distance from the centre
}

type contactTotals struct {
	ContactForces
	pushed [maxPoints]float32 // the sum of Normal over the substeps
	_      float32            // a row of 16 numbers is quickest to load
}

func (c *contactSet) reset() {
	c.all = c.all[:0]
	c.mutual = c.mutual[:0]
	c.braced = c.braced[:0]
	c.bouncy = false
}

// AddContact adds a contact between the bodies a and b.
func (s *Batch) AddContact(a, b int32, source *Contact) {
	c := &s.contacts
	e := entry{link{a, b}, int32(len(c.all)), source.Count - 1}
	if min(a, b) == Ground || int(max(a, b)) > s.dynamic {
		c.braced = append(c.braced, e)
	} else {
		c.mutual = append(c.mutual, e)
	}
	c.all = append(c.all, source)
	c.bouncy = c.bouncy || source.Surface.Restitution > 0
}

// arrange puts the braced contacts last, so that a body which is squeezed gives
// way to other bodies rather than to a wall.
func (c *contactSet) arrange(bodies, shares int) {
	c.schedule.reset()
	c.add(c.mutual, bodies, shares)
	c.add(c.braced, bodies, shares)
	c.rows, c.totals = resize(c.rows, len(c.links)), resize(c.totals, len(c.links))
}

func (s *Batch) loadContacts(_, lo, hi int) {
	c := &s.contacts
	for i := lo; i < hi; i++ {
		row, total := &c.rows[i], &c.totals[i]
		*row, *total = contactRow{link: c.links[i]}, contactTotals{}
		if c.sources[i] != padding {
			source := c.all[c.sources[i]]
			row.set(source)
			total.setScaled(&source.Forces, s.clock.h)
		}
	}
}

func (r *contactRow) set(c *Contact) {
	r.count = c.Count
	r.normal = c.Normal
	r.friction = c.Surface.Friction
	r.rolling = c.Surface.Rolling
	points := c.Points[:c.Count]
	deepest := points[0].Gap
	for i := range points {
		p, row := &points[i], &r.points[i]
		row.armA = p.Offset.Cross(c.Normal)
		row.armB = p.Other.Cross(c.Normal)
		row.gap = p.Gap
		deepest = -atLeast(-deepest, -p.Gap)
	}
	if len(points) == 1 {
		r.centreA, r.centreB = points[0].Offset, points[0].Other
		return
	}
	var a, b geom.Vec3
	var sum float32
	for i := range points {
		p := &points[i]
		height := (p.Gap - deepest) / grip
		weight := 1 / (1 + float32(height*height))
		a = a.AddScaled(p.Offset, weight)
		b = b.AddScaled(p.Other, weight)
		sum += weight
	}
	r.centreA, r.centreB = a.Scale(1/sum), b.Scale(1/sum)
	for i := range points {
		r.points[i].lever = points[i].Offset.Sub(r.centreA).Len()
	}
}

// speed returns how fast the point's gap grows. Given the bodies' motion instead of
// their velocities, it returns how far it has grown: the gap is taken as linear in
// the turn, which is exact for a rolling ball.
func (p *pointRow) speed(linear float32, angularA, angularB geom.Vec3) float32 {
	return linear + p.armA.Dot(angularA) - p.armB.Dot(angularB)
}

func (s *Batch) storeContacts(_, lo, hi int) {
	c := &s.contacts
	for i := lo; i < hi; i++ {
		if c.sources[i] == padding {
			continue
		}
		row, total, source := &c.rows[i], &c.totals[i], c.all[c.sources[i]]
		source.Impulse = total.pushed[0] + total.pushed[1] + total.pushed[2] + total.pushed[3]
		if !geom.IsFinite(source.Impulse + total.Twist + total.Friction.Dot(total.Rolling)) {
			source.Forces, source.Impulse = ContactForces{}, 0
			continue
		}
		source.Forces.setScaled(&total.ContactForces, s.clock.invH)
		a, b := &s.movers[row.a], &s.movers[row.b]
		opened := a.shift.Sub(b.shift).Dot(row.normal)
		for k := range row.count {
			source.Points[k].Gap += row.points[k].speed(opened, a.turn, b.turn)
		}
	}
}

// bounce gives the points that were hit hard their rebound. Few are, so it does
// them one by one.
func (s *Batch) bounce() {
	c := &s.contacts
	if !c.bouncy {
		return
	}
	for i, source := range c.sources {
		if source != padding && c.all[source].Surface.Restitution > 0 {
			s.rebound(&c.rows[i], &c.totals[i], c.all[source].Surface.Restitution)
		}
	}
}

// rebound leaves its impulses out of the forces: they belong to one instant, and
// would spoil the next warm start.
func (s *Batch) rebound(row *contactRow, total *contactTotals, restitution float32) {
	wasA, wasB := s.bodies[row.a], s.bodies[row.b] // as the step began
	closing := wasA.Linear.Sub(wasB.Linear).Dot(row.normal)
	var goals, impulses [maxPoints]float32
	for k := range row.count {
		if approach := row.points[k].speed(closing, wasA.Angular, wasB.Angular); approach <= -minBounce && total.pushed[k] > 0 {
			goals[k] = -restitution * approach
		}
	}
	if goals == impulses {
		return
	}
	a, b := party{s.movers[row.a], s.motions[row.a].velocity}, party{s.movers[row.b], s.motions[row.b].velocity}
	invMass := a.invMass.Add(b.invMass).Mul(row.normal).Dot(row.normal)
	// Points of one face disturb each other, so a flat bounce takes several rounds.
	for range 1 + 3*(row.count-1) {
		for k, goal := range goals {
			if goal == 0 {
				continue
			}
			p := &row.points[k]
			mass := rigid.Reciprocal(invMass + a.tensor.Mul(p.armA).Dot(p.armA) + b.tensor.Mul(p.armB).Dot(p.armB))
			speed := p.speed(a.linear.Sub(b.linear).Dot(row.normal), a.angular, b.angular)
			impulse := atLeast(stiff.impulse(mass, speed-goal, 0), -impulses[k])
			impulses[k] += impulse
			total.pushed[k] += impulse
			a.push(&a.velocity, row.normal.Scale(impulse), p.armA.Scale(impulse))
			b.pull(&b.velocity, row.normal.Scale(impulse), p.armB.Scale(impulse))
		}
	}
	s.commitPush([]link{row.link}, []pushed{{a.velocity, b.velocity}})
}
