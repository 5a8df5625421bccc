package mask

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// use returns the plan's entry for a memory.
func (m *masker) use(mem *ir.Memory) *Use {
	mem = m.memory(mem)
	if m.uses[mem] == nil {
		if mem.Holder != nil {
			m.use(mem.Holder.Mem)
		}
		m.uses[mem] = &Use{Mem: mem}
		m.plan.Uses = append(m.plan.Uses, m.uses[mem])
	}
	return m.uses[mem]
}

// input returns an invariant that Go computes and passes as a t.
func (m *masker) input(key any, name string, v *ir.Value, t ir.Type) *ir.Value {
	if m.inputs[key] == nil {
		field := m.plan.field(name, t, 0)
		m.plan.Inputs = append(m.plan.Inputs, Input{v, field})
		m.inputs[key] = m.load(ir.Value{Op: ir.Splat, Type: t, Place: field.place()})
	}
	return m.inputs[key]
}

// earlier returns a value that was computed before the loop.
func (m *masker) earlier(v *ir.Value) *ir.Value {
	name, t := "v", v.Type
	switch {
	case v.Op == ir.Len:
		return m.measure(v.Op, v.Mem)
	case v.Var != nil:
		name = v.Var.Name
	}
	if t.IsInt() && t.Size() == 8 && v.Bounds().Fits(ir.I32) {
		t = ir.I32
	}
	return m.Convert(v.Type, m.input(v, name, v, t))
}

// initial returns the value that a variable has when the kernel is called.
func (m *masker) initial(v *ir.Var) *ir.Value {
	return m.input(v, v.Name, &ir.Value{Op: ir.Get, Type: v.Type, Var: v}, v.Type)
}

// measure returns the Len, Cap or IsNil of a memory.
func (m *masker) measure(op ir.Op, mem *ir.Memory) *ir.Value {
	type key struct {
		op  ir.Op
		mem *ir.Memory
	}
	input := func(t, passed ir.Type) *ir.Value {
		return m.input(key{op, m.memory(mem)}, op.String(), &ir.Value{Op: op, Type: t, Mem: m.memory(mem)}, passed)
	}
	switch use := m.use(mem); {
	case op == ir.Len:
		use.Measured = true
		return m.Convert(ir.I64, m.With(ir.And, input(ir.I64, ir.I32), 2*ir.MaxRows-1)) // which shows that it is not negative
	case op == ir.Cap:
		return input(ir.I64, ir.I64)
	case mem.Kind == ir.Pointer:
		return m.Bool(false)
	}
	return input(ir.Bool, ir.Bool)
}

// load adds a Load, Splat or Gather.
func (m *masker) load(v ir.Value) *ir.Value {
	if v.Type == ir.Bool {
		v.Type = ir.U8
		return m.isTrue(m.ordered(v.Place, m.Pure(v)))
	}
	return m.ordered(v.Place, m.Pure(v))
}

func (m *masker) read(v *ir.Value) *ir.Value {
	use, stream := m.use(v.Addr.Mem), m.stream(v.Addr)
	use.Read = true
	if stream == nil && !isFixed(v.Addr) {
		return m.lookUp(v, v.Type)
	}
	var result *ir.Value
	for i, offset := range m.offsets(v) {
		var option *ir.Value
		switch slot, isCell := m.slots[cellKey{use.Mem, offset}]; {
		case isCell:
			option = m.slotValue(slot, v.Type)
		case stream != nil:
			option = m.load(ir.Value{Op: ir.Load, Type: v.Type, Place: stream.place(offset)})
		default:
			option = m.lookUp(v, v.Type)
		}
		if result != nil {
			option = m.Op(ir.Select, m.chooses(v.Addr, i), option, result)
		}
		result = option
	}
	return result
}

// chooses returns the lanes in which an address is at the ith of its [survey.offsets].
func (m *masker) chooses(a *ir.Addr, i int) *ir.Value {
	_, computed := ir.Split(a.Path)
	all := m.Bool(true)
	for _, step := range slices.Backward(computed) {
		if step.Len > 0 {
			all = m.Op(ir.And, all, m.With(ir.Eq, m.Convert(ir.I32, m.value(step.Index)), uint64(i%step.Len)))
			i /= step.Len
		}
	}
	return all
}

func (m *masker) write(v *ir.Value) {
	cells := m.cellsAt(v)
	if cells == nil {
		m.postpone(v)
		return
	}
	for i, c := range cells {
		m.set(c.slot, m.Op(ir.Select, m.chooses(v.Addr, i), m.value(v.Args[len(v.Args)-1]), m.slotValue(c.slot, c.typ)))
		if c.stream != nil {
			m.env[m.slots[c.stream]] = m.Bool(true)
			c.stream.often = c.stream.often || m.regions == 0 || m.rounds > 0
			m.writers = slices.Compact(append(m.writers, m.outermost))
		}
	}
}
