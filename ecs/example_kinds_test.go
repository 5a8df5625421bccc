package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleEnableable() {
	type Burning struct {
		ecs.Enableable
		Damage int
	}
	w := ecs.NewWorld()
	defer w.Close()
	torch := w.Spawn(Burning{Damage: 3})
	ecs.SetEnabled[Burning](w, torch, false) // no row moves
	fmt.Println(ecs.Has[Burning](w, torch), ecs.IsEnabled[Burning](w, torch))
	// Output: true false
}

func ExampleShared() {
	type Material struct {
		ecs.Shared
		Name string
	}
	type Batches struct {
		ecs.Query
		Material ecs.ReadShared[Material]
	}
	w := ecs.NewWorld()
	defer w.Close()
	w.SpawnN(3, Material{Name: "stone"})
	w.SpawnN(2, Material{Name: "glass"})
	q := ecs.NewQuery[Batches](w)
	for material := range q.Material.Values() {
		q.Material.Only(material)
		fmt.Println(material.Name, q.Count())
	}
	// Output:
	// stone 3
	// glass 2
}

func ExampleElement() {
	type Waypoint struct {
		ecs.Element `ecs:"inline=8"`
		X, Y        float32
	}
	type Routes struct {
		ecs.Query
		Route ecs.WriteBuffer[Waypoint]
	}
	w := ecs.NewWorld()
	defer w.Close()
	guard := w.Spawn([]Waypoint{{X: 1}, {X: 2}})
	ecs.Append(w, guard, Waypoint{X: 3})
	q := ecs.NewQuery[Routes](w)
	for c := range q.Chunks() {
		for i := range c.Len() {
			q.Route.At(c, i).Remove(0)
		}
	}
	fmt.Println(ecs.Elements[Waypoint](w, guard)[0].X)
	// Output: 2
}

type Voice struct {
	ecs.Cleanup
	Channel int
}

type Silence struct {
	ecs.Query
	Voice ecs.Read[Voice]
	_     ecs.With[ecs.Destroyed]
	Cmd   ecs.Commands
}

func (s *Silence) Update() {
	for voice := range ecs.Each(s.Voice) {
		fmt.Println("stop channel", voice.Channel)
	}
	ecs.RemoveAll[Voice](s.Cmd, s) // now they can go
}

func ExampleCleanup() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("silence", &Silence{})
	siren := w.Spawn(Position{}, Voice{Channel: 7})
	w.Destroy(siren)
	fmt.Println(w.Alive(siren))
	_ = w.Update(0)
	fmt.Println(w.Alive(siren))
	// Output:
	// true
	// stop channel 7
	// false
}

func ExampleWorld_Instantiate() {
	type Turret struct{ Hull ecs.Entity }
	w := ecs.NewWorld()
	defer w.Close()
	hull := w.Spawn(ecs.Prefab{}, ecs.Name("tank"), Position{})
	turret := w.Spawn(ecs.Prefab{}, Turret{Hull: hull})
	ecs.Append(w, hull, ecs.Linked{Entity: turret})
	ecs.Append(w, hull, ecs.Export{Entity: turret})

	tank := w.Instantiate(hull)
	gun := ecs.Elements[ecs.Export](w, tank)[0].Entity
	mount, _ := ecs.Get[Turret](w, gun)
	fmt.Println(mount.Hull == tank) // true
	w.Destroy(tank)
	fmt.Println(w.Alive(gun)) // false
	// Output:
	// true
	// false
}

type Gravity struct{ Y float64 }

type Fall struct {
	ecs.Query
	Vel     ecs.Write[Velocity]
	Gravity ecs.ReadRes[Gravity]
}

func (f *Fall) Update() {
	for vel := range ecs.Each(f.Vel) {
		vel.Y += f.Gravity.Get().Y
	}
}

func ExampleResource() {
	w := ecs.NewWorld()
	defer w.Close()
	ecs.Resource[Gravity](w).Y = -10
	w.AddSystem("fall", &Fall{})
	apple := w.Spawn(Velocity{})
	_ = w.Update(0)
	fmt.Println(ecs.Get[Velocity](w, apple))
	// Output: {0 -10} true
}
