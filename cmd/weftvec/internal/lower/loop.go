package lower

import (
	"go/ast"
	"go/types"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A loop takes one of three forms. With a few rounds that are known now, it is
// unrolled. If it counts in equal steps to a fixed end, it is a For, which can
// become a kernel. Anything else is a Forever.

// round lowers one round of a loop, which continue leaves.
func (l *lowerer) round(label string, end *scope, body *ast.BlockStmt) {
	l.block(func(next *scope) {
		l.targeting(target{label, end, next}, func() { l.statement(body, "") })
	})
}

// mayUnroll reports whether the present loop is not one that the user means to vectorise.
func (l *lowerer) mayUnroll() bool { return l.scope.loop != nil || l.frame.caller != nil }

// unrolled lowers a loop once for each value of its counter.
func (l *lowerer) unrolled(counters []*ir.Value, label string, body *ast.BlockStmt, bind func(*ir.Value)) {
	l.block(func(end *scope) {
		for _, counter := range counters {
			bind(counter)
			l.round(label, end, body)
		}
	})
}

// counted lowers a loop from start up to end.
func (l *lowerer) counted(start, end *ir.Value, label string, body *ast.BlockStmt, bind func(*ir.Value)) {
	loop := &ir.Value{Op: ir.For, Type: ir.I64, Args: []*ir.Value{start, end}}
	l.region(loop, func(end *scope) {
		bind(loop)
		l.round(label, end, body)
	})
}

// asCount converts a loop's bound to an I64. Where that changes the value, no loop could run
// long enough to show it.
func (l *lowerer) asCount(n *ir.Value) *ir.Value {
	if n.Type == ir.U64 {
		n = l.With(ir.Min, n, math.MaxInt64)
	}
	return l.Convert(ir.I64, n)
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt, label string) {
	var over slice
	var count *ir.Value
	keyType, t := ir.I64, l.typeOf(s.X)
	l.callsFirst(s.X)
	id, _ := s.Value.(*ast.Ident)
	hasValue := s.Value != nil && (id == nil || id.Name != "_")
	switch t.Underlying().(type) {
	case *types.Array:
		if hasValue { // which comes from a copy
			over = l.asSlice(pointer{l.newCell("", t, l.expr(s.X), 0)})
		} else {
			over = l.sliceOf(s.X)
		}
	case *types.Slice, *types.Pointer:
		over = l.sliceOf(s.X)
	default:
		keyType = numberType(t)
		if !keyType.IsInt() {
			l.refuse("a range over a map, string, channel or function cannot be compiled", "range over a slice, an array or an integer")
		}
		count = l.asCount(l.number(s.X))
	}
	if count == nil {
		count = l.measure(ir.Len, over)
	}

	bind := func(i *ir.Value) {
		l.callsFirst(s.Key, s.Value)
		key, element := l.assigner(s.Key), l.assigner(s.Value)
		key(l.Convert(keyType, i))
		if hasValue {
			element(l.load(l.index(over, i, false)))
		}
	}
	_, local := over.array.(*cell)
	if !count.IsConst() || int64(count.Bits) > maxUnroll || !l.mayUnroll() && !local {
		l.counted(l.Int(ir.I64, 0), count, label, s.Body, bind)
		return
	}
	var counters []*ir.Value
	for i := range int(count.Bits) {
		counters = append(counters, l.Int(ir.I64, i))
	}
	l.unrolled(counters, label, s.Body, bind)
}

func (l *lowerer) forStatement(s *ast.ForStmt, label string) {
	l.statement(s.Init, "")
	obstacle := l.regularFor(s, label)
	if obstacle == nil {
		return
	}
	if l.scope.loop == nil && l.Irregular == nil {
		l.Irregular = &ir.Error{Pos: s.Pos(), Reason: "this cannot be a loop over rows, since " + obstacle.reason, Remedy: obstacle.remedy}
	}
	l.region(&ir.Value{Op: ir.Forever}, func(end *scope) {
		if s.Cond != nil {
			l.branch(l.condition(s.Cond), nothing, func() { l.leave(end) })
		}
		l.round(label, end, s.Body)
		l.statement(s.Post, "")
	})
}
