// Package solver advances a batch of bodies, contacts and joints by a step.
//
// It uses the soft step method (Erin Catto, "Solver2D", 2024). Contacts are
// found once a step, and the step is cut into substeps:
//
//	accelerate   add gravity to the velocities
//	warm start   apply the impulses that held each constraint in the last substep
//	push         treat each constraint as a damped spring that drives its error out
//	move         add the velocities to the poses
//	relax        drop the springs and take their push out of the velocities again
//
// So correcting an error adds no energy, and since impulses carry over from one
// substep and step to the next, two visits to a constraint are enough.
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
	traits  []traits

	joints   jointSet
	contacts contactSet

	// The loop that is running. Its function is bound once, so that a step allocates nothing.
	pool   *jobs.Pool
	stage  stage
	first  int
	pass   pass
	loop   func(worker, lo, hi int)
	output [][piece]exchange // by worker
}

// A stage is a method of [Batch] that works on the items from lo up to hi.
type stage func(s *Batch, worker, lo, hi int)

// Reset empties the batch and readies it for a step of dt seconds. Each of the
// substeps is split again into so many parts.
func (s *Batch) Reset(dt float32, substeps, parts int) {
	s.clock = newClock(dt, substeps, parts)
	s.bodies, s.dynamic = append(s.bodies[:0], member{Body: &ground}), 0
	s.joints.reset()
	s.contacts.reset()
}

// Step moves the dynamic bodies, and leaves the forces in the contacts and joints
// that were added. With a nil pool it stays on the calling goroutine.
func (s *Batch) Step(pool *jobs.Pool) {
	s.prepare(pool)
	for i := range s.clock.substeps {
		s.run((*Batch).accelerate, 0, len(s.movers))
		s.visit(&s.joints.schedule, (*Batch).warmJoints)
		s.visit(&s.contacts.schedule, (*Batch).warmContacts)
		s.solve(i, false)
		s.run((*Batch).move, 0, len(s.movers))
		s.solve(i+1, true)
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
	s.movers, s.traits = resize(s.movers, n), resize(s.traits, n)
	s.joints.arrange(len(s.bodies))
	s.contacts.arrange(len(s.bodies))
	s.run((*Batch).loadBodies, 0, n)
	s.run((*Batch).loadJoints, 0, len(s.joints.rows))
	s.run((*Batch).loadContacts, 0, len(s.contacts.rows))
}

// solve visits all constraints, after so many substeps of motion. Contacts come
// last, and so have the last word.
func (s *Batch) solve(moved int, relax bool) {
	c := &s.clock
	s.pass = pass{invH: c.invH, soft: stiff, relax: relax, progress: float32(moved) / float32(c.substeps)}
	if !relax {
		s.pass.soft = c.jointSpring
	}
	s.visit(&s.joints.schedule, (*Batch).solveJoints)
	if !relax {
		s.pass.soft = c.contactSpring
	}
	s.visit(&s.contacts.schedule, (*Batch).solveContacts)
}

func (s *Batch) visit(p *schedule, f stage) {
	for _, c := range p.colours {
		s.run(f, c.lo, c.hi)
	}
}

func (s *Batch) run(f stage, lo, hi int) {
	if s.pool == nil || hi-lo <= 2*piece {
		f(s, 0, lo, hi)
		return
	}
	s.stage, s.first = f, lo
	s.pool.For(hi-lo, piece, s.loop)
}

// An exchange is the velocities with which a constraint leaves its two bodies. A
// kernel cannot write to the table that it reads, so it writes these instead.
type exchange struct{ a, b velocity }

// commit gives the bodies the velocities that a kernel has left for them.
func (s *Batch) commit(links []link, output []exchange) {
	movers := s.movers
	for i, l := range links {
		if l.a != Ground {
			movers[l.a].velocity = output[i].a
		}
		if l.b != Ground {
			movers[l.b].velocity = output[i].b
		}
	}
}

// resize returns s with length n and arbitrary contents.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
