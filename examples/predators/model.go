package main

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// The components.
type (
	// Place is a square of the meadow.
	Place struct{ X, Y int32 }
	// Energy falls by one a tick. An animal starves at zero.
	Energy struct{ Left int32 }
	// Sheep eat grass.
	Sheep struct{}
	// Wolf eats sheep.
	Wolf struct{}
)

// Animal is all the components of one.
type Animal[Species any] struct {
	Place   Place
	Energy  Energy
	Species Species
}

// Meadow is a resource: a square torus of grass.
type Meadow struct {
	Side    int32
	GreenAt []uint64 // the tick at which each square has grass again
}

func (m *Meadow) index(p Place) int32 { return p.Y*m.Side + p.X }

// Books is a resource that counts one species. Alive is counted, not derived,
// and equals Founders + Born - Starved - Eaten after each update.
type Books[Species any] struct{ Founders, Born, Starved, Eaten, Alive int }

// types names all that a checkpoint of the model holds. A resource that is left out would not be saved.
var types = scene.Types{
	"predators.Place": Place{}, "predators.Energy": Energy{}, "predators.Sheep": Sheep{}, "predators.Wolf": Wolf{},
	"predators.Meadow": Meadow{}, "predators.SheepBooks": Books[Sheep]{}, "predators.WolfBooks": Books[Wolf]{},
}

const (
	regrowth    = 25 // ticks
	grassEnergy = 4
	sheepEnergy = 30
)

func newModel(side int, options ...ecs.Option) *ecs.World {
	w := ecs.NewWorld(options...)
	meadow, random := Meadow{int32(side), make([]uint64, side*side)}, ecs.NewRandom(0)
	for i := range meadow.GreenAt {
		meadow.GreenAt[i] = uint64(max(0, random.IntN(2*regrowth)-regrowth))
	}
	*ecs.Resource[Meadow](w) = meadow
	found[Sheep](w, side*side/16, side, random)
	found[Wolf](w, side*side/50, side, random)

	w.AddSystem("wander", &Wander{})
	w.AddSystem("feed", &Graze{}, &Hunt{})
	w.AddSync() // the eaten are gone, so they can neither starve nor breed
	w.AddSystem("live", &Live[Sheep]{Fertility: 0.04}, &Live[Wolf]{Fertility: 0.05})
	w.AddSync()
	w.AddSystem("census", &Census[Sheep]{}, &Census[Wolf]{})
	return w
}

func found[Species any](w *ecs.World, n, side int, random *ecs.Random) {
	ecs.Resource[Books[Species]](w).Founders = n
	ecs.NewArchetype[Animal[Species]](w).SpawnFunc(w, n, func(_ int, a *Animal[Species]) {
		a.Place = Place{int32(random.IntN(side)), int32(random.IntN(side))}
		a.Energy.Left = int32(1 + random.IntN(sheepEnergy))
	})
}
