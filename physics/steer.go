package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
)

// steering is the fast path for joints of which only the motor has changed, and runs on all
// workers. Motors get a new target on every step, and little else ever changes.
type steering struct {
	world  *World
	chunks []jointChunk
	loop   func(worker, lo, hi int) // bound once, so that a step allocates nothing
}

type jointChunk struct {
	entities []ecs.Entity
	joints   []Joint
	done     [4]uint64 // a bit for each row
}

func (c *jointChunk) isDone(row int) bool { return c.done[row/64]>>(row%64)&1 != 0 }

func (st *steering) run(pool *jobs.Pool, w *World) {
	if st.loop == nil {
		st.loop = st.steer
	}
	st.world = w
	pool.For(len(st.chunks), 2, st.loop)
}

func (st *steering) steer(_, lo, hi int) {
	for i := lo; i < hi; i++ {
		c := &st.chunks[i]
		for row, e := range c.entities {
			if st.world.steer(e, &c.joints[row]) {
				c.done[row/64] |= 1 << (row % 64)
			}
		}
	}
}

// steer updates a joint's motor, and reports whether that was all that had changed.
func (w *World) steer(e ecs.Entity, j *Joint) bool {
	i, ok := w.joints.get(e)
	if !ok || int(i) >= len(w.lastRead) || j.B == 0 {
		return false
	}
	last := &w.lastRead[i]
	aimed := last.Motor != j.Motor
	last.Motor = j.Motor
	if *last != *j {
		return false
	}
	if !aimed {
		return true
	}
	motor := j.motor()
	if j.Motor.validate() != nil {
		return false
	}
	return w.sim.Steer(i, &motor)
}
