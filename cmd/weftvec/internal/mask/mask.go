// Package mask turns a loop into a kernel that does a block of rows at a time,
// one in each lane.
//
// The lanes cannot branch apart, so the kernel runs both arms of a branch, and
// selects between their results where the arms join:
//
//	if x < 0 {           negative = x < 0
//		x = -x       =>  x2 = -x
//	}                    x3 = select(negative, x2, x)
//
// The mask of the lanes that are really at some point is needed only for what
// must not happen in the others, and to say which lanes took a break. The fields
// of a row are variables like any other: they are loaded when the block begins
// and stored when it ends.
//
// Nothing is stored before that, so a kernel can give up at any point. Where a
// lane would panic or leave the loop, it exits, and the portable form does that
// block again row by row. This is why a panic comes at just the right row, with
// just the right rows before it done.
package mask

import (
	"go/token"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

type masker struct {
	*ir.Builder
	*survey
	plan *Plan

	values   map[*ir.Value]*ir.Value // from the function's to the kernel's
	slots    map[any]int             // from a *ir.Var or cell to its place in an env
	inputs   map[any]*ir.Value
	uses     map[*ir.Memory]*Use
	streams  map[streamKey]*Stream
	within   map[*ir.Value]*ir.Value // for an inner loop's counter, what it is less than
	reaches  map[neighbourhood]reach
	exits    map[*ir.Value]bool // the masks that have been tested
	ofCursor map[*ir.Value]bool

	path            // the lanes that are at the present point
	waiting []path  // the lanes that have taken a Break, until its target ends
	regions int     // open Skips and Loops
	rounds  int     // open Loops
	cells   []*cell // of the streams that are written
	carried []*carried
	effects []effect
	kept    []*carried // those, and the rows of picks

	outermost *ir.Value   // the open Skip that no other holds, if any
	writers   []*ir.Value // what that was at each write to a stream, without repeats
}

// A path is a set of lanes, and the value that each slot has in them. What the
// values are in other lanes is of no consequence.
type path struct {
	active *ir.Value
	env    []*ir.Value // nil for a slot that has no value
	target *ir.Value   // where the lanes are waiting to go on
}

func (p path) clone() path {
	p.env = slices.Clone(p.env)
	return p
}

// Loop makes the plan for one of [Loops]. The error, if any, is an [*ir.Error].
func Loop(loop *ir.Value) (_ *Plan, err error) {
	defer ir.Catch(&err)
	plan := &Plan{Loop: loop, Folded: true}
	m := &masker{
		Builder:  ir.NewKernel(&plan.Kernel),
		survey:   newSurvey(loop),
		plan:     plan,
		values:   map[*ir.Value]*ir.Value{},
		slots:    map[any]int{},
		inputs:   map[any]*ir.Value{},
		uses:     map[*ir.Memory]*Use{},
		streams:  map[streamKey]*Stream{},
		reaches:  map[neighbourhood]reach{},
		exits:    map[*ir.Value]bool{},
		ofCursor: map[*ir.Value]bool{},
		within:   map[*ir.Value]*ir.Value{},
	}
	m.Pos = loop.Pos
	rows := &ir.Value{Op: ir.Rows}
	m.Open(rows, &rows.Body)
	m.active = m.Bool(true)
	m.values[loop] = m.Convert(ir.I64, m.row())
	m.findNeighbours()
	m.findCursors()
	m.assignSlots()
	m.list(loop.Body)
	m.Pos = loop.Pos
	m.storeCells()
	m.recordEffects()
	m.reduce(rows)
	if !plan.Folded {
		m.saveResults()
	}
	m.Close()
	m.Add(rows)
	if plan.Folded {
		m.saveResults()
	}
	plan.Kernel = m.guarded(ir.Sweep(plan.Kernel), rows)
	return plan, nil
}

func refuse(pos token.Pos, reason, remedy string) {
	panic(&ir.Error{Pos: pos, Reason: reason, Remedy: remedy})
}

func (m *masker) row() *ir.Value { return m.Pure(ir.Value{Op: ir.Row, Type: ir.I32}) }

// value returns the kernel's counterpart of an operand.
func (m *masker) value(v *ir.Value) *ir.Value {
	switch {
	case v.IsConst():
		return m.Const(v.Type, v.Bits)
	case m.values[v] != nil:
		return m.values[v]
	}
	return m.earlier(v)
}

// list masks a list of instructions, for the active lanes.
func (m *masker) list(list []*ir.Value) {
	m.instructions(list[:m.doomed(list)], m.doomed(list) < len(list))
}

func (m *masker) instructions(list []*ir.Value, thenExit bool) {
	for i, v := range list {
		if m.active.Is(0) {
			return
		}
		before := len(m.waiting)
		m.Pos = v.Pos
		m.instruction(v)
		if rest := list[i+1:]; len(m.waiting) > before && m.worthSkipping(rest) {
			m.skippable(func() { m.instructions(rest, thenExit) })
			return
		}
	}
	if thenExit {
		m.exitIf(m.Bool(true))
		m.active = m.Bool(false)
	}
}

func (m *masker) instruction(v *ir.Value) {
	if m.ofCursor[v] {
		if v.Op == ir.Write || v.Op == ir.Set {
			m.postpone(v)
		}
		return
	}
	switch v.Op {
	case ir.Declare:
	case ir.Get:
		m.values[v] = m.get(v)
	case ir.Set:
		m.set(m.slots[v.Var], m.value(v.Args[0]))
	case ir.Len, ir.Cap, ir.IsNil:
		m.values[v] = m.measure(v.Op, v.Mem)
	case ir.Touch:
		m.touch(v)
	case ir.Read:
		m.values[v] = m.read(v)
	case ir.Write:
		m.write(v)
	case ir.Append:
		m.use(v.Mem).Written = true
		m.postpone(v)
	case ir.Assign:
		if from := m.copyOf[v.Mem]; from == nil || m.appended[from] {
			refuse(v.Pos, "the loop appends to this slice or assigns it, and also uses it in another way", "do that after the loop")
		}
	case ir.If:
		m.branch(v)
	case ir.Block:
		m.block(v)
	case ir.For, ir.Forever:
		m.innerLoop(v)
	case ir.Break:
		m.waiting = append(m.waiting, path{m.active, slices.Clone(m.env), v.Target})
		m.active = m.Bool(false)
	default:
		m.values[v] = m.arithmetic(v)
	}
}

func (m *masker) arithmetic(v *ir.Value) *ir.Value {
	var args []*ir.Value
	for _, a := range v.Args {
		args = append(args, m.value(a))
	}
	if v.Op == ir.Rem && v.Type.IsFloat() {
		return m.remainder(args[0], args[1])
	}
	if simpler := m.bitSet(v.Op, args); simpler != nil {
		return m.Convert(v.Type, simpler)
	}
	return m.Arithmetic(v.Op, v.Type, args...)
}

// remainder is math.Mod. In general that needs a long division, so the kernel
// exits unless the quotient has at most 25 bits. Its products with the upper and
// the lower bits of y are then exact, and so is taking them from x.
func (m *masker) remainder(x, y *ir.Value) *ir.Value {
	rest, size := m.Op(ir.Abs, x), m.Op(ir.Abs, y)
	quotient := m.Op(ir.Trunc, m.Op(ir.Div, rest, size))
	m.exitIf(m.Op(ir.Not, m.Op(ir.And, m.Op(ir.Lt, quotient, m.Float(ir.F64, 0x1p25)), m.Op(ir.Lt, size, m.Float(ir.F64, 0x1p900)))))
	upper := m.Bitcast(ir.F64, m.With(ir.AndNot, m.Bitcast(ir.U64, size), 1<<27-1))
	for _, part := range []*ir.Value{upper, m.Op(ir.Sub, size, upper)} {
		rest = m.Op(ir.Sub, rest, m.Op(ir.Mul, quotient, part))
	}
	// The quotient may have been rounded up to the next whole number.
	rest = m.Op(ir.Select, m.With(ir.Lt, rest, 0), m.Op(ir.Add, rest, size), rest)
	return m.Op(ir.Copysign, rest, x)
}

// exitIf gives the block up if a condition holds in an active lane.
func (m *masker) exitIf(cond *ir.Value) {
	cond = m.Op(ir.And, m.active, cond)
	if !cond.Is(0) && !m.exits[cond] {
		m.exits[cond], m.plan.Folded = true, false
		m.Add(&ir.Value{Op: ir.Exit, Args: []*ir.Value{cond}})
	}
}
