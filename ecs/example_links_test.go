package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

type Docked struct {
	ecs.Relation `ecs:"exclusive"`
	Bay          int
}

type CastOff struct {
	Link ecs.ObservedLink[Docked]
	Name ecs.Lookup[ecs.Name]
}

func (o *CastOff) Observe(c ecs.Chunk) {
	target, link := o.Link.Get()
	ship, _ := o.Name.Get(c.Entities()[0])
	station, _ := o.Name.Get(target) // still there
	fmt.Println(ship, "leaves bay", link.Bay, "of", station)
}

func ExampleOnUnrelate() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddObserver("cast off", ecs.OnUnrelate[Docked](), &CastOff{})
	tug, high, low := w.Spawn(ecs.Name("tug")), w.Spawn(ecs.Name("High")), w.Spawn(ecs.Name("Low"))
	ecs.Relate(w, tug, high, Docked{Bay: 1})
	ecs.Relate(w, tug, low, Docked{Bay: 2})
	w.Destroy(low)
	// Output:
	// tug leaves bay 1 of High
	// tug leaves bay 2 of Low
}

type Moor struct{ Cmd ecs.Commands }

func (o *Moor) Observe(c ecs.Chunk) { ecs.Remove[Velocity](o.Cmd, c.Entities()[0]) }

func ExampleOnRelate() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddObserver("moor", ecs.OnRelate[Docked](), &Moor{})
	tug := w.Spawn(Velocity{X: 1})
	ecs.Relate(w, tug, w.Spawn(), Docked{})
	fmt.Println(ecs.Has[Velocity](w, tug))
	// Output: false
}
