package main

import "math"

// Vec is a vector in the plane. Its methods round each product with float64(),
// so that no processor fuses it with a sum, and all give the same bits.
type Vec struct{ X, Y float64 }

// Add returns v + u.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y} }

// Scale returns k times v.
func (v Vec) Scale(k float64) Vec { return Vec{float64(k * v.X), float64(k * v.Y)} }

// Dot returns the scalar product.
func (v Vec) Dot(u Vec) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) }

// Unit returns v with length 1, or zero for zero.
func (v Vec) Unit() Vec {
	if square := v.Dot(v); square > 0 {
		return v.Scale(1 / math.Sqrt(square))
	}
	return Vec{}
}
