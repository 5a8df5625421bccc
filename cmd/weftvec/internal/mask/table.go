package mask

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// A table is memory that the loop gathers from, at an index other than the row. Each lane
// loads for itself, so it pays to take t[k] and t[k+1] in one load. Reads at constant
// distances from one index therefore share one bounds check and one address.

// A neighbourhood identifies such reads.
type neighbourhood struct {
	region *ir.Value
	mem    *ir.Memory
	offset int       // of the array in the memory
	base   *ir.Value // the index, less its constant
}

// A reach is the least and the greatest constant in a neighbourhood.
type reach struct{ low, high int }

// maxReach bounds those constants.
const maxReach = 1 << 12

// locate returns the neighbourhood of a Touch or Read, and its constant. ok is
// false unless exactly one of its indices is computed.
func (m *masker) locate(v *ir.Value) (n neighbourhood, distance int, ok bool) {
	_, computed := ir.Split(v.Addr.Path)
	if len(computed) != 1 {
		return n, 0, false
	}
	n = neighbourhood{region: v.Region(), mem: m.memory(v.Addr.Mem), base: computed[0].Index}
	for i, step := range v.Addr.Path {
		if step == computed[0] {
			n.offset, _ = ir.Split(v.Addr.Path[:i])
		}
	}
	// If a sum of 32 bits wraps around, the check of the exact sum fails.
	if n.base.Op == ir.Convert && n.base.Args[0].Type.IsInt() && n.base.Args[0].Type.Size() >= 4 {
		n.base = n.base.Args[0]
	}
	if sum := n.base; sum.Op == ir.Add && sum.Args[1].IsConst() {
		if c := int64(ir.Signed(sum.Type.Size()).Wrap(sum.Args[1].Bits)); -maxReach < c && c < maxReach {
			n.base = sum.Args[0]
			distance = int(c)
		}
	}
	return n, distance, true
}

func (m *masker) findNeighbours() {
	for _, v := range m.body {
		if v.Op != ir.Read {
			continue
		}
		if n, distance, ok := m.locate(v); ok {
			r, known := m.reaches[n]
			if !known {
				r = reach{distance, distance}
			}
			m.reaches[n] = reach{min(r.low, distance), max(r.high, distance)}
		}
	}
}

// A window is the elements that are checked and addressed together.
type window struct {
	first    *ir.Value // the index of the first
	limit    *ir.Value // which must be less than this
	distance int       // from the first to the one that is wanted
	shared   bool
}

func (m *masker) window(v *ir.Value, step ir.Step) window {
	w := window{first: m.value(step.Index), limit: m.Int(ir.I64, step.Len)}
	if step.Len == 0 {
		w.limit = m.measure(ir.Len, v.Addr.Mem)
	}
	n, distance, ok := m.locate(v)
	r := m.reaches[n]
	span := r.high - r.low
	if !ok || span == 0 || distance < r.low || distance > r.high || w.first.Uniform || step.Len > 0 && span >= step.Len {
		return w
	}
	if use := m.use(n.mem); step.Len == 0 {
		use.Reach = max(use.Reach, span)
	}
	base := m.value(n.base)
	first := m.With(ir.Add, base, uint64(r.low))
	if base.Type == ir.U32 {
		first = m.Bitcast(ir.I32, first)
	}
	return window{m.Convert(ir.I64, first), m.With(ir.Sub, w.limit, uint64(span)), distance - r.low, true}
}

// check exits if a window is out of range.
func (m *masker) check(w window) {
	if m.within[w.first] == w.limit {
		return
	}
	t, index := ir.U64, w.first.Bounds()
	if (index.Fits(ir.I32) || index.Fits(ir.U32)) && w.limit.Bounds().Fits(ir.I32) {
		t = ir.U32 // in which a negative index is still too large
	}
	m.exitIf(m.Op(ir.Le, m.Convert(t, w.limit), m.Convert(t, w.first)))
}

// touch checks an index into a table. Go has seen to streams and pointers.
func (m *masker) touch(v *ir.Value) {
	m.use(v.Addr.Mem)
	if m.stream(v.Addr) == nil && v.Addr.Mem.Kind == ir.Slice {
		m.check(m.window(v, v.Addr.Path[0]))
	}
}

// lookUp reads from a table. It clamps each index into range, since the lanes
// that are not active may have any.
func (m *masker) lookUp(v *ir.Value, t ir.Type) *ir.Value {
	use := m.use(v.Addr.Mem)
	if use.Table == nil {
		use.Table = m.plan.field(use.Mem.Name, ir.Void, 0)
	}
	if use.Mem.ElemSize() > ir.MaxRows {
		refuse(m.Pos, use.Mem.Name+" is larger than a gibibyte", "pass the part that is needed as a slice")
	}
	offset, computed := ir.Split(v.Addr.Path)
	load := ir.Value{Op: ir.Splat, Type: t, Place: ir.Place{Base: use.Table.Offset, Offset: offset, Stride: 1, Words: 1}}
	if len(computed) == 0 {
		return m.load(load)
	}
	at := m.Int(ir.I32, 0)
	for _, step := range computed {
		w := m.window(v, step)
		if w.shared {
			m.check(w)
		}
		index := m.Convert(ir.U32, w.first)
		if m.within[w.first] != w.limit {
			index = m.Op(ir.Min, index, m.With(ir.Sub, m.Convert(ir.U32, w.limit), 1))
		}
		index = m.Convert(ir.I32, index)
		load.Place.Offset += w.distance * step.Stride
		if len(computed) == 1 && index.Uniform {
			at = index
			load.Place.Stride = step.Stride
		} else {
			at = m.Op(ir.Add, at, m.With(ir.Mul, index, uint64(step.Stride)))
		}
	}
	load.Args = []*ir.Value{at}
	if !at.Uniform {
		load.Op = ir.Gather
	}
	return m.load(load)
}
