package collide_test

import (
	"sync"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/jobs"
)

func batchScene(t *testing.T) (*collide.World, []collide.Ray) {
	r, rays := seeded(11), make([]collide.Ray, 2000)
	for i := range rays {
		rays[i] = r.ray(10)
	}
	return worldOf(t, r.bodies(t, 200)...), rays
}

func TestConcurrentBatchesEqualSingleCasts(t *testing.T) {
	w, rays := batchScene(t)
	want := make([]collide.Hit, len(rays))
	for i, ray := range rays {
		want[i] = closest(t, w, ray)
	}
	var group sync.WaitGroup
	for _, workers := range []int{1, 2, 5} {
		group.Go(func() {
			pool := jobs.NewPool(workers)
			defer pool.Close()
			hits, found := make([]collide.Hit, len(rays)), make([]bool, len(rays))
			if a, b := w.ClosestBatch(pool, rays, hits), w.AnyBatch(pool, rays, found); a != nil || b != nil {
				t.Error(a, b)
			}
			for i := range rays {
				if hits[i] != want[i] || found[i] != (want[i].Body >= 0) {
					t.Errorf("%d workers, ray %d: got %+v and %v, want %+v", workers, i, hits[i], found[i], want[i])
					return
				}
			}
		})
	}
	group.Wait()
}

func TestBatchNamesTheFirstBadRayAndCastsTheOthers(t *testing.T) {
	w, rays := batchScene(t)
	pool := jobs.NewPool(4)
	defer pool.Close()
	rays[700].Origin.X, rays[1900].Length = nan, 0
	hits := make([]collide.Hit, len(rays))
	wantError(t, w.ClosestBatch(pool, rays, hits), "origin (ray 700)")
	for i, ray := range rays {
		if want, _, _ := w.Closest(ray); hits[i] != want {
			t.Fatalf("ray %d: got %+v, want %+v", i, hits[i], want)
		}
	}
}

func TestBatchAllocatesNothing(t *testing.T) {
	w, rays := batchScene(t)
	pool := jobs.NewPool(2)
	defer pool.Close()
	found := make([]bool, 200)
	// The mean is rounded down, which allows for the race detector emptying pools at random.
	if n := testing.AllocsPerRun(200, func() { must(t, w.AnyBatch(pool, rays[:200], found)) }); n != 0 {
		t.Errorf("a batch allocates %v times", n)
	}
}
