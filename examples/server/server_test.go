package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestClientsFollowTheServerAndDronesLeaveWithTheirShips(t *testing.T) {
	w := newGame()
	defer w.Close()
	s, err := newServer(w)
	check(t, err)
	bots := make([]*bot, 2)
	for id := range bots {
		bots[id], err = newBot(uint32(id))
		check(t, err)
		defer bots[id].world.Close()
	}
	for range 60 {
		check(t, play(s, bots))
	}

	ship, _ := ecs.NewIndex[Player, uint32](w).Get(1)
	shipAt, _ := ecs.Get[Position](w, ship)
	copied, _ := bots[0].replica.Entity(replica.ID(ship))
	seenAt, _ := ecs.Get[Position](bots[0].world, copied)
	if shipAt.X < 5.9 || seenAt != shipAt || bots[0].world.Len() != 4 {
		t.Errorf("the ship is at %v; the client has it at %v, among %d entities", shipAt, seenAt, bots[0].world.Len())
	}
	var droneAt Position
	for drone := range ecs.NewRelated[Escorts](w).Sources(ship) {
		droneAt, _ = ecs.Get[Position](w, drone)
	}
	if droneAt.X <= 0 || droneAt.X >= shipAt.X {
		t.Errorf("the drone is at %v, and its ship at %v", droneAt, shipAt)
	}

	for range 2 { // the second finds no ship
		s.inbox <- message{Input: Input{Player: 1, Leave: true}}
	}
	check(t, play(s, bots[:1]))
	if w.Len() != 2 || bots[0].world.Len() != 2 {
		t.Errorf("the server has %d entities and the client %d, want 2", w.Len(), bots[0].world.Len())
	}
}

func TestAResumedGameEndsAsAnUnbrokenOne(t *testing.T) {
	whole, halves := filepath.Join(t.TempDir(), "whole.ckpt"), filepath.Join(t.TempDir(), "halves.ckpt")
	check(t, run(6, whole, ""))
	check(t, run(3, halves, ""))
	check(t, run(3, halves, ""))
	a, b := newGame(), newGame()
	defer a.Close()
	defer b.Close()
	check(t, scene.LoadCheckpoint(whole, a, saved))
	check(t, scene.LoadCheckpoint(halves, b, saved))
	if b.Tick() != 6 || a.Hash() != b.Hash() {
		t.Errorf("at tick %d the hash is %x, want %x at tick 6", b.Tick(), b.Hash(), a.Hash())
	}
}

func Example_desync() {
	live, replay := newGame(), newGame()
	defer live.Close()
	defer replay.Close()
	*ecs.Resource[Inputs](live) = Inputs{{Player: 7, Stick: Velocity{X: 60}}}
	*ecs.Resource[Inputs](replay) = Inputs{{Player: 7, Stick: Velocity{X: 30}}}
	if err := errors.Join(live.Update(time.Second), replay.Update(time.Second)); err != nil {
		panic(err)
	}

	differences, err := scene.Diff(live, replay, saved)
	if err != nil {
		panic(err)
	}
	for d := range differences {
		fmt.Println(d)
	}
	// Output:
	// entity 0:1: game.Position.X: 60 != 30
	// entity 0:1: game.Velocity.X: 60 != 30
}
