package mask

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A pick is a loop-carried variable that ends with the value from one particular row: the last
// that assigned it or, as in argmin, the one with the best key. Each lane keeps a candidate
// and the number of its row, and the driver chooses among the lanes afterwards.

// An assignment gives a carried variable a value in the lanes where cond holds.
type assignment struct{ cond, value *ir.Value }

// assignmentOf returns what a row does to a variable to arrive at v.
func (m *masker) assignmentOf(c *carried, v *ir.Value, known map[*ir.Value]assignment) assignment {
	if a, ok := known[v]; ok {
		return a
	}
	a := assignment{m.Bool(true), v}
	switch {
	case v == c.phi:
		a = assignment{m.Bool(false), nil}
	case !c.reaches(v):
	case v.Op == ir.Phi:
		c.inLoop = true
	case v.Op == ir.Select:
		yes, no := m.assignmentOf(c, v.Args[1], known), m.assignmentOf(c, v.Args[2], known)
		a = assignment{m.Op(ir.Select, v.Args[0], yes.cond, no.cond), yes.value}
		if yes.value == nil {
			a.value = no.value
		} else if no.value != nil {
			a.value = m.Op(ir.Select, v.Args[0], yes.value, no.value)
		}
	}
	known[v] = a
	return a
}

// picks groups the variables that are assigned under the same condition.
func (m *masker) picks(picked []*carried) {
	assignments := map[*carried]assignment{}
	for _, c := range picked {
		a := m.assignmentOf(c, m.env[c.slot], map[*ir.Value]assignment{})
		if c.inLoop {
			m.pickInLoop(c)
			continue
		}
		if a.value == nil {
			a.value = c.phi.Args[0]
		}
		m.independent(a.value, nil)
		assignments[c] = a
	}
	for _, first := range picked {
		if first.Lanes != nil {
			continue
		}
		m.Pos = first.pos
		cond := assignments[first].cond
		group := slices.DeleteFunc(slices.Clone(picked), func(c *carried) bool { return assignments[c].cond != cond })
		var pick Pick
		var key *carried
		if i := slices.IndexFunc(group, func(c *carried) bool { return c.reaches(cond) }); i >= 0 {
			group[0], group[i] = group[i], group[0]
			key = group[0]
			pick = m.order(key, assignments[key])
		}
		m.independent(cond, key)
		for _, c := range group {
			if c.skips && c != key {
				c.refuse()
			}
			m.keep(c, m.Op(ir.Select, cond, assignments[c].value, c.phi))
			pick.Results = append(pick.Results, c.Result)
		}
		row := &carried{phi: m.phi(m.Int(ir.I32, -1))}
		m.keep(row, m.Op(ir.Select, cond, m.row(), row.phi))
		pick.Rows = row.Lanes
		m.plan.Picks = append(m.plan.Picks, pick)
	}
}

// pickInLoop makes a Pick of a variable that an inner loop assigns. Beside each
// Select and Phi that passes its value on, it adds one that passes on the row.
func (m *masker) pickInLoop(c *carried) {
	row := &carried{phi: m.AddAfter(c.phi, &ir.Value{Op: ir.Phi, Type: ir.I32, Args: []*ir.Value{m.Int(ir.I32, -1)}})}
	known := map[*ir.Value]*ir.Value{c.phi: row.phi}
	var rowOf func(v *ir.Value) *ir.Value
	rowOf = func(v *ir.Value) *ir.Value {
		switch {
		case known[v] != nil:
		case !c.reaches(v):
			known[v] = m.row()
		case v.Op == ir.Phi:
			known[v] = m.AddAfter(v, &ir.Value{Op: ir.Phi, Type: ir.I32})
			known[v].Args = []*ir.Value{rowOf(v.Args[0]), rowOf(v.Args[1])}
		case c.skips || c.reaches(v.Args[0]):
			refuse(c.pos, "an inner loop compares with a variable that outlives the row, and assigns to it",
				"find the row's own best first, and compare that after the inner loop")
		default:
			known[v] = m.AddAfter(v, &ir.Value{Op: ir.Select, Type: ir.I32, Args: []*ir.Value{v.Args[0], m.row(), m.row()}})
			known[v].Args[1], known[v].Args[2] = rowOf(v.Args[1]), rowOf(v.Args[2])
		}
		return known[v]
	}
	next := m.env[c.slot]
	m.keep(row, rowOf(next))
	m.independent(next, c)
	m.keep(c, next)
	m.plan.Picks = append(m.plan.Picks, Pick{Results: []Result{c.Result}, Rows: row.Lanes})
}

// order recognises an assignment that is made only if the new value beats the old.
func (m *masker) order(key *carried, a assignment) Pick {
	// The condition must be logic on one comparison of the two.
	var test *ir.Value
	var assume func(v *ir.Value, outcome bool, known map[*ir.Value]*ir.Value) *ir.Value
	assume = func(v *ir.Value, outcome bool, known map[*ir.Value]*ir.Value) *ir.Value {
		switch {
		case known[v] != nil:
		case !key.reaches(v):
			known[v] = v
		case (v.Op == ir.Lt || v.Op == ir.Le) && (test == nil || test == v):
			test = v
			known[v] = m.Bool(outcome)
		case v.Op == ir.Not:
			known[v] = m.Op(v.Op, assume(v.Args[0], outcome, known))
		case v.Type == ir.Bool && (v.Op == ir.And || v.Op == ir.AndNot || v.Op == ir.Or):
			known[v] = m.Op(v.Op, assume(v.Args[0], outcome, known), assume(v.Args[1], outcome, known))
		default:
			key.refuse()
		}
		return known[v]
	}
	needsTrue := assume(a.cond, false, map[*ir.Value]*ir.Value{}).Is(0)
	// To have failed a comparison says nothing about floats, which may be NaN.
	needsFalse := assume(a.cond, true, map[*ir.Value]*ir.Value{}).Is(0) && key.Type.IsInt()
	if !needsTrue && !needsFalse || !slices.Contains(test.Args, key.phi) || !slices.Contains(test.Args, a.value) {
		key.refuse()
	}
	return Pick{Keyed: true, Greatest: (test.Args[0] == key.phi) == needsTrue, Earliest: (test.Op == ir.Lt) == needsTrue}
}
