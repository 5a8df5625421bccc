package gogen

import (
	"fmt"
	"go/types"
	"math"
	"strconv"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.AndNot: "&^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Lt: "<", ir.Le: "<=",
}

var logicOperators = map[ir.Op]string{ir.And: "&&", ir.Or: "||", ir.Xor: "!=", ir.AndNot: "&& !"}

var mathFuncs = map[ir.Op]string{
	ir.Sqrt: "Sqrt", ir.Abs: "Abs", ir.Floor: "Floor", ir.Ceil: "Ceil", ir.Trunc: "Trunc",
	ir.RoundEven: "RoundToEven", ir.Copysign: "Copysign", ir.Rem: "Mod",
}

// expr returns the Go for a value: its name if it has one, or else its computation.
func (w *writer) expr(v *ir.Value) string {
	text, _ := w.compute(v)
	return text
}

// operand is like untyped, in parentheses if an operator needs them.
func (w *writer) operand(v *ir.Value) string {
	if v.IsConst() {
		return w.untyped(v)
	}
	text, loose := w.compute(v)
	if loose {
		return "(" + text + ")"
	}
	return text
}

// untyped is like expr, for where the context gives a constant its type.
func (w *writer) untyped(v *ir.Value) string {
	switch t := v.Type; {
	case !v.IsConst():
		return w.expr(v)
	case t == ir.Bool:
		return strconv.FormatBool(v.Bits == 1)
	case t.IsSigned():
		return strconv.FormatInt(int64(v.Bits), 10)
	case t.IsInt() && v.Bits < 1<<16:
		return strconv.FormatUint(v.Bits, 10)
	case t.IsInt():
		return fmt.Sprintf("%#x", v.Bits)
	}
	if x := v.Type.Float(v.Bits); !math.IsNaN(x) && !math.IsInf(x, 0) && v.Bits != v.Type.SignBit() {
		return strconv.FormatFloat(x, 'g', -1, v.Type.Bits())
	}
	return fmt.Sprintf("%s.Float%dfrombits(%#x)", w.use("math"), v.Type.Bits(), v.Bits)
}

// as returns a value converted to a type that holds it.
func (w *writer) as(t ir.Type, v *ir.Value) string {
	if v.Type == t {
		return w.expr(v)
	}
	return t.String() + "(" + w.expr(v) + ")"
}

// compute is expr. It also reports whether the result has an operator outermost.
func (w *writer) compute(v *ir.Value) (text string, loose bool) {
	if name, ok := w.names[v]; ok {
		return name, false
	}
	switch v.Op {
	case ir.Const:
		if v.Type == ir.Bool {
			return w.untyped(v), false
		}
		return v.Type.String() + "(" + w.untyped(v) + ")", false
	case ir.Input:
		return convertUnless(v.Type.String(), v.Var.Go, w.nameOf(v.Var, "")), false
	case ir.Get:
		return w.nameOf(v.Var, ""), false
	case ir.Len, ir.Cap:
		return fmt.Sprintf("int64(%v(%s))", v.Op, w.memoryText(v.Mem)), false
	case ir.IsNil:
		return w.memoryText(v.Mem) + " == nil", true
	case ir.Read:
		return w.read(*v.Addr, v.Type), false
	case ir.Not, ir.Neg:
		return w.unary(v), true
	}
	if text := w.call(v); text != "" {
		return text, false
	}
	x, y, operator := w.operand(v.Args[0]), w.operand(v.Args[1]), operators[v.Op]
	if v.Args[0].Type == ir.Bool {
		operator = logicOperators[v.Op]
	}
	if (v.Op == ir.Shl || v.Op == ir.Shr) && v.Args[0].IsConst() {
		x = w.expr(v.Args[0])
	}
	text = x + " " + operator + " " + y
	if v.Type.IsFloat() && (v.Op == ir.Mul || v.Op == ir.Div) {
		// The conversion rounds, so the compiler may not fuse this with a sum.
		return v.Type.String() + "(" + text + ")", false
	}
	return text, true
}

func (w *writer) unary(v *ir.Value) string {
	x := v.Args[0]
	_, named := w.names[x]
	switch {
	case v.Op == ir.Neg:
		return "-" + w.operand(x)
	case v.Type != ir.Bool:
		return "^" + w.operand(x)
	case !named && x.Op == ir.Eq:
		return w.operand(x.Args[0]) + " != " + w.operand(x.Args[1])
	case !named && x.Op == ir.Lt && x.Args[0].Type.IsInt():
		return w.operand(x.Args[0]) + " >= " + w.operand(x.Args[1])
	}
	return "!" + w.operand(x)
}

// call returns the Go for arithmetic that has no operator, and otherwise "".
func (w *writer) call(v *ir.Value) string {
	t, x := v.Type, v.Args[0]
	// apply calls a function whose parameters and result have some types.
	apply := func(function string, params, result ir.Type) string {
		var args []string
		for _, a := range v.Args {
			args = append(args, w.as(params, a))
		}
		if text := function + "(" + strings.Join(args, ", ") + ")"; result != t {
			return t.String() + "(" + text + ")"
		}
		return function + "(" + strings.Join(args, ", ") + ")"
	}
	switch bits := ir.Unsigned(t.Size()); {
	case t.IsFloat() && mathFuncs[v.Op] != "":
		return apply(w.use("math")+"."+mathFuncs[v.Op], ir.F64, ir.F64)
	case v.Op == ir.Min || v.Op == ir.Max:
		return apply(w.builtin(v.Op.String()), t, t)
	case v.Op == ir.OnesCount:
		return apply(fmt.Sprint(w.use("math/bits"), ".OnesCount", t.Bits()), t, ir.Void)
	case v.Op == ir.LeadingZeros:
		return apply(fmt.Sprint(w.use("math/bits"), ".LeadingZeros", t.Bits()), t, ir.Void)
	case v.Op == ir.MulHigh:
		return fmt.Sprintf("func() %v { high, _ := %s.Mul%d(%s, %s); return high }()", t, w.use("math/bits"), t.Bits(), w.expr(x), w.expr(v.Args[1]))
	case v.Op == ir.Bitcast && t.IsFloat():
		return apply(fmt.Sprintf("%s.Float%dfrombits", w.use("math"), t.Bits()), bits, t)
	case v.Op == ir.Bitcast && x.Type.IsFloat():
		return apply(fmt.Sprintf("%s.Float%dbits", w.use("math"), t.Bits()), x.Type, bits)
	case v.Op == ir.Convert && t.IsInt() && x.Type.IsFloat():
		via := t.Converted()
		if via == ir.U32 {
			via = ir.I64
		}
		return apply(w.use(twinPath)+"."+strings.ToUpper(via.String()[:1])+via.String()[1:], x.Type, via)
	case v.Op == ir.Convert || v.Op == ir.Bitcast:
		return w.as(t, x)
	}
	return ""
}

// code returns the Go for an expression in pieces.
func (w *writer) code(code ir.Code) string {
	var text strings.Builder
	for _, piece := range code {
		switch piece := piece.(type) {
		case string:
			text.WriteString(piece)
		case *ir.Value:
			text.WriteString(w.expr(piece))
		case *ir.Memory:
			slice, mirrored := w.memory(piece)
			if mirrored {
				slice = w.view(w.spell(piece.Type), slice)
			}
			text.WriteString(slice)
		case ir.Addr:
			array, mirrored := w.address(piece)
			if mirrored {
				array = w.view(w.spell(piece.Type()), array)
			}
			text.WriteString(array)
		case types.Object:
			text.WriteString(w.object(piece))
		case types.Type:
			text.WriteString(w.spell(piece))
		}
	}
	return text.String()
}
