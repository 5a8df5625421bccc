// Package sim is a world of rigid bodies and joints that knows nothing of the ECS.
//
// A step goes through these stages, each in the file of its name:
//
//	sweep     bound where each moving shape may go
//	seek      find the new neighbours of those that have gone far
//	pairs     keep a sorted list of the shapes that are near each other
//	touch     find their contacts
//	passive   take the force out of those that are not to push
//	island    split the bodies into groups that do not touch, and solve those
//	burden    give more substeps to those that bear heavy loads
//	impact    put back any body that has gone into a wall
//	event     note what has begun or ceased to touch
//	snap      note which joints a copy of the world would snap
//	sleep     set aside the islands that are at rest
//
// Each works only on what is awake, and most on all workers. The result depends
// only on the [State]: whatever a tree or a worker finds is sorted before it is
// used, so neither the shape of a BVH nor the division of work shows.
//
// The caller validates what it passes in, and follows any change with a step.
package sim

import (
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics/internal/broad"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/solver"
)

// Settings apply to a whole step.
type Settings struct {
	Gravity    geom.Vec3
	Substeps   int
	SleepSpeed float32 // zero keeps bodies awake
}

// Stats count what the world holds, and what the last step did.
type Stats struct {
	Bodies, Joints           int
	Awake, Islands, Contacts int
	StaticBuilds             int // since the world was made
}

// A World holds bodies and joints. The zero value is empty, and must not be copied once used.
type World struct {
	// The state.
	bodies   table[Body]
	shapes   table[Shape]
	joints   table[Joint]
	awake    []int32 // dynamic bodies that are not asleep, and kinematic ones that move
	pairs    pairList
	settings Settings

	// What follows from the state.
	motions []Motion                // by body
	places  []place                 // by shape
	trees   [Dynamic + 1]broad.Tree // of the shapes' fat boxes, by motion
	graph   jointGraph
	casting casting

	// The changes that the next step will see to.
	disturbed  []int32    // bodies
	gone       []int32    // shapes
	unreviewed []int32    // joints whose Snap has been set
	alarms     []geom.Box // where sleepers must wake
	drives     []drive
	drifts     []geom.Vec3 // by body, of those with passive shapes
	untidy     bool        // whether the list of those awake is out of order, or has some that are not
	leaping    bool        // whether a body may have jumped, or a joint have to snap

	// Scratch memory, and the results of the last step.
	dt         float32
	active     []int32  // bodies that move or are disturbed
	seekers    []seeker // their shapes that look for new pairs
	firstPairs []int32  // by shape: the first of the sorted pairs of which it is the lesser, if there is one
	previous   pairList
	islands    islands
	sets       sets
	leaps      []leap
	stock      sleepStock
	workers    []worker
	moved      []Moved
	events     []Event
	presses    []Press
	resnapped  []int32 // joints
	stats      Stats

	// The parallel loop that is running. Its function is bound once, so that a step
	// allocates nothing.
	pool  *jobs.Pool
	stage func(w *World, wk *worker, lo, hi int)
	loop  func(worker, lo, hi int)
}

// A worker is the scratch memory of one goroutine.
type worker struct {
	near       []int32
	around     []geom.Box // of those
	nearest    []int32    // those that one seeker overlaps
	seekers    []seeker
	found      []pair
	movers     [2]contact.Mover
	finder     contact.Finder
	ground     ground
	batch      solver.Batch
	restrained []solver.Body // the passive bodies of that
	_          [64]byte      // keeps neighbours off each other's cache line
}

// Step advances the world by dt seconds, which may be zero.
func (w *World) Step(pool *jobs.Pool, dt float32, settings Settings) {
	if settings != w.settings {
		w.settings = settings
		for i := range w.BodySlots() {
			w.Wake(i)
		}
	}
	w.dropResults()
	w.stats.Awake, w.stats.Islands = 0, 0
	w.graph.update(w)
	for _, i := range w.unreviewed {
		w.reviewSnap(i)
	}
	w.unreviewed = w.unreviewed[:0]
	if len(w.awake)+len(w.disturbed)+len(w.gone) == 0 {
		return
	}
	w.hire(pool)
	w.dt = max(dt, 0)

	w.Weigh()
	w.carry()
	w.sweep()
	w.renewPairs()
	if dt > 0 {
		w.findTouches()
		w.solve()
		w.recoil()
		w.report()
	}
	w.reviewSnaps(w.awake)
	w.reviewSnaps(w.disturbed)
	if dt > 0 {
		w.rest()
	}
	w.end()
}

func (w *World) dropResults() {
	w.moved = w.moved[:0]
	w.events = w.events[:0]
	w.presses = w.presses[:0]
	w.resnapped = w.resnapped[:0]
}

func (w *World) hire(pool *jobs.Pool) {
	w.pool = pool
	if len(w.workers) < pool.Workers() {
		w.workers = make([]worker, pool.Workers())
		w.loop = func(worker, lo, hi int) { w.stage(w, &w.workers[worker], lo, hi) }
	}
}

// run shares n items among the workers.
func (w *World) run(stage func(w *World, wk *worker, lo, hi int), n, grain int) {
	w.stage = stage
	w.pool.For(n, grain, w.loop)
}

// end forgets the changes that the step has seen to.
func (w *World) end() {
	for _, i := range w.disturbed {
		w.bodies.edit(i).disturbed = false
		if !w.Body(i).awake {
			w.halt(i)
		}
	}
	for _, i := range w.gone {
		w.shapes.remove(i)
	}
	w.disturbed, w.gone, w.drives = w.disturbed[:0], w.gone[:0], w.drives[:0]
	sortEvents(w.events)
	w.casting.commit(w)
}

// halt readies a body's shapes for steps that will not look at them.
func (w *World) halt(body int32) {
	w.casting.moveBody(w, body)
	for i := range w.ShapesOf(body) {
		w.settle(i)
	}
}

// tidyAwake sorts the list of bodies that are awake, and drops those that no longer are.
func (w *World) tidyAwake() {
	if !w.untidy {
		return
	}
	w.untidy = false
	w.awake = slices.DeleteFunc(w.awake, func(i int32) bool { return !w.Body(i).awake })
	if !slices.IsSorted(w.awake) {
		slices.Sort(w.awake)
	}
	w.awake = slices.Compact(w.awake) // a slot may have been freed and used again
}

// Moved is a dynamic body that a step has simulated.
type Moved struct {
	ID   uint64
	Body int32
}

// Moved returns those of the last step, in order.
func (w *World) Moved() []Moved { return w.moved }

// Stats returns the counts.
func (w *World) Stats() Stats {
	s := w.stats
	s.Bodies, s.Joints = w.bodies.len(), w.joints.len()
	return s
}
