package mask

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A slot is something that a row assigns: a variable, or a cell. Each stream that
// is written has one too, which says whether the row has changed it.

// A cell is a number in memory that the kernel keeps in a slot. It is a field of
// the row's element of a stream or, with no stream, is the same for all rows.
type cell struct {
	slot   int
	stream *Stream
	place  ir.Place
	typ    ir.Type
}

type cellKey struct {
	mem    *ir.Memory
	offset int
}

// maxChoices is the most fields that an index into a row's array may choose from.
const maxChoices = 64

func (m *masker) newSlot(key any, v *ir.Value) int {
	m.slots[key] = len(m.env)
	m.env = append(m.env, v)
	return m.slots[key]
}

// assignSlots gives each slot its value at the start of a row.
func (m *masker) assignSlots() {
	for _, v := range m.body {
		m.Pos = v.Pos
		switch _, known := m.slots[v.Var]; {
		case v.Op == ir.Set && !known && !m.ofCursor[v]:
			if slot := m.newSlot(v.Var, nil); !m.local[v.Var] {
				m.carry(slot, v, Result{Var: v.Var, Type: v.Var.Type}, m.initial(v.Var))
			}
		case v.Op == ir.Write:
			m.use(v.Addr.Mem).Written = true
			m.newCells(v)
		}
	}
	for _, v := range m.body {
		if v.Op == ir.Read || v.Op == ir.Write {
			m.checkIndependent(v)
		}
	}
}

// isFixed reports whether an address is the same in all rows, and outside any slice.
func isFixed(a *ir.Addr) bool {
	_, computed := ir.Split(a.Path)
	return len(computed) == 0
}

// checkIndependent refuses an access through which one row might see another's write.
func (m *masker) checkIndependent(v *ir.Value) {
	mem := m.memory(v.Addr.Mem)
	first := m.written[mem]
	if first == nil {
		return
	}
	stream := m.inStream(first.Addr)
	switch {
	case m.streamKey(first.Addr) != m.streamKey(v.Addr):
		refuse(v.Pos, "the loop writes "+mem.Name+" and uses it at another index, so rows depend on each other",
			"read from one slice and write to another")
	case !stream && mem.Kind != ir.Slice && slices.Contains(v.Args, m.loop) && v.Op == ir.Read:
		refuse(v.Pos, "the rows of "+mem.Name+" are in an array", "make a slice of it before the loop, and use that")
	case !stream && (isFixed(first.Addr) != isFixed(v.Addr) || v.Op == ir.Read && !isFixed(v.Addr)):
		refuse(v.Pos, "the loop writes "+mem.Name+" and uses it at an index that is not the row's, so two rows may meet there",
			"index with the counter, or a constant multiple of it; or store each row's index and value, and apply them in a plain loop")
	}
}

// offsets returns where in a row's share, or in a variable, an access may be.
func (s *survey) offsets(v *ir.Value) []int {
	path := v.Addr.Path
	if v.Addr.Mem.Kind == ir.Slice {
		path = path[1:]
	}
	offset, computed := ir.Split(path)
	_, element := s.share(v.Addr)
	all := []int{element*v.Addr.Mem.ElemSize() + offset}
	for _, step := range computed {
		if len(all)*step.Len > maxChoices {
			refuse(v.Pos, "a computed index chooses among more than 64 numbers in a row", "keep that array in a slice of its own")
		}
		var longer []int
		for _, at := range all {
			for i := range step.Len {
				longer = append(longer, at+i*step.Stride)
			}
		}
		all = longer
	}
	return all
}

func accessType(v *ir.Value) ir.Type {
	if v.Op == ir.Write {
		return v.Args[len(v.Args)-1].Type
	}
	return v.Type
}

// newCells makes the cells that a Write may assign.
func (m *masker) newCells(v *ir.Value) {
	stream := m.stream(v.Addr)
	if stream == nil && !isFixed(v.Addr) {
		return
	}
	if _, known := m.slots[stream]; !known && stream != nil {
		m.newSlot(stream, m.Bool(false))
	}
	for _, offset := range m.offsets(v) {
		key := cellKey{m.memory(v.Addr.Mem), offset}
		if _, known := m.slots[key]; known {
			continue
		}
		c := &cell{slot: m.newSlot(key, nil), stream: stream, typ: accessType(v)}
		m.cells = append(m.cells, c)
		if stream == nil {
			m.carry(c.slot, v, Result{Addr: v.Addr, Type: c.typ}, m.lookUp(v, c.typ))
			continue
		}
		c.place = stream.place(offset)
		m.env[c.slot] = m.load(ir.Value{Op: ir.Load, Type: c.typ, Place: c.place})
	}
}

// cellsAt returns the cells that a Write may assign, in the order of [survey.offsets].
func (m *masker) cellsAt(v *ir.Value) (cells []*cell) {
	if !m.inStream(v.Addr) && !isFixed(v.Addr) {
		return nil
	}
	for _, offset := range m.offsets(v) {
		slot := m.slots[cellKey{m.memory(v.Addr.Mem), offset}]
		i, _ := slices.BinarySearchFunc(m.cells, slot, func(c *cell, slot int) int { return c.slot - slot })
		cells = append(cells, m.cells[i])
	}
	return cells
}

func (m *masker) get(v *ir.Value) *ir.Value {
	if slot, ok := m.slots[v.Var]; ok {
		return m.slotValue(slot, v.Type)
	}
	return m.initial(v.Var)
}

// A bool that is carried from row to row is kept as a number, so that assigning
// to it under a mask is a plain Select, which reduce can recognise.

func (m *masker) slotValue(slot int, t ir.Type) *ir.Value {
	if v := m.env[slot]; v.Type == t {
		return v
	}
	return m.isTrue(m.env[slot])
}

func (m *masker) set(slot int, v *ir.Value) {
	old := m.env[slot]
	if old == nil || old.Type == v.Type {
		m.env[slot] = v
		return
	}
	zero, one, was := m.Int(old.Type, 0), m.Int(old.Type, 1), m.isTrue(old)
	m.env[slot] = m.Op(ir.Select, v, one, zero)
	for _, other := range v.Args {
		switch {
		case other.Type != ir.Bool:
		case v.Op == ir.Or && slices.Contains(v.Args, was) && other != was:
			m.env[slot] = m.Op(ir.Select, other, one, old)
		case v.Op == ir.And && slices.Contains(v.Args, was) && other != was:
			m.env[slot] = m.Op(ir.Select, other, old, zero)
		}
	}
}

// isTrue converts a bool from its form in memory.
func (m *masker) isTrue(v *ir.Value) *ir.Value { return m.With(ir.Eq, v, 1) }

// asNumber converts a value to its form in memory.
func (m *masker) asNumber(v *ir.Value) *ir.Value {
	if v.Type == ir.Bool {
		return m.Op(ir.Select, v, m.Int(ir.U8, 1), m.Int(ir.U8, 0))
	}
	return v
}

// storeCells stores the streams' cells. It jumps over the stores to a stream if
// all its changes were in code that can be skipped, and no lane made any.
func (m *masker) storeCells() {
	if m.active.Is(0) {
		return // every row leaves the loop
	}
	for _, stream := range m.plan.Streams {
		slot, written := m.slots[stream]
		if !written {
			continue
		}
		store := func() {
			for _, c := range m.cells {
				if c.stream == stream {
					m.Add(&ir.Value{Op: ir.Store, Place: c.place, Args: []*ir.Value{m.ordered(c.place, m.asNumber(m.env[c.slot]))}})
				}
			}
		}
		if stream.often {
			store()
			continue
		}
		m.active = m.env[slot]
		m.skippable(store)
		m.active = m.Bool(true)
	}
}
