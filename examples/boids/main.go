// Boids flies a flock on a torus. A parallel job steers each bird by its
// neighbours. The result is the same for any number of workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
)

func main() {
	birds := flag.Int("birds", 5000, "size of the flock")
	frames := flag.Int("frames", 600, "frames to run, at 60 a second")
	workers := flag.Int("workers", 0, "goroutines to run on; 0 means one a core")
	flag.Parse()
	if *birds < 1 || *frames < 1 || *workers < 0 {
		log.Fatal("boids: --birds and --frames must be positive, and --workers not negative")
	}

	w := newFlock(*birds, *workers)
	defer w.Close()
	start := time.Now()
	for frame := range *frames {
		if err := w.Update(time.Second / 60); err != nil {
			log.Panic(err)
		}
		if frame%60 == 0 {
			fmt.Printf("frame %4d: alignment %.2f\n", frame, ecs.Resource[Stats](w).Alignment)
		}
	}
	fmt.Printf("%v a frame, hash %016x\n", time.Since(start)/time.Duration(*frames), w.Hash())
}
