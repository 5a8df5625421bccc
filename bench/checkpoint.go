package main

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

const storedEntities = 1_000_000

// benchCheckpoint saves and loads the world of scene-load, through files in the page cache.
func benchCheckpoint(b *bench) {
	dir, err := os.MkdirTemp("", "weft-bench")
	b.must(err)
	defer func() { b.must(os.RemoveAll(dir)) }()
	scenePath, checkpointPath := filepath.Join(dir, "scene.weft"), filepath.Join(dir, "run.ckpt")
	saved, _ := sceneWorld(storedEntities)
	defer saved.Close()

	b.compare(timing{name: "a scene", reset: runtime.GC, run: func() {
		_, err := scene.Save(scenePath, saved, sceneTypes)
		b.must(err)
	}}, timing{name: "save", reset: runtime.GC, target: atMost(1.5), run: func() {
		b.must(scene.SaveCheckpoint(checkpointPath, saved, sceneTypes))
	}}, timing{name: "capture", reset: runtime.GC, run: func() {
		_, err := scene.CaptureCheckpoint(saved, sceneTypes)
		b.must(err)
	}})

	w := ecs.NewWorld(ecs.Workers(1))
	defer func() { w.Close() }()
	fresh := func() {
		w.Close()
		w = ecs.NewWorld(ecs.Workers(1))
		runtime.GC()
	}
	b.compare(timing{name: "a scene", reset: fresh, run: func() {
		_, err := scene.Load(scenePath, w, sceneTypes)
		b.must(err)
	}}, timing{name: "load", reset: fresh, target: atMost(1.5), run: func() {
		b.must(scene.LoadCheckpoint(checkpointPath, w, sceneTypes))
	}})
	b.check(w.Hash() == saved.Hash(), "the loaded world has another hash")
}

type sceneMovers struct {
	ecs.Query
	Position ecs.Write[scenePosition]
}

// benchDelta moves every entity of one chunk in a hundred. The baseline is a whole state cut from the server's
// mirror, which leaves out the time of storing the world in that.
func benchDelta(b *bench) {
	there, _ := sceneWorld(storedEntities)
	defer there.Close()
	here := ecs.NewWorld(ecs.Workers(1))
	defer func() { here.Close() }()
	server, err := replica.NewServer(there, sceneTypes)
	b.must(err)
	view, movers, turn := server.NewView(), ecs.NewQuery[sceneMovers](there), 0
	move := func() {
		turn++
		i := turn
		for c := range movers.Chunks() {
			for row := 0; i%100 == 0 && row < c.Len(); row++ {
				movers.Position.Write(c)[row].X++
			}
			i++
		}
	}
	var client *replica.Client
	var whole, delta []byte
	apply := func(data []byte) {
		applied, err := client.Apply(data)
		b.must(err)
		b.check(applied, "a delta is passed over")
	}
	join := func(w *ecs.World) {
		client, err = replica.NewClient(w, sceneTypes, nil)
		b.must(err)
	}
	join(here)
	b.must(server.Capture())
	apply(view.Delta(0))

	catchUp := func() {
		b.must(server.Capture())
		apply(view.Delta(client.Ack()))
	}
	b.compare(timing{name: "a whole state", reset: catchUp, run: func() { whole = view.Delta(0) }},
		timing{reset: func() { catchUp(); move() }, target: atMost(0.05), run: func() {
			b.must(server.Capture())
			delta = view.Delta(client.Ack())
		}},
		timing{name: "unchanged", reset: catchUp, run: func() {
			b.must(server.Capture())
			view.Delta(client.Ack())
		}})
	b.figure("bytes", 100*float64(len(delta))/float64(len(whole)), "% of a whole state", upTo(5))

	steady, newcomer := client, ecs.NewWorld()
	defer func() { newcomer.Close() }()
	b.compare(timing{name: "a whole state", run: func() { apply(whole) }, reset: func() {
		newcomer.Close()
		newcomer = ecs.NewWorld(ecs.Workers(1))
		join(newcomer)
	}}, timing{name: "apply", target: atMost(0.05), run: func() { apply(delta) }, reset: func() {
		client = steady
		move()
		b.must(server.Capture())
		delta = view.Delta(client.Ack())
	}})
	last := movers.AppendEntities(nil)[storedEntities-1]
	local, _ := steady.Entity(replica.ID(last))
	got, _ := ecs.Get[scenePosition](here, local)
	want, _ := ecs.Get[scenePosition](there, last)
	b.check(got == want && here.Len() == there.Len(), "the client has %v of %d entities, want %v", got, here.Len(), want)
}
