package physics_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func runFor(w *ecs.World, seconds int) {
	for range 60 * seconds {
		if err := w.Update(time.Second / 60); err != nil {
			log.Panic(err)
		}
	}
}

func Example() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4)))

	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})
	crate := w.Spawn(
		transform.At(0, 3, 0),
		physics.Collider{Shape: collide.Box(geom.V3(0.5, 0.5, 0.5))},
		physics.Dynamic{Mass: 20},
	)
	runFor(w, 2)

	local, _ := ecs.Get[transform.Local](w, crate)
	body, _ := ecs.Get[physics.Dynamic](w, crate)
	fmt.Printf("y = %.2f, asleep: %v\n", local.Translation.Y, body.Asleep)
	// Output: y = 0.50, asleep: true
}

func ExampleJoint() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4)))

	hatch := w.Spawn(
		transform.At(0, 2, 0.5),
		physics.Collider{Shape: collide.Box(geom.V3(0.5, 0.02, 0.5))},
		physics.Dynamic{Mass: 10},
	)
	w.Spawn(physics.Joint{
		Kind:   physics.Hinge,
		FrameA: physics.Frame{Position: geom.V3(0, 2, 0)}, // A is zero: the world
		B:      hatch,
		FrameB: physics.Frame{Position: geom.V3(0, 0, -0.5)},
		Twist:  physics.Limit{Min: 0, Max: 0.8},
	})
	runFor(w, 2)

	local, _ := ecs.Get[transform.Local](w, hatch)
	fmt.Printf("open by %.2f\n", local.Rotation.Angle())
	// Output: open by 0.80
}

// Shoot pushes the first body in the line of fire.
type Shoot struct {
	ecs.Query
	Body    ecs.Write[physics.Dynamic]
	Physics ecs.ReadRes[physics.World]
}

func (s *Shoot) Update() error {
	ray := collide.Ray{Origin: geom.V3(-10, 0, 0), Direction: geom.V3(1, 0, 0), Length: 100}
	hit, ok, err := s.Physics.Get().Closest(ray)
	if body := s.Body.Ref(hit.Entity); ok && body != nil {
		body.Impulse = body.Impulse.AddScaled(ray.Direction, 5)
	}
	return err
}

func ExampleWorld() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4)))
	gun := w.AddSystem("shoot", &Shoot{})
	ecs.Resource[physics.World](w).Gravity = geom.Vec3{}

	target := w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Sphere(1)}, physics.Dynamic{Mass: 2})
	if err := w.Update(time.Second / 60); err != nil {
		log.Panic(err)
	}
	gun.SetEnabled(false)
	runFor(w, 1)

	body, _ := ecs.Get[physics.Dynamic](w, target)
	fmt.Println(body.Velocity.X, "m/s")
	// Output: 2.5 m/s
}

func ExampleRagdoll() {
	w := ecs.NewWorld()
	defer w.Close()
	fixed := w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4))
	anim.AddSystems(fixed)
	physics.AddSystems(fixed)
	physics.AddRagdollSystems(fixed)
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	prefab, err := gltf.Bake(w, model)
	if err != nil {
		log.Panic(err)
	}
	limbs, err := physics.FitLimbs(w, prefab)
	if err != nil {
		log.Panic(err)
	}
	ecs.SetBuffer(w, prefab, limbs...)

	guard := w.Instantiate(prefab)
	ecs.Add(w, guard, physics.Ragdoll{Drive: 1}) // holds the pose of its animation

	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})
	upright := func() bool {
		chestHigh := collide.Ray{Origin: geom.V3(0, 1.4, 5), Direction: geom.V3(0, 0, -1), Length: 10}
		hit, _, _ := ecs.Resource[physics.World](w).Closest(chestHigh)
		part, _ := ecs.Get[physics.Part](w, hit.Entity)
		return part.Character == guard
	}
	runFor(w, 1)
	fmt.Println("upright:", upright())

	ecs.Set(w, guard, physics.Ragdoll{}) // goes limp
	runFor(w, 2)
	fmt.Println("upright:", upright())
	// Output:
	// upright: true
	// upright: false
}

// Shatter destroys the monitored things that land hard.
type Shatter struct {
	Contacts ecs.Receive[physics.ContactEvent]
	Cmd      ecs.Commands
}

func (s *Shatter) Update() {
	for _, e := range s.Contacts.All() {
		if e.Phase == physics.Began && e.Impulse > 50 {
			s.Cmd.Destroy(e.A)
		}
	}
}

func ExampleMonitor() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())
	w.AddSystem("shatter", &Shatter{})
	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})

	vase := physics.Collider{Shape: collide.Sphere(0.2)}
	low := w.Spawn(transform.At(0, 0.5, 0), vase, physics.Dynamic{Mass: 10}, physics.Monitor{})
	high := w.Spawn(transform.At(1, 4, 0), vase, physics.Dynamic{Mass: 10}, physics.Monitor{})
	runFor(w, 2)
	fmt.Println(w.Alive(low), w.Alive(high))
	// Output: true false
}

func ExampleWorld_BodyOf() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())
	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})

	table := w.Spawn(transform.At(0, 1, 0), physics.Collider{Shape: collide.Box(geom.V3(1, 0.05, 1))}, physics.Dynamic{Mass: 20})
	w.Spawn(transform.At(0, -0.5, 0), transform.Parent{Entity: table}, physics.Collider{Shape: collide.Box(geom.V3(0.2, 0.5, 0.2))})
	runFor(w, 1)

	bodies := ecs.Resource[physics.World](w)
	leg, _, _ := bodies.Closest(collide.Ray{Origin: geom.V3(-5, 0.5, 0), Direction: geom.V3(1, 0, 0), Length: 10})
	fmt.Println(leg.Entity == table, bodies.BodyOf(leg.Entity) == table)
	// Output: false true
}

func ExampleLock() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())

	flat := physics.Lock{Move: physics.AxisZ, Turn: physics.AxisX | physics.AxisY}
	ball := w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Sphere(1)}, physics.Dynamic{Velocity: geom.V3(2, 0, 2)}, flat)
	runFor(w, 1)
	local, _ := ecs.Get[transform.Local](w, ball)
	fmt.Printf("x = %.1f, z = %.1f\n", local.Translation.X, local.Translation.Z)
	// Output: x = 2.0, z = 0.0
}

// Turnstile reports what passes through the triggers.
type Turnstile struct {
	Events ecs.Receive[physics.TriggerEvent]
}

func (t *Turnstile) Update() {
	for _, e := range t.Events.All() {
		fmt.Println(e.Other, "is in", e.Trigger, e.Phase == physics.Began)
	}
}

func ExampleTrigger() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())
	w.AddSystem("turnstile", &Turnstile{})

	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Box(geom.V3(1, 0.5, 1))}, physics.Trigger{})
	w.Spawn(transform.At(0, 2, 0), physics.Collider{Shape: collide.Sphere(0.2)}, physics.Dynamic{})
	runFor(w, 1)
	// Output:
	// 1:1 is in 0:1 true
	// 1:1 is in 0:1 false
}

func ExampleWorld_Sweep() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())
	floor := w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})
	runFor(w, 1) // queries see the last step

	bodies := ecs.Resource[physics.World](w)
	ball := collide.Probe{Shape: collide.Sphere(0.5), Position: geom.V3(0, 2, 0)}
	hit, _, err := bodies.Sweep(ball, geom.V3(0, -2, 0))
	fmt.Printf("%v after %.2f of the move, %v\n", hit.Entity == floor, hit.Distance, err)

	near, err := bodies.AppendTouching(nil, ball, 2)
	fmt.Printf("%v at a gap of %.2f, %v\n", near[0].Entity == floor, near[0].Distance, err)
	// Output:
	// true after 0.75 of the move, <nil>
	// true at a gap of 1.50, <nil>
}

func ExampleRagdollBlend() {
	w := ecs.NewWorld()
	defer w.Close()
	physics.AddSystems(w.Root())
	physics.AddRagdollSystems(w.Root())
	transform.AddSystems(w.Root())
	w.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()})

	dummy := w.Spawn(transform.At(0, 0, 0), transform.World{}, physics.Ragdoll{}, physics.RagdollMass{Total: 70})
	hips := w.Spawn(transform.At(0, 1, 0), transform.World{}, transform.Parent{Entity: dummy})
	ecs.SetBuffer(w, dummy, physics.Limb{Bone: hips, Collider: physics.Collider{Shape: collide.Sphere(0.2)}, Mass: 1})
	for _, amount := range []float32{0, 0.5, 1} {
		ecs.Add(w, dummy, physics.RagdollBlend{Amount: amount})
		runFor(w, 1)
		local, _ := ecs.Get[transform.Local](w, hips)
		fmt.Printf("%.1f\n", local.Translation.Y)
	}
	// Output:
	// 0.2
	// 0.6
	// 1.0
}
