package ir

import (
	"go/token"
	"slices"
)

// A Builder appends instructions to nested regions. On the way it folds
// constants, simplifies, and reuses an equal value that is in scope. In a kernel
// it also moves what a loop does not change out of that loop.
type Builder struct {
	Pos token.Pos // given to each new instruction

	kernel bool
	top    *scope
	consts map[key]*Value
	count  int
}

// A scope is a list of instructions that is, or was, being built.
type scope struct {
	parent *scope
	region *Value
	list   *[]*Value
	depth  int
	closed bool
	known  map[key]*Value
}

// A key identifies a pure value.
type key struct {
	op    Op
	typ   Type
	bits  uint64
	place Place
	args  [MaxWords]*Value
}

// MaxWords is the most words that a [Place] may have.
const MaxWords = 16

// NewFunction returns a builder that appends to the body of a function.
func NewFunction(body *[]*Value) *Builder {
	return &Builder{top: &scope{list: body, known: map[key]*Value{}}, consts: map[key]*Value{}}
}

// NewKernel returns a builder that appends to a kernel: its invariants, then Rows.
func NewKernel(kernel *[]*Value) *Builder {
	b := NewFunction(kernel)
	b.kernel = true
	return b
}

// Count returns how many instructions have been added.
func (b *Builder) Count() int { return b.count }

// Scope identifies the list to which instructions now go.
func (b *Builder) Scope() *[]*Value { return b.top.list }

// Open directs instructions to list, which is the Body or Else of region, until
// Close. Add the region afterwards: what is moved out of it must come before it.
func (b *Builder) Open(region *Value, list *[]*Value) {
	b.top = &scope{parent: b.top, region: region, list: list, depth: b.top.depth + 1, known: map[key]*Value{}}
	// The region's own value, a counter, changes within it.
	region.scope = b.top
	region.bounds = infer(region)
	region.Uniform = true
}

// Close ends the innermost open list.
func (b *Builder) Close() {
	b.top.closed = true
	b.top = b.top.parent
}

// Add appends v just as it is.
func (b *Builder) Add(v *Value) *Value {
	b.put(v, b.top)
	return v
}

// AddAfter adds v just after another instruction, even if that one's region is closed.
func (b *Builder) AddAfter(other, v *Value) *Value {
	s := other.scope
	b.put(v, s)
	*s.list = slices.Insert((*s.list)[:len(*s.list)-1], slices.Index(*s.list, other)+1, v)
	return v
}

func (b *Builder) put(v *Value, s *scope) {
	if v.Pos == token.NoPos {
		v.Pos = b.Pos
	}
	v.scope, v.bounds = s, infer(v)
	*s.list = append(*s.list, v)
	b.count++
}

// Pure returns a value equal to v, whose Op is pure, without simplifying it.
func (b *Builder) Pure(v Value) *Value {
	k := key{op: v.Op, typ: v.Type, bits: v.Bits, place: v.Place}
	copy(k.args[:], v.Args)
	for s := b.top; s != nil; s = s.parent {
		if found := s.known[k]; found != nil {
			return found
		}
	}
	switch v.Op {
	case Row, Load, Gather, Weave, Unweave:
	default:
		v.Uniform = !slices.ContainsFunc(v.Args, func(a *Value) bool { return !a.Uniform })
	}
	s := b.home(&v)
	s.known[k] = &v
	b.put(&v, s)
	return &v
}

// home returns the scope in which to compute v: outside every loop that changes
// none of its operands, but otherwise where it was asked for, since that may be skipped.
func (b *Builder) home(v *Value) *scope {
	if !b.kernel {
		return b.top
	}
	depth := 0
	if v.Op == Row || v.Op == FirstRow || v.Op == Load {
		depth = 1
	}
	for _, a := range v.Args {
		s := a.scope
		for s != nil && s.closed {
			s = s.parent
		}
		if s != nil {
			depth = max(depth, s.depth)
		}
	}
	home := b.top
	for s := b.top; s.depth > depth; s = s.parent {
		if s.region.Op != Skip {
			home = s.parent
		}
	}
	return home
}

// Const returns the constant of type t with the given bits.
func (b *Builder) Const(t Type, bits uint64) *Value {
	k := key{typ: t, bits: t.Wrap(bits)}
	if b.consts[k] == nil {
		v := &Value{Op: Const, Type: t, Bits: k.bits, Uniform: true}
		v.bounds = infer(v)
		b.consts[k] = v
	}
	return b.consts[k]
}

// Int returns an integer constant.
func (b *Builder) Int(t Type, n int) *Value { return b.Const(t, uint64(n)) }

// Float returns a floating-point constant.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, t.FromFloat(x)) }

// Bool returns true or false.
func (b *Builder) Bool(x bool) *Value {
	if x {
		return b.Const(Bool, 1)
	}
	return b.Const(Bool, 0)
}

// Op returns the result of arithmetic other than a conversion.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	if op.IsComparison() {
		return b.Arithmetic(op, Bool, args...)
	}
	return b.Arithmetic(op, args[len(args)-1].Type, args...)
}

// With returns the result of an operation on x and a constant with the given bits.
func (b *Builder) With(op Op, x *Value, bits uint64) *Value {
	return b.Op(op, x, b.Const(x.Type, bits))
}

// Convert returns x converted to the type t.
func (b *Builder) Convert(t Type, x *Value) *Value { return b.Arithmetic(Convert, t, x) }

// Bitcast returns the bits of x as a t.
func (b *Builder) Bitcast(t Type, x *Value) *Value { return b.Arithmetic(Bitcast, t, x) }

// Arithmetic returns the result, of type t, of any arithmetic.
func (b *Builder) Arithmetic(op Op, t Type, args ...*Value) *Value {
	if !slices.ContainsFunc(args, func(a *Value) bool { return !a.IsConst() }) {
		var x [3]uint64
		for i, a := range args {
			x[i] = a.Bits
		}
		return b.Const(t, Eval(op, t, args[0].Type, x[0], x[1], x[2]))
	}
	if op.Commutes() && args[0].IsConst() {
		args = []*Value{args[1], args[0]}
	}
	if v := b.simplify(op, t, args); v != nil {
		return v
	}
	return b.Pure(Value{Op: op, Type: t, Args: args})
}
