package ecs_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/weft/weft/ecs"
)

type Faces struct {
	ecs.Relation `ecs:"exclusive"`
}

type Burning struct{}

type Flee struct {
	ecs.Query
	Vel   ecs.Write[Velocity]
	Enemy ecs.Join[Faces, struct {
		ecs.Query
		_   ecs.With[Burning]
		Pos ecs.Read[Position]
	}]
}

func (j *Flee) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	vel := j.Vel.Write(c)
	for i := range rows.In(c) {
		fire, _ := j.Enemy.To.Pos.Get(j.Enemy.Target(c, i))
		vel[i].X = -fire.X
	}
}

func ExampleJoin() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("flee", &Flee{})
	units := w.SpawnN(2, Velocity{})
	ecs.Relate(w, units[0], w.Spawn(Position{X: 3}, Burning{}), Faces{})
	ecs.Relate(w, units[1], w.Spawn(Position{X: 4}), Faces{})
	if err := w.Update(time.Second); err != nil {
		panic(err)
	}
	for _, unit := range units {
		vel, _ := ecs.Get[Velocity](w, unit)
		fmt.Println(vel.X)
	}
	// Output:
	// -3
	// 0
}

type Holder struct{ Entity ecs.Entity }

func ExampleJoin_Only() {
	w := ecs.NewWorld()
	defer w.Close()
	hero := w.Spawn()
	pack := w.Spawn(ecs.Name("pack"), Holder{hero})
	w.Spawn(ecs.Name("torch"), Holder{pack}, Burning{})
	w.Spawn(ecs.Name("campfire"), Burning{})

	carried := ecs.NewQuery[struct {
		ecs.Query
		_     ecs.With[Burning]
		Name  ecs.Read[ecs.Name]
		Owner ecs.Join[Holder, ecs.Query] `ecs:"up"`
	}](w)
	carried.Owner.Only(hero) // whatever burns, at any depth below the hero
	fmt.Println(carried.Name.AppendTo(nil))

	carried.Owner.Any() // whatever burns and has a holder
	fmt.Println(carried.Count())
	// Output:
	// [torch]
	// 1
}

type Account struct {
	Name  string
	Guild int
}

type Login struct {
	ByName  ecs.Index[Account, string] `ecs:"unique"`
	ByGuild ecs.Index[Account, int]
}

func (j *Login) Update() {
	ada, online := j.ByName.Get("ada")
	fmt.Println(ada, online, j.ByGuild.Count(7))
}

func ExampleIndex() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("login", &Login{})
	w.Spawn(Account{"ada", 7})
	other := w.Spawn(Account{"bob", 7})
	fmt.Println(w.Update(time.Second))

	ecs.Set(w, other, Account{"ada", 8})
	if duplicate, ok := errors.AsType[*ecs.DuplicateError](w.Update(time.Second)); ok {
		fmt.Println(duplicate)
	}
	// Output:
	// 0:1 true 2
	// <nil>
	// 0:1 true 1
	// entity 0:1 and entity 1:1 both have the Account.Name ada, which is to be unique
}

func ExampleNewIndex() {
	w := ecs.NewWorld()
	defer w.Close()
	byGuild := ecs.NewIndex[Account, int](w)
	w.Spawn(Account{"ada", 7})
	bob := w.Spawn(Account{"bob", 7})
	fmt.Println(byGuild.AppendEntities(nil, 7))

	ecs.Set(w, bob, Account{"bob", 8})
	fmt.Println(byGuild.AppendEntities(nil, 7), byGuild.Duplicate())
	// Output:
	// [0:1 1:1]
	// [0:1] <nil>
}
