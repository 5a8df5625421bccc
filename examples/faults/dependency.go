package main

import "github.com/weft/weft/ecs"

// camera makes the false dependency: it only looks at positions, but says that
// it writes them, so audio has to wait for it.
type camera struct {
	ecs.Query
	Pos   ecs.Write[Position]
	right float64
}

func (c *camera) Update() {
	for chunk := range c.Chunks() {
		c.right = rightmost(c.right, c.Pos.Read(chunk))
	}
}

// mendedCamera says what it does.
type mendedCamera struct {
	ecs.Query
	Pos   ecs.Read[Position]
	right float64
}

func (c *mendedCamera) Update() {
	for chunk := range c.Chunks() {
		c.right = rightmost(c.right, c.Pos.Read(chunk))
	}
}

func rightmost(x float64, positions []Position) float64 {
	for _, pos := range positions {
		x = max(x, pos.X)
	}
	return x
}
