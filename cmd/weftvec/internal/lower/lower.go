// Package lower turns a marked Go function into an [ir.Func].
//
// It is a partial evaluator. Walking the syntax, it works out at compile time
// everything that is not a number: which variable a pointer points to, which
// function a call reaches, which field a selector means. Only arithmetic on
// numbers, and the reads and writes of memory, are left to the result. So calls
// vanish by inlining, structs fall apart into their fields, and short loops with
// constant bounds unroll. What cannot be settled now, such as a pointer that
// depends on a condition, is refused.
//
// Everything that can panic becomes explicit, so the arithmetic is total.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

// Limits, past which a function is refused.
const (
	maxSteps   = 100_000 // expressions and statements visited, after inlining and unrolling
	maxSize    = 20_000  // instructions
	maxNesting = 250     // branches, loops and calls inside one another
	maxCopied  = 256     // numbers in a struct or array that is copied or is a local variable
	maxUnroll  = 16      // rounds of a loop that is unrolled
)

// A Result is a lowered function, and what it was made from.
type Result struct {
	Func     *ir.Func
	Inlined  []*types.Func // the function itself among them
	Memories []*ir.Memory  // all that its callers can reach
	Promoted []source.Promotion
	// Irregular, if set, says why the first outermost loop that is not a For is not.
	Irregular *ir.Error
}

type lowerer struct {
	*ir.Builder
	Result

	program *source.Program
	frame   *frame
	scope   *scope
	steps   int

	known   map[*ir.Var]binding
	touched map[touch]*scope
	globals map[*types.Var]*ir.Memory
	held    map[heldAt]*ir.Memory
	changes map[ast.Node]changes
	// originals has where each record that can be read again at any time came from, by its first part.
	originals map[*value]ir.Addr
}

// A frame is one inlined call.
type frame struct {
	caller   *frame
	call     token.Pos
	body     *ast.BlockStmt
	info     *types.Info
	changes  changes
	typeArgs map[*types.TypeParam]types.Type
	outer    *frame // where a function literal was written
	vars     map[types.Object]place

	early   map[ast.Expr]value // results of calls that were made ahead of their expression
	targets []target           // what break and continue can name, innermost last

	signature *types.Signature
	exit      *scope  // what a return leaves
	results   []place // where it leaves its values
	returned  []value // or the values themselves, if the only return is the last statement
}

// Func lowers a marked function. The error, if any, is an [*ir.Error].
func Func(program *source.Program, fn *types.Func) (_ *Result, err error) {
	defer ir.Catch(&err)
	l := &lowerer{
		Result:  Result{Func: &ir.Func{Source: fn}},
		program: program,
		scope:   &scope{},
		known:   map[*ir.Var]binding{},
		touched: map[touch]*scope{},
		globals: map[*types.Var]*ir.Memory{},
		held:    map[heldAt]*ir.Memory{},
		changes: map[ast.Node]changes{},

		originals: map[*value]ir.Addr{},
	}
	l.Builder = ir.NewFunction(&l.Func.Body)
	l.Pos = fn.Pos()
	signature := fn.Signature()
	if signature.TypeParams() != nil || signature.RecvTypeParams() != nil {
		l.refuse("a generic function cannot have a twin", "mark a function that calls it with particular types")
	}

	f := l.frameOf(closure{fn: fn})
	l.frame = f
	for _, param := range parameters(signature) {
		l.bindInput(param)
	}
	results := l.run(f)
	l.Pos = fn.Pos()
	for i, result := range results {
		l.deliver(signature.Results().At(i).Type(), result)
	}
	l.scope.trim(&l.Func.Body)
	l.Func.Body = ir.Sweep(l.Func.Body)
	return &l.Result, nil
}

// parameters returns the receiver, if any, and the parameters.
func parameters(s *types.Signature) []*types.Var {
	params := slices.Collect(s.Params().Variables())
	if s.Recv() != nil {
		return slices.Insert(params, 0, s.Recv())
	}
	return params
}

// bindInput declares a parameter of the marked function.
func (l *lowerer) bindInput(param *types.Var) {
	t := param.Type()
	if number := numberType(t); number != ir.Void {
		v := &ir.Var{Name: param.Name(), Type: number, Go: t}
		l.Func.Params = append(l.Func.Params, v)
		l.declare(param, l.Add(&ir.Value{Op: ir.Input, Type: number, Var: v}))
		return
	}
	m := &ir.Memory{Kind: kindOf(t), Name: param.Name(), Type: t}
	l.Func.Params = append(l.Func.Params, m)
	l.Memories = append(l.Memories, m)
	switch {
	case m.Kind != ir.Variable:
		l.declare(param, reference(m))
	case l.frame.changes[param] != 0:
		l.declare(param, l.load(ir.Addr{Mem: m}))
	default:
		l.frame.vars[param] = ir.Addr{Mem: m}
	}
}

// deliver stores a result of the marked function.
func (l *lowerer) deliver(t types.Type, v value) {
	m := &ir.Memory{Kind: ir.Variable, Name: "result", Type: t}
	l.Func.Results = append(l.Func.Results, m)
	switch kindOf(t) {
	case ir.Slice:
		m.Kind = ir.Slice
		l.assignSlice(m, v)
	default:
		l.store(ir.Addr{Mem: m}, v)
	}
}

// refuse gives up at the current position.
func (l *lowerer) refuse(reason, remedy string) {
	e := &ir.Error{Pos: l.Pos, Reason: reason, Remedy: remedy}
	for f := l.frame; f != nil && f.caller != nil; f = f.caller {
		e.Calls = append(e.Calls, f.call)
	}
	panic(e)
}

// at makes a node the current position, until the result is called.
func (l *lowerer) at(n ast.Node) (restore func()) {
	before := l.Pos
	l.Pos = n.Pos()
	l.step()
	return func() { l.Pos = before }
}

// step counts a unit of work against the limits.
func (l *lowerer) step() {
	l.steps++
	if l.steps > maxSteps || l.Count() > maxSize {
		panic(&ir.Error{
			Pos:    l.Func.Source.Pos(),
			Reason: fmt.Sprintf("with its calls inlined, %s has over %d operations or %d expressions", l.Func.Source.Name(), maxSize, maxSteps),
			Remedy: "split it into several functions",
		})
	}
}
