package transform_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/transform"
)

func Example() {
	w := ecs.NewWorld()
	defer w.Close()
	transform.AddSystems(w.Root())

	ship := w.Spawn(transform.At(10, 0, 0), transform.World{})
	turret := w.Spawn(transform.At(0, 2, 0), transform.World{}, transform.Parent{Entity: ship})
	if err := w.Update(time.Second / 60); err != nil {
		panic(err)
	}
	world, _ := ecs.Get[transform.World](w, turret)
	fmt.Println(world.Translation())

	transform.Destroy(w, ship)
	fmt.Println(w.Alive(turret))
	// Output:
	// {10 2 0}
	// false
}

func ExampleInterpolated() {
	w := ecs.NewWorld()
	defer w.Close()
	var puck ecs.Entity
	slide := func(w *ecs.World) {
		local, _ := ecs.Get[transform.Local](w, puck)
		local.Translation.X++
		ecs.Set(w, puck, local)
	}

	fixed := w.AddGroup("fixed", ecs.FixedStep(20*time.Millisecond, 4))
	fixed.AddSystem("slide", slide)
	transform.AddInterpolatedSystems(w.Root(), fixed) // in place of AddSystems
	puck = w.Spawn(transform.At(0, 0, 0), transform.World{}, transform.Interpolated{})

	if err := w.Update(65 * time.Millisecond); err != nil { // three steps and a quarter
		panic(err)
	}
	local, _ := ecs.Get[transform.Local](w, puck)
	world, _ := ecs.Get[transform.World](w, puck)
	fmt.Println(local.Translation.X, world.Translation().X)
	// Output: 3 2.25
}
