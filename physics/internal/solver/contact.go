package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
)

const (
	// maxPush is the speed at which overlapping bodies are eased apart.
	maxPush = 3
	// minBounce is the speed below which an impact does not bounce, so that
	// bouncing comes to an end.
	minBounce = 1
)

// A Surface says how two bodies act on each other where they touch.
type Surface struct {
	Friction    float32
	Restitution float32
	Rolling     float32 // the torque that resists turning, per unit of normal force
}

// A Contact is a manifold with the impulses that last held it.
type Contact struct {
	contact.Manifold
	Impulses [contact.MaxPoints]geom.Vec3 // on the first body, at each point
	Rolling  geom.Vec3                    // the angular impulse on the first body
}

// A row is a constraint along one direction at one point.
type row struct {
	armA, armB   geom.Vec3 // the angular impulse that a unit impulse gives
	spinA, spinB geom.Vec3 // and the angular velocity
	mass, total  float32
}

func (r *row) set(a, b *mover, offsetA, offsetB, dir, impulse geom.Vec3) {
	r.armA, r.armB = offsetA.Cross(dir), offsetB.Cross(dir)
	r.spinA, r.spinB = a.tensor.Mul(r.armA), b.tensor.Mul(r.armB)
	r.mass = rigid.Reciprocal(a.InvMass + b.InvMass + r.armA.Dot(r.spinA) + r.armB.Dot(r.spinB))
	r.total = impulse.Dot(dir)
}

// spin returns the part of the row's velocity that comes from turning.
func (r *row) spin(a, b geom.Vec3) float32 { return r.armA.Dot(a) - r.armB.Dot(b) }

type pointRows struct {
	normal, u, v row
	gap          float32 // when the step began
	approach     float32 // the velocity along the normal then
	touched      bool    // whether the point has pushed in this step
}

type contactRows struct {
	source      *Contact
	a, b        int32
	first, last int32 // in Island.points
	Surface
	normal, u, v geom.Vec3
	rollingMass  rigid.Mat
}

// AddContact adds a contact between the bodies a and b.
func (s *Island) AddContact(a, b int32, source *Contact, surface Surface) {
	c := extend(&s.contacts)
	c.source, c.a, c.b, c.Surface = source, a, b, surface
	c.normal, c.u = source.Normal, source.Normal.Perpendicular()
	c.v = c.normal.Cross(c.u)
	c.first = int32(len(s.points))
	c.last = c.first + source.Count

	ma, mb := &s.bodies[a], &s.bodies[b]
	between := ma.Pose.Position.Sub(mb.Pose.Position)
	closing := ma.Linear.Sub(mb.Linear).Dot(c.normal)
	for i, point := range source.Points[:source.Count] {
		p, impulse := extend(&s.points), source.Impulses[i]
		offsetB := point.Offset.Add(between)
		p.normal.set(ma, mb, point.Offset, offsetB, c.normal, impulse)
		p.u.set(ma, mb, point.Offset, offsetB, c.u, impulse)
		p.v.set(ma, mb, point.Offset, offsetB, c.v, impulse)
		p.gap, p.touched = point.Gap, false
		p.approach = closing + p.normal.spin(ma.Angular, mb.Angular)
	}
	if c.Rolling > 0 {
		sum := sumTensors(ma, mb)
		c.rollingMass.SetInverse(&sum)
	}
}

func sumTensors(a, b *mover) rigid.Mat {
	return rigid.Mat{X: a.tensor.X.Add(b.tensor.X), Y: a.tensor.Y.Add(b.tensor.Y), Z: a.tensor.Z.Add(b.tensor.Z)}
}

func (s *Island) warmStart(c *contactRows) {
	a, b := &s.bodies[c.a], &s.bodies[c.b]
	wa, wb := a.Angular, b.Angular
	var n, u, v float32
	for i := c.first; i < c.last; i++ {
		p := &s.points[i]
		if p.normal.total == 0 && p.u.total == 0 && p.v.total == 0 {
			continue
		}
		n, u, v = n+p.normal.total, u+p.u.total, v+p.v.total
		wa = wa.AddScaled(p.normal.spinA, p.normal.total).AddScaled(p.u.spinA, p.u.total).AddScaled(p.v.spinA, p.v.total)
		wb = wb.AddScaled(p.normal.spinB, -p.normal.total).AddScaled(p.u.spinB, -p.u.total).AddScaled(p.v.spinB, -p.v.total)
	}
	if roll := c.source.Rolling; c.Rolling > 0 && roll != (geom.Vec3{}) {
		wa, wb = wa.Add(a.tensor.Mul(roll)), wb.Sub(b.tensor.Mul(roll))
	}
	a.Angular, b.Angular = wa, wb
	shove(a, b, c.normal.Scale(n).AddScaled(c.u, u).AddScaled(c.v, v))
}

// shove gives a the linear part of an impulse, and b the opposite.
func shove(a, b *mover, impulse geom.Vec3) {
	a.Linear = a.Linear.AddScaled(impulse, a.InvMass)
	b.Linear = b.Linear.AddScaled(impulse, -b.InvMass)
}

func (s *Island) solveContact(c *contactRows, push bool) {
	a, b := &s.bodies[c.a], &s.bodies[c.b]
	points := s.points[c.first:c.last]
	invMass := a.InvMass + b.InvMass
	closing := a.Linear.Sub(b.Linear).Dot(c.normal)
	opened := a.shift.Sub(b.shift).Dot(c.normal)
	var sum, load float32
	for i := range points {
		p := &points[i]
		r := &p.normal
		// The gap is taken as linear in the turn, which is exact for a rolling ball.
		gap := p.gap + opened + r.spin(a.turn, b.turn)
		velocity, soft := closing+float32(sum*invMass)+r.spin(a.Angular, b.Angular), stiff
		if gap > 0 {
			velocity += float32(gap * s.invH) // it may close the gap, and no more
			if velocity >= 0 && r.total == 0 {
				continue
			}
		} else if push {
			soft = s.soft
			velocity += atLeast(float32(soft.rate*gap), -maxPush)
		}
		impulse := atLeast(soft.impulse(r.mass, velocity, r.total), -r.total)
		r.total += impulse
		p.touched = p.touched || r.total > 0
		sum, load = sum+impulse, load+r.total
		a.Angular, b.Angular = a.Angular.AddScaled(r.spinA, impulse), b.Angular.AddScaled(r.spinB, -impulse)
	}
	shove(a, b, c.normal.Scale(sum))
	c.resistRolling(a, b, load)
	c.resistSliding(a, b, points)
}

func (c *contactRows) resistSliding(a, b *mover, points []pointRows) {
	invMass := a.InvMass + b.InvMass
	sliding := a.Linear.Sub(b.Linear)
	alongU, alongV := sliding.Dot(c.u), sliding.Dot(c.v)
	var sumU, sumV float32
	for i := range points {
		p := &points[i]
		limit := c.Friction * p.normal.total
		if limit == 0 && p.u.total == 0 && p.v.total == 0 {
			continue
		}
		// One mass for both rows keeps the impulse opposed to the sliding, whichever
		// way the tangents happen to lie.
		mass := -atLeast(-p.u.mass, -p.v.mass)
		u := p.u.total - float32(mass*(alongU+float32(sumU*invMass)+p.u.spin(a.Angular, b.Angular)))
		v := p.v.total - float32(mass*(alongV+float32(sumV*invMass)+p.v.spin(a.Angular, b.Angular)))
		if size := float32(u*u) + float32(v*v); size > limit*limit {
			scale := limit / geom.Sqrt(size)
			u, v = float32(u*scale), float32(v*scale)
		}
		du, dv := u-p.u.total, v-p.v.total
		p.u.total, p.v.total = u, v
		sumU, sumV = sumU+du, sumV+dv
		a.Angular = a.Angular.AddScaled(p.u.spinA, du).AddScaled(p.v.spinA, dv)
		b.Angular = b.Angular.AddScaled(p.u.spinB, -du).AddScaled(p.v.spinB, -dv)
	}
	shove(a, b, c.u.Scale(sumU).AddScaled(c.v, sumV))
}

func (c *contactRows) resistRolling(a, b *mover, load float32) {
	old := c.source.Rolling
	if c.Rolling == 0 || load == 0 && old == (geom.Vec3{}) {
		return
	}
	c.source.Rolling = rigid.Limit(old.Add(c.rollingMass.Mul(b.Angular.Sub(a.Angular))), c.Rolling*load)
	impulse := c.source.Rolling.Sub(old)
	a.Angular, b.Angular = a.Angular.Add(a.tensor.Mul(impulse)), b.Angular.Sub(b.tensor.Mul(impulse))
}

// bounce gives the points that were hit hard their rebound. Its impulses are
// not kept: they belong to one instant, and would spoil the next warm start.
func (s *Island) bounce(c *contactRows) {
	if c.Restitution == 0 {
		return
	}
	a, b := &s.bodies[c.a], &s.bodies[c.b]
	var totals [contact.MaxPoints]float32
	points := s.points[c.first:c.last]
	// Points of one face disturb each other, so a flat bounce takes several rounds.
	for range 1 + 3*(len(points)-1) {
		for i := range points {
			p := &points[i]
			if !p.touched || p.approach > -minBounce {
				continue
			}
			r := &p.normal
			velocity := a.Linear.Sub(b.Linear).Dot(c.normal) + r.spin(a.Angular, b.Angular)
			impulse := atLeast(stiff.impulse(r.mass, velocity+float32(c.Restitution*p.approach), 0), -totals[i])
			totals[i] += impulse
			a.Angular, b.Angular = a.Angular.AddScaled(r.spinA, impulse), b.Angular.AddScaled(r.spinB, -impulse)
			shove(a, b, c.normal.Scale(impulse))
		}
	}
}

func (s *Island) store(c *contactRows) {
	for i := range c.last - c.first {
		p := &s.points[c.first+i]
		c.source.Impulses[i] = c.normal.Scale(p.normal.total).AddScaled(c.u, p.u.total).AddScaled(c.v, p.v.total)
	}
}

// atLeast is max without its care for NaN and signed zero, which is slow.
func atLeast(x, floor float32) float32 {
	if x < floor {
		return floor
	}
	return x
}
