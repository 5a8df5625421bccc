// Faults is a small game with four faults planted in it, for the inspector to find.
//
//	go run ./examples/faults                          print the findings
//	go run ./examples/faults -mended                  there are none
//	go run ./examples/faults -serve 127.0.0.1:8080    look for yourself
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

const step = time.Second / 60

var planted = []inspect.Fault{inspect.FeedbackLoop, inspect.PhantomWrite, inspect.FalseDependency, inspect.Fragmentation}

func main() {
	mended := flag.Bool("mended", false, "run the game without its faults")
	address := flag.String("serve", "", "run until interrupted, with the inspector at this `host:port`")
	flag.Parse()
	if err := run(*mended, *address); err != nil {
		log.Fatal(err)
	}
}

func run(mended bool, address string) error {
	var mends []inspect.Fault
	if mended {
		mends = planted
	}
	w := newGame(mends...)
	defer w.Close()
	if address != "" {
		return serve(w, address)
	}
	findings, err := diagnose(w)
	for _, f := range findings {
		fmt.Println(f)
		for _, line := range f.Lines {
			fmt.Println("\t" + line)
		}
	}
	fmt.Println(len(findings), "findings")
	return err
}

func diagnose(w *ecs.World) ([]inspect.Finding, error) {
	d := inspect.Watch(w, inspect.Full)
	for range 30 {
		if err := w.Update(step); err != nil {
			return nil, err
		}
	}
	return d.Findings(), nil
}

func serve(w *ecs.World, address string) error {
	inspect.Watch(w, inspect.Full)
	http.Handle("/inspect/", http.StripPrefix("/inspect", inspect.Handler(w, inspect.Editable())))
	go func() { log.Fatal(http.ListenAndServe(address, nil)) }()
	fmt.Printf("http://%s/inspect/\n", address)
	for range time.Tick(step) {
		if err := w.Update(step); err != nil {
			log.Print(err) // an edit may be the cause, and another can mend it
		}
	}
	return nil
}
