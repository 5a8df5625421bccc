package lower

import (
	"fmt"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A scope is a list of instructions: an arm of a branch, or the body of a loop
// or block. It tracks what is reachable, and which values dominate the present point.
type scope struct {
	parent *scope
	region *ir.Value
	loop   *scope // the innermost loop, which may be this scope
	depth  int

	left   bool // some Break leaves it
	closed bool
	dead   bool // the present point cannot be reached
	live   int  // if so, how many of the instructions can
}

// dominates reports whether what has been done in s has surely been done now.
func (s *scope) dominates() bool {
	for s.closed && s.region.Op == ir.Block && !s.left {
		s = s.parent
	}
	return !s.closed
}

// trim drops the instructions that cannot be reached.
func (s *scope) trim(list *[]*ir.Value) {
	if s.dead {
		*list = (*list)[:s.live]
	}
}

// unreachable notes that control does not pass the last instruction.
func (l *lowerer) unreachable() {
	if !l.scope.dead {
		l.scope.dead = true
		l.scope.live = len(*l.Scope())
	}
}

// within builds one list of a region, and returns its scope.
func (l *lowerer) within(region *ir.Value, list *[]*ir.Value, build func(*scope)) *scope {
	outer := l.scope
	s := &scope{parent: outer, region: region, loop: outer.loop, depth: outer.depth + 1, dead: outer.dead}
	if region.Op == ir.For || region.Op == ir.Forever {
		s.loop = s
	}
	if s.depth > maxNesting {
		l.refuse(fmt.Sprintf("branches, loops and calls are nested over %d deep", maxNesting), "flatten them, or use a table")
	}
	l.scope = s
	l.Open(region, list)
	build(s)
	l.Close()
	s.trim(list)
	s.closed = true
	l.scope = outer
	return s
}

// region adds a Block, Forever or For.
func (l *lowerer) region(region *ir.Value, build func(*scope)) {
	s := l.within(region, &region.Body, build)
	l.Add(region)
	if !s.left && (region.Op == ir.Forever || region.Op == ir.Block && s.dead) {
		l.unreachable()
	}
}

func (l *lowerer) block(build func(*scope)) { l.region(&ir.Value{Op: ir.Block}, build) }

// branch adds an If, or just one arm when the condition is constant.
func (l *lowerer) branch(cond *ir.Value, yes, no func()) {
	switch {
	case cond.Is(1):
		yes()
	case cond.Is(0):
		no()
	default:
		region := &ir.Value{Op: ir.If, Args: []*ir.Value{cond}}
		then := l.within(region, &region.Body, func(*scope) { yes() })
		otherwise := l.within(region, &region.Else, func(*scope) { no() })
		l.Add(region)
		if then.dead && otherwise.dead {
			l.unreachable()
		}
	}
}

func nothing() {}

// leave jumps to the end of a scope's region.
func (l *lowerer) leave(s *scope) {
	if !l.scope.dead {
		s.left = true
		l.Add(&ir.Value{Op: ir.Break, Target: s.region})
		l.unreachable()
	}
}

// panicWith adds a panic.
func (l *lowerer) panicWith(code ...any) {
	l.Add(&ir.Value{Op: ir.Panic, Code: code, Args: operands(code)})
	l.unreachable()
}

func operands(code ir.Code) (args []*ir.Value) {
	for _, piece := range code {
		switch piece := piece.(type) {
		case *ir.Value:
			args = append(args, piece)
		case ir.Addr:
			args = append(args, piece.Indices()...)
		}
	}
	return args
}

// fault adds a run-time error that happens if bad. To raise the very error that
// Go would, it evaluates expr, in which a, b and c stand for the arguments.
func (l *lowerer) fault(bad *ir.Value, expr string, args ...*ir.Value) {
	l.branch(bad, func() {
		code := ir.Code{"func(" + "a, b, c"[:3*len(args)-2] + " int64) any { return " + expr + " }("}
		for _, a := range args {
			code = append(code, a, ", ")
		}
		code[len(code)-1] = ")"
		l.panicWith(code...)
	}, nothing)
}

// A binding is the value that a variable was last given, and where.
type binding struct {
	value *ir.Value
	in    *scope
}

func (l *lowerer) newVar(name string, t ir.Type) *ir.Var {
	v := &ir.Var{Name: name, Type: t}
	l.Add(&ir.Value{Op: ir.Declare, Var: v})
	l.set(v, l.Const(t, 0))
	return v
}

func (l *lowerer) set(v *ir.Var, x *ir.Value) {
	l.Add(&ir.Value{Op: ir.Set, Var: v, Args: []*ir.Value{x}})
	l.known[v] = binding{x, l.scope}
}

// get returns a variable's value. What it was given before the present loop
// began does not count: the rest of the loop may change it.
func (l *lowerer) get(v *ir.Var) *ir.Value {
	if b := l.known[v]; b.in.dominates() && b.in.loop == l.scope.loop {
		return b.value
	}
	return l.Add(&ir.Value{Op: ir.Get, Type: v.Type, Var: v})
}
