package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"strconv"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

func (l *lowerer) builtin(name string, e *ast.CallExpr) value {
	if name == "panic" {
		l.panicWith(l.panicValue(e.Args[0])...)
		return nil
	}
	l.callsFirst(e.Args...)
	switch name {
	case "len", "cap":
		op := map[string]ir.Op{"len": ir.Len, "cap": ir.Cap}[name]
		return l.measure(op, l.sliceOf(e.Args[0]))
	case "min", "max":
		op := map[string]ir.Op{"min": ir.Min, "max": ir.Max}[name]
		result := l.number(e.Args[0])
		for _, arg := range e.Args[1:] {
			result = l.Op(op, result, l.number(arg))
		}
		return result
	case "new":
		t := l.typeOf(e).Underlying().(*types.Pointer).Elem()
		if l.frame.info.Types[e.Args[0]].IsType() {
			return pointer{l.newCell("", t, l.zero(t), assigned)}
		}
		return pointer{l.newCell("", t, l.expr(e.Args[0]), assigned)}
	case "make":
		if t := l.typeOf(e); kindOf(t) == ir.Slice && l.scope.loop == nil {
			// Through variables, since Go rejects constants that would panic here.
			length := l.Convert(ir.I64, l.number(e.Args[1]))
			capacity := length
			if len(e.Args) == 3 {
				capacity = l.Convert(ir.I64, l.number(e.Args[2]))
			}
			s := l.newSlice("made", t, "func(a, b int64) ", t, " { return make(", t, ", a, b) }(", length, ", ", capacity, ")")
			l.Memories = append(l.Memories, s.mem)
			return s
		}
		l.refuse("make cannot be compiled here", "use a small array, or make a slice before the loop")
	case "append":
		l.refuse("this append cannot be compiled", "write s = append(s, element), where s is a parameter or a local variable")
	}
	l.refuse("the built-in "+name+" cannot be compiled", "do that outside the marked function")
	return nil
}

// panicValue returns code for the argument of a panic. If the twin cannot
// compute that, it panics with the argument's source text.
func (l *lowerer) panicValue(e ast.Expr) ir.Code {
	if code := l.spell(e); code != nil {
		return code
	}
	at := l.program.Fset.Position(e.Pos())
	return ir.Code{strconv.Quote(fmt.Sprintf("%s: panic(%s)", filepath.Base(at.Filename), types.ExprString(e)))}
}

// spell returns code for a number, a constant string, a variable of the package,
// or a call of package fmt or errors with such arguments. Otherwise it returns nil.
func (l *lowerer) spell(e ast.Expr) ir.Code {
	info, t := l.frame.info, types.Default(l.typeOf(e))
	_, basic := t.(*types.Basic)
	named, _ := t.(*types.Named)
	if basic || named != nil && named.TypeArgs() == nil && l.isVisible(named.Obj()) {
		if c := info.Types[e].Value; c != nil && c.Kind() == constant.String {
			return ir.Code{t, "(" + strconv.Quote(constant.StringVal(c)) + ")"}
		}
		if numberType(t) != ir.Void {
			return ir.Code{"func(a ", types.Universe.Lookup(numberType(t).String()).Type(), ") ", t, " { return ", t, "(a) }(", l.condition(e), ")"}
		}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := info.Uses[e].(*types.Var); ok && l.isVisible(v) {
			return ir.Code{v}
		}
	case *ast.SelectorExpr:
		if info.Selections[e] == nil {
			return l.spell(e.Sel)
		}
	case *ast.CallExpr:
		callee, ok := l.namedFunc(e.Fun)
		if !ok || e.Ellipsis.IsValid() || callee.fn.Pkg().Path() != "fmt" && callee.fn.Pkg().Path() != "errors" {
			return nil
		}
		code := ir.Code{callee.fn, "("}
		for _, arg := range e.Args {
			spelled := l.spell(arg)
			if spelled == nil {
				return nil
			}
			code = append(append(code, spelled...), ", ")
		}
		return append(code, ")")
	}
	return nil
}

// isVisible reports whether generated code can surely name an object: it is the
// package's own, or is exported by one that the package imports.
func (l *lowerer) isVisible(obj types.Object) bool {
	root, pkg := l.program.Root, obj.Pkg()
	return pkg != nil && obj.Parent() == pkg.Scope() && (pkg == root.Types || obj.Exported() && root.Imports[pkg.Path()] != nil)
}
