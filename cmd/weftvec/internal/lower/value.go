package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A value is what an expression gives. It is one of:
//
//	*ir.Value  a number or bool
//	record     a struct, an array or several results
//	pointer, slice, closure
//	opaque     anything else
type value any

// A record has a value for each field or element.
type record []value

// A pointer points to a place that is known at compile time.
type pointer struct{ to place }

// A slice is all of mem, or a window on mem or on an array.
type slice struct {
	mem   *ir.Memory
	array place

	// These are nil unless it is a window.
	offset, length, capacity *ir.Value
}

// A closure is a declared function, or a literal with the frame around it.
type closure struct {
	fn       *types.Func
	typeArgs []types.Type
	literal  *ast.FuncLit
	outer    *frame
}

// An opaque value can be copied about, and put back where it came from, but it
// is an error to compute with it.
type opaque struct {
	what, remedy string
	from         *ir.Addr
	null         bool
}

const onlyNumbers = "twins compute only with numbers and bools, so do that outside the marked function"

func opaqueOf(t types.Type) opaque {
	return opaque{what: "a value of type " + types.TypeString(t, (*types.Package).Name), remedy: onlyNumbers}
}

// as returns v as a T, or refuses what stands in its way.
func as[T any](l *lowerer, v value) T {
	t, ok := v.(T)
	if o, isOpaque := v.(opaque); !ok && isOpaque {
		l.refuse("this uses "+o.what, o.remedy)
	} else if !ok {
		l.refuse("this use of a pointer, slice or function cannot be compiled", onlyNumbers)
	}
	return t
}

// numberType returns the IR's type for a Go type, or Void.
func numberType(t types.Type) ir.Type {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	if !ok {
		return ir.Void
	}
	switch info := basic.Info(); {
	case info&types.IsBoolean != 0:
		return ir.Bool
	case info&types.IsUnsigned != 0:
		return ir.Unsigned(int(ir.Sizes.Sizeof(basic)))
	case info&types.IsInteger != 0:
		return ir.Signed(int(ir.Sizes.Sizeof(basic)))
	case basic.Kind() == types.Float32:
		return ir.F32
	case basic.Kind() == types.Float64:
		return ir.F64
	}
	return ir.Void
}

func kindOf(t types.Type) ir.MemoryKind {
	switch t.Underlying().(type) {
	case *types.Slice:
		return ir.Slice
	case *types.Pointer:
		return ir.Pointer
	}
	return ir.Variable
}

// reference returns the value of a slice or pointer.
func reference(m *ir.Memory) value {
	if m.Kind == ir.Slice {
		return slice{mem: m}
	}
	return pointer{ir.Addr{Mem: m}}
}

// parts returns the types of the fields or elements of t, if it is a struct or array.
func parts(t types.Type) (parts []types.Type, ok bool) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
		return parts, true
	case *types.Array:
		for range t.Len() {
			parts = append(parts, t.Elem())
		}
		return parts, true
	}
	return nil, false
}

// isBlank reports whether part i of t is a field named _.
func isBlank(t types.Type, i int) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.Field(i).Name() == "_"
}

// tooLarge reports whether t is an array that is not taken apart into numbers.
func tooLarge(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && (array.Len() > maxCopied || countNumbers(t) > maxCopied)
}

func countNumbers(t types.Type) (n int) {
	if array, ok := t.Underlying().(*types.Array); ok {
		return int(min(array.Len(), maxCopied+1)) * min(countNumbers(array.Elem()), maxCopied+1)
	}
	fields, _ := parts(t)
	for i := 0; i < len(fields) && n <= maxCopied; i++ {
		n += countNumbers(fields[i])
	}
	return max(n, 1)
}

var largeArray = opaque{
	what:   fmt.Sprintf("a local or copied array of over %d numbers", maxCopied),
	remedy: "keep it outside the function, and reach it through a slice or pointer",
}

// zero returns the zero value of a type.
func (l *lowerer) zero(t types.Type) value {
	l.step()
	if number := numberType(t); number != ir.Void {
		return l.Const(number, 0)
	}
	if tooLarge(t) {
		return largeArray
	}
	types, ok := parts(t)
	if !ok {
		o := opaqueOf(t)
		o.null = true
		return o
	}
	r := make(record, len(types))
	for i, part := range types {
		r[i] = l.zero(part)
	}
	return r
}

func (l *lowerer) constant(c constant.Value, goType types.Type) value {
	switch t := numberType(goType); {
	case t == ir.Bool:
		return l.Bool(constant.BoolVal(c))
	case t == ir.F32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		return l.Const(t, uint64(math.Float32bits(x+0))) // no constant is negative zero
	case t == ir.F64:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return l.Float(t, x+0)
	case t.IsInt() && constant.Sign(c) < 0:
		n, _ := constant.Int64Val(constant.ToInt(c))
		return l.Const(t, uint64(n))
	case t.IsInt():
		n, _ := constant.Uint64Val(constant.ToInt(c))
		return l.Const(t, n)
	}
	return opaqueOf(types.Default(goType))
}

// choose returns yes if cond, and otherwise no.
func (l *lowerer) choose(cond *ir.Value, yes, no value) value {
	l.step()
	switch yes := yes.(type) {
	case *ir.Value:
		return l.Op(ir.Select, cond, yes, as[*ir.Value](l, no))
	case record:
		r := make(record, len(yes))
		for i, other := range as[record](l, no) {
			r[i] = l.choose(cond, yes[i], other)
		}
		return r
	}
	return opaque{what: "a pointer, slice or function that is chosen at run time", remedy: "choose between numbers instead"}
}

// equal compares two values of type t.
func (l *lowerer) equal(t types.Type, x, y value) *ir.Value {
	if o, ok := x.(opaque); ok && o.null {
		x, y = y, x
	}
	if o, ok := y.(opaque); ok && o.null {
		return l.isNil(x)
	}
	fields, ok := x.(record)
	if !ok {
		return l.Op(ir.Eq, as[*ir.Value](l, x), as[*ir.Value](l, y))
	}
	all := l.Bool(true)
	types, _ := parts(t)
	for i, other := range as[record](l, y) {
		if !isBlank(t, i) {
			l.noInterface(types[i])
			all = l.Op(ir.And, all, l.equal(types[i], fields[i], other))
		}
	}
	return all
}

func (l *lowerer) isNil(v value) *ir.Value {
	var m *ir.Memory
	switch v := v.(type) {
	case slice:
		m = v.mem
	case pointer:
		if a, ok := v.to.(ir.Addr); ok && len(a.Path) == 0 && a.Mem.Kind == ir.Pointer {
			m = a.Mem
		}
	case opaque:
		if v.null {
			return l.Bool(true)
		}
		as[pointer](l, v)
	}
	if m == nil {
		return l.Bool(false)
	}
	return l.Add(&ir.Value{Op: ir.IsNil, Type: ir.Bool, Mem: m})
}
