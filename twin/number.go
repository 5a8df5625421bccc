package twin

import (
	"cmp"
	"math"
	"runtime"
)

// Go leaves it to the platform what becomes of a float that an integer type cannot
// hold. These functions give, on every platform, what amd64 does.

// Int32 returns x without its fraction, or the least int32 if that does not fit.
func Int32[F float32 | float64](x F) int32 {
	if runtime.GOARCH == "amd64" || math.Abs(float64(x)) < 1<<31 {
		return int32(x)
	}
	return math.MinInt32
}

// Int64 returns x without its fraction, or the least int64 if that does not fit.
func Int64[F float32 | float64](x F) int64 {
	if runtime.GOARCH == "amd64" || math.Abs(float64(x)) < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}

// Uint64 returns x without its fraction. A negative x wraps around as an int64
// does, and any other that does not fit gives 1<<63.
func Uint64[F float32 | float64](x F) uint64 {
	if 1<<63 <= x && x < 1<<64 {
		return uint64(x)
	}
	return uint64(Int64(x))
}

// Min is the built-in min, for packages that declare another.
func Min[T cmp.Ordered](x, y T) T { return min(x, y) }

// Max is the built-in max, for packages that declare another.
func Max[T cmp.Ordered](x, y T) T { return max(x, y) }
