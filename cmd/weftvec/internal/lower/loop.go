package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A loop takes one of three forms. With a few rounds that are known now, it is
// unrolled. If it counts up by one to a fixed end, it is a For, which can become
// a kernel. Anything else is a Forever.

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

// asCount converts a loop's bound to an I64. No loop gets as far as the difference.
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
		if keyType = numberType(t); !keyType.IsInt() {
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
	if l.regularFor(s, label) {
		return
	}
	l.region(&ir.Value{Op: ir.Forever}, func(end *scope) {
		if s.Cond != nil {
			l.branch(l.condition(s.Cond), nothing, func() { l.leave(end) })
		}
		l.round(label, end, s.Body)
		l.statement(s.Post, "")
	})
}

// regularFor lowers for i := a; i < b; i++ and its like, and reports whether it could.
func (l *lowerer) regularFor(s *ast.ForStmt, label string) bool {
	counter, cond, step := l.header(s)
	if step == nil {
		return false
	}
	start, end := as[*ir.Value](l, l.load(l.variable(counter))), l.condition(cond.Y)
	bind := func(i *ir.Value) {
		l.frame.vars[counter] = l.newCell(counter.Name(), l.resolve(counter.Type()), l.Convert(start.Type, i), 0)
	}
	if start.IsConst() && end.IsConst() && l.mayUnroll() {
		var counters []*ir.Value
		for i := start; len(counters) <= maxUnroll; i = l.Op(ir.Add, i, step) {
			if l.arithmetic(cond.Op, i, end).Is(0) {
				l.unrolled(counters, label, s.Body, bind)
				return true
			}
			counters = append(counters, i)
		}
	}
	if !start.Type.IsInt() || !step.Is(1) {
		return false
	}
	if b := end.Bounds(); cond.Op == token.LEQ && b.Fits(end.Type) && b.Hi < int64(min(end.Type.Greatest(), math.MaxInt64)) {
		end = l.With(ir.Add, end, 1)
	} else if cond.Op != token.LSS {
		return false
	}
	if !start.Bounds().Fits(start.Type) {
		return false
	}
	l.counted(l.asCount(start), l.asCount(end), label, s.Body, bind)
	return true
}

// header returns the parts of a loop that declares a counter, compares it with a
// bound that stays the same, and adds a constant to it. For any other, step is nil.
func (l *lowerer) header(s *ast.ForStmt) (counter *types.Var, cond *ast.BinaryExpr, step *ir.Value) {
	info := l.frame.info
	named := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return ok && info.Uses[id] == counter
	}
	init, _ := s.Init.(*ast.AssignStmt)
	cond, _ = s.Cond.(*ast.BinaryExpr)
	if init == nil || init.Tok != token.DEFINE || cond == nil || !operators[cond.Op].IsComparison() {
		return nil, nil, nil
	}
	counter, _ = info.Defs[init.Lhs[0].(*ast.Ident)].(*types.Var)
	changed := l.changesIn(info, s.Body)
	if counter == nil || !named(cond.X) || changed[counter] != 0 || !l.isSteady(cond.Y, l.changesIn(info, s)) {
		return nil, nil, nil
	}
	t := numberType(l.resolve(counter.Type()))
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		if named(post.X) {
			step = l.Convert(t, l.Int(ir.I64, map[token.Token]int{token.INC: 1, token.DEC: -1}[post.Tok]))
		}
	case *ast.AssignStmt:
		if !named(post.Lhs[0]) || info.Types[post.Rhs[0]].Value == nil {
			break
		}
		switch post.Tok {
		case token.ADD_ASSIGN:
			step = l.number(post.Rhs[0])
		case token.SUB_ASSIGN:
			step = l.Op(ir.Neg, l.number(post.Rhs[0]))
		}
	}
	return counter, cond, step
}

// isSteady reports whether an expression has the same value in every round of a
// loop that makes the given changes.
func (l *lowerer) isSteady(e ast.Expr, changed changes) bool {
	info := l.frame.info
	if info.Types[e].Value != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := info.Uses[e].(*types.Var)
		return ok && v.Parent() != v.Pkg().Scope() && changed[v] == 0 && l.frame.changes[v]&shared == 0
	case *ast.SelectorExpr:
		// Twins store no slices, so those in memory stay as they are.
		selection := info.Selections[e]
		if kindOf(l.typeOf(e)) == ir.Slice && (selection == nil || selection.Indirect()) {
			return selection == nil || l.isSteady(e.X, changed) && l.isMemory(e.X)
		}
		return selection != nil && !selection.Indirect() && l.isSteady(e.X, changed)
	case *ast.BinaryExpr:
		return l.isSteady(e.X, changed) && l.isSteady(e.Y, changed)
	case *ast.CallExpr:
		name := builtinName(info, e)
		if name != "len" && name != "min" && name != "max" && !info.Types[e.Fun].IsType() {
			return false
		}
		for _, arg := range e.Args {
			if !l.isSteady(arg, changed) {
				return false
			}
		}
		return true
	}
	return false
}

// isMemory reports whether e is a variable that points to memory, not to a local.
func (l *lowerer) isMemory(e ast.Expr) bool {
	if _, ok := e.(*ast.Ident); !ok {
		return false
	}
	p, _ := l.expr(e).(pointer)
	_, ok := p.to.(ir.Addr)
	return ok
}
