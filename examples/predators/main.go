// Predators is a seeded model of sheep, wolves and grass, with births and
// deaths recorded from parallel jobs. It prints the populations as CSV. A seed
// gives one history for any number of workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
)

func main() {
	seed := flag.Uint64("seed", 1, "seed of the random streams")
	side := flag.Int("side", 150, "width and height of the meadow")
	ticks := flag.Int("ticks", 500, "steps to run")
	workers := flag.Int("workers", 0, "goroutines to run on; 0 means one a core")
	flag.Parse()
	if *side < 1 || *ticks < 0 || *workers < 0 {
		log.Fatal("predators: --side must be positive, and --ticks and --workers not negative")
	}

	w := newModel(*side, ecs.Seed(*seed), ecs.Workers(*workers))
	defer w.Close()
	sheep, wolves := ecs.Resource[Books[Sheep]](w), ecs.Resource[Books[Wolf]](w)
	fmt.Println("tick,sheep,born,starved,eaten,wolves,born,starved")
	for range *ticks {
		if err := w.Update(time.Second); err != nil {
			log.Panic(err)
		}
		fmt.Printf("%d,%d,%d,%d,%d,%d,%d,%d\n", w.Tick(),
			sheep.Alive, sheep.Born, sheep.Starved, sheep.Eaten, wolves.Alive, wolves.Born, wolves.Starved)
	}
}
