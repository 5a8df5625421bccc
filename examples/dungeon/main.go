// Dungeon plays a level without a window. A hero climbs the stairs, picks up a crossbow, shoots
// a vase through a doorway, is knocked down by a swinging log, gets up and leaves.
//
// It shows a character controller on a mesh, triggers, contact events, shape casts, a ragdoll that
// blends back to its animation, and interpolation for frames that do not fall on steps.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func main() {
	log.SetFlags(0)
	fps := flag.Int("fps", 144, "frames a second; the game steps at 60 whatever it is")
	flag.Parse()
	if *fps < 15 || *fps > 1000 {
		log.Fatal("dungeon: -fps must be from 15 to 1000")
	}
	if err := run(*fps); err != nil {
		log.Fatal(err)
	}
}

func run(fps int) error {
	g, err := newGame()
	if err != nil {
		return err
	}
	defer g.Close()
	err = g.play(time.Second / time.Duration(fps))
	for _, deed := range g.deeds() {
		fmt.Printf("%5.2f s  %s\n", deed.When, deed.What)
	}
	return err
}

type game struct {
	*ecs.World
	hero ecs.Entity
}

func newGame(options ...ecs.Option) (*game, error) {
	w := ecs.NewWorld(options...)
	if err := buildLevel(w); err != nil {
		w.Close()
		return nil, err
	}
	fixed := w.AddGroup("fixed", ecs.FixedStep(time.Second/60, 4))
	fixed.AddSystem("hero", &react{}, &act{}, &animate{})
	physics.AddSystems(fixed)
	physics.AddRagdollSystems(fixed)
	transform.AddInterpolatedSystems(w.Root(), fixed)
	return &game{w, spawnHero(w)}, nil
}

// play runs frames until the hero has left. A game would draw each transform.World after each.
func (g *game) play(frame time.Duration) error {
	for range time.Minute / frame {
		if err := g.Update(frame); err != nil {
			return err
		}
		if hero, _ := ecs.Get[Hero](g.World, g.hero); hero.State == gone {
			return nil
		}
	}
	return errors.New("dungeon: the hero has not found the way out in a minute")
}

func (g *game) deeds() []Deed {
	hero, _ := ecs.Get[Hero](g.World, g.hero)
	return hero.Deeds
}
