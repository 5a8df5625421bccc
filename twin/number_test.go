package twin

import (
	"math"
	"testing"
)

func TestFloatsThatDoNotFit(t *testing.T) {
	for _, c := range []struct {
		x   float64
		i32 int32
		i64 int64
		u64 uint64
	}{
		{-1.5, -1, -1, math.MaxUint64},
		{1<<31 - 0.5, math.MaxInt32, math.MaxInt32, math.MaxInt32},
		{1 << 31, math.MinInt32, 1 << 31, 1 << 31},
		{3 << 62, math.MinInt32, math.MinInt64, 3 << 62},
		{1 << 64, math.MinInt32, math.MinInt64, 1 << 63},
		{math.Inf(-1), math.MinInt32, math.MinInt64, 1 << 63},
		{math.NaN(), math.MinInt32, math.MinInt64, 1 << 63},
	} {
		if Int32(c.x) != c.i32 || Int64(c.x) != c.i64 || Uint64(c.x) != c.u64 {
			t.Errorf("%v gives %d, %d and %d", c.x, Int32(c.x), Int64(c.x), Uint64(c.x))
		}
	}
}
