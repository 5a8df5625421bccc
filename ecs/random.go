package ecs

import (
	"math"
	"math/bits"

	"github.com/weft/weft/internal/engine/misuse"
)

// A Random is a stream of pseudo-random numbers (SplitMix64), the same on every
// platform. It is a source for package math/rand/v2.
type Random struct{ state uint64 }

// NewRandom returns the stream with the given seed.
func NewRandom(seed uint64) *Random { return &Random{seed} }

const golden = 0x9e3779b97f4a7c15

func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns the next 64 bits.
func (r *Random) Uint64() uint64 {
	r.state += golden
	return scramble(r.state)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Random) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Float32 is like Float64.
func (r *Random) Float32() float32 { return float32(r.Uint64()>>40) / (1 << 24) }

// IntN returns a number from 0 up to, but not including, n.
func (r *Random) IntN(n int) int {
	if n <= 0 {
		panic(misuse.New("Random.IntN", "there is no number from 0 up to %d; pass a positive bound", n))
	}
	i, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(i)
}

// Shuffle puts n things in a random order, by calling swap with their indices.
func (r *Random) Shuffle(n int, swap func(i, j int)) {
	if n < 0 {
		panic(misuse.New("Random.Shuffle", "%d is not a number of things; pass a length", n))
	}
	for i := n - 1; i > 0; i-- {
		swap(i, r.IntN(i+1))
	}
}

// NormFloat64 returns a number from the normal distribution with mean 0 and standard deviation 1.
func (r *Random) NormFloat64() float64 {
	// Marsaglia's polar method: pick a point in the unit disc, and scale it.
	for {
		x, y := float64(2*r.Float64())-1, float64(2*r.Float64())-1
		if square := float64(x*x) + float64(y*y); square < 1 && square > 0 {
			return float64(x * math.Sqrt(-2*logarithm(square)/square))
		}
	}
}

// ExpFloat64 returns a number from the exponential distribution with mean 1.
func (r *Random) ExpFloat64() float64 { return 0 - logarithm(1-r.Float64()) }

// logarithm is math.Log for a positive, normal number. That differs between
// platforms; here each product is rounded, so that no compiler may fuse it with a sum.
func logarithm(x float64) float64 {
	// Split x into a power of two and a factor m from √½ to √2.
	const fraction, rootHalf = 52, 0x3fe6a09e667f3bcd
	power := int64(math.Float64bits(x)-rootHalf) >> fraction
	m := math.Float64frombits(math.Float64bits(x) - uint64(power)<<fraction)
	// Then log m = 2(s + s³/3 + s⁵/5 + ...), where s is less than 0.172.
	s := (m - 1) / (m + 1)
	square, series := s*s, 0.0
	for _, coefficient := range [...]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		series = float64(series*square) + coefficient
	}
	return float64(float64(power)*math.Ln2) + float64(s*series)
}
