package grid

import "math"

// axis numbers the cells in one direction.
type axis struct {
	period    float64 // zero unless it wraps around
	cells     int64   // in a period
	scale     float64 // cells in a unit of length
	low, high float64 // the bounds of the points
}

func newAxis(period float64) axis { return axis{period: period, low: math.Inf(1), high: math.Inf(-1)} }

// admit returns the coordinate at which a point is kept, and widens the bounds to it.
func (a *axis) admit(v float64) float64 {
	if v < a.low || v > a.high {
		return a.widen(v)
	}
	return v
}

func (a *axis) widen(v float64) float64 {
	v = a.fold(v)
	a.low, a.high = min(a.low, v), max(a.high, v)
	return v
}

// fold brings a finite coordinate into [0, period), if there is a period.
func (a *axis) fold(v float64) float64 {
	if a.period == 0 || v >= 0 && v < a.period {
		return v
	}
	return remainder(v, a.period)
}

func remainder(v, period float64) float64 {
	v = math.Mod(v, period)
	if v < 0 {
		v += period
	}
	if v == period { // by rounding
		return 0
	}
	return v
}

// shortest returns the shorter way round for a difference of folded coordinates.
func (a *axis) shortest(d float64) float64 {
	if a.period > 0 && 2*math.Abs(d) > a.period {
		return d - math.Copysign(a.period, d)
	}
	return d
}

// gap returns a distance from v within which there is no point.
func (a *axis) gap(v float64) float64 {
	if a.period > 0 {
		return 0
	}
	return max(0, a.low-v, v-a.high)
}

// whole is the number from which on every float64 is an integer.
const whole = 1 << 52

// cut sets the width of the cells.
func (a *axis) cut(width float64) {
	a.scale = min(1/width, math.MaxFloat64)
	if a.period > 0 {
		a.cells = a.cellOf(math.Nextafter(a.period, 0)) + 1
	}
}

// cellOf returns the cell of a folded coordinate. It never falls as v rises, and is within ±2^62.
// The cell around zero is twice as wide as the others, which does no harm.
func (a *axis) cellOf(v float64) int64 {
	v *= a.scale
	if v > -whole && v < whole {
		return int64(v)
	}
	return farCell(v)
}

// farCell gives each of the numbers that are too large to convert a cell of its own.
func farCell(v float64) int64 {
	cell := whole + int64(math.Float64bits(math.Abs(v))-math.Float64bits(whole))
	if v < 0 {
		return -cell
	}
	return cell
}

// span is n consecutive cells of an axis, which may go on from the last of a period to the first.
type span struct{ first, n int64 }

// between returns the cells that can have points from lo to hi. If the axis wraps
// around, both are folded, and a hi below lo lies beyond the edge.
func (a *axis) between(lo, hi float64) span {
	if lo > hi {
		first := a.cellOf(lo)
		return span{first, min(a.cells, a.cells-first+a.cellOf(hi)+1)}
	}
	if lo > a.high || hi < a.low {
		return span{}
	}
	if lo < a.low {
		lo = a.low
	}
	if hi > a.high {
		hi = a.high
	}
	first := a.cellOf(lo)
	return span{first, a.cellOf(hi) - first + 1}
}

// around returns the cells within a radius of a folded coordinate, and whether that reaches over an edge.
func (a *axis) around(v, radius float64) (cells span, wraps bool) {
	const slack = 0x1p-48 // more than rounding can add to a distance
	reach := radius + float64(slack*radius) + float64(slack*a.period)
	lo, hi := v-reach, v+reach
	switch {
	case lo >= a.low && hi <= a.high:
		first := a.cellOf(lo)
		return span{first, a.cellOf(hi) - first + 1}, false
	case a.period == 0 || lo >= 0 && hi < a.period:
		return a.between(lo, hi), false
	case reach >= a.period/2*(1-slack) || hi > math.MaxFloat64:
		return a.between(0, a.period), true
	}
	return a.between(a.fold(lo), a.fold(hi)), true
}

// nth returns one of the cells of a span.
func (a *axis) nth(s span, i int64) int64 {
	if a.period > 0 && s.first+i >= a.cells {
		return s.first + i - a.cells
	}
	return s.first + i
}

// interval is the side of a box, in the terms of axis.between.
type interval struct{ lo, hi float64 }

// interval returns that from lo up to hi.
func (a *axis) interval(lo, hi float64) interval {
	if a.period > 0 && !(hi-lo < a.period) {
		return interval{0, a.period}
	}
	return interval{a.fold(lo), a.fold(hi)}
}

func (i interval) has(v float64) bool {
	if i.lo > i.hi {
		return v >= i.lo || v <= i.hi
	}
	return v >= i.lo && v <= i.hi
}
