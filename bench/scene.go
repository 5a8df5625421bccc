package main

import (
	"bufio"
	"encoding/gob"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type (
	scenePosition struct{ X, Y, Z float32 }
	sceneVelocity struct{ X, Y, Z float32 }
	sceneTarget   struct{ Entity ecs.Entity }

	// sceneColumns is the same data in the form that gob is quickest with.
	sceneColumns struct {
		Positions  []scenePosition
		Velocities []sceneVelocity
		Targets    []uint64
	}
)

var sceneTypes = scene.Types{"Position": scenePosition{}, "Velocity": sceneVelocity{}, "Target": sceneTarget{}}

// benchSceneLoad loads a file that is in the page cache. Page faults are much of
// the time, so it measures both extremes, alike for the baseline: all memory is
// new from the system, as at a program's start, or all of it is reused.
func benchSceneLoad(b *bench) {
	const n = 1_000_000
	dir, err := os.MkdirTemp("", "weft-bench")
	b.must(err)
	defer func() { b.must(os.RemoveAll(dir)) }()
	path, gobPath := filepath.Join(dir, "scene.weft"), filepath.Join(dir, "scene.gob")
	want := writeSceneFiles(b, n, path, gobPath)

	var w *ecs.World
	var instance *scene.Instance
	collect := debug.FreeOSMemory
	fresh := func() {
		instance = nil
		if w != nil {
			w.Close()
		}
		w = ecs.NewWorld(ecs.Workers(1))
		collect()
	}
	defer func() { w.Close() }()
	read := timing{name: "os.ReadFile", reset: fresh, run: func() {
		_, err := os.ReadFile(path)
		b.must(err)
	}}
	load := timing{reset: fresh, target: atMost(4), run: func() {
		instance, err = scene.Load(path, w, sceneTypes)
		b.must(err)
	}}
	b.compare(read, load, timing{name: "gob", reset: fresh, run: func() {
		f, err := os.Open(gobPath)
		b.must(err)
		b.must(gob.NewDecoder(bufio.NewReader(f)).Decode(new(sceneColumns)))
		b.must(f.Close())
	}})
	fresh()
	load.run()
	entities := instance.Entities()
	target, _ := ecs.Get[sceneTarget](w, entities[n-1])
	b.check(len(entities) == n && target.Entity == entities[want], "the last of %d entities refers to %v", len(entities), target.Entity)

	// With no goal for the heap, the runtime gives no page back between runs.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	collect = runtime.GC
	load.name = "reused-memory"
	s, err := scene.Open(path)
	b.must(err)
	var staged *scene.Staged
	b.compare(read, load, timing{name: "join", reset: func() {
		staged, err = s.Stage(sceneTypes)
		b.must(err)
		fresh()
	}, run: func() {
		_, err := staged.Join(w)
		b.must(err)
	}})
}

// sceneWorld returns n entities that each refer to a random other, and the same data as columns.
func sceneWorld(n int) (w *ecs.World, columns sceneColumns) {
	w = ecs.NewWorld(ecs.Workers(1))
	entities, random := w.SpawnN(n, scenePosition{}, sceneVelocity{}, sceneTarget{}), ecs.NewRandom(1)
	for i, e := range entities {
		target, x := random.IntN(n), float32(i)/7
		p, v := scenePosition{x, -x, 3 * x}, sceneVelocity{1 / (1 + x), x, -1}
		ecs.Set(w, e, p)
		ecs.Set(w, e, v)
		ecs.Set(w, e, sceneTarget{entities[target]})
		columns = sceneColumns{append(columns.Positions, p), append(columns.Velocities, v), append(columns.Targets, uint64(target))}
	}
	return w, columns
}

// writeSceneFiles saves a sceneWorld, and returns the index of the last entity's target.
func writeSceneFiles(b *bench, n int, path, gobPath string) int {
	w, columns := sceneWorld(n)
	defer w.Close()
	_, err := scene.Save(path, w, sceneTypes)
	b.must(err)
	f, err := os.Create(gobPath)
	b.must(err)
	b.must(gob.NewEncoder(f).Encode(columns))
	b.must(f.Close())
	return int(columns.Targets[n-1])
}
