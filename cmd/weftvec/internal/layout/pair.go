package layout

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// A row is often one long dependency chain, so its speed is bound by latency. A processor
// could fill the gaps with the next block, but its out-of-order window is too short. So a
// kernel may be unrolled to do two blocks at once, with their instructions interleaved.

// Pair returns a kernel that does two blocks in each round, or nil if the blocks
// would depend on each other.
func Pair(kernel []*ir.Value, lanes int) (paired []*ir.Value) {
	for v := range ir.All(kernel) {
		if v.Op == ir.Phi && v.Region().Op == ir.Rows || v.Op == ir.Loop && len(v.Args) > 0 && !v.Args[0].Invariant() {
			return nil
		}
	}
	p := pairer{ir.NewKernel(&paired), lanes, map[*ir.Value][2]*ir.Value{}}
	p.list(kernel)
	return paired
}

type pairer struct {
	*ir.Builder
	lanes  int
	copies map[*ir.Value][2]*ir.Value
}

func (p pairer) args(old []*ir.Value, block int) (args []*ir.Value) {
	for _, a := range old {
		if a.IsConst() {
			args = append(args, p.Const(a.Type, a.Bits))
		} else {
			args = append(args, p.copies[a][block])
		}
	}
	return args
}

func (p pairer) list(list []*ir.Value) {
	for _, old := range list {
		p.Pos = old.Pos
		switch old.Op {
		case ir.Rows, ir.Loop, ir.Skip, ir.Exit, ir.While:
			p.control(old)
		default:
			p.copies[old] = [2]*ir.Value{p.copy(old, 0), p.copy(old, 1)}
		}
	}
}

// control adds one instruction for both blocks. Code that one of them would have
// skipped does it no harm, since its mask is empty.
func (p pairer) control(old *ir.Value) {
	v := &ir.Value{Op: old.Op, Type: old.Type, Args: p.args(old.Args, 0)}
	p.copies[old] = [2]*ir.Value{v, v}
	switch old.Op {
	case ir.Rows:
		v.Bits = 1
	case ir.Skip, ir.Exit, ir.While:
		v.Args[0] = p.Op(ir.Or, v.Args[0], p.args(old.Args, 1)[0])
	}
	if old.Op != ir.Exit && old.Op != ir.While {
		p.Open(v, &v.Body)
		p.list(old.Body)
		for _, phi := range old.Body {
			for block := 0; block < 2 && phi.Op == ir.Phi; block++ {
				p.copies[phi][block].Args = p.args(phi.Args, block)
			}
		}
		p.Close()
	}
	p.Add(v)
}

func (p pairer) copy(old *ir.Value, block int) *ir.Value {
	v := ir.Value{Op: old.Op, Type: old.Type, Args: p.args(old.Args, block), Bits: old.Bits, Place: old.Place}
	switch rows := block * p.lanes; v.Op {
	case ir.Row, ir.FirstRow:
		return p.With(ir.Add, p.Pure(v), uint64(rows))
	case ir.Load, ir.Store:
		v.Place.Offset += v.Place.Advance(rows)
	case ir.Mark:
		v.Bits = uint64(rows)
	case ir.Phi:
		v.Args = v.Args[:1]
	}
	if v.Op.IsPure() {
		return p.Pure(v)
	}
	return p.Add(&v)
}
