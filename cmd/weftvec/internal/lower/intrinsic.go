package lower

import (
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

// isIntrinsic reports whether a function is not to be inlined from its source.
// That goes for most of the standard library, whose insides vary by platform and release.
func (l *lowerer) isIntrinsic(fn *types.Func) bool {
	file := l.program.File(fn.Pos())
	if file == nil || !file.IsStandard() {
		return false
	}
	return !slices.Contains(source.Inlinable, fn.Pkg().Path()) || file.IsConditional()
}

func (l *lowerer) intrinsic(fn *types.Func, args []value) (results []value) {
	numbers := func() (x []*ir.Value) {
		for _, a := range args {
			x = append(x, as[*ir.Value](l, a))
		}
		return x
	}
	var computed []*ir.Value
	remedy := "of the standard library twins can call the exact functions of math and math/bits, so do this outside the marked function"
	switch fn.Pkg().Path() {
	case "math":
		computed = l.math(fn.Name(), numbers())
		remedy = "its result is not the same on all platforms: use geom's Sin, Cos, Acos or Atan2, a polynomial, or a table"
	case "math/bits":
		computed = l.bits(strings.TrimRight(fn.Name(), "0123456789"), numbers())
	}
	if computed == nil {
		l.refuse(fn.FullName()+" cannot be compiled", remedy)
	}
	for _, v := range computed {
		results = append(results, v)
	}
	return results
}

var mathOps = map[string]ir.Op{
	"Sqrt": ir.Sqrt, "Abs": ir.Abs, "Floor": ir.Floor, "Ceil": ir.Ceil, "Trunc": ir.Trunc,
	"RoundToEven": ir.RoundEven, "Copysign": ir.Copysign, "Mod": ir.Rem,
}

var mathCasts = map[string]ir.Type{
	"Float32bits": ir.U32, "Float32frombits": ir.F32, "Float64bits": ir.U64, "Float64frombits": ir.F64,
}

func one(v *ir.Value) []*ir.Value { return []*ir.Value{v} }

func (l *lowerer) math(name string, x []*ir.Value) []*ir.Value {
	if op, ok := mathOps[name]; ok {
		return one(l.Op(op, x...))
	}
	if t, ok := mathCasts[name]; ok {
		return one(l.Bitcast(t, x[0]))
	}
	up, down := l.Float(ir.F64, math.Inf(1)), l.Float(ir.F64, math.Inf(-1))
	switch name {
	case "NaN":
		return one(l.Float(ir.F64, math.NaN()))
	case "Inf":
		return one(l.Op(ir.Select, l.With(ir.Lt, x[0], 0), down, up))
	case "IsNaN":
		return one(l.Op(ir.Not, l.Op(ir.Eq, x[0], x[0])))
	case "IsInf":
		above := l.Op(ir.AndNot, l.Op(ir.Eq, x[0], up), l.With(ir.Lt, x[1], 0))
		return one(l.Op(ir.Or, above, l.Op(ir.And, l.Op(ir.Eq, x[0], down), l.With(ir.Le, x[1], 0))))
	case "Signbit":
		v := x[0]
		if v.Op == ir.Convert && v.Args[0].Type == ir.F32 {
			v = v.Args[0]
		}
		return one(l.With(ir.Lt, l.Bitcast(ir.Signed(v.Type.Size()), v), 0))
	case "Round":
		// Just under a half, or the sum would round up the largest number below one.
		half := l.Op(ir.Copysign, l.Float(ir.F64, math.Nextafter(0.5, 0)), x[0])
		return one(l.Op(ir.Trunc, l.Op(ir.Add, x[0], half)))
	case "Min", "Max":
		// Unlike the built-ins, these let an infinity win over a NaN.
		op, winner := ir.Min, down
		if name == "Max" {
			op, winner = ir.Max, up
		}
		wins := l.Op(ir.Or, l.Op(ir.Eq, x[0], winner), l.Op(ir.Eq, x[1], winner))
		return one(l.Op(ir.Select, wins, winner, l.Op(op, x...)))
	}
	return nil
}

// bits lowers a function of math/bits, named without its size.
func (l *lowerer) bits(name string, args []*ir.Value) []*ir.Value {
	x := args[0]
	width := l.Int(x.Type, x.Type.Bits())
	count := func(v *ir.Value) []*ir.Value { return one(l.Convert(ir.I64, v)) }
	switch name {
	case "OnesCount":
		return count(l.Op(ir.OnesCount, x))
	case "LeadingZeros":
		return count(l.Op(ir.LeadingZeros, x))
	case "Len":
		return count(l.Op(ir.Sub, width, l.Op(ir.LeadingZeros, x)))
	case "TrailingZeros":
		return count(l.Op(ir.OnesCount, l.Op(ir.AndNot, l.With(ir.Sub, x, 1), x)))
	case "RotateLeft":
		by := l.With(ir.And, l.Convert(x.Type, args[1]), width.Bits-1)
		return one(l.Op(ir.Or, l.Op(ir.Shl, x, by), l.Op(ir.Shr, x, l.Op(ir.Sub, width, by))))
	case "Reverse":
		return one(l.reverse(x, 1))
	case "ReverseBytes":
		return one(l.reverse(x, 8))
	case "Mul":
		return []*ir.Value{l.Op(ir.MulHigh, args...), l.Op(ir.Mul, args...)}
	case "Add", "Sub":
		// A carry or borrow is the majority of the top bits that went into the sum.
		y, op := args[1], map[string]ir.Op{"Add": ir.Add, "Sub": ir.Sub}[name]
		result := l.Op(op, l.Op(op, x, y), args[2])
		third := l.Op(ir.Not, result)
		if op == ir.Sub {
			x, third = l.Op(ir.Not, x), result
		}
		majority := l.Op(ir.Or, l.Op(ir.And, x, y), l.Op(ir.And, l.Op(ir.Or, x, y), third))
		return []*ir.Value{result, l.With(ir.Shr, majority, width.Bits-1)}
	}
	return nil
}

// reverse reverses the order of the groups of so many bits in x, by swapping
// neighbouring groups, then neighbouring pairs, and so on.
func (l *lowerer) reverse(x *ir.Value, group uint64) *ir.Value {
	for ; group < uint64(x.Type.Bits()); group *= 2 {
		even := ir.AllOnes / (1<<group + 1)
		x = l.Op(ir.Or, l.With(ir.And, l.With(ir.Shr, x, group), even), l.With(ir.Shl, l.With(ir.And, x, even), group))
	}
	return x
}
