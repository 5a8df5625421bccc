package gogen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Whether a kernel pays can depend on the data. The twin then does the first rows
// of each call one by one, and uses the kernel only if they look as if it would pay.

// Risks are the kinds of data on which a kernel would be slower than plain Go.
type Risks struct {
	// Dense is data in which nearly all rows append, so that the kernel gains nothing by selecting rows.
	Dense bool
	// Uneven is data in which a few rows run their inner loops far longer than the rest, so that most lanes are idle.
	Uneven bool
}

const (
	sampleRows = ir.MaxLanes
	// denseAppends is the number of appends from which a sample counts as dense.
	denseAppends = sampleRows * 3 / 4
	// unevenRatio is the ratio of the longest trip count to the mean from which a sample counts as uneven.
	unevenRatio = 4
)

// sampled prints a loop that uses its kernel only if the first rows show none of its risks.
// Otherwise the rest have a loop of their own, which Go compiles as it would the original.
func (d driver) sampled(loop *Loop, usable, end string) {
	sample, stop := d.local("sample"), d.local("stop")
	widths, all := 0, Risks{}
	for lanes, r := range loop.Risks {
		widths |= lanes
		all = Risks{all.Dense || r.Dense, all.Uneven || r.Uneven}
	}
	d.line("%s := %s", sample, d.row)
	d.line("if %s&%d != 0 {\n%s += %d\n}", d.lanes, widths, sample, sampleRows)
	var risks []string
	rounds, next := "", d.row+"++"
	if all.Dense {
		before := d.local("before")
		d.line("%s := %s", before, d.appended())
		risks = append(risks, fmt.Sprintf("%s-%s >= %d", d.appended(), before, denseAppends))
	}
	if all.Uneven {
		rounds = d.local("rounds")
		total, longest := d.local("total"), d.local("longest")
		d.line("var %s, %s, %s int", rounds, total, longest)
		next = fmt.Sprintf("%s, %s, %s, %s = %[1]s+1, %[2]s+%[4]s, %[5]s(%[3]s, %[4]s), 0", d.row, total, longest, rounds, d.builtin("max"))
		risks = append(risks, fmt.Sprintf("%s*%d > %s*%d", longest, sampleRows, total, unevenRatio))
	}
	d.labelled(d.Loop)
	d.line("switch {\ndefault:")
	d.line("for %s && %s < %s {", usable, d.row, end)
	d.line("if %s == %s && (%s) {\nbreak\n}", d.row, sample, strings.Join(risks, " || "))
	d.line("%s := %s(%s, %s)", stop, d.builtin("min"), end, sample)
	d.line("if %s >= %s {", d.row, sample)
	d.call(loop, stop, end)
	d.line("}")
	d.rounds = rounds
	d.portable(stop, next)
	d.rounds = ""
	d.line("}")
	d.portable(end, d.row+"++")
	d.line("}")
}

// appended returns an expression that grows by one with each append, or step of a cursor.
func (d driver) appended() string {
	var terms []string
	for _, e := range d.Effects {
		switch e.Instr.Op {
		case ir.Append:
			terms = append(terms, "len("+d.memoryText(e.Instr.Mem)+")")
		case ir.Set:
			terms = append(terms, "int("+d.nameOf(e.Instr.Var, "")+")")
		}
	}
	slices.Sort(terms)
	return strings.Join(slices.Compact(terms), " + ")
}
