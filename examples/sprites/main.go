// Sprites is a small Ebitengine game: steer a ship through 100,000 motes on the wind, and collect
// the golden ones. It is a module of its own, so that Weft does not depend on Ebitengine:
//
//	go -C examples/sprites run .
package main

import (
	"flag"
	"log"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/weft/weft/ecs"
)

// A game joins a world to Ebitengine's loop.
type game struct {
	world   *ecs.World
	painter *painter
	frames  int // to draw before quitting; negative for no end
}

func (g *game) Update() error {
	if g.frames == 0 || ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	*ecs.Resource[Stick](g.world) = Stick{
		X: held(ebiten.KeyArrowRight, ebiten.KeyD) - held(ebiten.KeyArrowLeft, ebiten.KeyA),
		Y: held(ebiten.KeyArrowDown, ebiten.KeyS) - held(ebiten.KeyArrowUp, ebiten.KeyW),
	}
	return g.world.Update(time.Second / time.Duration(ebiten.TPS()))
}

func (g *game) Draw(screen *ebiten.Image) {
	g.painter.draw(screen)
	if g.frames > 0 {
		g.frames--
	}
}

func (*game) Layout(int, int) (int, int) { return width, height }

func held(keys ...ebiten.Key) float32 {
	if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
		return 1
	}
	return 0
}

func main() {
	log.SetFlags(0)
	motes := flag.Int("sprites", 100_000, "number of moving sprites")
	frames := flag.Int("frames", -1, "quit after drawing this many frames")
	flag.Parse()
	if *motes < 0 {
		log.Fatal("sprites: -sprites must not be negative")
	}

	w := newWorld(*motes)
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowTitle("Weft sprites")
	err := ebiten.RunGame(&game{w, newPainter(w), *frames})
	w.Close()
	if err != nil {
		log.Fatal(err)
	}
}
