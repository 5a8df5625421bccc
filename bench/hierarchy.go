package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// benchHierarchy times the transform system on a million entities, in families of 16, as
// more and more of them stand still.
func benchHierarchy(b *bench) {
	const entities, family = 1 << 20, 16
	w := ecs.NewWorld()
	defer w.Close()
	transform.AddSystems(w.Root())
	roots := w.SpawnN(entities/family, transform.At(1, 0, 0), transform.World{})
	var leaf ecs.Entity
	for _, root := range roots {
		leaf = root
		for range family - 1 {
			leaf = w.Spawn(transform.At(1, 0, 0), transform.World{}, transform.Parent{Entity: leaf})
		}
	}
	all := ecs.NewQuery[struct {
		ecs.Query
		Local ecs.Write[transform.Local]
	}](w)
	update := func() { b.must(w.Update(0)) }

	// One at a time: alternating them would make the system plan afresh for each.
	b.measure(timing{name: "all-move", run: func() {
		for c := range all.Chunks() {
			all.Local.Write(c)
		}
		update()
	}})
	b.measure(timing{name: "one-moves", run: func() {
		ecs.Set(w, leaf, transform.At(2, 0, 0))
		update()
	}})
	prop := w.Spawn(transform.At(1, 0, 0), transform.World{}, transform.Parent{Entity: leaf})
	b.measure(timing{name: "one-replaced", run: func() {
		transform.Destroy(w, prop)
		prop = w.Spawn(transform.At(1, 0, 0), transform.World{}, transform.Parent{Entity: leaf})
		update()
	}})
	b.measure(timing{name: "idle", run: update})

	world, _ := ecs.Get[transform.World](w, prop)
	b.check(world.Translation() == geom.V3(family+2, 0, 0), "the prop is at %v", world.Translation())
}
