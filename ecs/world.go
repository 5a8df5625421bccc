package ecs

import (
	"errors"
	"time"

	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/world"
	"github.com/weft/weft/jobs"
)

// A World holds entities and the systems that run on them.
// The zero value is not usable: make one with [NewWorld].
type World struct{ housing }

type housing = world.Housing

func (w *World) core() *world.Core { return world.In(&w.housing) }

// An Option sets up a world.
type Option struct{ apply func(*world.Config) }

// Workers sets how many goroutines run the world's jobs, the caller of Update
// included. The default, and what 0 means, is one for each core. With 1 the
// world stays on the calling goroutine.
func Workers(n int) Option {
	if n < 0 || n > 1<<12 {
		panic(misuse.New("Workers", "%d is not a number of workers; pass one from 1 to 4096, or 0 for one a core", n))
	}
	return Option{func(c *world.Config) { c.Workers, c.Pool = n, nil }}
}

// SharedPool runs the world's jobs on a pool that others may use too. The world does not close it.
func SharedPool(pool *jobs.Pool) Option { return Option{func(c *world.Config) { c.Pool = pool }} }

// Seed sets the seed of the world's random streams. See [Rand].
func Seed(seed uint64) Option { return Option{func(c *world.Config) { c.Seed = seed }} }

// Audit makes a job panic if it changes a component without write access, which
// Go's types cannot forbid. It costs two checksums of all that each job can
// read. The build tag weftdebug turns it on for every world.
func Audit() Option { return Option{func(c *world.Config) { c.Audit = true }} }

// NoHugePages keeps the world from asking Linux to back its large allocations with
// huge pages. They speed up random access, but can stall a large spawn while the kernel finds them.
func NoHugePages() Option { return Option{func(c *world.Config) { c.SmallPages = true }} }

// NewWorld returns an empty world. Close it when done.
func NewWorld(options ...Option) *World {
	config := world.Config{Publish: publish}
	for _, o := range options {
		o.apply(&config)
	}
	w := new(World)
	w.core().Init(vocabulary, config)
	return w
}

// Close calls the stop hooks of the systems and ends the world's goroutines.
// The world can still be read, and Close may be called again.
func (w *World) Close() { w.core().Close() }

// Update advances time by dt and runs every system once. It returns the errors
// of jobs and of commands, joined; neither stops the frame.
//
// If a job panics, the others up to the next sync point still run. Update then
// panics with a [*jobs.Panic], and the world can be used again.
func (w *World) Update(dt time.Duration) error { return w.core().Update(dt) }

// UpdateAll updates several worlds at once on the workers of a pool, and returns
// their errors in order. If some panic, the others are still updated, and the
// first panic is then raised again.
func UpdateAll(pool *jobs.Pool, dt time.Duration, worlds ...*World) error {
	listed := make(map[*World]bool, len(worlds))
	for i, w := range worlds {
		if listed[w] {
			panic(misuse.New("UpdateAll", "world %d is listed twice; list each once", i))
		}
		listed[w] = true
	}
	errs, panics := make([]error, len(worlds)), make([]any, len(worlds))
	update := func(i int) {
		defer func() { panics[i] = recover() }()
		errs[i] = worlds[i].Update(dt)
	}
	pool.For(len(worlds), 1, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			update(i)
		}
	})
	for _, p := range panics {
		if p != nil {
			panic(p)
		}
	}
	return errors.Join(errs...)
}

// Pool returns the pool that runs the world's jobs. What is scheduled on it
// directly runs through sync points, and may span frames.
func (w *World) Pool() *jobs.Pool { return w.core().Scheduler.Pool }

// Tick returns the number of updates completed.
func (w *World) Tick() uint64 { return w.core().Scheduler.Clock.Tick }

// Len returns the number of entities, with the prefabs and the inactive and lingering ones.
func (w *World) Len() int { return w.core().Store.Entities.Len() }

// Alive reports whether e is in the world. One that lingers for its [Cleanup] components still is.
func (w *World) Alive(e Entity) bool {
	s := w.core().Store
	_, alive := s.Entities.Locate(e)
	if !alive {
		s.Guard.RefusePlaceholder("Alive", e)
	}
	return alive
}

// Reset makes the world as it was before its first entity, with a new seed, but
// keeps its systems, observers and resources. Entities vanish without cleanup, and
// only presentation hears of it. Ids start again and time is zero, so the same calls
// give the same run. Resources, jobs and observers with a ResetState() method have it called.
func (w *World) Reset(seed uint64) { w.core().Reset(seed) }

// Merge moves every entity of src to w by handing over whole chunks, and leaves
// src empty. References among the entities are remapped, and all others become
// zero. The function returned does the same for handles kept elsewhere.
//
// To the observers and [Removed] fields of src, the entities are destroyed. It is
// an error, and nothing moves, if a reference cannot be remapped; see [Remapper].
func (w *World) Merge(src *World) (remap func(Entity) Entity, err error) {
	return w.core().Merge(src.core())
}

// Import is like [World.Merge] for some entities and their linked groups, which
// leave src row by row. Their links to entities that stay behind are dropped.
func (w *World) Import(src *World, entities ...Entity) (remap func(Entity) Entity, err error) {
	return w.core().Import(src.core(), entities)
}

// Check verifies the invariants of the world's storage, in time proportional to its size.
func (w *World) Check() error { return w.core().Check() }
