package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleRows() {
	type Fuse struct {
		ecs.Enableable
		Left int
	}
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Fuse{Left: 1})
	w.Spawn(Fuse{Left: 5})
	w.Spawn(ecs.Off(Fuse{Left: 1}))

	q := ecs.NewQuery[struct {
		ecs.Query
		Fuse ecs.Write[Fuse]
	}](w)
	for c, rows := range q.Rows() {
		fuses := q.Fuse.Write(c)
		var spent ecs.Rows
		for i := range rows.In(c) {
			fuses[i].Left--
			if fuses[i].Left == 0 {
				spent.Add(i)
			}
		}
		q.Fuse.SetEnabledRows(c, spent, false)
		fmt.Println(rows.Len(), "of", c.Len(), "were lit")
		fmt.Println("row 1 still is:", q.Fuse.Enabled(c).Has(1))
	}
	// Output:
	// 2 of 3 were lit
	// row 1 still is: true
}

func ExampleOff() {
	w := ecs.NewWorld()
	defer w.Close()
	e := w.Spawn(Position{}, ecs.Off(Frozen{}))
	fmt.Println(ecs.Has[Frozen](w, e), ecs.IsEnabled[Frozen](w, e))
	// Output: true false
}

func ExampleOptional() {
	type Shield struct {
		ecs.Enableable
		Charge int
	}
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Position{}, Shield{Charge: 5})
	w.Spawn(Position{}, ecs.Off(Shield{Charge: 5}))
	w.Spawn(Position{})

	q := ecs.NewQuery[struct {
		ecs.Query
		_      ecs.With[Position]
		Shield ecs.Write[Shield] `ecs:"optional"`
	}](w)
	for c, rows := range q.Rows() {
		shields := q.Shield.WriteOptional(c)
		for i := range rows.In(c) {
			if shield := shields.At(i); shield != nil {
				shield.Charge++
			}
		}
	}
	for c, rows := range q.Rows() {
		shields := q.Shield.ReadOptional(c) // marks no change
		for i, entity := range rows.In(c) {
			if shield := shields.At(i); shield != nil {
				fmt.Println(entity, "has", shield.Charge)
			}
		}
	}
	// Output: 0:1 has 6
}

func ExampleLookupBuffer() {
	type Stop struct {
		ecs.Element
		ecs.Enableable
		X float64
	}
	w := ecs.NewWorld()
	defer w.Close()
	route := w.Spawn([]Stop{{X: 1}, {X: 4}})

	anywhere := ecs.NewQuery[struct {
		ecs.Query
		Stops ecs.LookupBuffer[Stop] // does not narrow what the query matches
	}](w)
	stops, _ := anywhere.Stops.Get(route)
	fmt.Println(len(stops), anywhere.Stops.IsEnabled(route))

	routes := ecs.NewQuery[struct {
		ecs.Query
		Stops ecs.WriteBuffer[Stop]
	}](w)
	for c, rows := range routes.Rows() {
		routes.Stops.SetEnabledRows(c, rows, false)
	}
	fmt.Println(anywhere.Stops.IsEnabled(route))
	// Output:
	// 2 true
	// false
}
