package gogen

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

// A writer prints one twin.
type writer struct {
	*file
	twin *Twin
	pos  token.Pos

	names  map[any]string // of values, variables, memories and labels
	used   map[string]bool
	uses   map[*ir.Value]int
	broken map[*ir.Value]bool // the targets of breaks
	rounds string             // if set, the variable that counts the rounds of loops
}

// A label is the key under which a region's label is kept.
type label struct{ *ir.Value }

// local returns a new name within the function.
func (w *writer) local(hint string) string {
	name := w.fresh(hint, w.used)
	w.used[name], w.locals[name] = true, true
	return name
}

// nameOf returns the name of something, giving it one like hint if it has none.
func (w *writer) nameOf(key any, hint string) string {
	if _, ok := w.names[key]; !ok {
		w.names[key] = w.local(hint)
	}
	return w.names[key]
}

// variable returns a new variable with a value.
func (w *writer) variable(value string) string {
	name := w.local(fmt.Sprint("v", len(w.used)))
	w.line("%s := %s", name, value)
	return name
}

func (w *writer) assign(to, value string) {
	if to == value {
		to = "_"
	}
	w.line("%s = %s", to, value)
}

// writeTwin appends a twin to the file. The error, if any, is an [*ir.Error].
func (f *file) writeTwin(twin *Twin) (err error) {
	defer ir.Catch(&err)
	fn := twin.Func
	w := &writer{
		file: f, twin: twin, pos: fn.Source.Pos(),
		names: map[any]string{}, used: map[string]bool{"high": true}, uses: map[*ir.Value]int{}, broken: map[*ir.Value]bool{},
	}
	w.signature()
	if !twin.Standalone {
		w.delegate()
	}
	for v := range ir.All(fn.Body) {
		for _, a := range v.Args {
			w.uses[a]++
		}
		w.broken[v.Target] = true
		if _, declared := w.names[v.Mem]; v.Op == ir.Assign && v.Mem.Grows && !declared {
			w.pos = v.Pos
			w.line("var %s %s", w.nameOf(v.Mem, v.Mem.Name), w.spell(v.Mem.Type))
			w.line("_ = %s", w.names[v.Mem])
		}
	}
	w.list(fn.Body)
	if len(fn.Results) > 0 && !w.terminates(fn.Body) {
		w.line("return")
	}
	w.line("}\n")
	return nil
}

func (w *writer) signature() {
	fn, signature := w.twin.Func, w.twin.Func.Source.Signature()
	var params, results []string
	for _, param := range fn.Params {
		switch param := param.(type) {
		case *ir.Var:
			params = append(params, w.nameOf(param, param.Name)+" "+w.spell(param.Go))
		case *ir.Memory:
			params = append(params, w.nameOf(param, param.Name)+" "+w.spell(param.Type))
		}
	}
	if signature.Variadic() {
		params[len(params)-1] = strings.Replace(params[len(params)-1], "[]", "...", 1)
	}
	for _, result := range fn.Results {
		results = append(results, w.nameOf(result, result.Name)+" "+w.spell(result.Type))
	}
	receiver := ""
	if signature.Recv() != nil {
		receiver = "(" + params[0] + ") "
		params = params[1:]
	}
	name := fn.Source.Name()
	w.line("// %s%s does what %[1]s does, on vector instructions where it can.", name, source.Suffix)
	w.line("func %s%s%s(%s) (%s) {", receiver, name, source.Suffix, strings.Join(params, ", "), strings.Join(results, ", "))
}

// delegate calls the function itself where that has the same bits and no loop has
// a kernel. The portable form could at best be as quick.
func (w *writer) delegate() {
	fn, widths := w.twin.Func, 0
	for _, loop := range w.twin.Loops {
		widths |= loop.widths()
	}
	if widths&8 != 0 {
		widths |= 16 // AVX-512 can run the code for AVX2
	}
	var args []string
	for _, param := range fn.Params {
		args = append(args, w.names[param])
	}
	if fn.Source.Signature().Variadic() {
		args[len(args)-1] += "..."
	}
	callee := fn.Source.Name()
	if fn.Source.Signature().Recv() != nil {
		callee = args[0] + "." + callee
		args = args[1:]
	}
	condition := w.use(twinPath) + ".Exact()"
	if widths != 0 {
		condition += fmt.Sprintf(" && %s.Lanes()&%d == 0", w.use(twinPath), widths)
	}
	form := "if %s {\n%s(%s)\nreturn\n}"
	if len(fn.Results) > 0 {
		form = "if %s {\nreturn %s(%s)\n}"
	}
	w.line(form, condition, callee, strings.Join(args, ", "))
}

// terminates reports whether control cannot pass the end of a list.
func (w *writer) terminates(list []*ir.Value) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1]; last.Op {
	case ir.If:
		return w.terminates(last.Body) && w.terminates(last.Else)
	case ir.Block:
		return !w.broken[last] && w.terminates(last.Body)
	case ir.Forever:
		return !w.broken[last]
	default:
		return last.Op == ir.Panic || last.Op == ir.Break
	}
}

// flatten replaces each block that no break leaves by its body.
func (w *writer) flatten(list, flat []*ir.Value) []*ir.Value {
	for _, v := range list {
		if v.Op == ir.Block && !w.broken[v] {
			flat = w.flatten(v.Body, flat)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}

// maxInlined bounds the depth of an expression.
const maxInlined = 6

// inlined returns the values of a list that are written out where they are used:
// those with one use, before which nothing has happened that could change them.
func (w *writer) inlined(list []*ir.Value) map[*ir.Value]bool {
	inlined := map[*ir.Value]bool{}
	depth := map[*ir.Value]int{} // of the candidates
	for _, v := range list {
		d := 1
		for _, a := range v.Args {
			// go vet finds fault with some logic on comparisons.
			if depth[a] > 0 && depth[a] < maxInlined && (v.Type != ir.Bool || len(v.Args) == 1 || a.Type != ir.Bool) {
				inlined[a] = true
				d = max(d, depth[a]+1)
			}
		}
		switch {
		case v.Op == ir.Touch || v.Op == ir.Declare || v.Op == ir.Select:
		case v.Type == ir.Void || v.Op == ir.For:
			depth = map[*ir.Value]int{}
		case w.uses[v] == 1:
			depth[v] = d
		}
	}
	return inlined
}

func (w *writer) list(list []*ir.Value) {
	list = w.flatten(list, nil)
	inlined := w.inlined(list)
	copies := w.copies(list)
	for i, v := range list {
		w.pos = v.Pos
		if c, replaced := copies[v]; replaced {
			if v == c.Writes[0] {
				w.copy(c)
			}
			continue
		}
		zeroed := v.Op == ir.Set && v.Args[0].Is(0) && i > 0 && list[i-1].Op == ir.Declare && list[i-1].Var == v.Var
		plain := v.Op == ir.Input && types.Identical(v.Var.Go, types.Universe.Lookup(v.Type.String()).Type())
		if !inlined[v] && !zeroed && !plain {
			w.statement(v)
		}
	}
}

// copies returns the instructions of a list that one assignment replaces.
func (w *writer) copies(list []*ir.Value) map[*ir.Value]ir.Copy {
	replaced := map[*ir.Value]ir.Copy{}
	for _, c := range ir.Copies(list) {
		if !w.canSpell(c.To.Type()) || w.isMirrored(c.To) || c.From != nil && w.isMirrored(*c.From) {
			continue
		}
		for _, write := range c.Writes {
			replaced[write] = c
			if read := write.Args[len(write.Args)-1]; c.From != nil && w.uses[read] == 1 {
				replaced[read] = c
			}
		}
	}
	return replaced
}

// isMirrored reports whether the way to an address has a field that this package cannot name.
func (w *writer) isMirrored(a ir.Addr) bool {
	hidden := func(s ir.Step) bool { return s.Field != nil && !w.canName(s.Field) }
	return slices.ContainsFunc(a.Path, hidden) || a.Mem.Holder != nil && w.isMirrored(*a.Mem.Holder)
}

func (w *writer) copy(c ir.Copy) {
	to, _ := w.address(c.To)
	if c.From == nil {
		w.assign(to, w.spell(c.To.Type())+"{}")
		return
	}
	from, _ := w.address(*c.From)
	w.assign(to, from)
}

func (w *writer) statement(v *ir.Value) {
	switch v.Op {
	case ir.Declare:
		w.line("var %s %v", w.nameOf(v.Var, v.Var.Name), v.Var.Type)
	case ir.Set:
		w.assign(w.nameOf(v.Var, ""), w.untyped(v.Args[0]))
	case ir.Touch:
		text, _ := w.address(*v.Addr)
		w.line("_ = &%s", text)
	case ir.Write:
		value := v.Args[len(v.Args)-1]
		w.write(*v.Addr, value.Type, w.expr(value))
	case ir.Assign:
		if name, declared := w.names[v.Mem]; declared {
			w.line("%s = (%s)(%s)", name, w.spell(v.Mem.Type), w.code(v.Code))
		} else {
			w.line("%s := %s\n_ = %[1]s", w.nameOf(v.Mem, v.Mem.Name), w.code(v.Code))
		}
	case ir.Append:
		w.appendTo(v)
	case ir.Panic:
		w.line("panic(%s)", w.code(v.Code))
	case ir.Select:
		name := w.variable(w.expr(v.Args[2]))
		w.line("if %s {\n%s = %s\n}", w.expr(v.Args[0]), name, w.untyped(v.Args[1]))
		w.names[v] = name
	case ir.Break:
		w.line("break %s", w.names[label{v.Target}])
	case ir.If, ir.Block, ir.Forever, ir.For:
		w.region(v)
	default:
		w.names[v] = w.variable(w.expr(v))
	}
}

// labelled writes a region's label, if any break names it.
func (w *writer) labelled(v *ir.Value) {
	if w.broken[v] {
		w.line("%s:", w.nameOf(label{v}, "out"))
	}
}

func (w *writer) region(v *ir.Value) {
	switch v.Op {
	case ir.If:
		w.line("if %s {", w.expr(v.Args[0]))
	case ir.Block:
		w.labelled(v)
		w.line("switch {\ndefault:")
	case ir.Forever:
		w.labelled(v)
		w.line("for {")
	default:
		start, end := w.expr(v.Args[0]), w.variable(w.expr(v.Args[1]))
		if i := slices.IndexFunc(w.twin.Loops, func(l *Loop) bool { return l.Plan.Loop == v }); i >= 0 && len(w.twin.Loops[i].Code) > 0 {
			w.drive(w.twin.Loops[i], start, end)
			return
		}
		if mem := ir.Cleared(v); mem != nil && !w.declared["clear"].IsValid() && !w.used["clear"] {
			w.line("clear(%s[:%s])", w.memoryText(mem), end)
			return
		}
		w.labelled(v)
		w.line("for %s := %s; %[1]s < %[3]s; %[1]s++ {", w.nameOf(v, "i"), start, end)
	}
	if w.rounds != "" && (v.Op == ir.For || v.Op == ir.Forever) {
		w.line("%s++", w.rounds)
	}
	w.list(v.Body)
	if len(v.Else) > 0 {
		w.line("} else {")
		w.list(v.Else)
	}
	w.line("}")
}
