package lower

import (
	"go/ast"
	"go/types"
)

// typeOf returns the type of an expression in the present call.
func (l *lowerer) typeOf(e ast.Expr) types.Type { return l.resolve(l.frame.info.TypeOf(e)) }

// resolve replaces the type parameters in t by the present call's arguments.
func (l *lowerer) resolve(t types.Type) types.Type {
	if len(l.frame.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return l.frame.typeArgs[t]
	case *types.Pointer:
		return types.NewPointer(l.resolve(t.Elem()))
	case *types.Slice:
		return types.NewSlice(l.resolve(t.Elem()))
	case *types.Array:
		return types.NewArray(l.resolve(t.Elem()), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for f := range t.Fields() {
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), l.resolve(f.Type()), f.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		if obj := t.Obj(); obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope() && obj.Pos() > l.frame.body.Pos() && obj.Pos() < l.frame.body.End() {
			l.refuse("the type "+obj.Name()+" is declared inside a generic function", "declare it at the top level")
		}
		if t.TypeArgs() != nil {
			instance, _ := types.Instantiate(nil, t.Origin(), l.resolveAll(t.TypeArgs()), false) // only validation fails
			return instance
		}
	}
	return t
}

func (l *lowerer) resolveAll(list *types.TypeList) (resolved []types.Type) {
	for t := range list.Types() {
		resolved = append(resolved, l.resolve(t))
	}
	return resolved
}
