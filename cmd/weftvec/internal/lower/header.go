package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// An obstacle is why the trip count of a for statement cannot be computed before it begins.
type obstacle struct{ reason, remedy string }

// A header is that of for counter := ...; counter+lead compare bound; counter += step.
type header struct {
	counter    *types.Var
	lead, step *ir.Value // constants
	compare    token.Token
	bound      ast.Expr
}

// maxStep bounds a step, so that no program lives to see a counter wrap around twice.
const maxStep = 1 << 12

// regularFor lowers for i := a; i < b; i++ and its like, or else says why it cannot.
func (l *lowerer) regularFor(s *ast.ForStmt, label string) *obstacle {
	h, why := l.header(s)
	if why != nil {
		return why
	}
	start, end := as[*ir.Value](l, l.load(l.variable(h.counter))), l.condition(h.bound)
	bind := func(i *ir.Value) {
		l.frame.vars[h.counter] = l.newCell(h.counter.Name(), l.resolve(h.counter.Type()), l.Convert(start.Type, i), 0)
	}
	if start.IsConst() && end.IsConst() && l.mayUnroll() {
		var counters []*ir.Value
		for i := start; len(counters) <= maxUnroll; i = l.Op(ir.Add, i, h.step) {
			if l.goesOn(h, i, end).Is(0) {
				l.unrolled(counters, label, s.Body, bind)
				return nil
			}
			counters = append(counters, i)
		}
	}
	if start.Type.IsInt() && h.step.Is(1) && h.lead.Is(0) && start.Bounds().Fits(start.Type) {
		b := end.Bounds()
		if h.compare == token.LEQ && b.Fits(end.Type) && b.Hi < int64(min(end.Type.Greatest(), math.MaxInt64)) {
			end = l.With(ir.Add, end, 1)
			h.compare = token.LSS
		}
		if h.compare == token.LSS {
			l.counted(l.asCount(start), l.asCount(end), label, s.Body, bind)
			return nil
		}
	}
	switch step := int64(h.step.Bits); {
	case start.Type != ir.I64:
		return &obstacle{"its counter is no int, and may wrap around or be rounded", "count in an int, and convert that"}
	case step == 0 || step > 0 != (h.compare == token.LSS || h.compare == token.LEQ):
		return &obstacle{"its counter does not step towards its bound", "count up with < or <=, or down with > or >="}
	case step < -maxStep || step > maxStep:
		return &obstacle{"its step is over 4096", "count by one, and multiply the counter"}
	}
	l.counted(l.Int(ir.I64, 0), l.rounds(h, start, end), label, s.Body, func(round *ir.Value) {
		bind(l.Op(ir.Add, start, l.Op(ir.Mul, round, h.step)))
	})
	return nil
}

// goesOn returns a loop's condition for a value of its counter.
func (l *lowerer) goesOn(h header, counter, end *ir.Value) *ir.Value {
	if !h.lead.Is(0) {
		counter = l.Op(ir.Add, counter, h.lead)
	}
	return l.arithmetic(h.compare, counter, end)
}

// rounds returns how many a loop has whose I64 counter steps towards its bound.
// If the counter would wrap around and go on, that is as many as can be.
func (l *lowerer) rounds(h header, start, end *ir.Value) *ir.Value {
	low, high, step := l.Op(ir.Add, start, h.lead), end, h.step.Bits
	if int64(step) < 0 {
		low, high, step = high, low, -step
	}
	span := l.Convert(ir.U64, l.Op(ir.Sub, high, low))
	if h.compare == token.LSS || h.compare == token.GTR {
		span = l.With(ir.Sub, span, 1)
	}
	n := l.With(ir.Add, l.Convert(ir.I64, l.With(ir.Min, l.With(ir.Div, span, step), math.MaxInt64-1)), 1)
	wraps := l.goesOn(h, l.Op(ir.Add, start, l.Op(ir.Mul, n, h.step)), end)
	n = l.Op(ir.Select, wraps, l.Const(ir.I64, math.MaxInt64), n)
	return l.Op(ir.Select, l.goesOn(h, start, end), n, l.Int(ir.I64, 0))
}

// header takes apart a loop that declares a counter, compares it with a bound that
// stays the same, and adds a constant to it.
func (l *lowerer) header(s *ast.ForStmt) (h header, _ *obstacle) {
	info := l.frame.info
	if init, _ := s.Init.(*ast.AssignStmt); init != nil && init.Tok == token.DEFINE {
		h.counter, _ = info.Defs[init.Lhs[0].(*ast.Ident)].(*types.Var)
	}
	if h.counter == nil || numberType(l.resolve(h.counter.Type())) == ir.Void {
		return h, &obstacle{"it declares no counter", "write it as for i := a; i < b; i++"}
	}
	cond, _ := s.Cond.(*ast.BinaryExpr)
	if cond != nil && operators[cond.Op].IsComparison() {
		h.lead = l.lead(h.counter, cond.X)
		h.compare = cond.Op
		h.bound = cond.Y
	}
	h.step = l.stride(h.counter, s.Post)
	switch {
	case h.lead == nil:
		return h, &obstacle{"its condition is not its counter, then <, <=, > or >=, and a bound", "write it so, and test anything else in the body"}
	case h.step == nil:
		return h, &obstacle{"its step is no constant", "count by one, and multiply the counter"}
	case l.changesIn(info, s.Body)[h.counter] != 0:
		return h, &obstacle{"its body may change its counter", "work on a copy of the counter"}
	case !l.isSteady(h.bound, l.changesIn(info, s)):
		return h, &obstacle{"its bound may change as it runs", "put the bound in a variable before the loop"}
	}
	return h, nil
}

// lead returns the constant that an expression adds to a counter, or nil if it is no such sum.
func (l *lowerer) lead(counter *types.Var, e ast.Expr) *ir.Value {
	t := numberType(l.resolve(counter.Type()))
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && t.IsInt() && l.names(sum.X, counter) {
		return l.addend(sum.Op, sum.Y)
	}
	if l.names(e, counter) {
		return l.Const(t, 0)
	}
	return nil
}

// stride returns the constant that a statement adds to a counter, or nil if it does something else.
func (l *lowerer) stride(counter *types.Var, s ast.Stmt) *ir.Value {
	switch s := s.(type) {
	case *ast.IncDecStmt:
		if l.names(s.X, counter) {
			return l.Convert(numberType(l.resolve(counter.Type())), l.Int(ir.I64, map[token.Token]int{token.INC: 1, token.DEC: -1}[s.Tok]))
		}
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 && s.Tok == token.ASSIGN && l.names(s.Lhs[0], counter) {
			return l.lead(counter, s.Rhs[0])
		}
		if l.names(s.Lhs[0], counter) {
			return l.addend(s.Tok, s.Rhs[0])
		}
	}
	return nil
}

// addend returns what an operator adds, given its second operand, or nil if that is not a constant.
func (l *lowerer) addend(operator token.Token, e ast.Expr) *ir.Value {
	switch {
	case l.frame.info.Types[e].Value == nil:
	case operator == token.ADD || operator == token.ADD_ASSIGN:
		return l.number(e)
	case operator == token.SUB || operator == token.SUB_ASSIGN:
		return l.Op(ir.Neg, l.number(e))
	}
	return nil
}

// names reports whether e is just a variable.
func (l *lowerer) names(e ast.Expr, v *types.Var) bool {
	id, ok := e.(*ast.Ident)
	return ok && l.frame.info.Uses[id] == v
}

// isSteady reports whether an expression is invariant in a loop that makes the given changes.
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
	case *ast.UnaryExpr:
		return e.Op == token.SUB && l.isSteady(e.X, changed)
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
