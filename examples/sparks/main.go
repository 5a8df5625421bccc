// Sparks shows loops that cmd/weftvec has compiled to vector instructions: one that
// moves things, and one with enabled bits, random numbers and a list of results.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/twin"
)

// newWorld returns so many sparks, of which about half are burning.
func newWorld(sparks int) *ecs.World {
	w, random := ecs.NewWorld(), ecs.NewRandom(1)
	for range sparks {
		e := w.Spawn(Position{}, Velocity{geom.V3(random.Float32(), 5, random.Float32())}, Burning{Fuel: 30})
		ecs.SetEnabled[Burning](w, e, random.IntN(2) == 0)
	}
	return w
}

func main() {
	w := newWorld(100_000)
	defer w.Close()
	w.AddSystem("sparks", &Fall{}, &Burn{})
	for range 60 {
		if err := w.Update(time.Second / 60); err != nil {
			log.Panic(err)
		}
	}
	fmt.Printf("%d sparks are left, hash %016x, with %d lanes\n", w.Len(), w.Hash(), twin.Lanes())
}
