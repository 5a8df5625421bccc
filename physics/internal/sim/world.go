// Package sim is a world of rigid bodies and joints that knows nothing of the ECS.
//
// A step lists the pairs of bodies that are near each other, finds their
// contacts, splits the bodies into islands that do not touch, and solves the
// islands on all workers. Its result depends only on the [State]: pairs are
// sorted before they are used, so neither the shape of a BVH nor the division of
// work shows, and each island is solved by one worker in a fixed order.
//
// The caller validates what it passes in.
package sim

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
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

// A State is everything that later steps depend on.
type State struct {
	bodies   slots[Body]
	joints   slots[Joint]
	touches  []touch // in order of key
	settings Settings
	calm     bool // whether a step would change nothing
	leaping  bool // whether a body may have jumped, or a joint have to snap
}

// CopyFrom makes s a copy of from that shares no memory with it.
func (s *State) CopyFrom(from *State) {
	s.bodies.copyFrom(&from.bodies)
	s.joints.copyFrom(&from.joints)
	s.touches = append(s.touches[:0], from.touches...)
	s.settings, s.calm, s.leaping = from.settings, from.calm, from.leaping
}

// A World is a [State], with the indexes and scratch memory that stepping it
// needs. The zero value is empty, and must not be copied once used.
type World struct {
	State

	static, moving tree
	jointed        []pairKey // sorted pairs that must not collide
	jointedStale   bool

	dt       float32
	pairs    []pairKey
	previous []touch
	buckets  buckets
	sets     sets
	leaps    []leap
	islands  islands
	active   []int32 // bodies that look for pairs in this step
	moved    []int32
	workers  []worker
	stats    Stats

	// The parallel loops, bound once so that a step allocates nothing.
	pairLoop, contactLoop, islandLoop func(worker, lo, hi int)
}

// A worker is the scratch memory of one goroutine.
type worker struct {
	near      []int
	pairs     []pairKey
	corners   []collide.Triangle
	triangles []contact.Triangle
	mesher    contact.Mesher
	island    solver.Island
	_         [64]byte // keeps neighbours off each other's cache line
}

// Restore makes w continue from s.
func (w *World) Restore(s *State) {
	// The static tree is costly and seldom differs.
	w.static.stale = w.static.stale || !sameStatics(w.bodies.items, s.bodies.items)
	w.CopyFrom(s)
	w.moving.stale, w.jointedStale = true, true
	w.moved = w.moved[:0]
	w.Index()
}

// Step advances the world by dt seconds.
func (w *World) Step(pool *jobs.Pool, dt float32, settings Settings) {
	if settings != w.settings {
		w.settings = settings
		for i := range w.bodies.items {
			w.Wake(int32(i))
		}
	}
	w.moved = w.moved[:0]
	if w.calm || dt <= 0 {
		w.Index()
		w.stats.Awake, w.stats.Islands = 0, 0
		return
	}
	if len(w.workers) < pool.Workers() {
		w.workers = make([]worker, pool.Workers())
		w.pairLoop, w.contactLoop, w.islandLoop = w.findPairs, w.findContacts, w.solveIslands
	}
	w.dt = dt

	w.carry()
	w.begin()
	w.Index()
	pool.For(len(w.active), 64, w.pairLoop)
	w.sortPairs()
	w.renewTouches()
	pool.For(len(w.touches), 64, w.contactLoop)
	w.findIslands()
	pool.For(w.islands.count, 1, w.islandLoop)
	w.end()
	w.Index()
}

// Moved returns the dynamic bodies that the last step simulated.
func (w *World) Moved() []int32 { return w.moved }

// Stats returns the counts.
func (w *World) Stats() Stats {
	s := w.stats
	s.Bodies, s.Joints = w.bodies.len(), w.joints.len()
	return s
}

// begin gives kinematic bodies their velocity and lists the active bodies.
func (w *World) begin() {
	w.active = w.active[:0]
	for i := range w.bodies.items {
		b := &w.bodies.items[i]
		if b.Def.Motion == Kinematic {
			b.chase(w.dt)
		}
		b.reach = 0
		if b.active() && b.Def.Collider.Kind != collide.KindNone {
			b.reach = float32((b.Linear.Len() + float32(b.Angular.Len()*b.lever)) * w.dt)
			w.active = append(w.active, int32(i))
		}
	}
}

// end brings kinematic bodies to their targets, and the tree up to date.
func (w *World) end() {
	w.calm = true
	for i := range w.bodies.items {
		b := &w.bodies.items[i]
		b.disturbed, b.roused = false, false
		if !b.awake && !b.stepped {
			continue
		}
		if b.Def.Motion == Kinematic {
			b.Pose = b.target
			b.bound()
		} else {
			w.moved = append(w.moved, int32(i))
		}
		w.moving.move(int32(i), b)
		w.calm = w.calm && !b.awake
		b.stepped = false
	}
	w.stats.Awake = len(w.moved)
}
