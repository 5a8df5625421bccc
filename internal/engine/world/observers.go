package world

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Occasion is what an observer waits for.
type Occasion uint8

// The occasions.
const (
	OnSpawn Occasion = iota + 1
	OnDestroy
	OnAdd
	OnRemove
)

// Observer is a user's struct that is called when rows change table.
type Observer struct {
	Name     string
	Occasion Occasion
	Type     *store.Type // that is added or removed
	// Job holds the bound fields. The scheduler never sees it.
	Job     *schedule.Job
	Observe func(query.Chunk)

	spare     *command.Buffer // holds its commands while they are played
	lastRound int             // of the present cascade in which it recorded any
}

func (o *Observer) String() string { return fmt.Sprintf("observer %q", o.Name) }

// concerned reports whether a move from one table to another is an occasion
// for the observer. A nil table is the outside of the world.
func (o *Observer) concerned(from, to *store.Table) bool {
	has := func(t *store.Table) bool { return t != nil && t.Column(o.Type) != nil }
	switch o.Occasion {
	case OnSpawn:
		return from == nil
	case OnDestroy:
		return !from.Lingering && (to == nil || to.Lingering)
	case OnAdd:
		return has(to) && !has(from)
	default:
		return has(from) && !has(to)
	}
}

func (o *Observer) seesLeaving() bool { return o.Occasion == OnDestroy || o.Occasion == OnRemove }

// observers is the editor's Watcher.
type observers struct {
	core     *Core
	list     []*Observer
	panicked *jobs.Panic // held back until the change is complete
	playing  []*command.Buffer
}

// Observers returns the observers, in the order in which they are called.
func (c *Core) Observers() []*Observer { return c.observers.list }

// AddObserver makes o the last observer.
func (c *Core) AddObserver(o *Observer) {
	if o.Job.Commands != nil {
		o.Job.Commands.Owner, o.spare = o.String(), c.NewBuffer(0)
	}
	c.observers.list, c.Watcher = append(c.observers.list, o), &c.observers
}

// RemoveObserver undoes AddObserver.
func (c *Core) RemoveObserver(o *Observer) {
	c.Scheduler.Root.MustBeIdle("Observer.Remove")
	o.Job.Detach()
	if c.observers.list = slices.DeleteFunc(c.observers.list, func(other *Observer) bool { return other == o }); len(c.observers.list) == 0 {
		c.Watcher = nil
	}
}

func (obs *observers) Leaving(groups []store.Group) {
	for _, o := range obs.list {
		for i := 0; o.seesLeaving() && i < len(groups); i++ {
			if g := &groups[i]; o.concerned(g.Table, g.To) {
				obs.call(o, g.Table, g.Chunk, g.Rows)
			}
		}
	}
}

func (obs *observers) Arrived(from *store.Table, run store.Run) {
	for _, o := range obs.list {
		if !o.seesLeaving() && o.concerned(from, run.Table) {
			obs.call(o, run.Table, run.Chunk, store.Span(run.Lo, run.N))
		}
	}
}

func (obs *observers) call(o *Observer, t *store.Table, chunk int, rows store.Mask) {
	m := o.Job.Query.Narrow(t, chunk, &rows)
	if m == nil {
		return
	}
	guard := &obs.core.Store.Guard
	was := guard.Busy
	guard.Busy = store.Callback
	defer func() {
		if r := recover(); r != nil && obs.panicked == nil {
			obs.panicked = schedule.NewPanic(r, o.Job.Name, o.String())
		}
		guard.Busy, guard.Loops = was, 0
	}()
	for c := m.Enter(chunk); c.NextRun(&rows); {
		o.Observe(c)
	}
}

// A cascade is taken to be endless when it has gone on for this many rounds,
// or when it has doubled its way to this many more commands than it began with.
const (
	maxRounds = 1000
	maxGrowth = 1 << 20
)

// finish completes a change: observers hear of it, their commands are played,
// and so on until they have no more.
func (c *Core) finish() (err error) {
	obs := &c.observers
	if c.Watcher == nil {
		c.Store.Settle()
		return nil
	}
	c.Notify()
	c.Store.Settle()
	for _, o := range obs.list {
		o.lastRound = 0
	}
	for round, first := 1, 0; ; round++ {
		n := obs.collect(round)
		if round == 1 {
			first = n
		}
		if n == 0 {
			break
		}
		if round > maxRounds || round > 8 && n/16 > first+maxGrowth/16 {
			err = errors.Join(err, obs.abandon(round))
			break
		}
		err = errors.Join(err, c.play(obs.playing...))
		c.Store.Settle()
	}
	if p := obs.panicked; p != nil {
		obs.panicked = nil
		panic(p)
	}
	return err
}

// collect takes the observers' commands for playing, and returns their number.
func (obs *observers) collect(round int) int {
	obs.playing = obs.playing[:0]
	n := 0
	for _, o := range obs.list {
		if commands := o.Job.Commands; commands != nil && commands.Len() > 0 {
			n += commands.Len()
			commands.MoveTo(o.spare)
			obs.playing, o.lastRound = append(obs.playing, o.spare), round
		}
	}
	return n
}

func (obs *observers) abandon(round int) error {
	var names []string
	for _, o := range obs.list {
		if o.lastRound > round/2 {
			names = append(names, fmt.Sprintf("%q", o.Name))
			o.spare.Reset()
		}
	}
	return fmt.Errorf("ecs: observers %s are still setting each other off after %d rounds, so their last commands were dropped; "+
		"narrow their queries so that the cascade ends", strings.Join(names, ", "), round-1)
}
