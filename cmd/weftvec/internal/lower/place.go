package lower

import (
	"go/types"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A place is where a value is kept. It is one of:
//
//	*cell    a local variable, or part of one
//	choice   an element of a local array, at a computed index
//	ir.Addr  memory
type place any

// A cell has parts if it is a struct or array. Otherwise it has one of the other three.
type cell struct {
	typ   types.Type
	parts []*cell

	number  *ir.Var    // a number that may change
	growing *ir.Memory // a slice that may change anywhere
	fixed   value      // anything else; it can only change in the scope that declared it
	scope   *scope
	result  bool // it outlives that scope, so it cannot change once some path has left
}

// A choice is options[index].
type choice struct {
	options []place
	index   *ir.Value
}

// newCell returns a local variable that holds v.
func (l *lowerer) newCell(name string, t types.Type, v value, how change) *cell {
	l.step()
	c := &cell{typ: t, scope: l.scope}
	if types.IsInterface(t) {
		v = opaqueOf(t)
	}
	switch v := v.(type) {
	case record:
		types, _ := parts(t)
		c.parts = make([]*cell, len(v))
		for i, part := range v {
			partName := name
			if field := fieldOf(t, i); field != nil {
				partName += field.Name()
			}
			c.parts[i] = l.newCell(partName, types[i], part, how&^appended)
		}
		return c
	case *ir.Value:
		if how != 0 {
			c.number = l.newVar(name, v.Type)
			l.store(c, v)
			return c
		}
	}
	if how&appended != 0 && kindOf(t) == ir.Slice {
		c.growing = &ir.Memory{Kind: ir.Slice, Name: name, Type: t, Grows: true}
		l.assignSlice(c.growing, v)
		return c
	}
	c.fixed = v
	return c
}

func fieldOf(t types.Type, i int) *types.Var {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return s.Field(i)
	}
	return nil
}

// declare brings a variable of the user's into scope. A copy that never changes, of
// an array that never does, is that array. A computed index then costs one load.
func (l *lowerer) declare(obj types.Object, v value) {
	t, how := l.resolve(obj.Type()), l.frame.changes[obj]
	if r, _ := v.(record); len(r) > 0 && how == 0 && hasArray(t) {
		if a, ok := l.originals[&r[0]]; ok && types.Identical(a.Type(), t) {
			l.frame.vars[obj] = a
			return
		}
	}
	l.frame.vars[obj] = l.newCell(obj.Name(), t, v, how)
}

func hasArray(t types.Type) bool {
	if _, ok := t.Underlying().(*types.Array); ok {
		return true
	}
	fields, _ := parts(t)
	return slices.ContainsFunc(fields, hasArray)
}

func typeAt(p place) types.Type {
	switch p := p.(type) {
	case *cell:
		return p.typ
	case choice:
		return typeAt(p.options[0])
	}
	return p.(ir.Addr).Type()
}

// part returns field or element i of a struct or array.
func (l *lowerer) part(p place, i int) place {
	switch p := p.(type) {
	case *cell:
		if p.parts == nil {
			as[record](l, p.fixed)
		}
		return p.parts[i]
	case choice:
		return p.each(func(option place) place { return l.part(option, i) })
	}
	a := p.(ir.Addr)
	s, ok := a.Type().Underlying().(*types.Struct)
	if !ok {
		return l.element(a, l.Int(ir.I64, i))
	}
	offsets := ir.Sizes.Offsetsof(slices.Collect(s.Fields())[:i+1])
	return a.Then(ir.Step{Field: s.Field(i), Offset: int(offsets[i]), Type: s.Field(i).Type()})
}

func (c choice) each(f func(place) place) choice {
	options := make([]place, len(c.options))
	for i, option := range c.options {
		options[i] = f(option)
	}
	return choice{options, c.index}
}

// element returns an element of an array. The index has been checked.
func (l *lowerer) element(p place, index *ir.Value) place {
	array := typeAt(p).Underlying().(*types.Array)
	if array.Len() == 0 || index.IsConst() && index.Bits >= uint64(array.Len()) {
		return l.newCell("", array.Elem(), l.zero(array.Elem()), assigned) // the check has panicked
	}
	if a, ok := p.(ir.Addr); ok && (index.IsConst() || !fitsRegisters(a, array)) {
		return a.Then(ir.Step{Index: index, Stride: int(ir.Sizes.Sizeof(array.Elem())), Len: int(array.Len()), Type: array.Elem()})
	}
	if index.IsConst() {
		return l.part(p, int(index.Bits))
	}
	c := choice{index: index}
	for i := range int(array.Len()) {
		c.options = append(c.options, l.part(p, i))
	}
	return c
}

// fitsRegisters reports whether an array is a parameter so small that choosing among its elements is quicker than loading one.
func fitsRegisters(a ir.Addr, array *types.Array) bool {
	const mostElements, widest = 4, 4
	return a.Mem.Kind == ir.Variable && a.Mem.Global == nil && array.Len() <= mostElements &&
		numberType(array.Elem()) != ir.Void && ir.Sizes.Sizeof(array.Elem()) <= widest
}

func (l *lowerer) load(p place) value {
	l.step()
	switch p := p.(type) {
	case ir.Addr:
		l.touch(p)
		return l.read(p)
	case choice:
		v := l.load(p.options[0])
		for i, option := range p.options[1:] {
			v = l.choose(l.With(ir.Eq, p.index, uint64(i+1)), l.load(option), v)
		}
		return v
	}
	switch c := p.(*cell); {
	case c.parts != nil:
		r := make(record, len(c.parts))
		for i, part := range c.parts {
			r[i] = l.load(part)
		}
		return r
	case c.number != nil:
		return l.get(c.number)
	case c.growing != nil:
		return l.newSlice(c.growing.Name, c.typ, c.growing)
	default:
		return c.fixed
	}
}

func (l *lowerer) store(p place, v value) {
	l.step()
	switch p := p.(type) {
	case ir.Addr:
		l.touch(p)
		l.write(p, v)
		return
	case choice:
		for i, option := range p.options {
			l.store(option, l.choose(l.With(ir.Eq, p.index, uint64(i)), v, l.load(option)))
		}
		return
	}
	switch c := p.(*cell); {
	case c.parts != nil:
		for i, part := range as[record](l, v) {
			l.store(c.parts[i], part)
		}
	case c.number != nil:
		l.set(c.number, as[*ir.Value](l, v))
	case c.growing != nil:
		l.assignSlice(c.growing, v)
	case c.scope == l.scope && (!c.result || !c.scope.left):
		c.fixed = v
	case !sameOrigin(c.fixed, v):
		l.refuse("this changes a pointer, slice or other value that is not a number, in a branch, loop or call",
			"give it its value once, where it is declared")
	}
}

// sameOrigin reports whether two opaque values were read from one address.
func sameOrigin(x, y value) bool {
	a, _ := x.(opaque)
	b, _ := y.(opaque)
	return a.from != nil && b.from != nil && a.from.Mem == b.from.Mem && slices.Equal(a.from.Path, b.from.Path)
}
