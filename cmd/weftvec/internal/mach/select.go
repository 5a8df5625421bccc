package mach

import (
	"fmt"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A kernel has as many lanes as a register has of 32 bits. Narrower integers are
// extended to that. A value of 64 bits takes two registers, the first for the
// lower rows, and so does a mask that selects between such values.

// regs holds one value of a kernel.
type regs []*Inst

type selector struct {
	*Builder
	isa    ISA
	values map[*ir.Value]regs
	split  map[*ir.Value]regs  // of a Load or Gather, in split registers
	rounds map[*ir.Value]*Inst // the counters of Loops, in general registers
	done   *Inst               // the rows that this call did before the present block
	wide   bool                // most masks are for 64-bit lanes
	fueled bool
}

// pauseAfter is the fuel after which a call returns at the end of a block, so
// that the goroutine can be preempted: some tens of microseconds.
const pauseAfter = 1 << 18

// selectInsts translates a kernel that has been arranged and expanded.
func selectInsts(isa ISA, kernel []*ir.Value) []*Inst {
	var list []*Inst
	s := &selector{
		Builder: &Builder{machine: isa.Machine(), lists: []*[]*Inst{&list}, known: []map[string]*Inst{{}}},
		isa:     isa,
		values:  map[*ir.Value]regs{},
		split:   map[*ir.Value]regs{},
		rounds:  map[*ir.Value]*Inst{},
	}
	balance := 0
	for v := range ir.All(kernel) {
		s.fueled = s.fueled || v.Op == ir.Loop
		if v.Op == ir.Select || v.Op.IsComparison() {
			balance += 2*width(v.Args[1].Type) - 3
		}
	}
	s.wide = balance > 0
	s.list(kernel)
	return sweep(list)
}

// width returns how many registers hold a number.
func width(t ir.Type) int { return max(t.Size()/4, 1) }

func (s *selector) list(list []*ir.Value) {
	outer := s.cause
	for _, v := range list {
		if v.Op != ir.Phi && v.Op != ir.While {
			s.cause = v
			s.values[v] = s.value(v)
		}
	}
	s.cause = outer
}

// of returns the registers of a number.
func (s *selector) of(v *ir.Value) regs {
	switch {
	case v.IsConst():
		return s.both(v.Type, s.Const(4*width(v.Type), v.Bits))
	case v.Op == ir.Loop:
		return regs{s.isa.Broadcast(s.Builder, s.rounds[v])}
	}
	return s.values[v]
}

// both returns the registers of a value that is the same in all lanes.
func (s *selector) both(t ir.Type, x *Inst) regs { return regs{x, x}[:width(t)] }

// mask returns a mask in one register or in two.
func (s *selector) mask(v *ir.Value, width int) regs {
	switch x := s.values[v]; {
	case v.Is(0):
		no := s.isa.Op(s.Builder, ir.Xor, ir.Bool, s.isa.True(s.Builder), s.isa.True(s.Builder))
		return regs{no, no}[:width]
	case v.IsConst():
		return regs{s.isa.True(s.Builder), s.isa.True(s.Builder)}[:width]
	case len(x) == width:
		return x
	case v.Uniform && len(x) < width:
		return regs{x[0], x[0]}
	default:
		return s.isa.Resize(s.Builder, x)
	}
}

// maskWidth returns the width in which to combine some masks.
func (s *selector) maskWidth(masks ...*ir.Value) int {
	var seen [3]bool
	for _, m := range masks {
		if !m.Invariant() {
			seen[len(s.values[m])] = true
		}
	}
	if seen[1] && !seen[2] || seen[1] == seen[2] && !s.wide {
		return 1
	}
	return 2
}

// any tests whether a mask has any lane.
func (s *selector) any(v *ir.Value) Branch {
	x := s.mask(v, s.maskWidth(v))
	if len(x) == 1 {
		return s.isa.Any(4, x[0])
	}
	return s.isa.Any(8, s.isa.Op(s.Builder, ir.Or, ir.Bool, x...))
}

func (s *selector) value(v *ir.Value) regs {
	switch v.Op {
	case ir.Rows, ir.Loop:
		s.region(loop, func() Branch { return s.loop(v) })
	case ir.Skip:
		test := s.any(v.Args[0])
		s.region(skip, func() Branch {
			s.list(v.Body)
			return test
		})
	case ir.Exit:
		exit := s.any(v.Args[0])
		s.Effect(exit.Test.Modes, exit.Test.Text+"\n"+exit.Yes+" {exit}", exit.Test.Args...)
	case ir.Row, ir.FirstRow:
		first := s.isa.LoadSplat(s.Builder, 4, Address{Base: s.frame(), Offset: ir.FrameFirst})
		if v.Op == ir.Row {
			first = s.isa.Op(s.Builder, ir.Add, ir.I32, first, s.Lanes(4, func(i int) uint64 { return uint64(i) }))
		}
		return regs{s.isa.Op(s.Builder, ir.Add, ir.I32, s.isa.Broadcast(s.Builder, s.done), first)}
	case ir.Splat, ir.Load, ir.Gather:
		return s.load(v)
	case ir.Store, ir.Save:
		s.store(v)
	case ir.Mark:
		row := s.done
		if v.Bits != 0 {
			row = s.isa.Plus(s.Builder, row, int(v.Bits))
		}
		s.isa.Mark(s.Builder, v.Place.Base, row, s.mask(v.Args[0], 1)[0])
	case ir.Weave:
		return s.weave(v, s.whole(v.Type))
	case ir.Unweave:
		return s.unweave(v)
	case ir.Reverse:
		return s.reverse(v)
	case ir.AddLanes:
		return s.addLanes(v)
	default:
		return s.arithmetic(v)
	}
	return nil
}

// loop fills the body of Rows or of a Loop.
func (s *selector) loop(v *ir.Value) Branch {
	operand := func(v *ir.Value, width int) regs {
		if v.Type == ir.Bool {
			return s.mask(v, width)
		}
		return s.of(v)
	}
	var count *Inst
	var phis []*ir.Value
	s.outside(func() {
		count = s.field(ir.FrameCount)
		if len(v.Args) > 0 {
			count = s.isa.FirstLane(s.Builder, s.of(v.Args[0])[0])
		}
	})
	for _, p := range v.Body {
		if p.Op != ir.Phi {
			continue
		}
		phis = append(phis, p)
		var first regs
		s.outside(func() { first = operand(p.Args[0], s.maskWidth()) })
		for _, x := range first {
			s.values[p] = append(s.values[p], s.phi(x))
		}
	}
	counter, step := s.phi(s.Bytes(General, make([]byte, 8))), 1
	s.rounds[v] = counter
	if v.Op == ir.Rows {
		s.done = counter
		step = s.machine.Lanes << v.Bits
	}

	before := s.count
	s.list(v.Body)
	for _, p := range phis {
		for i, next := range operand(p.Args[1], len(s.values[p])) {
			s.values[p][i].Args = append(s.values[p][i].Args, next)
		}
	}
	next := s.isa.Plus(s.Builder, counter, step)
	counter.Args = append(counter.Args, next)

	fuel := max(min(s.count-before, 1000), 2)
	if v.Op == ir.Rows {
		s.Effect("r", s.isa.Move(General, *s.field(ir.FrameDone).home, Location{Register: "{0}"}), next)
		if s.fueled {
			s.isa.Burn(s.Builder, fuel, ir.Fuel-pauseAfter, "{pause}")
		}
		return s.isa.Less(next, count)
	}
	s.isa.Burn(s.Builder, fuel, 0, "{exit}")
	if len(v.Args) == 0 {
		return s.any(v.Body[len(v.Body)-1].Args[0])
	}
	return s.isa.Less(next, count)
}

// outside builds something just before the region that is open.
func (s *selector) outside(build func()) {
	lists, known := s.lists, s.known
	s.lists, s.known = lists[:len(lists)-1], known[:len(known)-1]
	build()
	s.lists, s.known = lists, known
}

func (s *selector) addLanes(v *ir.Value) regs {
	sum := s.of(v.Args[0])[0]
	perRegister := s.machine.Lanes / width(v.Type)
	for lane := range s.machine.Lanes {
		for _, term := range v.Args[1:] {
			sum = s.isa.AddLane(s.Builder, v.Type, sum, s.of(term)[lane/perRegister], lane%perRegister*v.Type.Size())
		}
	}
	return s.both(v.Type, sum)
}

func (s *selector) arithmetic(v *ir.Value) regs {
	op, t := v.Op, v.Args[len(v.Args)-1].Type
	if op == ir.Convert || op == ir.Bitcast {
		return s.convert(v)
	}
	if low, high := paired(v); low != nil {
		x, y := s.of(low)[0], s.of(high)[0]
		return regs{s.isa.Zip(s.Builder, 4, x, y, 0), s.isa.Zip(s.Builder, 4, x, y, 1)}
	}
	n := width(t)
	if t == ir.Bool {
		n = s.maskWidth(v.Args...)
	}
	result := make(regs, n)
	for i := range result {
		var args []*Inst
		for _, a := range v.Args {
			if a.Type == ir.Bool {
				args = append(args, s.mask(a, n)[i])
			} else {
				args = append(args, s.of(a)[i])
			}
		}
		switch {
		case op == ir.Not && t == ir.Bool:
			result[i] = s.isa.Op(s.Builder, ir.Xor, t, args[0], s.isa.True(s.Builder))
		case op == ir.Not:
			result[i] = s.isa.Op(s.Builder, ir.Xor, t.Held(), args[0], s.Const(4*n, t.Wrap(ir.AllOnes)))
		case (op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Shl) && v.MayWrap():
			result[i] = s.wrap(t, s.isa.Op(s.Builder, op, t.Held(), args...))
		default:
			result[i] = s.isa.Op(s.Builder, op, t.Held(), args...)
		}
	}
	return result
}

// paired recognises a 64-bit integer that is put together from two U32.
func paired(v *ir.Value) (low, high *ir.Value) {
	half := func(v *ir.Value) bool { return v.Op == ir.Convert && v.Args[0].Type.Held() == ir.U32 }
	if v.Op == ir.Or && v.Type.Size() == 8 && half(v.Args[0]) {
		if shift := v.Args[1]; shift.Op == ir.Shl && shift.Args[1].Is(32) && half(shift.Args[0]) {
			return v.Args[0].Args[0], shift.Args[0].Args[0]
		}
	}
	return nil, nil
}

// wrap extends the low bits of a lane as the type t asks.
func (s *selector) wrap(t ir.Type, x *Inst) *Inst {
	switch {
	case t.Size() >= 4:
		return x
	case t.IsSigned():
		spare := s.Const(4, uint64(32-t.Bits()))
		return s.isa.Op(s.Builder, ir.Shr, ir.I32, s.isa.Op(s.Builder, ir.Shl, ir.I32, x, spare), spare)
	}
	return s.isa.Op(s.Builder, ir.And, ir.U32, x, s.Const(4, t.Greatest()))
}

func (s *selector) convert(v *ir.Value) regs {
	arg := v.Args[0]
	to, from, x := v.Type, arg.Type, s.of(arg)
	switch {
	case v.Op == ir.Convert && (to.IsFloat() || from.IsFloat()):
		x = s.isa.Convert(s.Builder, to.Converted(), from.Converted(), x)
	case width(to) > width(from):
		return s.isa.Convert(s.Builder, to, from.Held(), x)
	case width(to) < width(from) && arg.Op == ir.Shr && arg.Args[1].Is(32):
		whole := s.of(arg.Args[0])
		x = regs{s.isa.Unzip(s.Builder, 4, whole[0], whole[1], 1)}
	case width(to) < width(from):
		x = regs{s.isa.Unzip(s.Builder, 4, x[0], x[1], 0)}
	}
	if to.Size() < 4 && !arg.Bounds().Fits(to) {
		return regs{s.wrap(to, x[0])}
	}
	return x
}

// Unsupported is what a back end panics with when asked for what it has not claimed to have.
func Unsupported(op ir.Op, t ir.Type) string {
	return fmt.Sprintf("no instruction for %v of %v", op, t)
}
