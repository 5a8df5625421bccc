// Package other has what the loops inline from another package.
package other

type (
	level uint8
	Cell  struct {
		Level  level
		hidden int16
		weight float32
	}
	Curve struct {
		points []point
		scale  *float32
	}
	point struct{ x, y float32 }
)

var Gains = [5]float32{1, 0.5, 2, -3, 0.1}

func (c *Cell) Bump(by float32) {
	c.Level++
	c.hidden -= int16(c.Level)
	c.weight += by * c.weight
}

func (c Cell) Weight() float32 { return c.weight }

// At returns the height of the first point to the right of x.
func (c *Curve) At(x float32) float32 {
	for _, p := range c.points {
		if p.x > x {
			return p.y * *c.scale
		}
	}
	return 0
}

type Number interface{ ~int32 | ~float32 | ~float64 }

type Pair[T Number] struct{ A, B T }

func (p Pair[T]) Swapped() Pair[T] { return Pair[T]{B: p.A, A: p.B} }

func Clamp[T Number](x, low, high T) T { return min(max(x, low), high) }

func Sum[T Number](values ...T) (sum T) {
	for _, v := range values {
		sum += v
	}
	return
}
