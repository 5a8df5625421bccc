package main

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func addSystems(w *ecs.World) {
	w.AddSystem("age", &age{}, &audit{})
	w.AddSystem("echo", &echo{})
	w.AddSystem("measure", &measure{})
	w.AddSystem("reap", &reap{})
}

func isTagged(serial, tick uint64) bool { return (serial+tick)%64 == 0 }

// age writes, records commands and sends events from all workers.
type age struct {
	ecs.Query
	Identity ecs.Read[identity]
	Plain    ecs.Write[plain]
	Time     ecs.Time
	Cmd      ecs.Commands
	Aged     ecs.Send[ecs.Entity]
}

func (j *age) UpdateParallel(c ecs.Chunk) {
	ids, values := j.Identity.Read(c), j.Plain.Write(c)
	for i, e := range c.Entities() {
		values[i].Stamp++
		j.Aged.For(c).Send(e)
		if isTagged(ids[i].Serial, j.Time.Tick()) {
			ecs.Add(j.Cmd.For(c), e, tag{})
		}
	}
}

// audit expects each of age's events once.
type audit struct {
	Aging having[plain]
	Aged  ecs.Receive[ecs.Entity]
}

func (j *audit) Update() error {
	if got, want := len(j.Aged.All()), j.Aging.Count(); got != want {
		return fmt.Errorf("received %d events, want %d", got, want)
	}
	return nil
}

// echo copies only what a change filter passes, so a missed change leaves a stale copy.
type echo struct {
	ecs.Query
	Tracked  ecs.Read[tracked]
	Identity ecs.Write[identity]
	_        ecs.ChangedEntity[tracked]
	_        ecs.Removed[tracked] // makes the world keep a list, which must not grow
}

func (j *echo) Update() {
	for t, id := range ecs.Each2(j.Tracked, j.Identity) {
		id.Echo = t.Stamp
	}
}

// measure counts a chunk's rows only when its order changes, and expects the count to stay true.
type measure struct {
	ecs.Query
	Size ecs.WriteChunk[perChunk]
}

func (j *measure) Update() error {
	for c := range j.Chunks() {
		if c.OrderChanged() {
			j.Size.Write(c).Rows = int32(c.Len())
		} else if rows := j.Size.Read(c).Rows; int(rows) != c.Len() {
			return fmt.Errorf("a chunk went from %d rows to %d with no change of order", rows, c.Len())
		}
	}
	return nil
}

// reap lets the destroyed go.
type reap struct {
	ecs.Query
	_   ecs.With[ecs.Destroyed]
	Cmd ecs.Commands
}

func (j *reap) Update() { ecs.RemoveAll[cleanup](j.Cmd, j) }
