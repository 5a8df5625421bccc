package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleArchetype() {
	type Bullet struct {
		Pos Position
		Vel Velocity
	}
	w := ecs.NewWorld()
	defer w.Close()

	bullets := ecs.NewArchetype[Bullet](w)
	bullets.Spawn(w, Bullet{Vel: Velocity{X: 1}})
	bullets.SpawnFunc(w, 1000, func(i int, b *Bullet) { b.Pos.X = float64(i) })
	fmt.Println(w.Len())
	// Output: 1001
}

func ExampleApply() {
	w := ecs.NewWorld()
	defer w.Close()
	ship := w.Spawn(Position{}, Velocity{})
	wreck := ecs.Change{Remove: []any{Velocity{}}, Add: []any{Lost{}, ecs.Name("wreck")}}
	ecs.Apply(w, wreck, ship)
	fmt.Println(ecs.Has[Velocity](w, ship), ecs.Has[Lost](w, ship))
	// Output: false true
}

type (
	Wields struct{ Weapon ecs.Entity }
	Owner  struct{ Entity ecs.Entity }
)

type Rearm struct {
	ecs.Query
	Wields ecs.Read[Wields]
	Cmd    ecs.Commands
	Prefab ecs.Entity
}

func (j *Rearm) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	cmd, wields := j.Cmd.For(c), j.Wields.Read(c)
	for i, e := range rows.In(c) {
		cmd.Destroy(wields[i].Weapon)
		weapon := cmd.Instantiate(j.Prefab) // a placeholder
		ecs.Add(cmd, weapon, Owner{e})
		ecs.Set(cmd, e, Wields{weapon}) // the real entity, after playback
	}
}

func ExampleCommands() {
	w := ecs.NewWorld()
	defer w.Close()
	knight := w.Spawn(Wields{})
	w.AddSystem("rearm", &Rearm{Prefab: w.Spawn(ecs.Prefab{}, ecs.Name("sword"))})
	_ = w.Update(0)
	wields, _ := ecs.Get[Wields](w, knight)
	fmt.Println(ecs.Get[ecs.Name](w, wields.Weapon))
	// Output: sword true
}

func ExampleModify() {
	w := ecs.NewWorld()
	defer w.Close()
	victim, cmd := w.Spawn(Health{Points: 100}), ecs.NewCommands(w)
	for range 3 {
		ecs.Modify(cmd, victim, 10, func(h *Health, damage int) { h.Points -= damage })
	}
	_ = cmd.Playback()
	health, _ := ecs.Get[Health](w, victim)
	fmt.Println(health.Points)
	// Output: 70
}

func ExampleRelation() {
	type Aboard struct {
		ecs.Relation `ecs:"exclusive,cascade"`
		Seat         int
	}
	w := ecs.NewWorld()
	defer w.Close()
	ship, pilot := w.Spawn(), w.Spawn()

	ecs.Relate(w, pilot, ship, Aboard{Seat: 1})
	aboard := ecs.NewRelated[Aboard](w) // or a field of a job
	for crew, link := range aboard.Sources(ship) {
		fmt.Println(crew == pilot, link.Seat)
	}
	w.Destroy(ship) // and its crew
	fmt.Println(w.Alive(pilot))
	// Output:
	// true 1
	// false
}

type Explode struct {
	ecs.Query
	Pos ecs.Read[Position]
	_   ecs.With[Velocity]
	Cmd ecs.Commands
}

func (o *Explode) Observe(c ecs.Chunk) {
	for _, pos := range o.Pos.Read(c) { // still there
		o.Cmd.Spawn(pos, ecs.Name("crater"))
	}
}

func ExampleWorld_AddObserver() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddObserver("explode", ecs.OnDestroy(), &Explode{})
	w.Destroy(w.Spawn(Position{X: 4}, Velocity{}))
	fmt.Println(ecs.Singleton[Position](w))
	// Output: {4 0} true
}

type Escaped struct{ Who ecs.Entity }

type Patrol struct {
	ecs.Query
	Pos   ecs.Read[Position]
	Alarm ecs.Send[Escaped]
}

func (j *Patrol) UpdateParallel(c ecs.Chunk) {
	for i, pos := range j.Pos.Read(c) {
		if pos.X > 100 {
			j.Alarm.For(c).Send(Escaped{c.Entities()[i]})
		}
	}
}

type Report struct{ Alarms ecs.Receive[Escaped] }

func (j *Report) Update() {
	for _, alarm := range j.Alarms.All() {
		fmt.Println(alarm.Who, "escaped")
	}
}

func ExampleSend() {
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Position{X: 200})
	w.AddSystem("guard", &Patrol{}, &Report{})
	_ = w.Update(0)
	// Output: 0:1 escaped
}
