package ecs_test

import (
	"fmt"
	"math"
	"time"

	"github.com/weft/weft/ecs"
)

type (
	Radians float64
	Degrees float64
)

type Convert struct {
	ecs.Query
	In  ecs.Read[Radians]
	Out ecs.Write[Degrees]
	_   ecs.Changed[Radians]
}

func (j *Convert) Update() {
	fmt.Println("converting", j.Count())
	for in, out := range ecs.Each2(j.In, j.Out) {
		*out = Degrees(*in * 180 / math.Pi)
	}
}

// Convert only what has changed.
func ExampleChanged() {
	w := ecs.NewWorld()
	defer w.Close()
	dials := w.SpawnN(10_000, Radians(0), Degrees(0))
	w.AddSystem("convert", &Convert{})
	_ = w.Update(0)
	_ = w.Update(0)
	ecs.Set(w, dials[0], Radians(math.Pi))
	_ = w.Update(0)
	fmt.Println(ecs.Get[Degrees](w, dials[0]))
	// Output:
	// converting 10000
	// converting 0
	// converting 256
	// 180 true
}

type Bounds struct {
	ecs.PerChunk
	MinX, MaxX float64
}

// Bound keeps the bounds of things that never move. Add ecs.Changed[Position] for ones that do.
type Bound struct {
	ecs.Query
	Pos    ecs.Read[Position]
	Bounds ecs.WriteChunk[Bounds]
	_      ecs.OrderChanged
}

func (j *Bound) UpdateParallel(c ecs.Chunk) {
	bounds := Bounds{MinX: math.Inf(1), MaxX: math.Inf(-1)}
	for _, pos := range j.Pos.Read(c) {
		bounds.MinX, bounds.MaxX = min(bounds.MinX, pos.X), max(bounds.MaxX, pos.X)
	}
	*j.Bounds.Write(c) = bounds
}

// Keep a bounding box for each chunk by its order version.
func ExampleOrderChanged() {
	w := ecs.NewWorld()
	defer w.Close()
	rock := w.Spawn(Position{X: 1}, Bounds{})
	tree := w.Spawn(Position{X: 9}, Bounds{})
	w.AddSystem("bound", &Bound{})
	for range 2 {
		_ = w.Update(0)
		bounds, _ := ecs.Get[Bounds](w, rock)
		fmt.Println(bounds.MinX, bounds.MaxX)
		w.Destroy(tree)
	}
	// Output:
	// 1 9
	// 1 1
}

type Faction struct {
	ecs.Shared
	Name string
}

type Census struct {
	ecs.Query
	Faction ecs.ReadShared[Faction]
	counted map[Faction]ecs.Version
}

func (j *Census) Update() {
	for faction := range j.Faction.Values() {
		if version := j.Faction.ValueVersion(faction); version.After(j.counted[faction]) {
			j.counted[faction] = version
			j.Faction.Only(faction)
			fmt.Println(faction.Name, j.Count())
		}
	}
}

// Count the entities with each shared value, again only when that value's version has risen.
func ExampleSharedVersion() {
	w := ecs.NewWorld()
	defer w.Close()
	w.SpawnN(5, Faction{Name: "red"})
	blue := w.SpawnN(3, Faction{Name: "blue"})
	w.AddSystem("census", &Census{counted: map[Faction]ecs.Version{}})
	_ = w.Update(0)
	_ = w.Update(0)
	w.Destroy(blue[0])
	_ = w.Update(0)
	// Output:
	// red 5
	// blue 3
	// blue 2
}

type Health struct {
	ecs.Tracked
	Points int
}

type Replicate struct {
	ecs.Query
	Health ecs.Read[Health]
	_      ecs.ChangedEntity[Health]
	Gone   ecs.Removed[Health]
}

func (j *Replicate) Update() {
	fmt.Println("send", j.AppendEntities(nil), "forget", j.Gone.All())
}

func ExampleChangedEntity() {
	w := ecs.NewWorld()
	defer w.Close()
	players := w.SpawnN(3, Health{Points: 100})
	w.AddSystem("replicate", &Replicate{})
	_ = w.Update(0)
	ecs.Set(w, players[1], Health{Points: 90})
	w.Destroy(players[2])
	_ = w.Update(0)
	// Output:
	// send [0:1 1:1 2:1] forget []
	// send [1:1] forget [2:1]
}

func ExampleWorld_Snapshot() {
	w := ecs.NewWorld()
	defer w.Close()
	w.SpawnN(1000, Position{}, Velocity{X: 30})
	w.AddSystem("motion", &Move{}, &Drag{})

	saved, err := w.Snapshot()
	if err != nil {
		panic(err) // names the field that cannot be copied
	}
	_ = w.Update(time.Second)
	first := w.Hash()
	w.Restore(saved)
	_ = w.Update(time.Second)
	fmt.Println(w.Hash() == first) // true
	// Output: true
}
