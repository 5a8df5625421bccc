package ecs_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/ecs"
)

// see is an observer that has the fields of F and calls a function.
type see[F any] struct {
	f   F
	run func(*F, ecs.Chunk)
}

func (s *see[F]) Observe(c ecs.Chunk) { s.run(&s.f, c) }

func observer[F any](run func(*F, ecs.Chunk)) *see[F] { return &see[F]{run: run} }

type valueLogger struct {
	ecs.Query
	Value ecs.Read[Value]
	_     ecs.Without[Lost]
	name  string
	log   *[]string
}

func (l *valueLogger) Observe(c ecs.Chunk) {
	*l.log = append(*l.log, fmt.Sprint(l.name, " ", c.Len(), "x", l.Value.Read(c)[0].N))
}

func logValues(w *ecs.World) (take func() []string) {
	var log []string
	for i, trigger := range []ecs.Trigger{ecs.OnSpawn(), ecs.OnAdd[Value](), ecs.OnRemove[Value](), ecs.OnDestroy()} {
		name := []string{"spawn", "add", "remove", "destroy"}[i]
		w.AddObserver(name, trigger, &valueLogger{name: name, log: &log})
	}
	return func() []string {
		defer func() { log = nil }()
		return log
	}
}

func TestObserversGetRunsWithTheirValues(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		take, tagged := logValues(w), ecs.NewQuery[having[Tag]](w)
		entities := w.SpawnN(300, Tag{})
		w.Spawn(Value{}, Lost{})
		ecs.AddAll(to, tagged, Value{1})
		flush()
		same(t, take(), []string{"add 256x1", "add 44x1"})
		ecs.RemoveMany[Value](to, entities[:200])
		flush()
		same(t, take(), []string{"remove 200x1"})
		to.Instantiate(entities[299])
		flush()
		same(t, take(), []string{"spawn 1x1", "add 1x1"})
		to.DestroyAll(tagged)
		flush()
		same(t, take(), []string{"remove 101x1", "destroy 101x1"})
	})
}

func TestObserversSeeTheNetChangeOfAPlayback(t *testing.T) {
	w := newWorld(t)
	had, lacked := w.Spawn(Value{1}), w.SpawnN(300)
	take, cmd := logValues(w), ecs.NewCommands(w)
	ecs.Remove[Value](cmd, had)
	ecs.Add(cmd, had, Value{2})
	ecs.AddMany(cmd, lacked, Value{3})
	ecs.RemoveMany[Value](cmd, lacked)
	cmd.Destroy(cmd.Spawn(Value{4}))
	ecs.Set(cmd, cmd.Spawn(Value{5}), Value{6})
	must(t, cmd.Playback())
	same(t, take(), []string{"remove 1x1", "spawn 1x6", "add 2x2"})
}

func TestObserversActThroughCommands(t *testing.T) {
	w := newWorld(t)
	debris := w.AddObserver("debris", ecs.OnDestroy(), observer(func(f *struct {
		commanding
		Values ecs.Lookup[Value]
	}, c ecs.Chunk) {
		for _, e := range c.Entities() {
			if v, _ := f.Values.Get(e); v.N > 0 {
				piece := f.Cmd.Spawn(Value{v.N - 1}, Handle{})
				f.Cmd.Destroy(piece)
			}
		}
	}))
	w.Destroy(w.Spawn(Value{50}))
	same(t, count[Handle](w), 50)
	debris.Remove()
	w.Destroy(w.Spawn(Value{50}))
	same(t, count[Handle](w), 50)

	w.AddObserver("rash", ecs.OnSpawn(), observer(func(*idle, ecs.Chunk) { w.Spawn() }))
	panics(t, func() { w.Spawn(Tag{}) }, `Spawn inside an observer or callback in observer "rash"`)
	same(t, count[Tag](w), 1)
}

func TestEndlessCascadesStopWithTheirNames(t *testing.T) {
	w := newWorld(t)
	w.AddObserver("ping", ecs.OnAdd[Tag](), observer(func(f *commanding, c ecs.Chunk) { ecs.RemoveMany[Tag](f.Cmd, c.Entities()) }))
	w.AddObserver("pong", ecs.OnRemove[Tag](), observer(func(f *commanding, c ecs.Chunk) { ecs.AddMany(f.Cmd, c.Entities(), Tag{}) }))
	w.AddObserver("breed", ecs.OnAdd[Lost](), observer(func(f *commanding, c ecs.Chunk) {
		for _, e := range c.Entities() {
			ecs.InstantiateN(f.Cmd, e, 3)
		}
	}))
	cmd := ecs.NewCommands(w)
	cmd.Spawn(Tag{})
	says(t, cmd.Playback(), `observers "ping", "pong" are still setting each other off`)
	panics(t, func() { w.Spawn(Lost{}) }, `observers "breed" are`)
}

func TestARemovalsObserverReadsTheLastValue(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e := w.Spawn(Value{1})
		take := logValues(w)
		ecs.Add(to, e, Tag{})
		ecs.Set(to, e, Value{2})
		to.Destroy(e)
		flush()
		same(t, take(), []string{"remove 1x2", "destroy 1x2"})
	})
}
