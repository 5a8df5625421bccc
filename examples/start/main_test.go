package main

import (
	"testing"
	"time"

	"github.com/weft/weft/ecs/ecstest"
)

func Example() {
	main()
	// Output: 1001 entities; the rocket is at 3.0, 4.0
}

func TestSparksGoOut(t *testing.T) {
	w := ecstest.NewWorld(t)
	w.AddSystem("burn", &Burn{})
	spark := w.Spawn(Life{Seconds: 1})
	if err := w.Update(time.Second); err != nil {
		t.Fatal(err)
	}
	if w.Alive(spark) {
		t.Error("the spark outlived its life")
	}
}
