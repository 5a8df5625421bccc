package meshopt

import (
	"math"
	"math/bits"
	"slices"
)

// A filter is a change of coordinates that made attributes compress better. Undoing one
// squares only integers, and rounds only once in each float operation, so that no platform
// can fuse or reorder anything. Values that the format leaves open are clamped.
type filter struct {
	minStride, maxStride int64
	undo                 func(data []byte, stride int)
}

var filters = map[string]filter{
	"OCTAHEDRAL":  {4, 8, inQuads(octahedral)},
	"QUATERNION":  {8, 8, inQuads(quaternion)},
	"COLOR":       {4, 8, inQuads(color)},
	"EXPONENTIAL": {4, maxStride, exponential},
}

// A quad is the four components of an element, read as signed numbers.
type quad [4]int64

// inQuads makes a filter of a function on elements of four components, 8 or 16 bits wide.
func inQuads(undo func(q quad, width int) quad) func([]byte, int) {
	return func(data []byte, stride int) {
		for e := range slices.Chunk(data, stride) {
			if stride == 4 {
				for k, v := range undo(quad{int64(int8(e[0])), int64(int8(e[1])), int64(int8(e[2])), int64(int8(e[3]))}, 8) {
					e[k] = byte(v)
				}
				continue
			}
			at := func(k int) int64 { return int64(int16(le.Uint16(e[2*k:]))) }
			for k, v := range undo(quad{at(0), at(1), at(2), at(3)}, 16) {
				le.PutUint16(e[2*k:], uint16(v))
			}
		}
	}
}

// octahedral unfolds a point of a square onto the unit sphere. The third component is what
// stands for 1, and the fourth passes through.
func octahedral(q quad, width int) quad {
	x, y := q[0], q[1]
	z := q[2] - max(x, -x) - max(y, -y)
	if z < 0 { // the lower half was folded over the square's corners
		x, y = towardsZero(x, -z), towardsZero(y, -z)
	}
	length, full := math.Sqrt(float64(max(x*x+y*y+z*z, 1))), int64(1)<<(width-1)-1
	return quad{ratio(x*full, length), ratio(y*full, length), ratio(z*full, length), q[3]}
}

func towardsZero(v, by int64) int64 {
	if v < 0 {
		return v + by
	}
	return v - by
}

// quaternion restores the largest component from the other three, which were scaled by √2.
// The fourth number is what stands for 1, but for two bits that say which was the largest.
func quaternion(q quad, _ int) (out quad) {
	const full = math.MaxInt16
	one, largest := q[3]|3, q[3]&3
	squared := 2 * one * one
	rest := squared
	for k, v := range q[:3] {
		rest -= v * v
		out[(largest+1+int64(k))%4] = min(max(ratio(v*full, math.Sqrt(float64(squared))), -full), full)
	}
	out[largest] = int64(math.Round(math.Sqrt(float64(max(rest, 0)*full*full) / float64(squared))))
	return out
}

// color turns YCoCg into RGB. The highest bit of the alpha gives the precision of all four.
func color(q quad, width int) (out quad) {
	full := int64(1)<<width - 1
	y, co, cg, alpha := q[0]&full, q[1], q[2], q[3]&full
	one := int64(1)<<bits.Len64(uint64(alpha|1)) - 1
	alpha &= one >> 1
	for k, v := range (quad{y + co - cg, y + cg, y - co - cg, alpha<<1 | alpha&1}) {
		out[k] = ratio(min(max(v, 0), one)*full, float64(one))
	}
	return out
}

// ratio returns the whole number nearest to a/b.
func ratio(a int64, b float64) int64 { return int64(math.Round(float64(a) / b)) }

// exponential makes floats of words that have a signed exponent above a signed 24-bit mantissa.
func exponential(data []byte, _ int) {
	for word := range slices.Chunk(data, 4) {
		v := int32(le.Uint32(word))
		power := math.Float32frombits(uint32(min(max(v>>24, -126), 127)+127) << 23)
		le.PutUint32(word, math.Float32bits(float32(v<<8>>8)*power))
	}
}
