package mask

import (
	"go/token"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A variable that is carried from row to row makes each row depend on the last,
// which lanes cannot do. But if nothing looks at the variable on the way, each
// lane can keep one of its own, and they can be merged afterwards.
//
// So the row is masked with a Phi for the variable, and then reduce looks at how
// the row's final value is made from that Phi. Selects and inner loops aside:
//
//	total + x, min(least, x), ...     any order will do: a Reduction
//	n + 1, in some rows               the same, in 32 bits
//	sum + x, of floats                add the lanes' terms one by one
//	x, in some rows                   a Pick of the last such row
//	x, in the rows where x < least    a Pick with a key, which others may follow

type carried struct {
	Result
	pos        token.Pos // of an assignment
	slot       int
	phi        *ir.Value
	op         ir.Op              // by which its lanes can be combined in any order, if any
	dependents map[*ir.Value]bool // the Phi among them
	skips      bool               // one of them is a Skip
	inLoop     bool               // an inner loop assigns it
}

func (m *masker) carry(slot int, assignment *ir.Value, r Result, initial *ir.Value) {
	initial = m.asNumber(initial)
	m.env[slot] = m.phi(initial)
	m.carried = append(m.carried, &carried{Result: r, pos: assignment.Pos, slot: slot, phi: m.env[slot]})
}

func (c *carried) refuse() {
	name := "what is assigned here"
	if c.Var != nil && c.Var.Name != "" {
		name = c.Var.Name
	}
	refuse(c.pos, "each row depends on the value that "+name+" had in the row before",
		"declare it inside the loop, or keep to a sum, count, minimum, maximum or last value that is only read after the loop")
}

func (m *masker) reduce(rows *ir.Value) {
	if len(m.carried) > maxCarried {
		refuse(m.carried[maxCarried].pos, "the loop has more than 256 results", "split it into several loops")
	}
	m.findDependents(rows)
	var picked []*carried
	for _, c := range m.carried {
		m.Pos = c.pos
		next := m.env[c.slot]
		if op, ok := c.combination(next); !ok {
			c.refuse()
		} else if op == ir.Select {
			picked = append(picked, c)
		} else {
			m.reduction(c, op, next)
		}
	}
	m.picks(picked)
}

const maxCarried = 256

// findDependents follows each Phi forwards, and refuses if it reaches an effect.
func (m *masker) findDependents(rows *ir.Value) {
	users := map[*ir.Value][]*ir.Value{}
	for v := range ir.All(rows.Body) {
		for _, a := range v.Args {
			users[a] = append(users[a], v)
		}
	}
	for _, c := range m.carried {
		c.dependents = map[*ir.Value]bool{}
		for work := []*ir.Value{c.phi}; len(work) > 0; {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			if c.dependents[v] {
				continue
			}
			if !v.Op.IsPure() && v.Op != ir.Phi && v.Op != ir.Skip {
				c.refuse()
			}
			c.dependents[v] = true
			c.skips = c.skips || v.Op == ir.Skip
			work = append(work, users[v]...)
		}
	}
}

// independent refuses a value that depends on a carried variable other than except.
func (m *masker) independent(v *ir.Value, except *carried) {
	for _, c := range m.carried {
		if c != except && c.reaches(v) {
			c.refuse()
		}
	}
}

// reaches reports whether v depends on the Phi. It may be newer than the dependents.
func (c *carried) reaches(v *ir.Value) bool {
	known, ok := c.dependents[v]
	if !ok {
		c.dependents[v] = false
		known = v.Op != ir.Phi && slices.ContainsFunc(v.Args, c.reaches)
		c.dependents[v] = known
	}
	return known
}

// combination returns the one operation by which next is made from the Phi and
// other values, or Select if there is none.
func (c *carried) combination(next *ir.Value) (op ir.Op, ok bool) {
	op = ir.Select
	replaced := false
	seen := map[*ir.Value]bool{c.phi: true}
	var visit func(v *ir.Value) bool
	visit = func(v *ir.Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		switch {
		case !c.reaches(v) || v.Op == ir.Select && c.reaches(v.Args[0]):
			replaced = true
			return true
		case v.Op == ir.Select:
			return visit(v.Args[1]) && visit(v.Args[2])
		case v.Op == ir.Phi:
			return visit(v.Args[0]) && visit(v.Args[1])
		case len(v.Args) != 2 || c.reaches(v.Args[1]) && (c.reaches(v.Args[0]) || v.Op == ir.Sub || v.Op == ir.AndNot):
			return false
		}
		this := v.Op
		if like, ok := map[ir.Op]ir.Op{ir.Sub: ir.Add, ir.AndNot: ir.And}[this]; ok {
			this = like
		}
		if _, ok := identity(this, v.Type); !ok || op != ir.Select && op != this {
			return false
		}
		op = this
		return visit(v.Args[slices.IndexFunc(v.Args, c.reaches)])
	}
	ok = visit(next)
	return op, ok && (op == ir.Select || !replaced)
}

// identity returns the operand that makes no difference to a reduction.
func identity(op ir.Op, t ir.Type) (bits uint64, ok bool) {
	switch op {
	case ir.Add:
		if t.IsFloat() {
			return t.SignBit(), true // -0, since 0 + -0 is 0
		}
		return 0, true
	case ir.Or, ir.Xor:
		return 0, true
	case ir.And:
		return ir.AllOnes, true
	case ir.Mul:
		return 1, t.IsInt()
	case ir.Min:
		return t.Greatest(), true
	case ir.Max:
		return t.Least(), true
	}
	return 0, false
}

func (m *masker) reduction(c *carried, op ir.Op, next *ir.Value) {
	m.independent(next, c)
	if c.skips {
		c.refuse()
	}
	bits, _ := identity(op, c.phi.Type)
	if neutral := m.Const(c.phi.Type, bits); op == ir.Add && c.Type.IsFloat() {
		terms := m.terms(c, next, neutral, map[*ir.Value][]*ir.Value{c.phi: {}})
		next = m.Add(&ir.Value{Op: ir.AddLanes, Type: c.Type, Args: append([]*ir.Value{c.phi}, terms...)})
	} else if counts := m.counts(c, next, 0); counts != nil && c.Type.Size() == 8 {
		// No call has so many rows that a count needs more than 32 bits.
		c.phi, c.op = m.phi(m.Int(ir.I32, 0)), op
		next = m.Op(ir.Sub, c.phi, m.Op(ir.Select, counts, m.Int(ir.I32, -1), m.Int(ir.I32, 0)))
	} else {
		c.phi.Args[0], c.op = neutral, op
	}
	m.keep(c, next)
	m.plan.Reductions = append(m.plan.Reductions, Reduction{c.Result, op})
}

// counts returns the lanes in which v is one more than the Phi, if it is the Phi in
// all others. Otherwise it returns nil.
func (m *masker) counts(c *carried, v *ir.Value, depth int) *ir.Value {
	switch {
	case v == c.phi:
		return m.Bool(false)
	case v.Op == ir.Add && v.Type.IsInt() && v.Args[0] == c.phi && v.Args[1].Is(1):
		return m.Bool(true)
	case v.Op != ir.Select || depth > maxTerms:
		return nil
	}
	yes, no := m.counts(c, v.Args[1], depth+1), m.counts(c, v.Args[2], depth+1)
	if yes == nil || no == nil {
		return nil
	}
	return m.Op(ir.Or, m.Op(ir.And, yes, v.Args[0]), m.Op(ir.AndNot, no, v.Args[0]))
}

// keep carries next to the following block.
func (m *masker) keep(c *carried, next *ir.Value) {
	c.phi.Args = append(c.phi.Args, next)
	c.Lanes = m.plan.field("lanes", next.Type.Held(), ir.MaxLanes)
	m.kept = append(m.kept, c)
}

// saveResults stores the carried values: after the last block or, if the kernel
// may return early, after each.
func (m *masker) saveResults() {
	for _, c := range m.kept {
		v := c.phi.Args[1]
		if c.op != ir.Const && m.plan.Folded {
			v = m.Add(&ir.Value{Op: ir.Fold, Type: v.Type, Bits: uint64(c.op), Args: []*ir.Value{v}})
		}
		m.Add(&ir.Value{Op: ir.Save, Place: c.Lanes.place(), Args: []*ir.Value{v}})
	}
}

// terms returns what a row adds to a sum of floats to arrive at v, in order.
func (m *masker) terms(c *carried, v, neutral *ir.Value, known map[*ir.Value][]*ir.Value) []*ir.Value {
	if known[v] != nil {
		return known[v]
	}
	var terms []*ir.Value
	switch v.Op {
	case ir.Phi:
		refuse(c.pos, "an inner loop adds to a sum of floats over all rows, and their order must be kept",
			"sum into a variable of the row, and add that to the total after the inner loop")
	case ir.Select:
		yes, no := m.terms(c, v.Args[1], neutral, known), m.terms(c, v.Args[2], neutral, known)
		for i := range max(len(yes), len(no)) {
			at := func(terms []*ir.Value) *ir.Value {
				if i < len(terms) {
					return terms[i]
				}
				return neutral
			}
			terms = append(terms, m.Op(ir.Select, v.Args[0], at(yes), at(no)))
		}
	default:
		i := slices.IndexFunc(v.Args, c.reaches)
		term := v.Args[1-i]
		if v.Op == ir.Sub {
			term = m.Op(ir.Neg, term)
		}
		terms = append(slices.Clone(m.terms(c, v.Args[i], neutral, known)), term)
	}
	known[v] = terms
	return terms
}
