package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A target is a loop or switch. A switch has no next.
type target struct {
	label     string
	end, next *scope
}

func (l *lowerer) statements(list []ast.Stmt) {
	for _, s := range list {
		l.statement(s, "")
	}
}

func (l *lowerer) statement(s ast.Stmt, label string) {
	if s == nil || l.scope.dead {
		return
	}
	defer l.at(s)()
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.LabeledStmt:
		l.statement(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		l.evaluate(s.X)
	case *ast.DeclStmt:
		l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		operator := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		l.update(s.X, operator, nil)
	case *ast.IfStmt:
		l.statement(s.Init, "")
		l.branch(l.condition(s.Cond), func() { l.statement(s.Body, "") }, func() { l.statement(s.Else, "") })
	case *ast.SwitchStmt:
		l.switchStatement(s, label)
	case *ast.ForStmt:
		l.forStatement(s, label)
	case *ast.RangeStmt:
		l.rangeStatement(s, label)
	case *ast.BranchStmt:
		l.jump(s)
	case *ast.ReturnStmt:
		l.returnStatement(s)
	default:
		l.refuse("go, defer, select, sends and type switches cannot be compiled", "do that outside the marked function")
	}
}

func (l *lowerer) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		l.callsFirst(spec.Values...)
		values := l.exprs(spec.Values)
		for i, name := range spec.Names {
			obj := l.frame.info.Defs[name]
			if values == nil {
				l.declare(obj, l.zero(l.resolve(obj.Type())))
			} else {
				l.declare(obj, values[i])
			}
		}
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		l.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
		return
	}
	if to, call := selfAppend(l.frame.info, s); to != nil {
		if c, ok := l.variable(to).(*cell); ok && c.growing != nil {
			l.appendTo(c.growing, call.Args[1:])
			return
		}
	}
	l.callsFirst(s.Lhs...)
	l.callsFirst(s.Rhs...)
	var assigners []func(value)
	for _, e := range s.Lhs {
		assigners = append(assigners, l.assigner(e))
	}
	values := l.exprs(s.Rhs)
	if len(values) != len(assigners) {
		l.refuse("maps, channels and type assertions cannot be compiled", onlyNumbers)
	}
	for i, v := range values {
		assigners[i](v)
	}
}

// assigner evaluates the left side of an assignment, and returns what completes it.
func (l *lowerer) assigner(e ast.Expr) func(value) {
	id, _ := ast.Unparen(e).(*ast.Ident)
	if e == nil || id != nil && id.Name == "_" {
		return func(value) {}
	}
	if obj := l.frame.info.Defs[id]; obj != nil {
		return func(v value) { l.declare(obj, v) }
	}
	p := l.place(e)
	l.noInterface(typeAt(p))
	return func(v value) { l.store(p, v) }
}

// update lowers left op= right. No right stands for 1.
func (l *lowerer) update(left ast.Expr, operator token.Token, right ast.Expr) {
	l.callsFirst(left, right)
	p := l.place(left)
	x := as[*ir.Value](l, l.load(p))
	y := l.Convert(x.Type, l.Int(ir.I64, 1))
	if right != nil {
		y = l.number(right)
	}
	l.store(p, l.arithmetic(operator, x, y))
}

func (l *lowerer) switchStatement(s *ast.SwitchStmt, label string) {
	l.statement(s.Init, "")
	tag, tagType := value(l.Bool(true)), types.Type(types.Typ[types.Bool])
	if s.Tag != nil {
		tag, tagType = l.evaluate(s.Tag), l.typeOf(s.Tag)
		l.noInterface(tagType)
	}
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	run := func(i int) {
		for falls := i >= 0; falls; i++ {
			body := clause(i).Body
			l.statements(body)
			falls = len(body) > 0 && isFallthrough(body[len(body)-1])
		}
	}
	var matches func(cases []ast.Expr) *ir.Value
	matches = func(cases []ast.Expr) *ir.Value {
		first := l.equal(tagType, tag, l.evaluate(cases[0]))
		switch {
		case len(cases) == 1:
			return first
		case allConstant(l.frame.info, cases[1:]):
			for _, e := range cases[1:] {
				first = l.Op(ir.Or, first, l.equal(tagType, tag, l.expr(e)))
			}
			return first
		}
		return l.shortCircuit(token.LOR, first, func() *ir.Value { return matches(cases[1:]) })
	}
	var try func(i int)
	try = func(i int) {
		switch {
		case i == len(s.Body.List):
			run(slices.IndexFunc(s.Body.List, func(c ast.Stmt) bool { return c.(*ast.CaseClause).List == nil }))
		case clause(i).List == nil:
			try(i + 1)
		default:
			l.branch(matches(clause(i).List), func() { run(i) }, func() { try(i + 1) })
		}
	}
	l.block(func(end *scope) {
		l.targeting(target{label: label, end: end}, func() { try(0) })
	})
}

func allConstant(info *types.Info, list []ast.Expr) bool {
	return !slices.ContainsFunc(list, func(e ast.Expr) bool { return info.Types[e].Value == nil })
}

func isFallthrough(s ast.Stmt) bool {
	if labelled, ok := s.(*ast.LabeledStmt); ok {
		return isFallthrough(labelled.Stmt)
	}
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// targeting lowers the inside of a loop or switch.
func (l *lowerer) targeting(t target, build func()) {
	f := l.frame
	f.targets = append(f.targets, t)
	build()
	f.targets = f.targets[:len(f.targets)-1]
}

func (l *lowerer) jump(s *ast.BranchStmt) {
	if s.Tok == token.GOTO {
		l.refuse("goto cannot be compiled", "use break or continue, with a label if need be")
	}
	for _, t := range slices.Backward(l.frame.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.label:
		case s.Tok == token.BREAK:
			l.leave(t.end)
			return
		case s.Tok == token.CONTINUE && t.next != nil:
			l.leave(t.next)
			return
		}
	}
}
