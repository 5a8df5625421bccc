package collide_test

import (
	"fmt"
	"log"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
)

const (
	Ground collide.Layers = 1 << iota
	Glass
)

func ExampleWorld() {
	var w collide.World
	for _, b := range []collide.Body{
		{Collider: collide.Plane(), Transform: geom.IdentityTRS(), Layers: Ground, ID: 1},
		{Collider: collide.Sphere(1), Transform: geom.At(geom.V3(0, 3, 0)), ID: 2},
	} {
		if _, err := w.Add(b); err != nil {
			log.Fatal(err)
		}
	}
	w.Build()

	hit, ok, err := w.Closest(collide.Ray{Origin: geom.V3(0, 10, 0), Direction: geom.V3(0, -1, 0), Length: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ok, hit.ID, hit.Distance, hit.Normal)
	// Output: true 2 6 {0 1 0}
}

// windows returns a wall with ID 3 behind two panes of glass.
func windows() *collide.World {
	var w collide.World
	for i, layers := range []collide.Layers{Glass, Glass, 0} {
		b := collide.Body{Collider: collide.Box(geom.V3(0, 1, 1)), Transform: geom.At(geom.Vec3{X: float32(i + 1)}), Layers: layers, ID: uint64(i + 1)}
		if _, err := w.Add(b); err != nil {
			log.Fatal(err)
		}
	}
	w.Build()
	return &w
}

func ExampleCollector() {
	w, ray := windows(), collide.Ray{Direction: geom.V3(1, 0, 0), Length: 10}

	const shooter = 1
	var nearest collide.Hit
	err := w.Cast(ray, func(h collide.Hit) collide.Verdict {
		if h.ID == shooter {
			return collide.Continue
		}
		nearest = h
		return collide.Clip
	})
	fmt.Println(nearest.ID, err)
	// Output: 2 <nil>
}

func ExampleWorld_AppendOverlaps() {
	w := windows()
	bodies, err := w.AppendOverlaps(nil, geom.BoxOf(geom.V3(1.5, 0, 0), geom.V3(5, 1, 1)), Glass)
	fmt.Println(bodies, err)
	// Output: [2] <nil>
}

func ExampleWorld_ClosestBatch() {
	w := windows()
	rays := []collide.Ray{
		{Direction: geom.V3(1, 0, 0), Length: 10, Ignore: Glass},
		{Direction: geom.V3(0, 1, 0), Length: 10},
	}

	pool := jobs.NewPool(0)
	defer pool.Close()
	hits := make([]collide.Hit, len(rays))
	err := w.ClosestBatch(pool, rays, hits)
	fmt.Println(hits[0].Distance, hits[1].Body, err)
	// Output: 3 -1 <nil>
}

func ExampleBakeMesh() {
	vertices, indices := []geom.Vec3{{X: -1}, {Z: 2}, {X: 1}}, []uint32{0, 1, 2}

	ramp, err := collide.BakeMesh(vertices, indices)
	if err != nil {
		log.Fatal(err)
	}
	data := ramp.Mesh.Bytes() // write these to a file

	ref, err := blob.Load[collide.BakedMesh](data)
	if err != nil {
		log.Fatal(err)
	}
	loaded := collide.Collider{Kind: collide.KindMesh, Mesh: ref}
	fmt.Println(ref.Get().Len(), loaded.Bounds())
	// Output: 1 {{-1 0 0} {1 0 2}}
}

func ExampleMesh() {
	vertices, indices := []geom.Vec3{{X: -1}, {Z: 2}, {X: 1}}, []uint32{0, 1, 2}
	var w collide.World

	var cape collide.Mesh
	if err := cape.Build(vertices, indices); err != nil {
		log.Fatal(err)
	}
	if _, err := w.Add(collide.Body{Mesh: &cape, Transform: geom.IdentityTRS()}); err != nil {
		log.Fatal(err)
	}
	w.Build()

	vertices[1].Y = 2 // a new pose
	if err := cape.Refit(vertices, indices); err != nil {
		log.Fatal(err)
	}
	w.Refit()

	hit, _, err := w.Closest(collide.Ray{Origin: geom.V3(0, 5, 1), Direction: geom.V3(0, -1, 0), Length: 10})
	fmt.Println(hit.Triangle, hit.Distance, err)
	// Output: 0 4 <nil>
}

func ExampleWorld_Sweep() {
	var w collide.World
	if _, err := w.Add(collide.Body{Collider: collide.Plane(), Transform: geom.IdentityTRS()}); err != nil {
		log.Fatal(err)
	}
	w.Build()

	ball := collide.Probe{Shape: collide.Sphere(0.5), Position: geom.V3(0, 10, 0)}
	hit, ok, err := w.Sweep(ball, geom.V3(0, -10, 0))
	fmt.Println(hit.Distance, hit.Normal, ok, err)
	// Output: 0.95 {0 1 0} true <nil>
}

func ExampleWorld_SweepEach() {
	ball, passed := collide.Probe{Shape: collide.Sphere(0.25)}, 0
	err := windows().SweepEach(ball, geom.V3(2.5, 0, 0), func(collide.Hit) collide.Verdict {
		passed++
		return collide.Continue
	})
	fmt.Println(passed, err)
	// Output: 2 <nil>
}

func ExampleWorld_AppendTouching() {
	ball := collide.Probe{Shape: collide.Sphere(0.5), Position: geom.V3(1.25, 0, 0)}
	hits, err := windows().AppendTouching(nil, ball, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range hits {
		fmt.Printf("pane %d: a gap of %.2f\n", hit.ID, hit.Distance)
	}
	// Output:
	// pane 1: a gap of -0.25
	// pane 2: a gap of 0.25
}

func ExampleHull() {
	pyramid, err := collide.Hull([]geom.Vec3{{X: -1, Z: -1}, {X: 1, Z: -1}, {X: 1, Z: 1}, {X: -1, Z: 1}, {Y: 2}})
	if err != nil {
		log.Fatal(err)
	}
	var w collide.World
	if _, err := w.Add(collide.Body{Collider: pyramid, Transform: geom.IdentityTRS()}); err != nil {
		log.Fatal(err)
	}
	w.Build()

	hit, _, err := w.Closest(collide.Ray{Origin: geom.V3(0.5, 5, 0), Direction: geom.V3(0, -1, 0), Length: 10})
	fmt.Printf("%.2f %v\n", hit.Distance, err)
	// Output: 4.00 <nil>
}
