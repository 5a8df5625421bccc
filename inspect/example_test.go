package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"path"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

// Drag writes every velocity, even those that are zero.
type Drag struct {
	ecs.Query
	Vel ecs.Write[Velocity]
}

func (d *Drag) Update() {
	for vel := range ecs.Each(d.Vel) {
		vel.X *= 0.99
	}
}

// Trail should have nothing to do while nothing moves.
type Trail struct {
	ecs.Query
	_ ecs.Changed[Velocity]
}

func (*Trail) Update() {}

func ExampleDiagnostics() {
	w := ecs.NewWorld()
	defer w.Close()
	w.SpawnN(1000, Velocity{})
	w.AddSystem("drag", &Drag{})
	w.AddSystem("trail", &Trail{})

	d := inspect.Watch(w, inspect.Full)
	for range 10 {
		if err := w.Update(time.Second / 60); err != nil {
			panic(err)
		}
	}
	wakes, err := d.WhyRan("trail")
	if err != nil {
		panic(err)
	}
	for _, wake := range wakes {
		fmt.Println(len(wake.Chunks), "chunks:", wake.Component, wake.Cause, "by", wake.Writer, "at", path.Base(wake.Line))
	}
	for _, finding := range d.Findings() {
		fmt.Println(finding.Fault, finding.Systems, finding.Components)
	}
	// Output:
	// 4 chunks: Velocity written by drag at example_test.go:21
	// phantom write [drag] [Velocity]
}

func ExampleHandler() {
	w := ecs.NewWorld()
	defer w.Close()

	http.Handle("/inspect/", http.StripPrefix("/inspect", inspect.Handler(w)))
	go func() { log.Print(http.ListenAndServe("127.0.0.1:8080", nil)) }()

	for range time.Tick(time.Second / 60) {
		if err := w.Update(time.Second / 60); err != nil {
			log.Print(err)
		}
	}
}
