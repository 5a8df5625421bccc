package ir

import (
	"fmt"
	"strings"
)

// Format returns a kernel as text, an instruction a line.
func Format(kernel []*Value) string {
	p := printer{numbers: map[*Value]int{}}
	for v := range All(kernel) {
		if v.Type != Void {
			p.numbers[v] = len(p.numbers)
		}
	}
	p.list(kernel, "")
	return p.String()
}

type printer struct {
	strings.Builder
	numbers map[*Value]int
}

func (p *printer) list(list []*Value, indent string) {
	for _, v := range list {
		p.WriteString(indent)
		if v.Type != Void {
			fmt.Fprintf(p, "%s %v = ", p.name(v), v.Type)
		}
		p.WriteString(v.Op.String())
		if at := v.Place; at != (Place{}) {
			fmt.Fprintf(p, " [@%d + %d*n + %d]", at.Base, at.Stride, at.Offset)
		}
		if v.Place.Words > 1 || v.Op == Weave || v.Op == Unweave {
			fmt.Fprintf(p, " #%d", v.Bits)
		}
		for _, a := range v.Args {
			p.WriteString(" " + p.name(a))
		}
		p.WriteString("\n")
		p.list(v.Body, indent+"\t")
	}
}

func (p *printer) name(v *Value) string {
	switch {
	case !v.IsConst():
		return fmt.Sprint("v", p.numbers[v])
	case v.Type.IsFloat():
		return fmt.Sprint(v.Type.Float(v.Bits))
	}
	return fmt.Sprint(int64(v.Bits))
}
