package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/transform"
)

// An exporter writes the bodies that have moved to their components.
type exporter struct {
	sim  *sim.World
	runs []exportRun
	loop func(worker, lo, hi int) // bound once, so that a step allocates nothing
}

// An exportRun is bodies that follow each other in a chunk too, as those that were made together do.
type exportRun struct {
	moved    []sim.Moved
	locals   []transform.Local
	dynamics []Dynamic
}

func (x *exporter) export(pool *jobs.Pool, q *bodyQuery, from *sim.World) {
	if x.loop == nil {
		x.loop = x.write
	}
	x.sim = from
	x.runs = x.runs[:0]
	moved := from.Moved()
	for rest := moved; len(rest) > 0; {
		c, row, _ := q.Locate(ecs.Entity(rest[0].ID))
		entities, n := c.Entities()[row:], 1
		for n < min(len(entities), len(rest)) && entities[n] == ecs.Entity(rest[n].ID) {
			n++
		}
		x.runs = append(x.runs, exportRun{rest[:n], q.Local.Write(c)[row:], q.Dynamic.Write(c)[row:]})
		rest = rest[n:]
	}
	pool.For(len(x.runs), 1+512*len(x.runs)/max(len(moved), 1), x.loop)
	clear(x.runs)
}

func (x *exporter) write(_, lo, hi int) {
	for _, run := range x.runs[lo:hi] {
		for i, moved := range run.moved {
			b, local, d := x.sim.Body(moved.Body), &run.locals[i], &run.dynamics[i]
			local.Translation, local.Rotation = b.Pose.Position, b.Pose.Rotation
			d.Velocity, d.Spin, d.Asleep = b.Linear, b.Angular, b.Asleep()
		}
	}
}
