package gogen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
)

// replay does the effects of the rows that the kernel has done.
func (d driver) replay() {
	if len(d.Effects) == 0 {
		return
	}
	k := d.local("k")
	if slices.ContainsFunc(d.Effects, func(e mask.Effect) bool { return e.Marks == nil }) {
		d.line("for %s := range %s.done {", k, d.frame)
		d.effects(k, true)
		d.line("}")
		return
	}
	word, pending := d.local("word"), d.local("pending")
	var marks []string
	for _, e := range d.Effects {
		if text := d.element(e.Marks, word, ir.U64); !slices.Contains(marks, text) {
			marks = append(marks, text)
		}
	}
	d.line("for %s := range int64(%d) {", word, mask.EffectRows/64)
	d.line("for %s := %s; %[1]s != 0; %[1]s &= %[1]s - 1 {", pending, strings.Join(marks, " | "))
	d.line("%s := %s*64 + int64(%s.TrailingZeros64(%s))", k, word, d.use("math/bits"), pending)
	d.effects(k, len(marks) > 1)
	d.line("}\n}")
}

// effects does those of the call's row k. With test, it looks at the marks of each.
func (d driver) effects(k string, test bool) {
	d.line("%s := %[1]s + %s\n_ = %[1]s", d.row, k)
	for _, e := range d.Effects {
		if test && e.Marks != nil {
			d.line("if %s>>(%s%%64)&1 != 0 {", d.element(e.Marks, k+"/64", ir.U64), k)
			d.effect(e, k)
			d.line("}")
		} else {
			d.effect(e, k)
		}
	}
}

func (d driver) effect(e mask.Effect, k string) {
	for i, array := range e.Operands {
		if a := e.Instr.Args[i]; array != nil {
			d.names[a] = d.element(array, fmt.Sprintf("%s&%d", k, mask.EffectRows-1), a.Type)
		}
	}
	d.statement(e.Instr)
	for i, array := range e.Operands {
		if a := e.Instr.Args[i]; array != nil && a.Within(d.Loop) {
			delete(d.names, a)
		}
	}
}

// maxInRegisters is the most numbers of a struct that Go is sure to keep in registers.
const maxInRegisters = 4

// appendTo prints an Append. Go would put a large element together on the stack, and
// stall as it read that back in wider pieces, so such a one is written in its place.
func (w *writer) appendTo(v *ir.Value) {
	slice, t := w.memoryText(v.Mem), w.spell(v.Mem.Elem())
	if v.Bits > 1 { // Go leaves an array alone that cannot take them all
		w.line("if cap(%s)-len(%[1]s) < %[3]d {\n%[1]s = append(%[1]s, make([]%[2]s, %[3]d)...)[:len(%[1]s)]\n}", slice, t, v.Bits)
	}
	named := func(a *ir.Value) bool { return w.names[a] != "" }
	if from, ok := ir.Appended(v); ok && !w.isMirrored(from) && !slices.ContainsFunc(v.Args, named) {
		original, _ := w.address(from)
		w.line("%s = append(%[1]s, %s)", slice, original)
		return
	}
	// These come first, since they may read what the new element replaces.
	var values []string
	for _, a := range v.Args {
		values = append(values, w.variable(w.expr(a)))
	}
	element := w.local("element")
	fill := func(target string) {
		for i, field := range v.Fields {
			w.names[field.Mem] = target
			w.write(field, v.Args[i].Type, values[i])
		}
	}
	if n, only := ir.Numbers(v.Mem.Elem()); only && n > maxInRegisters {
		w.line("if len(%s) < cap(%[1]s) {\n%[1]s = %[1]s[:len(%[1]s)+1]\n} else {\n%[1]s = append(%[1]s, %[2]s{})\n}", slice, t)
		w.line("%s := &%s[len(%[2]s)-1]", element, slice)
		fill("(*" + element + ")")
		return
	}
	w.line("var %s %s", element, t)
	fill(element)
	w.line("%s = append(%[1]s, %s)", slice, element)
}
