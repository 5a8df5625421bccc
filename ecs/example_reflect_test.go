package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleComponent_Add() {
	w := ecs.NewWorld()
	defer w.Close()
	e := w.Spawn()
	cursed, err := w.Define("mod.Cursed", "struct{ ecs.Enableable; Turns int32 }")
	if err != nil {
		panic(err)
	}

	if err := cursed.Add(w, e, cursed.New()); err != nil {
		panic(err)
	}
	cursed.SetEnabled(w, e, false)
	fmt.Println(cursed.Has(w, e), cursed.IsEnabled(w, e))
	cursed.Remove(w, e)
	fmt.Println(cursed.Has(w, e))
	// Output:
	// true false
	// false
}

func ExampleWorld_ComponentTypes() {
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Position{}, Velocity{})
	for _, component := range w.ComponentTypes() {
		if component.Type().PkgPath() != "github.com/weft/weft/ecs" {
			fmt.Println(component.Name(), "has", component.Type().NumField(), "fields")
		}
	}
	// Output:
	// Position has 2 fields
	// Velocity has 2 fields
}

func ExampleColumn() {
	w := ecs.NewWorld()
	defer w.Close()
	mage, _ := w.Define("mod.Mage", "struct{}")
	mana, _ := w.Define("mod.Mana", "struct{ ecs.Enableable; Left float32 }")
	w.Spawn(mage.New().Interface(), mana.New().Interface())
	w.Spawn(mage.New().Interface())

	var terms ecs.Terms
	terms.With(mage)
	column := terms.Write(mana, "optional")
	full := mana.New()
	full.FieldByName("Left").SetFloat(100)
	for c := range terms.NewQuery(w).Chunks() {
		if !column.Has(c) {
			continue
		}
		if err := column.Set(c, 0, full); err != nil {
			panic(err)
		}
		column.SetEnabled(c, 0, false)
		fmt.Println(column.Read(c).Index(0).FieldByName("Left"), column.IsEnabled(c, 0))
	}
	// Output: 100 false
}

// Tally counts the entities that pass its terms.
type Tally struct {
	ecs.Query
	Terms  ecs.Terms
	passed int
}

func (j *Tally) Update() { j.passed = j.Count() }

func ExampleTerms_Changed() {
	w := ecs.NewWorld()
	defer w.Close()
	mana, _ := w.Define("mod.Mana", "struct{ ecs.Tracked; Left float32 }")
	var byChunk, byEntity, added Tally
	byChunk.Terms.Changed(mana)
	byEntity.Terms.ChangedEntity(mana)
	added.Terms.Added(mana)
	w.AddSystem("tally", &byChunk, &byEntity, &added)

	mages := w.SpawnN(10, mana.New().Interface())
	for range 2 {
		if err := w.Update(0); err != nil {
			panic(err)
		}
		fmt.Println(byChunk.passed, byEntity.passed, added.passed)
		if err := mana.Set(w, mages[0], mana.New()); err != nil {
			panic(err)
		}
	}
	// Output:
	// 10 10 10
	// 10 1 0
}

// Autosave notes the version of each chunk that has changed since its last run.
type Autosave struct {
	ecs.Query
	Terms  ecs.Terms
	Column ecs.Column
	saved  map[int]ecs.Version
}

func (j *Autosave) Update() {
	for c := range j.Chunks() {
		if j.Column.Changed(c) {
			j.saved[c.ID()] = j.Column.Version(c)
			fmt.Println("saved", c.Len())
		}
	}
}

func ExampleColumn_Changed() {
	w := ecs.NewWorld()
	defer w.Close()
	w.SpawnN(3, Position{})
	position, _ := w.Component("Position")
	job := &Autosave{saved: map[int]ecs.Version{}}
	job.Column = job.Terms.Read(position)
	w.AddSystem("autosave", job)
	for range 2 {
		if err := w.Update(0); err != nil {
			panic(err)
		}
	}
	// Output: saved 3
}
