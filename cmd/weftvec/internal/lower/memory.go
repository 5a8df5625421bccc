package lower

import (
	"go/ast"
	"go/types"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A touch is a check that a pointer is not nil, or that a slice has an index.
type touch struct {
	mem   *ir.Memory
	index *ir.Value
}

// touch adds the check that an address exists, unless it has been made. The
// indices of arrays are checked when they are computed.
func (l *lowerer) touch(p place) {
	a, ok := p.(ir.Addr)
	if !ok || a.Mem.Kind == ir.Variable {
		return
	}
	t := touch{mem: a.Mem}
	if a.Mem.Kind == ir.Slice {
		t.index = a.Path[0].Index
		a.Path = a.Path[:1]
	} else {
		a.Path = nil
	}
	if s := l.touched[t]; s == nil || !s.dominates() {
		l.touched[t] = l.scope
		l.Add(&ir.Value{Op: ir.Touch, Addr: &a, Args: a.Indices()})
	}
}

// read returns what is at an address that has been touched.
func (l *lowerer) read(a ir.Addr) value {
	l.step()
	t := a.Type()
	if number := numberType(t); number != ir.Void {
		return l.Add(&ir.Value{Op: ir.Read, Type: number, Addr: &a, Args: a.Indices()})
	}
	if tooLarge(t) {
		// It is not copied, so it cannot be put back: the original may have changed.
		return largeArray
	}
	if fields, ok := parts(t); ok {
		r := make(record, len(fields))
		for i := range r {
			if isBlank(t, i) {
				r[i] = l.zero(fields[i])
			} else {
				r[i] = l.read(l.part(a, i).(ir.Addr))
			}
		}
		// Nothing writes to a parameter's memory: one that changes is copied first.
		if len(r) > 0 && a.Mem.Kind == ir.Variable && a.Mem.Global == nil {
			l.originals[&r[0]] = a
		}
		return r
	}
	o := opaqueOf(t)
	if kindOf(t) != ir.Variable {
		if m := l.heldBy(a); m != nil {
			return reference(m)
		}
		o.what = "a pointer or slice that is kept in an element"
		o.remedy = "keep the data in one slice, pass that, and store indices into it"
	}
	o.from = &a
	return o
}

// heldAt names a field that holds a slice or pointer.
type heldAt struct {
	mem    *ir.Memory
	offset int
}

// heldBy returns the slice or pointer at an address, if that is the same for all
// rows. It cannot change, since twins store only numbers.
func (l *lowerer) heldBy(a ir.Addr) *ir.Memory {
	offset, computed := ir.Split(a.Path)
	if len(computed) > 0 {
		return nil
	}
	at := heldAt{a.Mem, offset}
	if l.held[at] == nil {
		name := a.Mem.Name
		if n := len(a.Path); n > 0 && a.Path[n-1].Field != nil {
			name = a.Path[n-1].Field.Name()
		}
		l.held[at] = &ir.Memory{Kind: kindOf(a.Type()), Name: name, Type: a.Type(), Holder: &a}
		l.Memories = append(l.Memories, l.held[at])
	}
	return l.held[at]
}

// write stores at an address that has been touched.
func (l *lowerer) write(a ir.Addr, v value) {
	l.step()
	if _, ok := v.(opaque); !ok {
		l.noInterface(a.Type())
	}
	switch v := v.(type) {
	case *ir.Value:
		l.Add(&ir.Value{Op: ir.Write, Addr: &a, Args: append(a.Indices(), v)})
	case record:
		for i, part := range v {
			if !isBlank(a.Type(), i) {
				l.write(l.part(a, i).(ir.Addr), part)
			}
		}
	default:
		if tooLarge(a.Type()) {
			as[record](l, v)
		}
		if !sameOrigin(v, opaque{from: &a}) {
			l.refuse("this stores "+opaqueOf(a.Type()).what, "twins store only numbers and bools, so assign to those fields one by one")
		}
	}
}

// global returns the place of a package-level variable.
func (l *lowerer) global(v *types.Var) place {
	if l.globals[v] == nil {
		if v.Pkg() != l.program.Root.Types && !v.Exported() {
			l.refuse("the twin cannot reach the variable "+v.Pkg().Name()+"."+v.Name(), "export it, or pass it as an argument")
		}
		l.globals[v] = &ir.Memory{Kind: ir.Variable, Name: v.Name(), Type: v.Type(), Global: v}
		l.Memories = append(l.Memories, l.globals[v])
	}
	return ir.Addr{Mem: l.globals[v]}
}

// newSlice returns a slice that is the value of a Go expression.
func (l *lowerer) newSlice(name string, t types.Type, code ...any) slice {
	m := &ir.Memory{Kind: ir.Slice, Name: name, Type: t}
	l.Add(&ir.Value{Op: ir.Assign, Mem: m, Code: code, Args: operands(code)})
	return slice{mem: m}
}

func (l *lowerer) assignSlice(m *ir.Memory, v value) {
	code := ir.Code{"nil"}
	if o, ok := v.(opaque); !ok || !o.null {
		s := as[slice](l, v)
		if s.offset != nil {
			l.refuse("a slice of a local array, or one cut inside a loop, cannot be appended to or returned", "pass in the slice to use")
		}
		code = ir.Code{s.mem}
	}
	l.Add(&ir.Value{Op: ir.Assign, Mem: m, Code: code})
}

// asSlice returns a slice, or a window on all of the array that v points to.
func (l *lowerer) asSlice(v value) slice {
	zero := l.Int(ir.I64, 0)
	switch v := v.(type) {
	case pointer:
		n := l.Int(ir.I64, int(typeAt(v.to).Underlying().(*types.Array).Len()))
		return slice{array: v.to, offset: zero, length: n, capacity: n}
	case opaque:
		if v.null {
			l.refuse("this uses a slice or pointer that is always nil", "give it its value where it is declared")
		}
	}
	return as[slice](l, v)
}

// measure returns the length or capacity of a slice.
func (l *lowerer) measure(op ir.Op, s slice) *ir.Value {
	switch {
	case s.offset == nil:
		return l.Add(&ir.Value{Op: op, Type: ir.I64, Mem: s.mem})
	case op == ir.Len:
		return s.length
	}
	return s.capacity
}

// beyond reports whether an index is negative, or else limit op index.
func (l *lowerer) beyond(op ir.Op, index, limit *ir.Value) *ir.Value {
	return l.Op(op, l.Convert(ir.U64, limit), l.Convert(ir.U64, index))
}

// index returns an element of a slice. With check, it panics if there is none.
func (l *lowerer) index(s slice, i *ir.Value, check bool) place {
	if s.offset != nil {
		if check {
			l.fault(l.beyond(ir.Le, i, s.length), "make([]struct{}, b)[a]", i, s.length)
		}
		i = l.Op(ir.Add, s.offset, i)
	}
	if s.mem == nil {
		return l.element(s.array, i)
	}
	step := ir.Step{Index: i, Stride: s.mem.ElemSize(), Type: s.mem.Elem()}
	return ir.Addr{Mem: s.mem, Path: []ir.Step{step}, Spare: s.offset != nil}
}

// reslice lowers x[low:high:max]. Outside loops the result is a Go slice, which a
// kernel can walk. Inside one it is a window, which may differ from row to row.
func (l *lowerer) reslice(e *ast.SliceExpr) value {
	s := l.sliceOf(e.X)
	l.touch(s.array)
	bound := func(e ast.Expr, otherwise ir.Op) *ir.Value {
		if e == nil {
			return l.measure(otherwise, s)
		}
		return l.Convert(ir.I64, l.number(e))
	}
	low := l.Int(ir.I64, 0)
	if e.Low != nil {
		low = bound(e.Low, 0)
	}
	high, limit, capacity := bound(e.High, ir.Len), bound(e.Max, ir.Cap), l.measure(ir.Cap, s)
	if e.Max != nil {
		l.fault(l.beyond(ir.Lt, limit, capacity), "make([]struct{}, b)[:0:a]", limit, capacity)
	}
	l.fault(l.Op(ir.Or, l.beyond(ir.Lt, high, limit), l.beyond(ir.Lt, low, high)), "make([]struct{}, c)[a:b]", low, high, limit)

	if s.offset == nil && l.scope.loop == nil {
		return l.newSlice(s.mem.Name, l.typeOf(e), s.mem, "[", low, ":", high, ":", limit, "]")
	}
	if a, ok := s.array.(ir.Addr); ok && l.scope.loop == nil && s.offset.Is(0) && (a.Mem.Kind == ir.Pointer || a.Mem.Global != nil) {
		return l.newSlice(a.Mem.Name, l.typeOf(e), a, "[:][", low, ":", high, ":", limit, "]")
	}
	window := slice{mem: s.mem, array: s.array, offset: low, length: l.Op(ir.Sub, high, low), capacity: l.Op(ir.Sub, limit, low)}
	if s.offset != nil {
		window.offset = l.Op(ir.Add, s.offset, low)
	}
	return window
}

// sliceOf evaluates a slice, an array or a pointer to an array, as a slice.
func (l *lowerer) sliceOf(e ast.Expr) slice {
	if _, ok := l.typeOf(e).Underlying().(*types.Array); ok {
		return l.asSlice(pointer{l.place(e)})
	}
	return l.asSlice(l.expr(e))
}

// appendTo lowers to = append(to, elements...).
func (l *lowerer) appendTo(to *ir.Memory, elements []ast.Expr) {
	l.callsFirst(elements...)
	values := l.exprs(elements)
	for i, v := range values {
		add := &ir.Value{Op: ir.Append, Mem: to}
		if i == 0 {
			add.Bits = uint64(len(values))
		}
		var flatten func(ir.Addr, value)
		flatten = func(a ir.Addr, v value) {
			l.noInterface(a.Type())
			r, ok := v.(record)
			if !ok {
				add.Fields = append(add.Fields, a)
				add.Args = append(add.Args, as[*ir.Value](l, v))
			}
			for i, part := range r {
				if !isBlank(a.Type(), i) {
					flatten(l.part(a, i).(ir.Addr), part)
				}
			}
		}
		flatten(ir.Addr{Mem: &ir.Memory{Kind: ir.Variable, Name: "element", Type: to.Elem()}}, v)
		l.Add(add)
	}
}
