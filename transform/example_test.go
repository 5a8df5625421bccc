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
