package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// maxPush is the speed at which overlapping bodies are eased apart.
const maxPush = 3

// A gap limits the speed for the substep to come. After the last there is none, and
// the contact's plane may lie across a path that misses the shape. So a point that
// ends the step more than openGap metres away is left to the next step's contacts.
const openGap, farAway = 2e-4, 1e9

func (s *Batch) pushContacts(worker, lo, hi int) {
	c, output := &s.contacts, s.output[worker].pushed[:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		pushContactsVec(c.rows[lo:end], c.totals[lo:end], s.movers, s.motions, output, s.pass)
		s.commitPush(c.links[lo:end], output)
	}
}

func (s *Batch) relaxContacts(worker, lo, hi int) {
	c, output := &s.contacts, s.output[worker].relaxed[:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		relaxContactsVec(c.rows[lo:end], c.totals[lo:end], s.movers, s.motions, output, s.pass)
		s.commitRelax(c.links[lo:end], output)
	}
}

// A party is one of the two bodies of a contact.
type party struct {
	mover
	velocity
}

// pushContacts leaves friction to the relaxation, except that a new contact has none to start from.
//
//weft:vectorize
func pushContacts(rows []contactRow, totals []contactTotals, movers []mover, motions []motion, output []pushed, p pass) {
	for i := range rows {
		c, total := &rows[i], &totals[i]
		a, b := party{movers[c.a], motions[c.a].velocity}, party{movers[c.b], motions[c.b].velocity}
		c.separate(&a, &b, total, p.soft, &p)
		if p.progress == 0 && total.Friction == (geom.Vec3{}) {
			c.resistSliding(&a, &b, total)
		}
		output[i] = pushed{a.velocity, b.velocity}
	}
}

//weft:vectorize
func relaxContacts(rows []contactRow, totals []contactTotals, movers []mover, motions []motion, output []relaxed, p pass) {
	for i := range rows {
		c, total := &rows[i], &totals[i]
		a, b := party{movers[c.a], motions[c.a].velocity}, party{movers[c.b], motions[c.b].velocity}
		if p.progress > 0 {
			leverage := c.separate(&a, &b, total, stiff, &p)
			for k := range maxPoints {
				total.pushed[k] += total.Normal[k]
			}
			c.resistTwisting(&a, &b, total, c.friction*leverage)
			if c.rolling > 0 {
				c.resistRolling(&a, &b, total)
			}
			c.resistSliding(&a, &b, total)
		}
		kickA, kickB := motions[c.a].kick, motions[c.b].kick
		if p.progress < 1 {
			linear, onA, onB := c.sum(total)
			a.push(&kickA, linear, onA)
			b.pull(&kickB, linear, onB)
		}
		output[i] = relaxed{impetus{a.velocity, kickA}, impetus{b.velocity, kickB}}
	}
}

// sum returns a contact's whole impulse, and its moments about the bodies' centres.
func (c *contactRow) sum(total *contactTotals) (linear, onA, onB geom.Vec3) {
	torque := total.Rolling.AddScaled(c.normal, total.Twist)
	onA, onB = torque.Add(c.centreA.Cross(total.Friction)), torque.Add(c.centreB.Cross(total.Friction))
	for k := range maxPoints {
		if k == 0 || int32(k) < c.count {
			onA = onA.AddScaled(c.points[k].armA, total.Normal[k])
			onB = onB.AddScaled(c.points[k].armB, total.Normal[k])
		}
	}
	return total.Friction.AddScaled(c.normal, total.Load()), onA, onB
}

// separate solves the points in turn, and returns the sum of their impulses times their levers.
// It works each mass out anew, which is quicker than loading it.
func (c *contactRow) separate(a, b *party, total *contactTotals, soft softness, p *pass) (leverage float32) {
	alongA, alongB := a.invMass.Mul(c.normal), b.invMass.Mul(c.normal)
	invMass := alongA.Add(alongB).Dot(c.normal)
	parting := a.linear.Sub(b.linear).Dot(c.normal)
	opened := a.shift.Sub(b.shift).Dot(c.normal)
	var sum float32
	for k := range maxPoints {
		if k > 0 && int32(k) >= c.count {
			continue
		}
		point := &c.points[k]
		spinA, spinB := a.tensor.Mul(point.armA), b.tensor.Mul(point.armB)
		mass := rigid.Reciprocal(invMass + spinA.Dot(point.armA) + spinB.Dot(point.armB))
		gap := point.gap + point.speed(opened, a.turn, b.turn)
		if p.progress == 1 && gap > openGap {
			gap = farAway
		}
		speed := point.speed(parting+sum*invMass, a.angular, b.angular)
		impulse := soft.oneWay(mass, speed, gap, total.Normal[k], maxPush, p.invH)

		total.Normal[k] += impulse
		sum, leverage = sum+impulse, leverage+total.Normal[k]*point.lever
		a.angular, b.angular = a.angular.AddScaled(spinA, impulse), b.angular.AddScaled(spinB, -impulse)
	}
	a.linear, b.linear = a.linear.AddScaled(alongA, sum), b.linear.AddScaled(alongB, -sum)
	return leverage
}

func (c *contactRow) resistTwisting(a, b *party, total *contactTotals, limit float32) {
	spinA, spinB := a.tensor.Mul(c.normal), b.tensor.Mul(c.normal)
	mass := rigid.Reciprocal(spinA.Add(spinB).Dot(c.normal))
	twist := total.Twist - mass*a.angular.Sub(b.angular).Dot(c.normal)
	twist = -atLeast(-atLeast(twist, -limit), -limit)
	impulse := twist - total.Twist
	total.Twist = twist
	a.angular, b.angular = a.angular.AddScaled(spinA, impulse), b.angular.AddScaled(spinB, -impulse)
}

func (c *contactRow) resistRolling(a, b *party, total *contactTotals) {
	mass, old := invert(a.tensor.Add(b.tensor)), total.Rolling
	total.Rolling = rigid.Limit(old.Add(mass.Mul(b.angular.Sub(a.angular))), c.rolling*total.Load())
	impulse := total.Rolling.Sub(old)
	a.angular, b.angular = a.angular.Add(a.tensor.Mul(impulse)), b.angular.Sub(b.tensor.Mul(impulse))
}

// A tangent is the row of friction along one direction.
type tangent struct {
	dir, armA, armB, spinA, spinB geom.Vec3
}

func (c *contactRow) tangent(a, b *party, dir geom.Vec3) tangent {
	armA, armB := c.centreA.Cross(dir), c.centreB.Cross(dir)
	return tangent{dir, armA, armB, a.tensor.Mul(armA), b.tensor.Mul(armB)}
}

// response returns the speed along t that a unit impulse along u gives.
func (t *tangent) response(u *tangent, invMass geom.Vec3) float32 {
	return t.dir.Mul(invMass).Dot(u.dir) + t.armA.Dot(u.spinA) + t.armB.Dot(u.spinB)
}

func (t *tangent) speed(a, b *party) float32 {
	return a.linear.Sub(b.linear).Dot(t.dir) + t.armA.Dot(a.angular) - t.armB.Dot(b.angular)
}

func (c *contactRow) resistSliding(a, b *party, total *contactTotals) {
	across := c.normal.Perpendicular()
	u, v := c.tangent(a, b, across), c.tangent(a, b, c.normal.Cross(across))
	invMass := a.invMass.Add(b.invMass)
	uu, uv, vv := u.response(&u, invMass), u.response(&v, invMass), v.response(&v, invMass)
	speed := geom.Vec2{X: u.speed(a, b), Y: v.speed(a, b)}
	old := geom.Vec2{X: total.Friction.Dot(u.dir), Y: total.Friction.Dot(v.dir)}

	// Try the impulse that stops the sliding outright. See invert for the give.
	mass := rigid.Reciprocal(uu + vv)
	uu, uv, vv = uu*mass+1e-5, uv*mass, vv*mass+1e-5
	stop := geom.Vec2{X: vv*speed.X - uv*speed.Y, Y: uu*speed.Y - uv*speed.X}
	next := old.Sub(stop.Scale(mass / (uu*vv - uv*uv)))
	if limit := c.friction * total.Load(); next.Dot(next) > limit*limit {
		// It slips. One mass for both rows keeps the impulse opposed to the sliding.
		next = old.Sub(speed.Scale(mass / (atLeast(uu, vv) + geom.Abs(uv))))
		if size := next.Len(); size > limit {
			next = next.Scale(limit / size)
		}
	}

	total.Friction = u.dir.Scale(next.X).AddScaled(v.dir, next.Y)
	change := next.Sub(old)
	linear := u.dir.Scale(change.X).AddScaled(v.dir, change.Y)
	a.linear, b.linear = a.linear.Add(linear.Mul(a.invMass)), b.linear.Sub(linear.Mul(b.invMass))
	a.angular = a.angular.AddScaled(u.spinA, change.X).AddScaled(v.spinA, change.Y)
	b.angular = b.angular.AddScaled(u.spinB, -change.X).AddScaled(v.spinB, -change.Y)
}
