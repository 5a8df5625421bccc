package main

import (
	"math"
	"slices"
)

// Grid is a resource that lists the birds in each cell of a square torus. A
// cell is one unit wide, which is as far as a bird sees.
//
// The birds are in one slice, cell after cell. Each row of cells has a copy of its
// last before it and of its first after it, so any three neighbours are adjacent.
type Grid struct {
	side   int32
	starts []int32 // of each cell in birds, and then the end
	birds  []sighting
	added  []sighting
}

type sighting struct{ pos, heading Vec }

func newGrid(side int) Grid { return Grid{side: int32(side), starts: make([]int32, side*(side+2)+1)} }

// cell returns the number of one. x may be a step outside the grid, and so may y.
func (g *Grid) cell(x, y int32) int32 { return (y+g.side)%g.side*(g.side+2) + x + 1 }

// Add enters a bird, for the next Sort.
func (g *Grid) Add(pos, heading Vec) { g.added = append(g.added, sighting{pos, heading}) }

// Sort replaces the birds with those that have been added since it was last called.
func (g *Grid) Sort() {
	each := func(visit func(cell int32, bird sighting)) {
		for _, bird := range slices.Backward(g.added) {
			x, y := int32(bird.pos.X), int32(bird.pos.Y)
			visit(g.cell(x, y), bird)
			switch x {
			case 0:
				visit(g.cell(g.side, y), bird)
			case g.side - 1:
				visit(g.cell(-1, y), bird)
			}
		}
	}
	clear(g.starts)
	each(func(cell int32, _ sighting) { g.starts[cell]++ })
	var total int32
	for cell, count := range g.starts {
		total += count
		g.starts[cell] = total
	}
	g.birds = slices.Grow(g.birds[:0], int(total))[:total]
	each(func(cell int32, bird sighting) {
		g.starts[cell]--
		g.birds[g.starts[cell]] = bird
	})
	g.added = g.added[:0]
}

// Wrap brings a point back onto the torus.
func (g *Grid) Wrap(p Vec) Vec {
	side := float64(g.side)
	return Vec{math.Mod(p.X+side, side), math.Mod(p.Y+side, side)}
}

// shortest returns the shorter way round for a difference of coordinates.
func (g *Grid) shortest(d float64) float64 {
	if side := float64(g.side); math.Abs(d) > side/2 {
		return d - math.Copysign(side, d)
	}
	return d
}

// Neighbours visits the offset and the heading of each other bird in sight of pos.
func (g *Grid) Neighbours(pos Vec, visit func(offset, heading Vec)) {
	for row := range int32(3) {
		cell := g.cell(int32(pos.X), int32(pos.Y)+row-1)
		for i, end := g.starts[cell-1], g.starts[cell+2]; i < end; i++ {
			other := g.birds[i]
			offset := Vec{g.shortest(other.pos.X - pos.X), g.shortest(other.pos.Y - pos.Y)}
			if square := offset.Dot(offset); square > 0 && square < 1 {
				visit(offset, other.heading)
			}
		}
	}
}
