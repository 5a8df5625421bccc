package main

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

// A display shows which entities have a tracked component, twice over: as
// observers tell it, and as Added and Removed do. It takes no part in snapshots.
type display struct {
	observed, polled census
}

// A census is a set of entities, which notes being told the same thing twice.
type census struct {
	members map[ecs.Entity]bool
	twice   ecs.Entity
}

func (c *census) enter(entities []ecs.Entity) {
	for _, e := range entities {
		if c.members[e] {
			c.twice = e
		}
		c.members[e] = true
	}
}

func (c *census) leave(entities []ecs.Entity) {
	for _, e := range entities {
		delete(c.members, e)
	}
}

func (c *census) compare(records []record) error {
	if c.twice != 0 {
		return fmt.Errorf("it was told twice of %v", c.twice)
	}
	want := 0
	for i := range records {
		if r := &records[i]; r.slots[trackedKind].has {
			want++
			if !c.members[r.entity] {
				return fmt.Errorf("it has missed %v", r.entity)
			}
		}
	}
	if ghosts := len(c.members) - want; ghosts > 0 {
		return fmt.Errorf("it has %d ghosts", ghosts)
	}
	return nil
}

type teller struct{ tell func([]ecs.Entity) }

func (t *teller) Observe(c ecs.Chunk) { t.tell(c.Entities()) }

type poll struct {
	ecs.Query
	_       ecs.Added[tracked]
	Removed ecs.Removed[tracked]
	census  *census
}

func (j *poll) Update() {
	j.census.leave(j.Removed.All())
	for c := range j.Chunks() {
		j.census.enter(c.Entities())
	}
}

func addDisplay(w *ecs.World) *display {
	d := &display{census{members: map[ecs.Entity]bool{}}, census{members: map[ecs.Entity]bool{}}}
	w.AddObserver("show", ecs.OnAdd[tracked](), &teller{d.observed.enter}).SetPresentation(true)
	w.AddObserver("hide", ecs.OnRemove[tracked](), &teller{d.observed.leave}).SetPresentation(true)
	w.AddSystem("poll", &poll{census: &d.polled}).SetPresentation(true)
	return d
}

// award gives a badge for each heavy component gained. Badges are part of the
// hash, so a replay shows whether its count and its random stream were restored.
type award struct {
	Cmd   ecs.Commands
	Rand  ecs.Rand
	count uint64
}

func (o *award) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		o.count++
		ecs.Add(o.Cmd, e, badge{o.count, o.Rand.For(e).Uint64()})
	}
}

func (o *award) SaveState() any         { return o.count }
func (o *award) RestoreState(state any) { o.count, _ = state.(uint64) }
func (o *award) ResetState()            { o.count = 0 }
