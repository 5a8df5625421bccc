package anim

import "github.com/weft/weft/geom"

// hermite holds the weights of the four things that shape a span of a cubic spline.
type hermite struct{ from, leaving, to, arriving float32 }

// hermiteValue weighs for the value at the fraction u of a span that lasts span seconds.
func hermiteValue(u, span float32) hermite {
	v := 1 - u
	to := float32(u * u * (1 + v + v))
	return hermite{1 - to, u * v * v * span, to, -u * u * v * span}
}

// hermiteSlope weighs for the change per second there.
func hermiteSlope(u, span float32) hermite {
	v := 1 - u
	to := 6 * u * v / span
	return hermite{-to, v * (v - u - u), to, u * (u - v - v)}
}

func (h hermite) of(from, leaving, to, arriving geom.Vec4) geom.Vec4 {
	return from.Scale(h.from).AddScaled(leaving, h.leaving).AddScaled(to, h.to).AddScaled(arriving, h.arriving)
}

// splineAt returns the weights for a place that [seek] has found, and the rows of a strip that they weigh.
func splineAt(times []float32, k int, fraction float32) (hermite, [4]int) {
	if fraction == 0 {
		return hermite{from: 1}, [4]int{3*k + 1, 0, 0, 0}
	}
	return hermiteValue(fraction, times[k+1]-times[k]), [4]int{3*k + 1, 3*k + 2, 3*k + 4, 3*k + 3}
}
