package compile

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/gogen"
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
	Used          bool        // otherwise the portable form runs
	Risks         gogen.Risks // for which it also does
	Lines, Spills int
	Gain          float64  // an estimate, over plain Go
	Idle          float64  // the same if every row takes its shortest path
	Costs         []string // the greatest first
}

func (r Report) String() string {
	lines := []string{r.Pos + ": " + r.Func}
	for _, o := range r.Outcomes {
		verdict := fmt.Sprintf("%d rows in %d instructions, %d values spilled", o.Lanes, o.Lines, o.Spills)
		if o.Risks.Dense {
			verdict += ", but not if nearly all rows append"
		}
		if o.Risks.Uneven {
			verdict += ", but not if a few rows have most of the rounds"
		}
		if !o.Used {
			verdict = r.instead(o) + ", since these vectors would not pay"
		}
		lines = append(lines, fmt.Sprintf("\t%-8s %s; estimated gain %.1fx, or %.1fx on the shortest path; costs most: %s",
			o.Target, verdict, o.Gain, o.Idle, strings.Join(o.Costs, ", ")))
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
			targets = append(targets, o.Target)
			cause = cmp.Or(cause, o.Costs[0])
		}
	}
	if targets == nil {
		return ""
	}
	return fmt.Sprintf("%s: %s runs as portable Go with %s, where vectors would not pay; what costs most is %s",
		r.Pos, r.Func, strings.Join(targets, ", "), cause)
}

// judge says whether some code for a loop pays, and what it spends its time on.
func (c *compiler) judge(plan *mask.Plan, machine *mach.Machine, code mach.Code) Outcome {
	gain := estimate(plan, machine, code)
	o := Outcome{Target: machine.Name, Lanes: machine.Lanes, Spills: code.Spills, Gain: gain.typical, Idle: gain.idle}
	o.Used = gain.typical >= leastGain && gain.idle >= leastIdleGain
	o.Risks.Dense = gain.dense < leastGain && slices.ContainsFunc(plan.Effects, isOptionalAppend)
	o.Risks.Uneven = gain.typical < safeGain && diverges(plan.Kernel)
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
	at := c.line(cause.Pos)
	switch cause.Op {
	case ir.Load, ir.Store, ir.Reverse, ir.Weave, ir.Unweave:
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

// line names a line briefly: by its file, and by that file's folder too if it is in another package.
func (c *compiler) line(pos token.Pos) string {
	at := c.program.Fset.Position(pos)
	file := filepath.Base(at.Filename)
	if dir := filepath.Dir(at.Filename); dir != c.program.Root.Dir {
		file = filepath.Base(dir) + "/" + file
	}
	return fmt.Sprint(file, ":", at.Line)
}
