package collide

import (
	"fmt"
	"sync"

	"github.com/weft/weft/jobs"
)

// ClosestBatch sets hits[i] to what [World.Closest] gives for rays[i], on all
// the pool's workers, and returns when they are done. A miss has Body -1. If
// any ray is invalid, the error names the first, and the others are still cast.
func (w *World) ClosestBatch(pool *jobs.Pool, rays []Ray, hits []Hit) error {
	mustMatch("ClosestBatch", len(rays), len(hits))
	return castBatch(pool, batch{world: w, rays: rays, hits: hits})
}

// AnyBatch is like [World.ClosestBatch], but sets found[i] to what [World.Any]
// gives for rays[i].
func (w *World) AnyBatch(pool *jobs.Pool, rays []Ray, found []bool) error {
	mustMatch("AnyBatch", len(rays), len(found))
	return castBatch(pool, batch{world: w, rays: rays, found: found})
}

func mustMatch(operation string, rays, results int) {
	if rays != results {
		panic(fmt.Sprintf("collide: %s of %d rays into %d results: pass slices of the same length", operation, rays, results))
	}
}

type batch struct {
	world *World
	rays  []Ray
	hits  []Hit // either this or found
	found []bool
}

// A batchRun is a batch under way. Runs are recycled along with their bound
// method, as making one for each batch would allocate.
type batchRun struct {
	batch
	body func(worker, lo, hi int)

	mu       sync.Mutex
	firstBad int
}

var batchRuns = sync.Pool{New: func() any {
	r := new(batchRun)
	r.body = r.castRange
	return r
}}

// raysPerTask is a few microseconds of work, and a cache line of bools.
const raysPerTask = 64

func castBatch(pool *jobs.Pool, b batch) error {
	b.world.mustBeBuilt()
	r := batchRuns.Get().(*batchRun)
	r.batch, r.firstBad = b, len(b.rays)
	pool.For(len(b.rays), raysPerTask, r.body)
	bad := r.firstBad
	r.batch = batch{}
	batchRuns.Put(r)
	if bad < len(b.rays) {
		return fmt.Errorf("%w (ray %d)", b.rays[bad].fault(), bad)
	}
	return nil
}

func (r *batchRun) castRange(_, lo, hi int) {
	for i := lo; i < hi; i++ {
		var err error
		if r.hits != nil {
			r.hits[i], _, err = r.world.Closest(r.rays[i])
		} else {
			r.found[i], err = r.world.Any(r.rays[i])
		}
		if err != nil {
			r.mu.Lock()
			r.firstBad = min(r.firstBad, i)
			r.mu.Unlock()
		}
	}
}
