package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

// cast is the systems and observers of a rig's world.
type cast struct {
	grow     *grow
	growing  *ecs.System
	mirrors  []castMirror
	tripping bool // the next update has a job that panics

	// Only in some runs: observers that act.
	brander *brander
	ledger  *ledger

	// Only under a watched setting.
	censuses   []*census
	undertaker *undertaker
}

type mirror interface {
	Update() error
	run() *mirrorRun
}

// A castMirror is a system, or else a query outside systems with its Advance.
type castMirror struct {
	mirror
	system  *ecs.System
	advance func()
}

func newCast(r *rig) *cast {
	c, w := &cast{grow: &grow{}}, r.w
	addMirrors[chunkMirror, Value](c, w)
	addMirrors[entityMirror[Score, wide], Score](c, w)
	addMirrors[entityMirror[Score, narrow], Score](c, w)
	c.growing = w.AddSystem("grow", c.grow)
	addMirrors[entityMirror[Charge, idle], Charge](c, w)
	addMirrors[entityMirror[Charge, narrow], Charge](c, w)
	if r.setting.watched {
		c.watch(w)
	}
	if r.number(0, 1) == 0 {
		c.brander, c.ledger = &brander{}, &ledger{}
		w.AddObserver("heir", ecs.OnRemove[Shield](), &heir{})
		w.AddObserver("brand", ecs.OnAdd[Tag](), c.brander)
		w.AddSystem("ledger", c.ledger)
	}
	if r.setting.watched {
		c.undertaker = &undertaker{}
		w.AddObserver("undertaker", ecs.OnRemove[Value](), c.undertaker)
	}
	return c
}

// addMirrors adds an M that simulates, one that presents, and one outside systems.
func addMirrors[M, V any, P interface {
	*M
	mirror
	memory() *map[ecs.Entity]V
	Advance()
}](c *cast, w *ecs.World) {
	simulating, presenting, outside := P(new(M)), P(new(M)), P(ecs.NewQuery[M](w))
	shown := w.AddSystem("presenting", presenting)
	shown.SetPresentation(true)
	c.mirrors = append(c.mirrors,
		castMirror{mirror: simulating, system: w.AddSystem("simulating", simulating, &keeper[V]{simulating.memory()})},
		castMirror{mirror: presenting, system: shown},
		castMirror{mirror: outside, advance: outside.Advance})
}

func (c *cast) watch(w *ecs.World) {
	living := func(e ecs.Entity) bool { return !ecs.Has[ecs.Destroyed](w, e) }
	for _, presents := range []bool{false, true} {
		c.censuses = append(c.censuses,
			newCensus[unlisted](w, ecs.OnSpawn(), ecs.OnDestroy(), presents, living),
			componentCensus[Tag, ecs.With[Tag]](w, presents),
			componentCensus[Shield, ecs.Read[Shield]](w, presents),
			componentCensus[Team, ecs.ReadShared[Team]](w, presents),
			componentCensus[Handle, ecs.Read[Handle]](w, presents))
	}
	c.censuses = append(c.censuses, componentCensus[Item, ecs.Commands](w, false))
}

// update runs a frame with some of the systems, so that each has its own backlog.
func (c *cast) update(r *rig) {
	c.growing.SetEnabled(r.number(0, 1) == 0)
	r.note("update; grow:", c.growing.Enabled())
	var tripped *mirrorRun
	for _, m := range c.mirrors {
		on := r.number(0, 2) > 0
		switch {
		case m.system == nil && on:
			must(r, m.Update())
			m.advance()
		case m.system == nil:
		case c.tripping && (tripped == nil || r.number(0, 5) == 0):
			m.system.SetEnabled(true)
			tripped = m.run()
		default:
			m.system.SetEnabled(on)
		}
	}
	if c.tripping {
		tripped.trips = true
		panics(r, func() { step(r, r.w) }, "tripped")
		tripped.trips, c.tripping = false, false
	} else {
		step(r, r.w)
	}
	if c.growing.Enabled() {
		same(r, c.grow.rows, r.model.grow())
	}
}

// settle lets everyone catch up, after which there is nothing more to hear.
func (c *cast) settle(r *rig) {
	c.growing.SetEnabled(false)
	for range 2 {
		for _, m := range c.mirrors {
			if m.system != nil {
				m.system.SetEnabled(true)
				continue
			}
			must(r, m.Update())
			m.advance()
		}
		step(r, r.w)
	}
	for _, m := range c.mirrors {
		if m.run().news > 0 {
			r.Fatalf("%T heard of %d changes in an idle frame", m.mirror, m.run().news)
		}
	}
	if c.brander != nil {
		same(r, c.ledger.n, c.brander.n)
	}
}

func (c *cast) verify(r *rig) {
	entities := r.all.AppendEntities(nil)
	for _, census := range c.censuses {
		census.compare(r, entities)
	}
	if c.undertaker != nil {
		c.undertaker.compare(r, r.model.departures)
	}
	if c.brander == nil {
		return
	}
	taken := map[int]bool{0: true}
	for _, e := range entities {
		if brand, _ := ecs.Get[Brand](r.w, e); ecs.Has[Tag](r.w, e) && !ecs.Has[ecs.Prefab](r.w, e) {
			if taken[brand.N] || brand.N > c.brander.n {
				r.Fatalf("%v has brand %d, which is not its own", e, brand.N)
			}
			taken[brand.N] = true
		}
	}
}

// grow writes, switches and records from all workers.
type grow struct {
	ecs.Query
	Value  ecs.Write[Value]
	Score  ecs.Write[Score]  `ecs:"optional"`
	Charge ecs.Write[Charge] `ecs:"optional"`
	_      ecs.With[Shield]
	Cmd    ecs.Commands
	Rows   ecs.Reduce[int]
	rows   int
}

func (j *grow) UpdateParallel(c ecs.Chunk) {
	*j.Rows.For(c) += c.Len()
	values, cmd := j.Value.Write(c), j.Cmd.For(c)
	for i, e := range c.Entities() {
		values[i].N++
		switch n := values[i].N; {
		case n%4 == 0 && j.Score.Has(c):
			j.Score.At(c, i).N = n
		case n%4 == 1 && j.Charge.Has(c):
			j.Charge.SetEnabled(c, i, !j.Charge.IsEnabled(c, i))
		case n%4 == 2:
			ecs.Add(cmd, e, Score{N: n})
		case n%4 == 3:
			ecs.Add(cmd, e, Tag{})
			ecs.Remove[Charge](cmd, e)
		}
	}
}

func (j *grow) EndParallel() { j.rows = j.Rows.Fold(func(a, b int) int { return a + b }) }

func (m *model) grow() (rows int) {
	for id, e := range m.entities {
		if !e.has(kindValue) || !e.on(kindShield) || e.hidden() {
			continue
		}
		rows++
		e.parts[kindValue][0]++
		switch n := e.parts[kindValue][0]; {
		case n%4 == 0 && e.has(kindScore), n%4 == 2:
			m.add(id, kindScore, n)
		case n%4 == 1 && e.has(kindCharge):
			e.off[kindCharge] = !e.off[kindCharge]
		case n%4 == 3:
			m.add(id, kindTag)
			m.remove(id, kindCharge)
		}
	}
	return rows
}

// The model knows nothing of brands, but the hash covers them. So they show
// whether an observer's state, its random stream and the order of its calls repeat.
type Brand struct {
	N    int
	Luck uint64
}

// counter is state that takes part in snapshots.
type counter struct{ n int }

func (c *counter) SaveState() any         { return c.n }
func (c *counter) RestoreState(state any) { c.n, _ = state.(int) }
func (c *counter) ResetState()            { c.n = 0 }

// brander gives each entity that gains a Tag a number of its own, and announces it.
type brander struct {
	counter
	Cmd     ecs.Commands
	Rand    ecs.Rand
	Branded ecs.Send[Brand]
}

func (b *brander) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		b.n++
		ecs.Add(b.Cmd, e, Brand{b.n, b.Rand.For(e).Uint64()})
		b.Branded.Send(Brand{N: b.n})
	}
}

// ledger expects those announcements once each, in order.
type ledger struct {
	counter
	Branded ecs.Receive[Brand]
}

func (l *ledger) Update() error {
	for _, brand := range l.Branded.All() {
		l.n++
		if brand.N != l.n {
			return fmt.Errorf("event %d is %d", l.n, brand.N)
		}
	}
	return nil
}

// Legacy is what an entity gets for losing its Shield.
type Legacy Brand

type heir struct {
	counter
	Cmd  ecs.Commands
	Rand ecs.Rand
}

func (h *heir) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		h.n++
		ecs.Add(h.Cmd, e, Legacy{h.n, h.Rand.For(e).Uint64()})
	}
}
