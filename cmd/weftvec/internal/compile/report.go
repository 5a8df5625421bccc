package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
)

// A Report says what became of a loop.
type Report struct {
	Func, Pos string
	Outcomes  []Outcome // in the order of Targets
}

// An Outcome is what became of a loop on one target.
type Outcome struct {
	Target        string
	Lanes         int
	Used          bool // otherwise the portable form runs
	Lines, Spills int
	Gain          float64  // an estimate, over plain Go
	Costs         []string // the greatest first
}

func (r Report) String() string {
	lines := []string{r.Pos + ": " + r.Func}
	for _, o := range r.Outcomes {
		verdict := fmt.Sprintf("%d rows in %d instructions, %d values spilled", o.Lanes, o.Lines, o.Spills)
		if !o.Used {
			verdict = r.instead(o) + ", since these vectors would not pay"
		}
		lines = append(lines, fmt.Sprintf("\t%-8s %s; estimated gain %.1fx; costs most: %s", o.Target, verdict, o.Gain, strings.Join(o.Costs, ", ")))
	}
	return strings.Join(lines, "\n")
}

const portable = "portable Go"

// instead returns what runs on a target whose own code is not used.
func (r Report) instead(o Outcome) string {
	if narrower := r.Outcomes[1]; o.Lanes > narrower.Lanes && narrower.Used {
		return "the code for " + narrower.Target
	}
	return portable
}

// Note returns a line about the targets that run the portable form, or "".
func (r Report) Note() string {
	var targets []string
	cause := ""
	for _, o := range r.Outcomes {
		if !o.Used && r.instead(o) == portable {
			targets, cause = append(targets, o.Target), cmp.Or(cause, o.Costs[0])
		}
	}
	if targets == nil {
		return ""
	}
	return fmt.Sprintf("%s: %s runs as portable Go with %s, where vectors would not pay; what costs most is %s",
		r.Pos, r.Func, strings.Join(targets, ", "), cause)
}

// Costs are in simple instructions, of which a processor does about three in a cycle.
const (
	// leastGain leaves room for the errors of the estimate.
	leastGain = 1.25
	// addLatency is how long a float takes to add, when the next sum must wait for it.
	addLatency = 9
	// effectCost is that of doing an append or a scattered write afterwards, in Go.
	effectCost = 16
	// wideCost is that of an AVX-512 instruction, which some processors do in halves.
	wideCost = 1.35
	// pairedCost is how much more, for each row, two blocks at a time may cost.
	pairedCost = 1.45
	// maxPaired is the most lines of a kernel that is paired.
	maxPaired = 200
	// busyLanes is the share of them that still go round a loop whose rounds differ by row.
	busyLanes = 0.6
)

// judge compares a kernel's cost with that of the loop in plain Go.
func (c *compiler) judge(plan *mask.Plan, machine *mach.Machine, code mach.Code) Outcome {
	scalar, vector := scalarCost(plan.Loop.Body)+2, code.Cost/float64(machine.Lanes)
	if machine.Lanes == 16 {
		vector *= wideCost
	}
	for _, e := range plan.Effects {
		if e.Marks == nil || e.Instr.Op == ir.Write && plan.Cursors == nil {
			vector += effectCost
		} else {
			vector += effectCost / 5.0 // few rows are appended
		}
	}
	if slices.ContainsFunc(slices.Collect(ir.All(plan.Kernel)), func(v *ir.Value) bool { return v.Op == ir.While }) {
		vector /= busyLanes
	}
	for v := range ir.All(plan.Kernel) {
		if chain := float64(addLatency * (len(v.Args) - 1)); v.Op == ir.AddLanes {
			scalar, vector = max(scalar, chain), max(vector, chain)
		}
	}
	if ir.Cleared(plan.Loop) != nil {
		scalar = vector // Go uses vectors too
	}
	o := Outcome{Target: machine.Name, Lanes: machine.Lanes, Spills: code.Spills, Gain: scalar / vector}
	o.Used = o.Gain >= leastGain
	for _, line := range code.Lines {
		if !strings.HasSuffix(line, ":") {
			o.Lines++
		}
	}

	shares := map[string]float64{}
	for cause, cost := range code.Costs {
		shares[c.describe(cause)] += cost
	}
	causes := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	for _, cause := range causes[:min(len(causes), 3)] {
		o.Costs = append(o.Costs, fmt.Sprintf("%s (%.0f%%)", cause, 100*shares[cause]/code.Cost))
	}
	return o
}

// describe says, in the user's terms, what some instructions are for.
func (c *compiler) describe(cause *ir.Value) string {
	if cause == nil {
		return "spilling registers"
	}
	at := c.position(cause.Pos)
	at = at[strings.LastIndexAny(at, `/\`)+1 : max(strings.LastIndex(at, ":"), 0)]
	switch cause.Op {
	case ir.Load, ir.Store, ir.Weave, ir.Unweave:
		return "moving fields between rows and lanes"
	case ir.Gather:
		return "reading a table at " + at
	case ir.AddLanes:
		return "keeping the order of the sum at " + at
	case ir.Rows:
		return "stepping through the rows"
	}
	return "the code at " + at
}

// scalarCost estimates the time of some code in plain Go. It assumes that a
// branch goes either way, and that inner loops are as long as package mach does.
func scalarCost(list []*ir.Value) (cost float64) {
	for _, c := range ir.Copies(list) {
		saved := float64(len(c.Writes)) - float64(ir.Sizes.Sizeof(c.To.Type()))/ir.CopyUnit
		if c.From != nil {
			saved *= 2
		}
		cost -= saved
	}
	for _, v := range list {
		switch v.Op {
		case ir.If:
			if len(v.Body) > 0 && v.Body[len(v.Body)-1].Op == ir.Panic {
				continue
			}
			cost += (scalarCost(v.Body) + scalarCost(v.Else)) / 2
			if v.Args[0].Op != ir.Get { // which only passes on the outcome of && or ||
				cost += 3
			}
		case ir.Block:
			cost += scalarCost(v.Body)
		case ir.For, ir.Forever:
			cost += mach.TypicalRounds * (scalarCost(v.Body) + 2)
		case ir.Div, ir.Rem, ir.Sqrt:
			if v.Type.IsInt() && v.Args[1].IsConst() {
				cost += 5
			} else {
				cost += 14
			}
		case ir.Min, ir.Max:
			cost += 2
			if v.Type.IsFloat() {
				cost += 3
			}
		case ir.Convert:
			if v.Type.IsFloat() || v.Args[0].Type.IsFloat() {
				cost += 2
			}
		case ir.Touch:
			cost += 0.5
		case ir.Append:
			cost += 6
		case ir.Declare, ir.Get, ir.Set, ir.Len, ir.Cap, ir.Not:
		default:
			cost++
		}
	}
	return cost
}
