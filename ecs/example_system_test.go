package ecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
)

type Fuel struct{ Litres float64 }

type Burn struct {
	ecs.Query
	Fuel ecs.Write[Fuel]
	Time ecs.Time
}

func (j *Burn) Update() {
	for fuel := range ecs.Each(j.Fuel) {
		fuel.Litres -= j.Time.Delta()
	}
}

type Gauge struct {
	ecs.Query
	Fuel ecs.Read[Fuel]
	Time ecs.Time
}

func (j *Gauge) Update() {
	for fuel := range ecs.Each(j.Fuel) {
		fmt.Println(fuel.Litres, "litres, alpha", j.Time.Alpha())
	}
}

func ExampleSystem() {
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Fuel{10})

	display := w.AddSystem("display", &Gauge{})
	engine := w.AddSystem("engine", &Burn{})
	if err := engine.Before(display); err != nil {
		log.Panic(err) // a cycle
	}
	engine.Require(ecs.NewQuery[Gauge](w)) // only while something has fuel

	if err := w.Update(time.Second); err != nil {
		log.Panic(err)
	}
	// Output: 9 litres, alpha 0
}

func ExampleWorld_Graph() {
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Fuel{10})
	w.AddSystem("engine", &Burn{})
	w.AddSystem("display", &Gauge{})

	for _, edge := range w.Graph() {
		why := edge.Reasons[0]
		fmt.Println(edge.To.System, "waits for", edge.From.System, "over", why.Data, "in", why.Archetype)
	}
	// Output: display waits for engine over Fuel in [Fuel]
}

func ExampleGroup() {
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Fuel{10})

	simulation := w.AddGroup("simulation", ecs.FixedStep(250*time.Millisecond, 8))
	simulation.AddSystem("engine", &Burn{})
	drawing := w.AddGroup("drawing", ecs.Manual())
	drawing.AddSystem("display", &Gauge{})

	if err := w.Update(600 * time.Millisecond); err != nil { // two steps, and 0.4 of a third
		log.Panic(err)
	}
	if err := drawing.Update(0); err != nil {
		log.Panic(err)
	}
	// Output: 9.5 litres, alpha 0.4
}

type FuelLost struct{ Litres float64 }

type Leak struct {
	ecs.Query
	Fuel  ecs.Write[Fuel]
	Rand  ecs.Rand
	Parts ecs.Reduce[float64]
	Lost  ecs.WriteRes[FuelLost]
}

func (j *Leak) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	fuel, part := j.Fuel.Write(c), j.Parts.For(c)
	for i, e := range rows.In(c) {
		drop := j.Rand.For(e).Float64()
		fuel[i].Litres -= drop
		*part += drop
	}
}

func (j *Leak) EndParallel() {
	for part := range j.Parts.All() {
		j.Lost.Get().Litres += part
	}
}

func ExampleReduce() {
	lost := func(workers int) float64 {
		w := ecs.NewWorld(ecs.Workers(workers), ecs.Seed(7))
		defer w.Close()
		w.SpawnN(10_000, Fuel{10})
		w.AddSystem("leak", &Leak{})
		if err := w.Update(time.Second); err != nil {
			log.Panic(err)
		}
		return ecs.Resource[FuelLost](w).Litres
	}
	fmt.Printf("about %.1g litres, the same on 8 workers: %v\n", lost(1), lost(1) == lost(8))
	// Output: about 5e+03 litres, the same on 8 workers: true
}

func ExampleUpdateAll() {
	pool := jobs.NewPool(0)
	defer pool.Close()

	rooms := make([]*ecs.World, 16)
	for i := range rooms {
		rooms[i] = ecs.NewWorld(ecs.Workers(1)) // or ecs.SharedPool(pool), to be parallel inside too
		defer rooms[i].Close()
		rooms[i].AddSystem("engine", &Burn{})
	}
	ship := rooms[0].Spawn(Fuel{10})

	if err := ecs.UpdateAll(pool, time.Second, rooms...); err != nil {
		log.Panic(err)
	}
	remap, err := rooms[1].Import(rooms[0], ship)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(ecs.Get[Fuel](rooms[1], remap(ship)))
	// Output: {9} true
}
