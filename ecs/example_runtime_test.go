package ecs_test

import (
	"fmt"
	"reflect"
	"time"

	"github.com/weft/weft/ecs"
)

type Missile struct{ Damage int }

func (Missile) RequiredComponents() []any {
	return []any{Position{}, Velocity{X: 40}}
}

func Example_requiredComponents() {
	w := ecs.NewWorld()
	defer w.Close()
	missile := w.Spawn(Missile{Damage: 9}, Position{X: 3})
	pos, _ := ecs.Get[Position](w, missile)
	vel, _ := ecs.Get[Velocity](w, missile)
	fmt.Println(pos.X, vel.X)
	// Output: 3 40
}

func ExampleComponent() {
	w := ecs.NewWorld()
	defer w.Close()
	e := w.Spawn(ecs.Name("rocket"), Position{X: 1})

	position, err := w.Component("Position")
	if err != nil {
		panic(err)
	}
	value, _ := position.Get(w, e)
	value.FieldByName("X").SetFloat(5)
	if err := position.Set(w, e, value); err != nil {
		panic(err)
	}
	fmt.Println(w.Components(e)) // [ecs.Name ecs_test.Position]

	pos, _ := ecs.Get[Position](w, e)
	fmt.Println(pos.X)
	// Output:
	// [ecs.Name ecs_test.Position]
	// 5
}

func ExampleWorld_Define() {
	w := ecs.NewWorld()
	defer w.Close()

	mana, err := w.Define("mod.Mana", "struct{ ecs.Enableable; Left, Max float32; Source ecs.Entity }")
	if err != nil {
		panic(err)
	}
	full := mana.New()
	full.FieldByName("Left").SetFloat(100)
	mage := w.Spawn(full.Interface(), Position{})

	value, _ := mana.Get(w, mage)
	fmt.Println(mana, value.FieldByName("Left"))
	// Output: mod.Mana 100
}

type Regenerate struct {
	ecs.Query
	Terms ecs.Terms
	Mana  ecs.Column
}

func (j *Regenerate) UpdateParallel(c ecs.Chunk) {
	for _, mana := range j.Mana.Write(c).Seq2() {
		left := mana.FieldByName("Left")
		left.SetFloat(left.Float() + 1)
	}
}

func ExampleTerms() {
	w := ecs.NewWorld()
	defer w.Close()
	mana, _ := w.Define("mod.Mana", "struct{ Left float32 }")
	frozen, _ := w.ComponentOf(reflect.TypeFor[Frozen]())
	w.Spawn(mana.New().Interface())
	w.Spawn(mana.New().Interface(), Frozen{})

	job := &Regenerate{}
	job.Mana = job.Terms.Write(mana)
	job.Terms.Without(frozen)
	w.AddSystem("regenerate", job)

	_ = w.Update(time.Second)
	var terms ecs.Terms
	column := terms.Read(mana)
	for c := range terms.NewQuery(w).Chunks() {
		fmt.Println(column.Get(c, 0).FieldByName("Left"))
	}
	// Output:
	// 1
	// 0
}
