package scene_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type (
	Energy  struct{ Left int32 }
	Climate struct{ Rain int32 }
)

type Graze struct {
	ecs.Query
	Energy  ecs.Write[Energy]
	Climate ecs.ReadRes[Climate]
	Rand    ecs.Rand
}

func (j *Graze) UpdateParallel(c ecs.Chunk) {
	for i, e := range c.Entities() {
		j.Energy.Write(c)[i].Left += int32(j.Rand.For(e).IntN(int(j.Climate.Get().Rain) + 1))
	}
}

var modelTypes = scene.Types{"model.Energy": Energy{}, "model.Climate": Climate{}}

func newModel() *ecs.World {
	w := ecs.NewWorld()
	w.AddSystem("graze", &Graze{})
	return w
}

func ExampleLoadCheckpoint() {
	dir, _ := os.MkdirTemp("", "checkpoint")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "run.ckpt")
	w := newModel()
	defer w.Close()
	w.SpawnN(1000, Energy{})
	ecs.Resource[Climate](w).Rain = 9

	if err := scene.SaveCheckpoint(path, w, modelTypes); err != nil {
		panic(err)
	}
	later := newModel() // adds the same systems, in this process or any other
	if err := scene.LoadCheckpoint(path, later, modelTypes); err != nil {
		panic(err)
	}
	_, _ = w.Update(time.Second), later.Update(time.Second)
	fmt.Println(later.Hash() == w.Hash()) // true

	later.Close()
	// Output: true
}

func ExampleCaptureCheckpoint() {
	w, out := newModel(), new(bytes.Buffer)
	defer w.Close()

	checkpoint, err := scene.CaptureCheckpoint(w, modelTypes)
	if err != nil {
		panic(err)
	}
	written := make(chan error, 1)
	go func() {
		_, err := checkpoint.WriteTo(out) // or WriteFile
		written <- err
	}()
	_ = w.Update(time.Second) // the run goes on

	if err := <-written; err != nil {
		panic(err)
	}
	read, err := scene.ReadCheckpoint(out)
	fmt.Println(read.Info().Tick, read.Info().Systems, err)
	// Output: 0 [graze] <nil>
}

func ExampleDiff() {
	ours, theirs := newModel(), newModel()
	defer ours.Close()
	defer theirs.Close()
	ours.Spawn(ecs.Name("wolf"), Energy{7})
	theirs.Spawn(ecs.Name("wolf"), Energy{9})

	differences, err := scene.Diff(ours, theirs, modelTypes)
	if err != nil {
		panic(err)
	}
	for d := range differences {
		fmt.Println(d) // entity 0:1 "wolf": model.Energy.Left: 7 != 9
	}
	// Output: entity 0:1 "wolf": model.Energy.Left: 7 != 9
}

func ExampleHashes() {
	ours, theirs := newModel(), newModel()
	defer ours.Close()
	defer theirs.Close()
	ours.Spawn(ecs.Name("wolf"), Energy{7})
	theirs.Spawn(ecs.Name("wolf"), Energy{9})

	mine, _ := scene.Hashes(ours, modelTypes)
	received, _ := scene.Hashes(theirs, modelTypes)
	for name, hash := range mine {
		if received[name] != hash {
			fmt.Println(name)
		}
	}
	// Output: model.Energy
}

func ExampleOpenCheckpoint() {
	dir, _ := os.MkdirTemp("", "checkpoint")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "start.ckpt")
	w := newModel()
	defer w.Close()
	w.SpawnN(10, Energy{})
	checkpoint, err := scene.CaptureCheckpoint(w, modelTypes)
	if err != nil {
		panic(err)
	}
	if err := checkpoint.WriteFile(path); err != nil {
		panic(err)
	}

	start, err := scene.OpenCheckpoint(path) // once, for any number of trials
	if err != nil {
		panic(err)
	}
	for range 2 {
		losses, err := start.Load(w, modelTypes)
		fmt.Println(w.Len(), losses, err)
		w.SpawnN(5, Energy{})
	}
	// Output:
	// 10 [] <nil>
	// 10 [] <nil>
}
