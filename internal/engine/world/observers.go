package world

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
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
	OnRelate
	OnUnrelate
)

var occasions = [...]string{
	OnSpawn: "OnSpawn", OnDestroy: "OnDestroy", OnAdd: "OnAdd", OnRemove: "OnRemove", OnRelate: "OnRelate", OnUnrelate: "OnUnrelate",
}

// String returns the name of the occasion's trigger. Checkpoints store it.
func (o Occasion) String() string { return occasions[o] }

// Observer is a user's struct that is called when rows change table, or links come and go.
type Observer struct {
	Name     string
	Occasion Occasion
	Type     *store.Type // that is added or removed
	// Job holds the bound fields. It is the scheduler's guest.
	Job     *schedule.Job
	Observe func(query.Chunk)

	listener  edit.Listener
	spare     *command.Buffer // holds its commands while they are played
	lastRound int             // the last round of the present cascade in which it recorded commands
}

func (o *Observer) recorder() command.Recorder {
	return command.Recorder{Kind: "observer", Name: o.Name}
}

func (o *Observer) String() string { return o.recorder().String() }

type observers struct {
	list     []*Observer
	panicked *jobs.Panic // held back until the change is complete
	playing  []*command.Buffer
}

// Observers returns the observers, in the order in which they are called.
func (c *Core) Observers() []*Observer { return c.observers.list }

// AddObserver makes o the last observer.
//
// OnAdd and OnRemove must come in pairs, whatever else happens to the entity in between. So an
// observer sees inactive entities, and its own component when that is switched off. To an
// observer that skips prefabs, an entity that becomes a prefab loses its components.
func (c *Core) AddObserver(o *Observer) {
	q, prefab := o.Job.Query, c.Store.Types.Prefab
	q.Inactive = true
	for _, f := range q.Fields {
		f.IgnoreBit = f.IgnoreBit || f.Type == o.Type && f.Role != query.Without
	}
	holds := func(t *store.Table) bool { return !t.Has(store.Lingering) }
	if o.Type != nil {
		q.Prefabs = o.Type == prefab || q.Mentions(prefab)
		holds = func(t *store.Table) bool { return t.Column(o.Type) != nil && (q.Prefabs || t.Column(prefab) == nil) }
	}
	if o.Job.Link != nil {
		holds = func(t *store.Table) bool { return q.Prefabs || t.Column(prefab) == nil }
	}
	o.listener = edit.Listener{
		Holds: holds, Leaving: o.Occasion == OnDestroy || o.Occasion == OnRemove || o.Occasion == OnUnrelate, Reads: q.Mentions,
		Call: func(t *store.Table, chunk int, rows store.Mask) { c.call(o, t, chunk, rows) },
	}
	if o.Job.Link != nil {
		o.listener.FollowLinks(c.Store, o.Job.Link, c.player)
	}
	if o.Job.Commands != nil {
		o.Job.Commands.Owner, o.spare = o.recorder(), c.NewBuffer(0)
	}
	c.Scheduler.AddGuest(o.Job, o.String())
	c.observers.list = append(c.observers.list, o)
	c.editor.Watch = c.editor.Watch.With(c.Store, &o.listener)
}

// RemoveObserver undoes AddObserver.
func (c *Core) RemoveObserver(o *Observer) {
	c.Scheduler.Root.MustBeIdle("Observer.Remove")
	if i := slices.Index(c.observers.list, o); i >= 0 {
		c.Scheduler.RemoveGuest(o.Job, o.String())
		o.listener.Stop()
		c.observers.list = slices.Delete(c.observers.list, i, i+1)
		c.editor.Watch = c.watch(func(*Observer) bool { return true })
	}
}

// SetPresents says whether an observer hears of Restore and Reset, instead of taking part in them.
func (c *Core) SetPresents(o *Observer, on bool) {
	const op = "Observer.SetPresentation"
	c.Scheduler.Root.MustBeIdle(op)
	sends := slices.ContainsFunc(o.Job.Claims, func(claim schedule.Claim) bool { return claim.Events })
	if on && (o.Job.Commands != nil || sends) {
		c.Fail(op+" on "+o.String(), nil, 0, "it would change the world during a restore; move its ecs.Commands and ecs.Send fields to another observer")
	}
	o.Job.Owner.Presents = on
}

// watch returns a watch for some of the observers, or nil if there are none.
func (c *Core) watch(keep func(*Observer) bool) (w *edit.Watch) {
	for _, o := range c.observers.list {
		if keep(o) {
			w = w.With(c.Store, &o.listener)
		}
	}
	return w
}

func (c *Core) presenters() *edit.Watch {
	return c.watch(func(o *Observer) bool { return o.Job.Owner.Presents })
}

func (c *Core) call(o *Observer, t *store.Table, chunk int, rows store.Mask) {
	m := o.Job.Query.Narrow(t, chunk, &rows)
	if m == nil || rows.Empty() {
		return
	}
	was := c.Store.Guard.Enter(store.Callback)
	defer func() {
		if r := recover(); r != nil && c.observers.panicked == nil {
			c.observers.panicked = schedule.NewPanic(r, o.Job.Name, o.String())
		}
		c.Store.Guard.Leave(was)
	}()
	for run := m.Enter(chunk); run.NextRun(&rows); {
		c.Scheduler.Call(o.Job, func() { o.Observe(run) })
	}
}

// raise raises the first panic of an observer, now that the change is complete.
func (obs *observers) raise() {
	if p := obs.panicked; p != nil {
		obs.panicked = nil
		panic(p)
	}
}

// Observers' commands can trigger observers again. Such a cascade counts as endless after so
// many rounds, or once it has grown by so many commands.
const (
	maxRounds = 1000
	maxGrowth = 1 << 20
)

// finish completes a change: observers hear of it, their commands are played,
// and so on until they have no more.
func (c *Core) finish() (err error) {
	obs := &c.observers
	c.editor.Notify()
	c.editor.Settle()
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
			err = errors.Join(err, c.publish(obs.abandon(round)))
			break
		}
		err = errors.Join(err, c.play(obs.playing...))
		c.editor.Settle()
	}
	obs.raise()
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
			obs.playing = append(obs.playing, o.spare)
			o.lastRound = round
		}
	}
	return n
}

func (obs *observers) abandon(round int) command.Failure {
	failure := command.Failure{Op: "Observe"}
	var names []string
	for _, o := range obs.list {
		if o.lastRound > round/2 {
			names = append(names, fmt.Sprintf("%q", o.Name))
			failure.Recorder = o.Name
			o.spare.Reset()
		}
	}
	failure.Err = fmt.Errorf("ecs: observers %s are still setting each other off after %d rounds, so their last commands were dropped; "+
		"narrow their queries so that the cascade ends", strings.Join(names, ", "), round-1)
	return failure
}
