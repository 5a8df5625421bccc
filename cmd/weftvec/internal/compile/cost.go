package compile

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
)

// This file is the cost model, which decides where a kernel is quicker than plain Go. Costs
// are in simple instructions, of which a processor does about three in a cycle.
const (
	// leastGain leaves room for the errors of the estimate.
	leastGain = 1.25
	// safeGain is enough to pay even if few lanes go round an inner loop.
	safeGain = 3.5
	// leastIdleGain is the least if every row takes its shortest path, which plain Go predicts.
	leastIdleGain = 0.9
	// wideRow is the least stride, in bytes, at which a block touches so many cache lines that the
	// hardware prefetcher gives up. wideRowCost is the penalty.
	wideRow, wideRowCost = 56, 16
	// gatherCost is what a row's read of a table costs beyond its instructions.
	gatherCost = 1.5
	// addLatency is how long a float takes to add, when the next sum must wait for it.
	addLatency = 9
	// effectCost is that of doing an append or a scattered write afterwards, in Go.
	// Each of its operands but the first adds operandCost.
	effectCost, operandCost = 16, 2
	// wideCost is that of an AVX-512 instruction, which some processors do in halves.
	wideCost = 1.35
	// pairedCost is how much more, for each row, two blocks at a time may cost.
	pairedCost = 1.45
	// divergentPairedCost is the same if twice as many rows must then wait for the longest inner loop.
	divergentPairedCost = 1.1
	// maxPaired is the most lines of a kernel that is paired.
	maxPaired = 200
	// busyLanes is the share of the lanes that are assumed to be active in an inner loop whose
	// trip count differs by row.
	busyLanes = 0.6
)

// A gain is how many times as quick as plain Go some code for a loop is.
type gain struct {
	typical float64 // if branches go either way, and few rows append
	idle    float64 // if every row takes its shortest path
	dense   float64 // if every row takes its longest, and has all its effects
}

func estimate(plan *mask.Plan, machine *mach.Machine, code mach.Code) gain {
	if ir.Cleared(plan.Loop) != nil {
		return gain{1, 1, 1} // Go uses vectors too
	}
	perRow := 1 / float64(machine.Lanes)
	if machine.Lanes == 16 {
		perRow *= wideCost
	}
	kernel, chain := code.Cost*perRow, 0.0
	if hasWideRows(plan) {
		kernel += wideRowCost
	}
	tables := map[*ir.Value]bool{}
	for v := range ir.All(plan.Kernel) {
		switch v.Op {
		case ir.AddLanes:
			chain = max(chain, float64(addLatency*(len(v.Args)-1)))
		case ir.Gather:
			tables[v.Args[0]] = true
		}
	}
	kernel += gatherCost * float64(len(tables))
	if diverges(plan.Kernel) {
		kernel /= busyLanes
	}

	var usual, all float64 // of the effects
	for _, e := range plan.Effects {
		all += effectCost + operandCost*float64(max(len(e.Operands)-1, 0))
		if e.Marks == nil || e.Instr.Op == ir.Write && plan.Cursors == nil {
			usual += effectCost
		} else {
			usual += effectCost / 5.0
		}
	}
	return gain{
		typical: max(scalarCost(plan.Loop.Body)+roundCost, chain) / max(kernel+usual, chain),
		idle:    (paths{math.Min, 1}.row(plan.Loop) + roundCost) / (code.Least * perRow),
		dense:   (paths{math.Max, mach.TypicalRounds}.row(plan.Loop) + roundCost) / (kernel + all),
	}
}

// isOptionalAppend reports whether an effect appends, or steps a cursor, in only some rows.
func isOptionalAppend(e mask.Effect) bool { return e.Marks != nil && e.Instr.Op != ir.Write }

// diverges reports whether a kernel has an inner loop whose rounds may differ by row.
func diverges(kernel []*ir.Value) bool {
	return slices.ContainsFunc(slices.Collect(ir.All(kernel)), func(v *ir.Value) bool { return v.Op == ir.While })
}

func hasWideRows(plan *mask.Plan) bool {
	return slices.ContainsFunc(plan.Streams, func(s *mask.Stream) bool { return s.Stride() >= wideRow })
}

// roundCost is that of going round a loop in plain Go.
const roundCost = 2

// scalarCost estimates the time of some code in plain Go. It assumes that a
// branch goes either way, and that inner loops are as long as package mach does.
func scalarCost(list []*ir.Value) float64 {
	cost := -savedByCopies(list)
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
			cost += mach.TypicalRounds * (scalarCost(v.Body) + roundCost)
		default:
			cost += instructionCost(v)
		}
	}
	return cost
}

// paths estimates the time of some code in plain Go if all rows take one path, so
// that every branch is predicted.
type paths struct {
	choose func(a, b float64) float64 // between the costs of two paths
	rounds float64                    // of an inner loop
}

// exits has the cost of reaching the end of each region that a Break in some code
// leaves, and under nil that of reaching the code's own end, if any path does.
type exits map[*ir.Value]float64

func (p paths) row(loop *ir.Value) float64 { return p.list(loop.Body)[nil] }

func (p paths) list(list []*ir.Value) exits {
	all, cost := exits{}, -savedByCopies(list)
	for _, v := range list {
		next := p.instruction(v)
		for target, further := range next {
			if target != nil {
				p.add(all, target, cost+further)
			}
		}
		further, goesOn := next[nil]
		if !goesOn {
			return all
		}
		cost += further
	}
	all[nil] = cost
	return all
}

func (p paths) instruction(v *ir.Value) exits {
	all := exits{}
	switch v.Op {
	case ir.If:
		for _, arm := range [][]*ir.Value{v.Body, v.Else} {
			for target, cost := range p.list(arm) {
				p.add(all, target, cost+1)
			}
		}
	case ir.Block, ir.For, ir.Forever:
		all = p.list(v.Body)
		if round, repeats := all[nil]; repeats && v.Op != ir.Block {
			all[nil] = p.rounds * (round + roundCost)
		} else if cost, broken := all[v]; broken {
			p.add(all, nil, cost)
		}
		delete(all, v)
	case ir.Break:
		all[v.Target] = 0
	case ir.Panic:
	default:
		all[nil] = instructionCost(v)
	}
	return all
}

// add notes another path to a target.
func (p paths) add(all exits, target *ir.Value, cost float64) {
	if other, known := all[target]; known {
		cost = p.choose(cost, other)
	}
	all[target] = cost
}

// savedByCopies returns what Go gains in a list by moving structs whole.
func savedByCopies(list []*ir.Value) (total float64) {
	for _, c := range ir.Copies(list) {
		saved := float64(len(c.Writes)) - float64(ir.Sizes.Sizeof(c.To.Type()))/ir.CopyUnit
		if c.From != nil {
			saved *= 2
		}
		total += saved
	}
	return total
}

// instructionCost estimates the time, in plain Go, of an instruction that is no region.
func instructionCost(v *ir.Value) float64 {
	switch v.Op {
	case ir.Div, ir.Rem, ir.Sqrt:
		switch {
		case !v.Type.IsInt() || !v.Args[1].IsConst():
			return 14
		case bits.OnesCount64(v.Args[1].Bits) == 1: // a shift or a mask
			return 1
		}
		return 5
	case ir.Min, ir.Max:
		if v.Type.IsFloat() {
			return 5
		}
		return 2
	case ir.Convert:
		if v.Type.IsFloat() || v.Args[0].Type.IsFloat() {
			return 2
		}
		return 0
	case ir.Touch:
		return 0.5
	case ir.Append:
		return 6
	case ir.Declare, ir.Get, ir.Set, ir.Len, ir.Cap, ir.Not:
		return 0
	}
	return 1
}
