package mask

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// An effect is an instruction that the kernel leaves to Go, such as an append, with the mask
// of the lanes that do it and its operands.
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
			if a == nil || m.recomputing(e.instr.Args[i], 0) <= maxRecomputed {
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

// maxRecomputed is the most operations that Go does again for an operand, in the rows
// that need it. More cost less in the kernel, though it then stores them for all rows.
const maxRecomputed = 3

// recomputing returns how many operations Go needs to compute a value of a row
// again, after the kernel. If it cannot, that is over maxRecomputed.
func (m *masker) recomputing(v *ir.Value, depth int) (operations int) {
	const impossible = maxRecomputed + 1
	if _, isLinear := m.linear(v, 0); isLinear || m.invariantKey(v, 0) != "" || m.isUnchanged(v) {
		return 0
	}
	switch {
	case depth > maxTerms:
		return impossible
	case v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt():
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul || v.Op == ir.Neg:
		operations = 1
	default:
		return impossible
	}
	for _, a := range v.Args {
		operations += m.recomputing(a, depth+1)
	}
	return operations
}

// isUnchanged reports whether v reads the row's part of a stream that the loop does not write.
func (m *masker) isUnchanged(v *ir.Value) bool {
	return v.Op == ir.Read && len(v.Args) == 1 && m.inStream(v.Addr) && m.written[v.Addr.Mem] == nil && m.copyOf[v.Addr.Mem] == nil
}
