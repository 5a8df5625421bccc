package main

import (
	"iter"
	"math"
)

// Grid is a resource that lists the birds in each cell of a square torus. A
// cell is one unit wide, which is as far as a bird sees.
type Grid struct {
	side  int
	cells [][]sighting
}

type sighting struct{ pos, heading Vec }

func newGrid(side int) Grid { return Grid{side, make([][]sighting, side*side)} }

// Clear empties the cells and keeps their memory.
func (g *Grid) Clear() {
	for i := range g.cells {
		g.cells[i] = g.cells[i][:0]
	}
}

func (g *Grid) cell(x, y int) *[]sighting {
	return &g.cells[(y+g.side)%g.side*g.side+(x+g.side)%g.side]
}

// Add enters a bird.
func (g *Grid) Add(pos, heading Vec) {
	cell := g.cell(int(pos.X), int(pos.Y))
	*cell = append(*cell, sighting{pos, heading})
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

// Neighbours yields the offset and the heading of each other bird in sight of pos.
func (g *Grid) Neighbours(pos Vec) iter.Seq2[Vec, Vec] {
	return func(yield func(offset, heading Vec) bool) {
		for i := range 9 {
			for _, other := range *g.cell(int(pos.X)+i%3-1, int(pos.Y)+i/3-1) {
				offset := Vec{g.shortest(other.pos.X - pos.X), g.shortest(other.pos.Y - pos.Y)}
				if square := offset.Dot(offset); square > 0 && square < 1 && !yield(offset, other.heading) {
					return
				}
			}
		}
	}
}
