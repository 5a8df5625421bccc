package ecs_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/weft/weft/ecs"
)

func ExampleEntityMap() {
	w := ecs.NewWorld()
	defer w.Close()
	ship, rock := w.Spawn(), w.Spawn()
	var sprites ecs.EntityMap[string]
	*sprites.Put(rock) = "rock.png"
	*sprites.Put(ship) = "ship.png"
	for e, sprite := range sprites.All() {
		fmt.Println(e, *sprite)
	}
	// Output:
	// 0:1 ship.png
	// 1:1 rock.png
}

func ExampleEntityMap_AtIndex() {
	w := ecs.NewWorld()
	defer w.Close()
	var sounds ecs.EntityMap[string]
	ship := w.Spawn()
	*sounds.Put(ship) = "engine.ogg"
	w.Destroy(ship)

	rock := w.Spawn() // takes the ship's index
	if old, sound := sounds.AtIndex(rock.Index()); sound != nil {
		fmt.Println("stop", *sound, "of", old)
		sounds.Delete(old)
	}
	fmt.Println(sounds.Get(rock), sounds.Len())
	// Output:
	// stop engine.ogg of 0:1
	// <nil> 0
}

func ExampleNoHugePages() {
	w := ecs.NewWorld(ecs.NoHugePages()) // for a server that minds its longest frame more than its mean
	defer w.Close()
	fmt.Println(len(w.SpawnN(1000, Position{})))
	// Output: 1000
}

// Upload keeps a vertex buffer for each chunk, and fills it only when the chunk has changed.
type Upload struct {
	ecs.Query
	Pos     ecs.Read[Position]
	buffers map[int][]Position
}

func (j *Upload) Update() {
	for c := range j.Chunks() {
		if c.OrderChanged() || j.Pos.Changed(c) {
			j.buffers[c.ID()] = append(j.buffers[c.ID()][:0], j.Pos.Read(c)...)
			fmt.Println("uploaded", c.Len())
		}
	}
}

func ExampleChunk_ID() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("upload", &Upload{buffers: map[int][]Position{}})
	last := w.SpawnN(300, Position{})[299]
	for range 2 {
		if err := w.Update(0); err != nil {
			log.Panic(err)
		}
		ecs.Set(w, last, Position{X: 1})
	}
	// Output:
	// uploaded 256
	// uploaded 44
	// uploaded 44
}

func ExampleCommandError() {
	w := ecs.NewWorld()
	defer w.Close()
	cmd := ecs.NewCommands(w)
	ecs.Set(cmd, w.Spawn(Position{}), Velocity{X: 1})
	if failed, ok := errors.AsType[*ecs.CommandError](cmd.Playback()); ok {
		fmt.Println(failed.Op, failed.Component.Name(), failed.Entity)
	}
	// Output: Set Velocity 0:1
}

type Hide struct{}

func (*Hide) Observe(c ecs.Chunk) { fmt.Println("hide", c.Entities()) }

func ExampleObserver_SetPresentation() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddObserver("hide", ecs.OnRemove[Position](), &Hide{}).SetPresentation(true)
	before, err := w.Snapshot()
	if err != nil {
		log.Panic(err)
	}
	w.Spawn(Position{})
	w.Restore(before)
	// Output: hide [0:1]
}

// Routes caches paths that were found in the world.
type Routes struct{ Known map[[2]ecs.Entity][]Position }

func (r *Routes) OnRestore() { clear(r.Known) }

func ExampleSaver_onRestore() {
	w := ecs.NewWorld()
	defer w.Close()
	before, err := w.Snapshot()
	if err != nil {
		log.Panic(err)
	}
	routes := ecs.Resource[Routes](w)
	routes.Known = map[[2]ecs.Entity][]Position{{w.Spawn(), w.Spawn()}: {{X: 1}}}
	w.Restore(before)
	fmt.Println(len(routes.Known))
	// Output: 0
}

// Pilot is an entity under another name. Without the method it would be a mere number.
type Pilot ecs.Entity

func (Pilot) IsEntity() {}

func ExampleEntity_namedType() {
	w := ecs.NewWorld()
	defer w.Close()
	pilot := w.Spawn(ecs.Prefab{})
	ship := w.Instantiate(w.Spawn(ecs.Prefab{}, Pilot(pilot), ecs.Linked{Entity: pilot}))
	own, _ := ecs.Get[Pilot](w, ship)
	fmt.Println(ecs.Entity(own) == ecs.Elements[ecs.Linked](w, ship)[0].Entity)
	// Output: true
}
