// Predators is a seeded model of sheep, wolves and grass, with births and
// deaths recorded from parallel jobs. It prints the populations as CSV. A seed
// gives one history for any number of workers, and wherever the run is stopped and resumed:
//
//	predators -ticks 300 -checkpoint run.ckpt >first.csv
//	predators -ticks 500 -resume run.ckpt >rest.csv
package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type options struct {
	seed, ticks, every uint64
	side, workers      int
	checkpoint, resume string
}

func main() {
	log.SetFlags(0)
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the random streams")
	flag.IntVar(&o.side, "side", 150, "width and height of the meadow")
	flag.Uint64Var(&o.ticks, "ticks", 500, "the tick to run up to")
	flag.IntVar(&o.workers, "workers", 0, "goroutines to run on; 0 means one a core")
	flag.StringVar(&o.checkpoint, "checkpoint", "", "a file to save the run in, now and then and at the end")
	flag.Uint64Var(&o.every, "every", 100, "ticks from one checkpoint to the next")
	flag.StringVar(&o.resume, "resume", "", "a checkpoint to go on from, with its seed and meadow")
	flag.Parse()
	if o.side < 1 || o.every < 1 || o.workers < 0 {
		log.Fatal("predators: --side and --every must be positive, and --workers not negative")
	}
	if err := run(o, os.Stdout); err != nil {
		log.Fatal("predators: ", err)
	}
}

func run(o options, out io.Writer) error {
	w := newModel(o.side, ecs.Seed(o.seed), ecs.Workers(o.workers))
	defer w.Close()
	if o.resume != "" {
		if err := scene.LoadCheckpoint(o.resume, w, types); err != nil {
			return err
		}
	}
	table := csv.NewWriter(out)
	_ = table.Write([]string{"tick", "sheep", "sheep_born", "sheep_starved", "sheep_eaten", "wolves", "wolves_born", "wolves_starved"})
	for w.Tick() < o.ticks {
		if err := w.Update(time.Second); err != nil {
			return err
		}
		_ = table.Write(statistics(w)) // the writer keeps its error
		if o.checkpoint == "" || w.Tick()%o.every != 0 && w.Tick() != o.ticks {
			continue
		}
		table.Flush() // so that no row before a checkpoint is lost
		if err := scene.SaveCheckpoint(o.checkpoint, w, types); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

func statistics(w *ecs.World) []string {
	sheep, wolves := ecs.Resource[Books[Sheep]](w), ecs.Resource[Books[Wolf]](w)
	row := []string{fmt.Sprint(w.Tick())}
	for _, n := range []int{sheep.Alive, sheep.Born, sheep.Starved, sheep.Eaten, wolves.Alive, wolves.Born, wolves.Starved} {
		row = append(row, strconv.Itoa(n))
	}
	return row
}
