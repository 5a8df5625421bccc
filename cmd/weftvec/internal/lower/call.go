package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

func (l *lowerer) call(e *ast.CallExpr) value {
	info := l.frame.info
	if info.Types[e.Fun].IsType() {
		return l.convert(l.typeOf(e), l.expr(e.Args[0]))
	}
	if name := builtinName(info, e); name != "" {
		return l.builtin(name, e)
	}
	l.callsFirst(e.Fun)
	l.callsFirst(e.Args...)
	callee, args := l.callee(ast.Unparen(e.Fun))
	args = append(args, l.arguments(e)...)

	var results []value
	if callee.fn != nil && l.isIntrinsic(callee.fn) {
		results = l.intrinsic(callee.fn, args)
	} else {
		results = l.inline(callee, args)
	}
	if len(results) == 1 {
		return results[0]
	}
	return record(results)
}

func (l *lowerer) convert(t types.Type, v value) value {
	l.noInterface(t)
	if number := numberType(t); number != ir.Void {
		return l.Convert(number, as[*ir.Value](l, v))
	}
	switch v.(type) {
	case *ir.Value:
		return opaqueOf(t)
	case pointer:
		if kindOf(t) != ir.Pointer {
			return opaqueOf(t)
		}
	case slice:
		if kindOf(t) != ir.Slice {
			l.refuse("a slice is converted to another kind of type", "index the slice itself")
		}
	}
	return v
}

// arguments lowers those of a call, with the variadic ones in a slice.
func (l *lowerer) arguments(e *ast.CallExpr) []value {
	args := l.exprs(e.Args)
	signature, ok := l.frame.info.TypeOf(e.Fun).Underlying().(*types.Signature)
	if !ok || !signature.Variadic() || e.Ellipsis.IsValid() {
		return args
	}
	last := signature.Params().Len() - 1
	elem := l.resolve(signature.Params().At(last).Type()).(*types.Slice).Elem()
	rest := append(record{}, args[last:]...)
	return append(args[:last], l.asSlice(pointer{l.newCell("", types.NewArray(elem, int64(len(rest))), rest, assigned)}))
}

// namedFunc recognises the name of a function, with any type arguments.
func (l *lowerer) namedFunc(e ast.Expr) (closure, bool) {
	info := l.frame.info
	switch e := e.(type) {
	case *ast.IndexExpr:
		return l.namedFunc(e.X)
	case *ast.IndexListExpr:
		return l.namedFunc(e.X)
	case *ast.SelectorExpr:
		if info.Selections[e] == nil {
			return l.namedFunc(e.Sel)
		}
	case *ast.Ident:
		if fn, ok := info.Uses[e].(*types.Func); ok {
			return closure{fn: fn, typeArgs: l.resolveAll(info.Instances[e].TypeArgs)}, true
		}
	}
	return closure{}, false
}

// callee returns what is called, and the receiver if it has one.
func (l *lowerer) callee(fun ast.Expr) (closure, []value) {
	selector, _ := fun.(*ast.SelectorExpr)
	selection := l.frame.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal {
		return as[closure](l, l.expr(fun)), nil
	}
	// Look again, since the receiver's type may have been a type parameter.
	t := l.typeOf(selector.X)
	obj, path, _ := types.LookupFieldOrMethod(t, true, selection.Obj().Pkg(), selection.Obj().Name())
	method := obj.(*types.Func)
	wanted := method.Signature().Recv().Type()
	l.noInterface(wanted)
	if promotion := (source.Promotion{Type: t, Name: method.Name(), Depth: len(path) - 1}); !slices.Contains(l.Promoted, promotion) {
		l.Promoted = append(l.Promoted, promotion)
	}

	p := l.follow(l.place(selector.X), path[:len(path)-1])
	if isPointer(typeAt(p)) {
		if isPointer(wanted) {
			return methodOf(method), []value{l.load(p)}
		}
		p = l.deref(l.load(p))
	}
	if isPointer(wanted) {
		l.touch(p)
		return methodOf(method), []value{pointer{p}}
	}
	return methodOf(method), []value{l.load(p)}
}

func methodOf(method *types.Func) closure {
	receiver := types.Unalias(method.Signature().Recv().Type())
	if p, ok := receiver.(*types.Pointer); ok {
		receiver = types.Unalias(p.Elem())
	}
	return closure{fn: method.Origin(), typeArgs: slices.Collect(receiver.(*types.Named).TypeArgs().Types())}
}

// frameOf prepares a call from the present frame.
func (l *lowerer) frameOf(c closure) *frame {
	f := &frame{caller: l.frame, call: l.Pos, outer: c.outer, vars: map[types.Object]place{}, early: map[ast.Expr]value{}}
	if c.literal != nil {
		f.body = c.literal.Body
		f.info = c.outer.info
		f.changes = c.outer.changes
		f.typeArgs = c.outer.typeArgs
		f.signature = f.info.TypeOf(c.literal).(*types.Signature)
		return f
	}
	decl, _ := l.program.Decl(c.fn.Pos()).(*ast.FuncDecl)
	if decl == nil || decl.Body == nil {
		l.refuse(c.fn.FullName()+" is not written in Go", "compute its result outside the marked function")
	}
	if e := l.program.TypeError(decl); e != nil {
		l.Pos = e.Pos
		l.refuse(e.Msg, "correct that first")
	}
	if !slices.Contains(l.Inlined, c.fn) {
		l.Inlined = append(l.Inlined, c.fn)
	}
	f.body = decl.Body
	f.info = l.program.File(decl.Pos()).Pkg.TypesInfo
	f.signature = c.fn.Signature()
	l.requireTypes(decl, f.info)
	f.changes = l.changesIn(f.info, decl.Body)
	params := f.signature.TypeParams()
	if params == nil {
		params = f.signature.RecvTypeParams()
	}
	f.typeArgs = map[*types.TypeParam]types.Type{}
	for i, t := range c.typeArgs {
		f.typeArgs[params.At(i)] = t
	}
	return f
}

// requireTypes refuses a function that mentions something whose own declaration
// has an error. The type checker says nothing more there, and records no type.
func (l *lowerer) requireTypes(decl *ast.FuncDecl, info *types.Info) {
	if l.changes[decl.Body] != nil {
		return
	}
	for n := range ast.Preorder(decl) {
		id, _ := n.(*ast.Ident)
		broken := isBroken(info.Uses[id])
		if selector, ok := n.(*ast.SelectorExpr); ok {
			id, broken = selector.Sel, info.Uses[selector.Sel] == nil
		}
		if broken {
			l.Pos = id.Pos()
			l.refuse("the declaration of "+id.Name+", or of its type, has an error", "correct what go vet reports there first")
		}
	}
}

func isBroken(obj types.Object) bool {
	switch obj.(type) {
	case *types.Var, *types.Const, *types.TypeName:
		return obj.Type().Underlying() == types.Typ[types.Invalid]
	}
	return false
}

func (l *lowerer) inline(c closure, args []value) []value {
	f := l.frameOf(c)
	for active := l.frame; active != nil; active = active.caller {
		if active.body == f.body {
			l.refuse("this call is recursive", "write it as a loop")
		}
	}
	l.frame = f
	for i, param := range parameters(f.signature) {
		l.declare(param, args[i])
	}
	results := l.run(f)
	l.frame = f.caller
	return results
}

// run lowers the body of the present frame, and returns its results.
func (l *lowerer) run(f *frame) []value {
	for result := range f.signature.Results().Variables() {
		t := l.resolve(result.Type())
		how := assigned
		if f.caller == nil || f.changes[result]&appended != 0 {
			how |= appended // so that any branch may return a slice
		}
		c := l.newCell(result.Name(), t, l.zero(t), how)
		f.vars[result] = c
		f.results = append(f.results, c)
	}
	l.block(func(exit *scope) {
		f.exit = exit
		for _, param := range parameters(f.signature) {
			adopt(f.vars[param], exit, false)
		}
		for _, result := range f.results {
			adopt(result, exit, true)
		}
		l.statement(f.body, "")
	})
	if f.returned != nil {
		return f.returned
	}
	var results []value
	for _, result := range f.results {
		results = append(results, l.load(result))
	}
	return results
}

// adopt counts a variable as declared in s.
func adopt(p place, s *scope, result bool) {
	if c, ok := p.(*cell); ok {
		c.scope, c.result = s, result
		for _, part := range c.parts {
			adopt(part, s, result)
		}
	}
}

func (l *lowerer) returnStatement(s *ast.ReturnStmt) {
	f := l.frame
	l.callsFirst(s.Results...)
	values := l.exprs(s.Results)
	if l.scope == f.exit && !f.exit.left && s == f.body.List[len(f.body.List)-1] {
		f.returned = values
		return
	}
	for i, v := range values {
		l.store(f.results[i], v)
	}
	l.leave(f.exit)
}
