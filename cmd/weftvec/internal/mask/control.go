package mask

import (
	"cmp"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// join merges another path into the present one. cond tells their lanes apart:
// it holds in the other's, and not in the present one's.
func (m *masker) join(cond *ir.Value, other path) {
	switch {
	case other.active.Is(0):
		return
	case m.active.Is(0):
		m.active, m.env = other.active, other.env
		return
	}
	for slot, v := range other.env {
		if v == nil || m.env[slot] == nil {
			m.env[slot] = nil // it was declared on one of the paths
		} else if v != m.env[slot] {
			m.env[slot] = m.Op(ir.Select, cond, v, m.env[slot])
		}
	}
	m.active = m.Op(ir.Or, m.active, other.active)
}

// rejoined notes that the lanes of entry have all come together again, unless
// some are among those that have begun to wait since there were so many.
func (m *masker) rejoined(entry *ir.Value, waiting int) {
	if len(m.waiting) == waiting && !m.active.Is(0) {
		m.active = entry
	}
}

func (m *masker) branch(v *ir.Value) {
	cond, entry, waiting := m.value(v.Args[0]), m.path, len(m.waiting)
	arm := func(cond *ir.Value, list []*ir.Value) path {
		m.path = entry.clone()
		m.active = m.Op(ir.And, entry.active, cond)
		if m.worthSkipping(list[:m.doomed(list)]) {
			m.skippable(func() { m.list(list) })
		} else {
			m.list(list)
		}
		return m.path
	}
	then := arm(cond, v.Body)
	arm(m.Op(ir.Not, cond), v.Else)
	m.Pos = v.Pos
	m.join(cond, then)
	m.rejoined(entry.active, waiting)
}

func (m *masker) block(v *ir.Value) {
	entry, waiting := m.active, len(m.waiting)
	m.list(v.Body)
	m.Pos = v.Pos
	for _, p := range slices.Backward(m.release(waiting, func(p path) bool { return p.target == v })) {
		m.join(p.active, p)
	}
	m.rejoined(entry, waiting)
}

// release removes some of the paths that wait, from a position on, and returns them.
func (m *masker) release(from int, which func(path) bool) (released []path) {
	kept := m.waiting[:from]
	for _, p := range m.waiting[from:] {
		if which(p) {
			released = append(released, p)
		} else {
			kept = append(kept, p)
		}
	}
	m.waiting = kept
	return released
}

const (
	// skipCost is the work, in simple instructions, that pays for a branch which
	// is mispredicted now and then.
	skipCost = 24
	// maxRegions bounds the nesting of Skips.
	maxRegions = 16
)

func (m *masker) worthSkipping(list []*ir.Value) bool {
	if m.regions >= maxRegions {
		return false
	}
	cost := 0
	for v := range ir.All(list) {
		switch {
		case v.Op == ir.For || v.Op == ir.Forever:
			cost += skipCost
		case v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.Sqrt || v.Op == ir.MulHigh:
			cost += 2 * v.Type.Size()
		case v.Op == ir.Read && len(v.Args) > 0 && !m.inStream(v.Addr):
			cost += 8
		case v.Op == ir.Write && m.rounds == 0:
			cost += 3 // its shuffles
		case v.Op.IsArithmetic():
			cost += (v.Type.Size() + 3) / 4
		}
		if cost >= skipCost {
			return true
		}
	}
	return false
}

// skippable masks some code so that the kernel jumps over it if no lane is active.
func (m *masker) skippable(build func()) {
	entry, waiting, effects := m.active, len(m.waiting), len(m.effects)
	if entry.IsConst() {
		build()
		return
	}
	skip := &ir.Value{Op: ir.Skip, Args: []*ir.Value{entry}}
	m.Open(skip, &skip.Body)
	outermost := m.outermost
	m.outermost = cmp.Or(outermost, skip)
	m.regions++
	build()
	m.regions--
	m.outermost = outermost
	m.Close()
	m.Add(skip)

	// The masks made inside must be empty if it is skipped. Their own values are
	// then zero, but the builder may look through one and use its operands.
	m.active = m.Op(ir.And, entry, m.active)
	for i := waiting; i < len(m.waiting); i++ {
		m.waiting[i].active = m.Op(ir.And, entry, m.waiting[i].active)
	}
	for i := effects; i < len(m.effects); i++ {
		m.effects[i].active = m.Op(ir.And, entry, m.effects[i].active)
	}
}

// innerLoop masks a loop within a row. The kernel goes round for as long as any
// lane does, and a lane that has left keeps its values.
func (m *masker) innerLoop(v *ir.Value) {
	m.plan.Folded = false
	entry, waiting := m.clone(), len(m.waiting)
	enters := m.Bool(true)
	var start, count *ir.Value
	if v.Op == ir.For {
		var end *ir.Value
		start, end = m.value(v.Args[0]), m.value(v.Args[1])
		enters = m.Op(ir.Lt, start, end)
		count = m.Convert(ir.I32, m.With(ir.Min, m.Convert(ir.U64, m.Op(ir.Sub, end, start)), ir.Fuel))
	}
	m.active = m.Op(ir.And, m.active, enters)
	if !m.active.Is(0) {
		m.skippable(func() { m.repeat(v, start, count) })
	}
	done := m.path
	m.path = entry
	m.active = m.Op(ir.AndNot, entry.active, enters)
	m.join(enters, done)
	m.rejoined(entry.active, waiting)
}

// repeat builds the Loop for the active lanes, each of which has at least one round.
//
// If the lanes may leave at different times, each slot has two phis. One goes
// round with no regard for the lanes that have left, which keeps selects off the
// critical path. The other catches each lane's value as it leaves.
func (m *masker) repeat(v, start, count *ir.Value) {
	entry, waiting := m.clone(), len(m.waiting)
	changed, targets := m.changesOf(v)
	diverges := count == nil || !count.Uniform || len(targets) > 0

	loop := &ir.Value{Op: ir.Loop, Type: ir.I32}
	if !diverges {
		loop.Args = []*ir.Value{count}
	}
	m.Open(loop, &loop.Body)
	m.regions++
	m.rounds++
	for _, slot := range changed {
		m.env[slot] = m.phi(m.env[slot])
	}
	if diverges {
		m.active = m.phi(m.active)
	}
	top := m.clone()
	if count != nil {
		m.values[v] = m.Op(ir.Add, start, m.Convert(ir.I64, loop))
		if start.Is(0) && count.Uniform {
			m.within[m.values[v]] = m.value(v.Args[1])
		}
	}

	m.list(v.Body)
	m.Pos = v.Pos
	for _, slot := range changed {
		top.env[slot].Args = append(top.env[slot].Args, m.env[slot])
	}
	bottom, leaving := m.path, m.release(waiting, func(path) bool { return true })
	m.path = entry
	if diverges {
		again := bottom.active
		if count != nil {
			again = m.Op(ir.And, again, m.Op(ir.Lt, m.With(ir.Add, loop, 1), count))
			leaving = append(leaving, path{bottom.active, bottom.env, v})
		}
		m.catch(v, leaving, changed, targets)
		top.active.Args = append(top.active.Args, again)
		m.Add(&ir.Value{Op: ir.While, Args: []*ir.Value{again}})
	} else {
		for _, slot := range changed {
			m.env[slot] = bottom.env[slot]
		}
	}
	m.rounds--
	m.regions--
	m.Close()
	m.Add(loop)
	for _, p := range m.waiting[waiting:] {
		m.active = m.Op(ir.AndNot, m.active, p.active)
	}
}

// phi adds a value that goes round the innermost loop. Its second operand is yet to come.
func (m *masker) phi(first *ir.Value) *ir.Value {
	return m.Add(&ir.Value{Op: ir.Phi, Type: first.Type, Args: []*ir.Value{first}})
}

// catch gives each changed slot the value with which each lane last took one of
// the paths that may leave a loop. The lanes that are bound for beyond the loop wait.
func (m *masker) catch(loop *ir.Value, leaving []path, changed []int, targets []*ir.Value) {
	for _, slot := range changed {
		phi := m.phi(m.env[slot])
		m.env[slot] = phi
		for _, p := range leaving {
			m.env[slot] = m.Op(ir.Select, p.active, p.env[slot], m.env[slot])
		}
		phi.Args = append(phi.Args, m.env[slot])
	}
	for _, target := range targets {
		if target == loop {
			continue
		}
		phi := m.phi(m.Bool(false))
		gone := phi
		for _, p := range leaving {
			if p.target == target {
				gone = m.Op(ir.Or, gone, p.active)
			}
		}
		phi.Args = append(phi.Args, gone)
		m.waiting = append(m.waiting, path{gone, slices.Clone(m.env), target})
	}
}

// changesOf returns the slots that an inner loop changes and that have a value
// before it, and the targets of the breaks that leave it.
func (m *masker) changesOf(loop *ir.Value) (slots []int, targets []*ir.Value) {
	for _, v := range m.staying(loop.Body) {
		switch v.Op {
		case ir.Set:
			slots = append(slots, m.slots[v.Var])
		case ir.Write:
			for _, c := range m.cellsAt(v) {
				slots = append(slots, c.slot)
				if c.stream != nil {
					slots = append(slots, m.slots[c.stream])
				}
			}
		case ir.Break:
			if !v.Target.Within(loop) && !slices.Contains(targets, v.Target) {
				targets = append(targets, v.Target)
			}
		}
	}
	slices.Sort(slots)
	return slices.DeleteFunc(slices.Compact(slots), func(slot int) bool { return m.env[slot] == nil }), targets
}
