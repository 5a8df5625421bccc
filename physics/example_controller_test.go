package physics_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// Input is what the player holds.
type Input struct {
	Stick geom.Vec3
	Jump  bool
}

// Steer passes the input on to the character.
type Steer struct {
	ecs.Query
	Controller ecs.Write[physics.Controller]
	Input      ecs.ReadRes[Input]
}

func (j *Steer) Update() {
	input := j.Input.Get()
	for c := range ecs.Each(j.Controller) {
		c.Walk = input.Stick.Scale(4)
		if input.Jump && c.Ground != 0 {
			c.Velocity.Y = 5
		}
	}
}

func ExampleController() {
	w := ecs.NewWorld()
	defer w.Close()
	fixed := w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4))
	fixed.AddSystem("steer", &Steer{})
	physics.AddSystems(fixed)

	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})
	w.Spawn(transform.At(6, 0, 0), physics.Collider{Shape: collide.Box(geom.V3(4, 0.2, 4))}) // a kerb
	hero := w.Spawn(
		transform.At(0, 0.9, 0),
		physics.Collider{Shape: collide.Capsule(0.4, 0.5)},
		physics.Kinematic{},
		physics.Controller{StepHeight: 0.3, Push: 400},
	)

	ecs.Resource[Input](w).Stick.X = 1
	runFor(w, 1)
	local, _ := ecs.Get[transform.Local](w, hero)
	fmt.Printf("%.1f\n", local.Translation)
	// Output: {4.0 1.1 0.0}
}
