package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A change is a set of ways in which a variable may change after it is declared.
type change uint8

const (
	assigned change = 1 << iota
	shared          // its address is taken, or a function literal assigns to it
	appended
)

// changes has an entry for each variable that some code may change. The others
// are simply names for values.
type changes map[types.Object]change

func (l *lowerer) changesIn(info *types.Info, root ast.Node) changes {
	if found := l.changes[root]; found != nil {
		return found
	}
	found := changes{}
	l.changes[root] = found
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		note := func(how change, exprs ...ast.Expr) {
			for _, outer := range stack {
				if _, ok := outer.(*ast.FuncLit); ok {
					how |= shared
				}
			}
			for _, e := range exprs {
				found[variableAround(info, e)] |= how
			}
		}
		switch n := n.(type) {
		case *ast.AssignStmt:
			note(assigned, n.Lhs...)
			if to, _ := selfAppend(info, n); to != nil {
				found[to] |= appended
			}
		case *ast.IncDecStmt:
			note(assigned, n.X)
		case *ast.RangeStmt:
			note(assigned, n.Key, n.Value)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				note(shared, n.X)
			}
		case *ast.SliceExpr:
			if !isReference(info.TypeOf(n.X)) {
				note(shared, n.X)
			}
		case *ast.SelectorExpr:
			if s := info.Selections[n]; s != nil && takesAddress(s) {
				note(shared, n.X)
			}
		}
		return true
	})
	delete(found, nil)
	return found
}

// takesAddress reports whether a selection is of a method that needs a pointer, on what is not one.
func takesAddress(s *types.Selection) bool {
	method, ok := s.Obj().(*types.Func)
	return ok && s.Kind() == types.MethodVal && isPointer(method.Signature().Recv().Type()) && !isPointer(s.Recv())
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isReference(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok || isPointer(t)
}

// variableAround returns the variable that e is, or is a field or element of.
// It returns nil for one that e declares.
func variableAround(info *types.Info, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.Uses[e]
	case *ast.SelectorExpr:
		if s := info.Selections[e]; s != nil && !s.Indirect() {
			return variableAround(info, e.X)
		}
	case *ast.IndexExpr:
		if !isReference(info.TypeOf(e.X)) {
			return variableAround(info, e.X)
		}
	}
	return nil
}

// selfAppend recognises v = append(v, elements).
func selfAppend(info *types.Info, s *ast.AssignStmt) (*types.Var, *ast.CallExpr) {
	left, _ := s.Lhs[0].(*ast.Ident)
	call, _ := s.Rhs[0].(*ast.CallExpr)
	if len(s.Lhs) != 1 || call == nil || builtinName(info, call) != "append" || call.Ellipsis.IsValid() {
		return nil, nil
	}
	first, _ := call.Args[0].(*ast.Ident)
	if v, ok := info.Uses[left].(*types.Var); ok && info.Uses[first] == v {
		return v, call
	}
	return nil, nil
}

// builtinName returns the name of the built-in function that is called, if any.
func builtinName(info *types.Info, call *ast.CallExpr) string {
	fun := ast.Unparen(call.Fun)
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		fun = selector.Sel
	}
	id, _ := fun.(*ast.Ident)
	if builtin, ok := info.Uses[id].(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}
