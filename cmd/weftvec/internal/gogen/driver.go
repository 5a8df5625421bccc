package gogen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
)

// pieceCost is about the most instructions that one call of a kernel runs, inner
// loops aside. Assembly cannot be preempted, so it must return now and then.
const pieceCost = 1 << 17

// A driver prints the Go around one kernel.
type driver struct {
	*writer
	*mask.Plan
	row, lanes, frame string
}

// drive prints a loop from start to end that gives rows to a kernel.
func (w *writer) drive(loop *Loop, start, end string) {
	d := driver{w, loop.Plan, w.nameOf(loop.Plan.Loop, "i"), w.local("lanes"), w.local("frame")}
	usable, widths := w.local("usable"), loop.widths()
	w.line("%s, %s := %s, int64(%s.Lanes())", d.row, d.lanes, start, w.use(twinPath))
	if widths&(16|8) == 8 {
		w.line("%s = %s(%[1]s, 8)", d.lanes, w.builtin("min"))
	}
	conditions := []string{fmt.Sprintf("%s&%d != 0 && 0 <= %s && %[3]s+%[1]s <= %[4]s && %[4]s <= %[5]d", d.lanes, widths, d.row, end, ir.MaxRows)}
	w.line("%s := %s", usable, strings.Join(append(conditions, d.assumptions()...), " &&\n"))
	if len(loop.Risks) > 0 {
		d.sampled(loop, usable, end)
		return
	}
	stop := w.local("stop")
	w.labelled(d.Loop)
	w.line("for %s < %s {", d.row, end)
	w.line("%s := %s", stop, end)
	w.line("if %s {", usable)
	d.call(loop, stop, end)
	w.line("}")
	d.portable(stop, d.row+"++")
	w.line("}")
}

// call gives the kernel as many rows as it can take. If it does them all, the loop
// around continues. Otherwise stop is the end of the block that must be done one by one.
func (d driver) call(loop *Loop, stop, end string) {
	count, exited, least := d.local("count"), d.local("exited"), d.builtin("min")
	widths, piece := loop.widths(), ir.MaxRows
	for lanes, code := range loop.Code {
		piece = min(piece, lanes*pieceCost/int(code.Cost+1))
	}
	piece = max(piece&^(mask.EffectRows-1), mask.EffectRows)
	if len(d.Effects) > 0 {
		piece = mask.EffectRows
	}
	d.line("%s := %s(%s-%s, %d)", count, least, end, d.row, piece)
	elements := make([]string, len(d.Streams))
	for i, stream := range d.Streams {
		elements[i] = d.limit(count, stream)
	}
	for _, cursor := range d.Cursors {
		index := d.variable("int64(" + d.nameOf(cursor.Var, "") + ")")
		d.line("if %s < 0 || %[1]s > %d {\n%s = 0\n}", index, ir.MaxRows, count)
		d.line("%s = %s(%[1]s, int64(len(%[3]s))-%[4]s)", count, least, d.memoryText(cursor.Mem), index)
	}
	if widths&(16|8) == 16|8 { // AVX2 can take half a block that is left over
		d.line("if %s < %s {\n%[2]s = %[3]s(%[2]s, 8)\n}", count, d.lanes, least)
	}
	d.line("if %s >= %s {", count, d.lanes)
	d.line("%s &^= %s - 1", count, d.lanes)
	if slices.ContainsFunc(slices.Collect(maps.Values(loop.Code)), func(c *mach.Code) bool { return c.Paired != nil }) {
		d.line("if %s > 4*%s {\n%[1]s &^= %[2]s\n}", count, d.lanes) // an odd block is left for the next call
	}
	d.fill(count, elements)
	d.line("%s := %s(%s.Pointer(&%s))", exited, loop.name, d.use("unsafe"), d.frame)
	d.replay()
	d.merge()
	d.line("%s += %s.done", d.row, d.frame)
	d.line("if !%s {\ncontinue\n}", exited)
	d.line("}")
	d.line("%s = %s(%s, %s+%s)", stop, least, end, d.row, d.lanes)
}

// portable does the rows before stop one by one. next is the statement that goes on to the next.
func (d driver) portable(stop, next string) {
	outside := maps.Clone(d.names)
	d.line("for ; %s < %s; %s {", d.row, stop, next)
	d.list(d.Loop.Body)
	d.line("}")
	d.names = outside
}

// limit cuts count down to the rows whose shares a stream has, and returns the present row's first element.
func (d driver) limit(count string, stream *mask.Stream) string {
	index, slice := d.row, d.memoryText(stream.Mem)
	if stream.Index != d.Loop || stream.Lead > 0 {
		index = d.variable(d.expr(stream.Index))
		if stream.Lead > 0 {
			d.line("%s -= %d", index, stream.Lead)
		}
		outside := index + " < 0"
		if stream.Down {
			outside += fmt.Sprintf(" || %s > int64(len(%s))-%d", index, slice, stream.Share)
		}
		d.line("if %s {\n%s = 0\n}", outside, count)
	}
	elements := fmt.Sprintf("int64(len(%s))-%s", slice, index)
	if stream.Down {
		elements = fmt.Sprint(index, "+", stream.Share)
	}
	if stream.Share > 1 {
		elements = fmt.Sprintf("(%s)/%d", elements, stream.Share)
	}
	d.line("%s = %s(%[1]s, %[3]s)", count, d.builtin("min"), elements)
	return fmt.Sprintf("%s[%s]", slice, index)
}

// assumptions returns the conditions under which the kernel is right.
func (d driver) assumptions() (conditions []string) {
	for _, use := range d.Uses {
		switch m, text := use.Mem, d.memoryText(use.Mem); {
		case m.Kind == ir.Pointer:
			conditions = append(conditions, text+" != nil")
		case m.Kind == ir.Slice && use.Table != nil:
			conditions = append(conditions, fmt.Sprintf("%d < len(%s) && len(%[2]s) <= %d", use.Reach, text, ir.MaxRows/max(m.ElemSize(), 1)))
		case use.Measured:
			conditions = append(conditions, fmt.Sprintf("len(%s) <= %d", text, ir.MaxRows))
		}
	}
	// A parameter that is passed by value is a copy, which nothing else can reach.
	shared := slices.DeleteFunc(slices.Clone(d.Uses), func(u *mask.Use) bool {
		return !u.Read && !u.Written || u.Mem.Kind == ir.Variable && u.Mem.Global == nil
	})
	for i, a := range shared {
		for _, b := range shared[:i] {
			if a.Written || b.Written {
				conditions = append(conditions, fmt.Sprintf("%s.Apart(%s, %s)", d.use(twinPath), d.extent(b.Mem), d.extent(a.Mem)))
			}
		}
	}
	return conditions
}

// base returns the address of a memory.
func (d driver) base(m *ir.Memory) string {
	text := d.memoryText(m)
	switch m.Kind {
	case ir.Slice:
		text = d.use("unsafe") + ".SliceData(" + text + ")"
	case ir.Variable:
		text = "&" + text
	}
	return d.use("unsafe") + ".Pointer(" + text + ")"
}

// extent returns the address and size of all that the loop may use of a memory.
func (d driver) extent(m *ir.Memory) string {
	size := fmt.Sprint(min(m.ElemSize(), 1<<31-1))
	if m.Kind == ir.Slice {
		measure := "len"
		if slices.ContainsFunc(d.Effects, func(e mask.Effect) bool { return e.Instr.Mem == m }) {
			measure = "cap"
		}
		size = fmt.Sprintf("%s(%s)*%s", measure, d.memoryText(m), size)
	}
	return d.base(m) + ", " + size
}

// fill declares the frame and sets its inputs.
func (d driver) fill(count string, elements []string) {
	d.line("var %s struct {\nfirst, count, done, lanes int64", d.frame)
	for _, field := range d.Frame {
		switch {
		case field.Type == ir.Void:
			d.line("%s %s.Pointer", field.Name, d.use("unsafe"))
		case field.Len > 0:
			d.line("%s [%d]%v", field.Name, field.Len, field.Type)
		default:
			d.line("%s %v", field.Name, field.Type)
		}
	}
	d.line("}")
	d.line("%s.first, %[1]s.count, %[1]s.lanes = %s, %s, %s", d.frame, d.row, count, d.lanes)
	for i, stream := range d.Streams {
		d.line("%s.%s = %s.Pointer(&%s)", d.frame, stream.Field.Name, d.use("unsafe"), elements[i])
	}
	for _, use := range d.Uses {
		if use.Table != nil {
			d.line("%s.%s = %s", d.frame, use.Table.Name, d.base(use.Mem))
		}
	}
	for _, input := range d.Inputs {
		d.line("%s.%s = %s", d.frame, input.Field.Name, d.as(input.Field.Type, input.Value))
	}
}

// element returns an element of an array in the frame, as a t.
func (d driver) element(field *mask.Field, index string, t ir.Type) string {
	text := fmt.Sprintf("%s.%s[%s]", d.frame, field.Name, index)
	switch {
	case field.Type == t:
		return text
	case t == ir.Bool:
		return text + " == 1"
	}
	return t.String() + "(" + text + ")"
}

// merge combines the lanes of each result.
func (d driver) merge() {
	if len(d.Reductions)+len(d.Picks) == 0 {
		return
	}
	d.line("if %s.done > 0 {", d.frame)
	k := d.local("k")
	for _, r := range d.Reductions {
		if r.Op == ir.Add && r.Type.IsFloat() {
			d.deliver(r.Result, d.element(r.Lanes, "0", r.Type))
			continue
		}
		old, lane := &ir.Value{Op: ir.Get, Type: r.Type, Var: r.Var}, &ir.Value{Op: ir.Get, Type: r.Type}
		if r.Var == nil {
			old.Op, old.Addr = ir.Read, r.Addr
		}
		combined := &ir.Value{Op: r.Op, Type: r.Type, Args: []*ir.Value{old, lane}}
		if d.Folded {
			d.names[lane] = d.element(r.Lanes, "0", r.Type)
			d.deliver(r.Result, d.expr(combined))
			continue
		}
		total := d.variable(d.expr(old))
		d.names[old], d.names[lane] = total, d.element(r.Lanes, fmt.Sprintf("%s&%d", k, ir.MaxLanes-1), r.Type)
		d.line("for %s := range %s {\n%s = %s\n}", k, d.lanes, total, d.expr(combined))
		d.deliver(r.Result, total)
	}
	for _, pick := range d.Picks {
		d.choose(pick, k)
	}
	d.line("}")
}

// choose delivers the values of the lane whose row a pick ends with.
func (d driver) choose(pick mask.Pick, k string) {
	best := d.variable("int64(-1)")
	compare := func(field *mask.Field, operator string) string {
		return d.element(field, k, field.Type) + operator + d.element(field, best, field.Type)
	}
	better := compare(pick.Rows, map[bool]string{true: " < ", false: " > "}[pick.Earliest])
	if key := pick.Results[0].Lanes; pick.Keyed {
		better = compare(key, map[bool]string{true: " > ", false: " < "}[pick.Greatest]) + " || " + compare(key, " == ") + " && " + better
	}
	d.line("for %s := range %s {", k, d.lanes)
	d.line("if %s >= 0 && (%s < 0 || %s) {\n%[2]s = %[4]s\n}\n}", d.element(pick.Rows, k, ir.I32), best, better, k)
	d.line("if %s >= 0 {", best)
	for _, r := range pick.Results {
		d.deliver(r, d.element(r.Lanes, best, r.Type))
	}
	d.line("}")
}

func (d driver) deliver(r mask.Result, value string) {
	if r.Var != nil {
		d.assign(d.nameOf(r.Var, ""), value)
	} else {
		d.write(*r.Addr, r.Type, value)
	}
}
