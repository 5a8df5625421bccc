package main

import "github.com/weft/weft/ecs"

type (
	thrust struct {
		ecs.Enableable
		X, Y float64
	}
	pilot struct{ Last ecs.Entity }
)

// thrusters touches four fields and the entity.
type thrusters struct {
	ecs.Query
	Pos    ecs.Write[position]
	Vel    ecs.Read[velocity]
	Thrust ecs.Read[thrust]
	Pilot  ecs.Write[pilot]
}

func (j *thrusters) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	pos, vel, push, pilots := j.Pos.Write(c), j.Vel.Read(c), j.Thrust.Read(c), j.Pilot.Write(c)
	for i, e := range rows.In(c) {
		pos[i].X += vel[i].X + push[i].X
		pos[i].Y += vel[i].Y + push[i].Y
		pilots[i].Last = e
	}
}

//go:noinline
func thrustRows(q *thrusters) {
	for c, rows := range q.Rows() {
		pos, vel, push, pilots := q.Pos.Write(c), q.Vel.Read(c), q.Thrust.Read(c), q.Pilot.Write(c)
		for i, e := range rows.In(c) {
			pos[i].X += vel[i].X + push[i].X
			pos[i].Y += vel[i].Y + push[i].Y
			pilots[i].Last = e
		}
	}
}

//go:noinline
func thrustRuns(q *thrusters) {
	for c := range q.Chunks() {
		pos, vel, push, pilots := q.Pos.Write(c), q.Vel.Read(c), q.Thrust.Read(c), q.Pilot.Write(c)
		for i, e := range c.Entities() {
			pos[i].X += vel[i].X + push[i].X
			pos[i].Y += vel[i].Y + push[i].Y
			pilots[i].Last = e
		}
	}
}

// A fleet is a world of thrusters, and a count of the passes over it.
type fleet struct {
	*ecs.World
	job     *thrusters
	on, off []ecs.Entity
	passes  float64
}

func newFleet(n, on int) *fleet {
	f := &fleet{World: ecs.NewWorld(ecs.Workers(1)), job: &thrusters{}}
	entities := f.SpawnN(n, position{}, drift, thrust{X: 1, Y: 1}, pilot{})
	shuffle(entities)
	f.on, f.off = entities[:on], entities[on:]
	ecs.SetEnabledMany[thrust](f.World, f.off, false)
	f.AddSystem("thrust", f.job)
	return f
}

func (f *fleet) timing(name string, pass func(*fleet), t target) timing {
	return timing{name: name, target: t, run: func() { pass(f); f.passes++ }}
}

func (f *fleet) close(b *bench) {
	defer f.Close()
	checkAll(b, f.job.Pos.AppendTo(nil), len(f.on), position{(drift.X + 1) * f.passes, (drift.Y + 1) * f.passes})
	for _, e := range f.on {
		p, _ := ecs.Get[pilot](f.World, e)
		b.check(p.Last == e, "%v has the pilot %v", e, p.Last)
	}
	for _, e := range f.off {
		p, _ := ecs.Get[position](f.World, e)
		b.check(p == position{}, "%v is switched off, and has moved to %v", e, p)
	}
}

// benchMaskedRows times whole passes with a random half of the rows switched on.
func benchMaskedRows(b *bench) {
	byRows, byRuns := func(f *fleet) { thrustRows(f.job) }, func(f *fleet) { thrustRuns(f.job) }
	byJob := func(f *fleet) { b.must(f.Update(0)) }
	for _, size := range rowCounts {
		all, half := newFleet(size.n, size.n), newFleet(size.n, size.n/2)
		b.compare(all.timing("all on", byRows, target{}), half.timing(size.name, byRows, atMost(1.5)))
		b.compare(all.timing("all on", byJob, target{}), half.timing("job-"+size.name, byJob, atMost(1.5)))
		b.compare(all.timing("all on, by Chunks", byRuns, target{}),
			all.timing("all-on-"+size.name, byRows, target{}), half.timing("chunks-"+size.name, byRuns, target{}))
		all.close(b)
		half.close(b)
	}
}
