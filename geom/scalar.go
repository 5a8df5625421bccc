package geom

import "math"

// The functions below work in float64 with the four operations and the square
// root, which IEEE 754 defines exactly, and round to float32 once at the end.

// Sqrt returns the square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns the magnitude of x.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float32) bool { return x-x == 0 } // Inf-Inf and NaN-NaN are NaN.

// invSqrt returns 1/√x, or 0 for 0.
func invSqrt(x float32) float32 {
	if x == 0 {
		return 0
	}
	return 1 / Sqrt(x)
}

// Sin returns the sine of x. See [SinCos] for its accuracy.
func Sin(x float32) float32 {
	sin, _ := SinCos(x)
	return sin
}

// Cos returns the cosine of x. See [SinCos] for its accuracy.
func Cos(x float32) float32 {
	_, cos := SinCos(x)
	return cos
}

// SinCos returns the sine and cosine of x, each within 1e-7 for |x| up to 1e8.
func SinCos(x float32) (sin, cos float32) {
	if !IsFinite(x) {
		nan := float32(math.NaN())
		return nan, nan
	}
	r := float64(x)
	if math.Abs(r) > 1e6 {
		r = math.Mod(r, 2*math.Pi) // exact, and keeps the quadrant within an int32
	}
	quadrant := math.Floor(float64(r*(2/math.Pi)) + 0.5)
	r -= float64(quadrant * (math.Pi / 2))

	// Taylor series on [-π/4, π/4].
	r2 := r * r
	s := float32(r * horner(r2, 1, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800))
	c := float32(horner(r2, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800))
	switch int32(quadrant) & 3 {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	default:
		return -c, s
	}
}

// Acos returns the angle in [0, π] whose cosine is x. It clamps x to [-1, 1],
// since rounding often leaves the dot product of unit vectors just outside.
func Acos(x float32) float32 {
	c := float64(min(max(x, -1), 1))
	return float32(atan2(math.Sqrt((1-c)*(1+c)), c))
}

// Atan2 returns the angle in [-π, π] from the x axis to the point (x, y).
func Atan2(y, x float32) float32 { return float32(atan2(float64(y), float64(x))) }

func atan2(y, x float64) float64 {
	var angle float64
	switch ax, ay := math.Abs(x), math.Abs(y); {
	case ay == 0 && ax == 0:
	case ay == ax:
		angle = math.Pi / 4
	case ay < ax:
		angle = atanUnit(ay / ax)
	default:
		angle = math.Pi/2 - atanUnit(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atanUnit returns the arctangent of t in [0, 1].
func atanUnit(t float64) float64 {
	const tan15, tan30 = 0.2679491924311227, 0.5773502691896258
	var base float64
	if t > tan15 { // turn back by 30°, to where the series converges fast
		base, t = math.Pi/6, (t-tan30)/(1+float64(t*tan30))
	}
	return base + float64(t*horner(t*t, 1, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11, 1.0/13))
}

// horner returns c[0] + c[1]x + c[2]x² + ...
func horner(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = float64(sum*x) + c[i]
	}
	return sum
}
