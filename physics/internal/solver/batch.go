// Package solver advances a batch of bodies, contacts and joints by a step.
//
// It uses the soft step method (Erin Catto, "Solver2D", 2024). Contacts are
// found once a step, and the step is cut into substeps:
//
//	accelerate   add gravity, and the impulses that last held each constraint (warm starting)
//	push         treat each constraint as a damped spring that drives its error out
//	move         add the velocities to the poses
//	relax        drop the springs and take their push out of the velocities again
//
// So correcting an error adds no energy, and since impulses carry over from one
// substep and step to the next, two visits to a constraint are enough. The
// relaxation also sums up the next warm start, and one that does only that opens the step.
//
// Constraints are visited colour by colour (see [schedule]). Those of one colour
// share no body, so they run side by side on vector lanes and on workers, and the
// result depends neither on how many there are of either, nor on which other
// islands are in the batch.
//
// The functions marked for weftvec run only as their twins, which round every
// product. All other code must do so itself.
package solver

//go:generate go tool weftvec

import (
	"slices"

	"github.com/weft/weft/jobs"
)

// Ground is the index of a body that is in every batch and never moves.
const Ground = 0

// piece is how many rows a kernel is given at a time, so that its output stays in
// the nearest cache. It is a multiple of every number of lanes.
const piece = 64

// A Batch is some bodies and all the constraints on them. It keeps its memory
// from one use to the next, and must not be copied once used.
type Batch struct {
	clock clock

	bodies  []member
	dynamic int // the bodies from 1 up to this are dynamic, and the rest only move
	movers  []mover
	motions []motion
	traits  []traits

	joints   jointSet
	contacts contactSet
	drives   []bodyDrive

	// The loop that is running. Its function is bound once, so that a step allocates nothing.
	pool   *jobs.Pool
	stage  stage
	first  int
	pass   pass
	loop   func(worker, lo, hi int)
	output []output // by worker
}

// A stage is a method of [Batch] that works on the items from lo up to hi.
type stage func(s *Batch, worker, lo, hi int)

// Reset empties the batch and readies it for a step of dt seconds. Each of the
// substeps is split again into so many parts.
func (s *Batch) Reset(dt float32, substeps, parts int) {
	s.clock = newClock(dt, substeps, parts)
	s.bodies = append(s.bodies[:0], member{Body: &ground})
	s.dynamic = 0
	s.joints.reset()
	s.contacts.reset()
	s.drives = s.drives[:0]
}

// Step moves the dynamic bodies, and leaves the forces in the contacts and joints
// that were added. With a nil pool it stays on the calling goroutine.
func (s *Batch) Step(pool *jobs.Pool) {
	s.prepare(pool)
	c := &s.clock
	s.pass = pass{invH: c.invH, maxMiss: maxPull / c.jointSpring.rate}
	s.relax()
	for i := range c.substeps {
		s.run((*Batch).accelerate, 0, len(s.movers))
		s.drive()
		s.push()
		s.run((*Batch).move, 0, len(s.movers))
		s.pass.progress = float32(i+1) / float32(c.substeps)
		s.relax()
	}
	s.bounce()
	s.run((*Batch).storeJoints, 0, len(s.joints.rows))
	s.run((*Batch).storeContacts, 0, len(s.contacts.rows))
	s.run((*Batch).storeBodies, Ground+1, s.dynamic+1)
}

// prepare lays the bodies and constraints out as rows.
func (s *Batch) prepare(pool *jobs.Pool) {
	workers := 1
	if pool != nil {
		workers = pool.Workers()
	}
	if s.loop == nil {
		s.loop = func(worker, lo, hi int) { s.stage(s, worker, s.first+lo, s.first+hi) }
	}
	s.pool, s.output = pool, resize(s.output, workers)

	n := padded(len(s.bodies))
	s.movers, s.motions, s.traits = resize(s.movers, n), resize(s.motions, n), resize(s.traits, n)
	s.joints.arrange(len(s.bodies), workers)
	s.contacts.arrange(len(s.bodies), workers)
	s.run((*Batch).loadBodies, 0, n)
	s.run((*Batch).loadJoints, 0, len(s.joints.rows))
	s.run((*Batch).loadContacts, 0, len(s.contacts.rows))
}

// push is the solve with bias. Contacts come after joints, so that they win where the two disagree.
func (s *Batch) push() {
	s.pass.soft = s.clock.jointSpring
	s.visit(&s.joints.schedule, (*Batch).pushJoints)
	s.pass.soft = s.clock.contactSpring
	s.visit(&s.contacts.schedule, (*Batch).pushContacts)
}

func (s *Batch) relax() {
	joints := (*Batch).relaxJoints
	// After the last move no push needs new pivots, and the old ones will do to take out the last push.
	if s.pass.progress == 1 {
		joints = (*Batch).pushJoints
		s.pass.soft = stiff
	}
	s.visit(&s.joints.schedule, joints)
	s.visit(&s.contacts.schedule, (*Batch).relaxContacts)
}

func (s *Batch) visit(p *schedule, f stage) {
	for _, c := range p.colours {
		s.run(f, c.lo, c.hi)
	}
}

func (s *Batch) run(f stage, lo, hi int) {
	if s.pool == nil || hi-lo <= piece {
		f(s, 0, lo, hi)
		return
	}
	s.stage, s.first = f, lo
	s.pool.For(hi-lo, piece/2, s.loop)
}

// An output is how some constraints leave their two bodies. A kernel cannot write
// to the table that it reads, so it writes here instead.
type output struct {
	pushed  [piece]pushed
	relaxed [piece]relaxed
}

type (
	pushed  struct{ a, b velocity }
	relaxed struct{ a, b impetus }
)

func (s *Batch) commitPush(links []link, output []pushed) {
	motions, output := s.motions, output[:len(links)]
	for i, l := range links {
		if l.a != Ground {
			motions[l.a].velocity = output[i].a
		}
		if l.b != Ground {
			motions[l.b].velocity = output[i].b
		}
	}
}

func (s *Batch) commitRelax(links []link, output []relaxed) {
	motions, output := s.motions, output[:len(links)]
	for i, l := range links {
		if l.a != Ground {
			motions[l.a].impetus = output[i].a
		}
		if l.b != Ground {
			motions[l.b].impetus = output[i].b
		}
	}
}

// resize returns s with length n and arbitrary contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
