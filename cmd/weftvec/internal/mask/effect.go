package mask

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// An effect is an instruction that is left to Go, with its lanes and operands.
type effect struct {
	instr  *ir.Value
	active *ir.Value
	args   []*ir.Value
}

func (m *masker) postpone(v *ir.Value) {
	if m.rounds > 0 {
		refuse(v.Pos, "an inner loop appends, or writes at a computed index", "do so once for each row, after the inner loop")
	}
	e := effect{instr: v, active: m.active}
	for _, a := range v.Args {
		if m.ofCursor[a] {
			e.args = append(e.args, nil)
		} else {
			e.args = append(e.args, m.value(a))
		}
	}
	m.effects = append(m.effects, e)
}

func (m *masker) recordEffects() {
	marks := map[*ir.Value]*Field{}
	arrays := map[*ir.Value]*Field{}
	for _, e := range m.effects {
		m.Pos = e.instr.Pos
		if marks[e.active] == nil && !e.active.Is(1) {
			marks[e.active] = m.plan.field("marks", ir.U64, EffectRows/64)
			m.Add(&ir.Value{Op: ir.Mark, Place: marks[e.active].place(), Args: []*ir.Value{e.active}})
		}
		record := Effect{Instr: e.instr, Marks: marks[e.active], Operands: make([]*Field, len(e.args))}
		for i, a := range e.args {
			if a == nil || m.repeatable(e.instr.Args[i]) {
				continue
			}
			if a.Op == ir.Convert && a.Type.IsInt() && a.Args[0].Type.IsInt() && a.Args[0].Type.Size() < a.Type.Size() {
				a = a.Args[0]
			}
			if arrays[a] == nil {
				arrays[a] = m.plan.field("values", a.Type, EffectRows)
				m.Add(&ir.Value{Op: ir.Store, Place: arrays[a].place(), Args: []*ir.Value{m.asNumber(a)}})
			}
			record.Operands[i] = arrays[a]
		}
		m.plan.Effects = append(m.plan.Effects, record)
	}
}

// repeatable reports whether Go can cheaply compute a value of a row again, after the kernel.
func (m *masker) repeatable(v *ir.Value) bool {
	switch {
	case m.rowKey(v, 0) != "" || m.invariantKey(v, 0) != "":
		return true
	case v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt():
		return m.repeatable(v.Args[0])
	}
	return v.Op == ir.Read && len(v.Args) == 1 && m.streamKey(v.Addr) != "" && m.written[v.Addr.Mem] == nil && m.copyOf[v.Addr.Mem] == nil
}
