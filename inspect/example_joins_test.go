package inspect_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type (
	Badge  struct{ Number int }
	Guards struct{ ecs.Relation }
)

type RollCall struct {
	ecs.Query
	Post    ecs.Join[Guards, ecs.Query]
	ByBadge ecs.Index[Badge, int]
}

func (j *RollCall) Update() { j.ByBadge.Get(7) }

func ExampleDiagnostics_Indexes() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("roll call", &RollCall{})
	gate, guards := w.Spawn(), w.SpawnN(2, Badge{7})
	ecs.Relate(w, guards[0], gate, Guards{})

	d := inspect.Watch(w, inspect.Full)
	if err := w.Update(0); err != nil {
		panic(err)
	}
	for _, index := range d.Indexes() {
		fmt.Println(index.Key, "has", index.Entities, "entities and", index.Keys, "key")
	}
	for _, join := range d.Joins() {
		fmt.Println(join.Field, "matches", join.Matches)
	}
	// Output:
	// Badge.Number has 2 entities and 1 key
	// inspect_test.RollCall.Post matches 1
}
