package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weft/weft/ecs"
)

// errStaged is what the soak's own code panics with.
var errStaged = errors.New("a staged panic")

// mishap has the user's code panic somewhere inside the engine. The world must then go on.
func (s *soak) mishap() error {
	s.mishaps++
	s.frames++
	stages := [...]func() error{s.panicInJob, s.panicInObserver, s.panicInModify, s.panicInRemap, s.panicInLoop}
	if len(s.records) == 0 {
		s.spawn(s.world)
	}
	i := s.director.IntN(len(stages))
	if err := stages[i](); err != nil {
		return fmt.Errorf("mishap %d: %w", i, err)
	}
	return s.updateAndVerify()
}

// expectPanic returns an error unless f panics for the staged reason.
func expectPanic(f func()) (err error) {
	defer func() {
		if raised := recover(); !strings.Contains(fmt.Sprint(raised), errStaged.Error()) {
			err = fmt.Errorf("the panic was %v", raised)
		}
	}()
	f()
	return nil
}

// saboteur panics before its commands can take effect.
type saboteur struct {
	ecs.Query
	_   ecs.With[identity]
	Cmd ecs.Commands
}

func (j *saboteur) UpdateParallel(c ecs.Chunk) {
	j.Cmd.For(c).Destroy(c.Entities()...)
	panic(errStaged)
}

func (s *soak) panicInJob() error {
	system := s.world.AddSystem("saboteur", &saboteur{})
	defer system.Remove()
	return expectPanic(func() { _ = system.Update(0) })
}

// The entities die all the same.
func (s *soak) panicInObserver() error {
	observer := s.world.AddObserver("saboteur", ecs.OnDestroy(), &teller{func([]ecs.Entity) { panic(errStaged) }})
	defer observer.Remove()
	doomed := s.pick()
	defer s.forget(doomed)
	return expectPanic(func() { s.world.Destroy(handles(doomed)...) })
}

// The commands around it take effect.
func (s *soak) panicInModify() error {
	ecs.Modify(s.commands, s.pick()[0].entity, 0, func(*identity, int) { panic(errStaged) })
	s.spawn(s.commands)
	if err := s.commands.Playback(); !errors.Is(err, errStaged) {
		return errors.Join(errors.New("playback did not report the panic"), err)
	}
	return nil
}

type unmappable struct{ Of map[int]ecs.Entity }

func (*unmappable) RemapEntities(func(ecs.Entity) ecs.Entity) { panic(errStaged) }

// No copy is made.
func (s *soak) panicInRemap() error {
	e := s.pick()[0].entity
	ecs.Add(s.world, e, unmappable{})
	defer ecs.Remove[unmappable](s.world, e)
	return expectPanic(func() { s.world.Instantiate(e) })
}

// The world is not left locked.
func (s *soak) panicInLoop() error {
	defer s.spawn(s.world)
	return expectPanic(func() {
		for range s.everyone.Chunks() {
			panic(errStaged)
		}
	})
}
