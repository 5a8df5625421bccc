package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// callsFirst makes the calls in some expressions, in order, and keeps their
// results for when the expressions are evaluated. The language leaves it open
// whether x in x + f(&x) is read before the call or after; the Go compiler reads it after.
func (l *lowerer) callsFirst(exprs ...ast.Expr) {
	f := l.frame
	for _, e := range exprs {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(n ast.Node) bool {
			e, _ := n.(ast.Expr)
			if f.info.Types[e].Value != nil {
				return false
			}
			switch e := e.(type) {
			case *ast.FuncLit:
				return false
			case *ast.CallExpr:
				if f.info.Types[e.Fun].IsType() {
					return true
				}
			case *ast.BinaryExpr:
				if e.Op != token.LAND && e.Op != token.LOR {
					return true
				}
			default:
				return true
			}
			if _, done := f.early[e]; !done {
				f.early[e] = l.expr(e)
			}
			return false
		})
	}
}

// evaluate lowers an expression that is not part of another.
func (l *lowerer) evaluate(e ast.Expr) value {
	l.callsFirst(e)
	return l.expr(e)
}

func (l *lowerer) condition(e ast.Expr) *ir.Value { return as[*ir.Value](l, l.evaluate(e)) }

func (l *lowerer) number(e ast.Expr) *ir.Value {
	defer l.at(e)()
	return as[*ir.Value](l, l.expr(e))
}

// exprs lowers a list of expressions, or one call with several results.
func (l *lowerer) exprs(list []ast.Expr) (values []value) {
	for _, e := range list {
		if _, several := l.frame.info.TypeOf(e).(*types.Tuple); several {
			return as[record](l, l.expr(e))
		}
		values = append(values, l.expr(e))
	}
	return values
}

func (l *lowerer) expr(e ast.Expr) value {
	defer l.at(e)()
	f := l.frame
	if v, ok := f.early[e]; ok {
		delete(f.early, e)
		return v
	}
	switch known := f.info.Types[e]; {
	case known.Value != nil:
		return l.constant(known.Value, l.typeOf(e))
	case known.IsNil():
		return opaque{what: "nil", remedy: onlyNumbers, null: true}
	}
	if fn, ok := l.namedFunc(e); ok {
		return fn
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return l.load(l.place(e))
	case *ast.SliceExpr:
		return l.reslice(e)
	case *ast.CompositeLit:
		return l.composite(e)
	case *ast.FuncLit:
		return closure{literal: e, outer: f}
	case *ast.CallExpr:
		return l.call(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	}
	l.refuse("a type assertion cannot be compiled", onlyNumbers)
	return nil
}

// place returns where an expression's value is, putting it in a temporary if need be.
func (l *lowerer) place(e ast.Expr) place {
	defer l.at(e)()
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.place(e.X)
	case *ast.Ident:
		return l.variable(l.frame.info.ObjectOf(e).(*types.Var))
	case *ast.StarExpr:
		return l.deref(l.expr(e.X))
	case *ast.SelectorExpr:
		selection := l.frame.info.Selections[e]
		if selection == nil {
			return l.place(e.Sel)
		}
		if selection.Kind() != types.FieldVal {
			l.refuse("a method is used as a value", "call it in a function literal")
		}
		return l.follow(l.place(e.X), selection.Index())
	case *ast.IndexExpr:
		var s slice
		if text := l.frame.info.Types[e.X].Value; text != nil {
			s = l.bytesOf(constant.StringVal(text))
		} else {
			s = l.sliceOf(e.X)
		}
		return l.index(s, l.Convert(ir.I64, l.number(e.Index)), true)
	}
	return l.newCell("", l.typeOf(e), l.expr(e), 0)
}

func (l *lowerer) variable(v *types.Var) place {
	for f := l.frame; f != nil; f = f.outer {
		if p := f.vars[v]; p != nil {
			return p
		}
	}
	return l.global(v)
}

func (l *lowerer) deref(v value) place {
	if o, ok := v.(opaque); ok && o.null {
		l.asSlice(v) // which refuses
	}
	return as[pointer](l, v).to
}

// follow selects a path of fields, through pointers where there are any.
func (l *lowerer) follow(p place, fields []int) place {
	for _, i := range fields {
		if kindOf(typeAt(p)) == ir.Pointer {
			p = l.deref(l.load(p))
		}
		p = l.part(p, i)
	}
	return p
}

// bytesOf returns a constant string as a table.
func (l *lowerer) bytesOf(text string) slice {
	t := types.NewArray(types.Typ[types.Byte], int64(len(text)))
	bytes := as[record](l, l.zero(t))
	for i := range bytes {
		bytes[i] = l.Int(ir.U8, int(text[i]))
	}
	return l.asSlice(pointer{l.newCell("", t, bytes, 0)})
}

func (l *lowerer) composite(e *ast.CompositeLit) value {
	t := l.typeOf(e)
	if p, ok := t.Underlying().(*types.Pointer); ok { // an element whose &T is implied
		return pointer{l.newCell("", p.Elem(), l.fill(e, p.Elem()), assigned)}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return l.fill(e, t)
	case *types.Slice:
		length := 0
		for _, i := range l.positions(e, t) {
			length = max(length, i+1)
		}
		array := types.NewArray(u.Elem(), int64(length))
		return l.asSlice(pointer{l.newCell("", array, l.fill(e, array), assigned)})
	}
	l.refuse("a map cannot be compiled", "use an array or a slice as the table")
	return nil
}

// fill returns the struct or array t with the elements of a literal.
func (l *lowerer) fill(e *ast.CompositeLit, t types.Type) record {
	r := as[record](l, l.zero(t))
	for n, i := range l.positions(e, t) {
		element := e.Elts[n]
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		r[i] = l.expr(element)
	}
	return r
}

// positions returns the field or index to which each element of a literal goes.
func (l *lowerer) positions(e *ast.CompositeLit, t types.Type) (positions []int) {
	i := 0
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed && l.frame.info.Types[pair.Key].Value != nil {
			i = int(l.Convert(ir.I64, l.number(pair.Key)).Bits)
		} else if keyed {
			for i = 0; fieldOf(t, i).Name() != pair.Key.(*ast.Ident).Name; {
				i++
			}
		}
		positions = append(positions, i)
		i++
	}
	return positions
}

func (l *lowerer) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return pointer{l.newCell("", l.typeOf(literal), l.expr(literal), assigned)}
		}
		p := l.place(e.X)
		l.touch(p)
		return pointer{p}
	case token.ARROW:
		l.refuse("a channel cannot be compiled", onlyNumbers)
	case token.SUB:
		return l.Op(ir.Neg, l.number(e.X))
	case token.NOT, token.XOR:
		return l.Op(ir.Not, l.number(e.X))
	}
	return l.number(e.X)
}

func (l *lowerer) binary(e *ast.BinaryExpr) value {
	switch e.Op {
	case token.LAND, token.LOR:
		return l.shortCircuit(e.Op, l.condition(e.X), func() *ir.Value { return l.condition(e.Y) })
	case token.EQL:
		return l.compare(e)
	case token.NEQ:
		return l.Op(ir.Not, l.compare(e))
	}
	return l.arithmetic(e.Op, l.number(e.X), l.number(e.Y))
}

// shortCircuit lowers && or ||.
func (l *lowerer) shortCircuit(operator token.Token, first *ir.Value, second func() *ir.Value) *ir.Value {
	result := l.newVar("holds", ir.Bool)
	undecided := func() { l.set(result, second()) }
	if operator == token.LAND {
		l.branch(first, undecided, nothing)
	} else {
		l.branch(first, func() { l.set(result, l.Bool(true)) }, undecided)
	}
	return l.get(result)
}

func (l *lowerer) compare(e *ast.BinaryExpr) *ir.Value {
	l.noInterface(l.typeOf(e.X))
	l.noInterface(l.typeOf(e.Y))
	return l.equal(l.typeOf(e.X), l.expr(e.X), l.expr(e.Y))
}

// noInterface refuses an interface type. A value put in one is lowered as
// itself, so it must never be looked at.
func (l *lowerer) noInterface(t types.Type) {
	if types.IsInterface(t) {
		l.refuse("this uses an interface", "use the concrete type, or a type parameter")
	}
}

var operators = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.AND_NOT: ir.AndNot,
	token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.LSS: ir.Lt, token.LEQ: ir.Le, token.GTR: ir.Lt, token.GEQ: ir.Le,
}

func (l *lowerer) arithmetic(operator token.Token, x, y *ir.Value) *ir.Value {
	switch operator {
	case token.GTR, token.GEQ:
		x, y = y, x
	case token.QUO, token.REM:
		if y.Type.IsInt() {
			l.fault(l.With(ir.Eq, y, 0), "1 / a", l.Convert(ir.I64, y))
		}
	case token.SHL, token.SHR:
		l.fault(l.With(ir.Lt, y, 0), "1 << a", l.Convert(ir.I64, y))
		y = l.Convert(x.Type, l.With(ir.Min, y, uint64(x.Type.Bits())))
	}
	return l.Op(operators[operator], x, y)
}
