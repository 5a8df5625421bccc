package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Program returns a main package, less its main function, with some marked
// functions. Their parameters are named as package trial asks.
func Program(seed uint64, functions int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.WriteString(prelude)
	for i := range functions {
		g.palette, g.helpers = nil, nil
		for range 1 + g.IntN(4) {
			g.palette = append(g.palette, pick(g, numbers))
		}
		for range g.IntN(3) {
			g.helpers = append(g.helpers, g.helper())
		}
		g.function(fmt.Sprintf("seed%dfunc%d", seed, i))
	}
	return g.String()
}

// A helper is a function that marked ones call.
type helper struct {
	name   string
	params []kind
	result kind
}

func (g *generator) helper() helper {
	h := helper{name: g.name("helper"), result: g.kind()}
	var s scope
	var params []string
	for range 1 + g.IntN(3) {
		name, k := g.name("p"), g.kind()
		h.params = append(h.params, k)
		params = append(params, name+" "+k.name)
		s = s.with(scalar(name, k, true))
	}
	s.jumps, s.depth = []string{"return " + g.expr(s, h.result, 1), "return " + g.constant(h.result)}, 1
	fmt.Fprintf(g, "\nfunc %s(%s) %s {\n%sreturn %s\n}\n", h.name, strings.Join(params, ", "), h.result.name, g.block(s, 3), g.expr(s, h.result, 2))
	return h
}

func (g *generator) call(s scope, h helper, depth int) string {
	var args []string
	for _, k := range h.params {
		args = append(args, g.operand(s, k, min(depth, 1)))
	}
	return h.name + "(" + strings.Join(args, ", ") + ")"
}

func (g *generator) function(name string) {
	first := g.shape(0)
	shape := func() shape {
		if g.oneIn(2) {
			return first
		}
		return g.shape(0)
	}
	s := scope{inRow: true, jumps: []string{"continue rows"}}.with(variable{"first[i]", first, true}, scalar("i", integer, false))
	params := []string{"first []" + first.name, "tableBits *[4]uint64"}
	var results []string
	for range g.IntN(6) {
		var v variable
		switch g.IntN(9) {
		case 0, 1:
			v = variable{g.name("rows"), shape(), true}
			params = append(params, v.text+" []"+v.shape.name)
			s = s.with(variable{v.text + "[i]", v.shape, true})
		case 2, 3, 4:
			v = variable{g.name("in"), shape(), false}
			params = append(params, v.text+" []"+v.shape.name)
			s = s.with(variable{v.text + pick(g, []string{"[i]", "[i]", "[i]", "[i]", "[i+1]", "[i/2]"}), v.shape, false})
		case 5, 6:
			v = variable{g.name("table"), shape(), false}
			params = append(params, v.text+" []"+v.shape.name)
			s.tables = append(s.tables, v)
		case 7:
			v = variable{g.name("table"), shape(), false}
			params = append(params, v.text+" *"+v.shape.name)
			s = s.with(variable{"(*" + v.text + ")", v.shape, false})
		default:
			v = variable{g.name("param"), g.shape(0), false}
			params = append(params, v.text+" "+v.shape.name)
			s = s.with(v)
		}
	}
	var atEnd, before string // statements that come once in a row, and before the loop
	for range g.IntN(2) * g.IntN(4) {
		param, result, first, last := g.result(&s)
		params = append(params, param...)
		results = append(results, result...)
		before += first
		atEnd += last
	}
	if g.oneIn(10) {
		s.jumps = append(s.jumps, "if "+g.rarely(s)+" {\n"+pick(g, []string{"break rows", "return", `panic("stop")`})+"\n}")
	}
	header := pick(g, []string{
		"i := range first", "i := range first", "i := range first", "i := 0; i < len(first); i++", "i := 3; i < len(first)-1; i++",
		"i := len(first) - 1; i >= 0; i--", "i := 1; i <= len(first)-1; i += 2", "i := len(first) - 2; i > 0; i -= 3",
	})
	body := g.assignment(s.only(0)) + g.block(s, 6)
	if g.oneIn(8) {
		body = g.alike(s)
	}
	fmt.Fprintf(g, "\n//weft:vectorize\nfunc %s(%s) (%s) {\n%srows:\nfor %s {\nif false {\ncontinue rows\n}\n%s%s}\nreturn\n}\n",
		name, strings.Join(params, ", "), strings.Join(results, ", "), before, header, body, atEnd)
}

// only returns a scope in which just one variable can be written.
func (s scope) only(writable int) scope {
	s.variables = slices.Clone(s.variables)
	for i := range s.variables {
		s.variables[i].writable = i == writable
	}
	return s
}

func (g *generator) rarely(s scope) string {
	return fmt.Sprintf("uint8(%s)+uint8(i) == %d", g.expr(s, pick(g, integers), 1), g.IntN(100))
}

// result adds something that outlives the rows.
func (g *generator) result(s *scope) (params, results []string, before, atEnd string) {
	name, k := g.name("r"), g.number()
	results, before = []string{name + " " + k.name}, name+" = "+g.constant(k)+"\n"
	value := func() string { return g.expr(*s, k, 2) }
	var anywhere, outsideLoops []string
	switch g.IntN(8) {
	case 0, 1:
		outsideLoops = []string{name + " += " + value(), name + " -= " + value(), name + "++"}
		if !k.float {
			anywhere = outsideLoops
		}
	case 2:
		anywhere = []string{fmt.Sprintf("%s = %s(%[1]s, %[3]s)", name, pick(g, []string{"min", "max"}), value())}
		if !k.float && g.oneIn(2) {
			anywhere = []string{name + pick(g, []string{" |= ", " &= ", " ^= ", " *= "}) + value()}
		}
	case 3:
		anywhere = []string{name + " = " + value(), name + " = " + g.constant(k)}
	case 4:
		results = append(results, name+"At int", name+"Found bool")
		atEnd = fmt.Sprintf("if x := %s; %s && x %s %s {\n%[4]s, %[4]sAt, %[4]sFound = x, i, true\n}\n",
			value(), g.expr(*s, boolean, 1), pick(g, []string{"<", "<=", ">", ">="}), name)
	case 5:
		element := g.name("E")
		fmt.Fprintf(g, "\ntype %s struct {\nRow int32\nValue %s\n}\n", element, k.name)
		params, results, before = []string{"out" + name + " []" + element}, []string{name + " []" + element}, name+" = out"+name+"\n"
		outsideLoops = []string{fmt.Sprintf("%s = append(%[1]s, %s{int32(i), %s})", name, element, value())}
	case 6:
		if g.oneIn(2) {
			params, results, before = []string{"rows" + name + " []" + k.name}, []string{name + " int"}, ""
			atEnd = fmt.Sprintf("if %s {\nrows%s[%[2]s] = %s\n%[2]s++\n}\n", g.expr(*s, boolean, 1), name, value())
			break
		}
		params, results, before = []string{"sink" + name + " []" + k.name}, nil, ""
		outsideLoops = []string{fmt.Sprintf("sink%s[(uint(i)+uint(%s))%%uint(len(sink%[1]s))] = %[3]s", name, g.expr(*s, integer, 1), value())}
	default:
		params, results, before = []string{name + " *" + k.name}, nil, ""
		outsideLoops = []string{"*" + name + " += " + value()}
	}
	s.results = append(s.results, anywhere...)
	s.rowResults = append(s.rowResults, outsideLoops...)
	return params, results, before, atEnd
}

// alike returns a row that does the same to each number in it.
func (g *generator) alike(s scope) (text string) {
	row := s.variables[0]
	other := pick(g, slices.DeleteFunc(slices.Clone(s.variables), func(v variable) bool { return v.shape.name != row.shape.name }))
	form := pick(g, []string{"%s += %s * %s", "%s = max(%s, %s)", "%s = %[1]s*%[3]s - %[2]s", "if %s < %s { %[1]s = %[3]s }"})
	for _, l := range row.shape.leaves {
		for i := range max(l.length, 1) {
			if path := strings.Replace(l.path, "#", fmt.Sprint(i), 1); l.kind != boolean {
				text += fmt.Sprintf(form+"\n", row.text+path, other.text+path, pick(g, []string{"3", "3", "5"}))
			}
		}
	}
	if text == "" {
		return g.assignment(s.only(0))
	}
	return text
}

func (g *generator) block(s scope, most int) (text string) {
	s.depth++
	for range 1 + g.IntN(most) {
		switch name, choice := g.name("x"), g.IntN(20); {
		case choice < 3:
			k := g.kind()
			text += fmt.Sprintf("var %s %s = %s\n_ = %[1]s\n", name, k.name, g.operand(s, k, 3))
			s = s.with(scalar(name, k, true))
		case choice == 3:
			v := pick(g, s.variables)
			text += fmt.Sprintf("%s := %s\n_ = %[1]s\n", name, v.text)
			s = s.with(variable{name, v.shape, true})
		case choice == 4:
			v := pick(g, s.variables)
			if v.writable {
				text += fmt.Sprintf("%s := &%s\n_ = %[1]s\n", name, v.text)
				s = s.with(variable{"(*" + name + ")", v.shape, true})
			}
		case choice < 11 && s.depth < 4:
			text += g.compound(s)
		case choice < 14 && len(s.rowResults) > 0 && s.loops == 0:
			text += pick(g, s.rowResults) + "\n"
		case choice < 16 && len(s.results) > 0:
			text += pick(g, s.results) + "\n"
		default:
			text += g.assignment(s)
		}
	}
	return text
}

func (g *generator) assignment(s scope) string {
	writable := slices.DeleteFunc(slices.Clone(s.variables), func(v variable) bool { return !v.writable })
	v := pick(g, writable)
	left, k := g.selector(s, v, g.kind(), 1)
	switch other := pick(g, s.variables); {
	case other.shape.name == v.shape.name && !v.shape.pointers && g.oneIn(4):
		return v.text + " = " + other.text + "\n"
	case g.oneIn(6):
		second, l := g.selector(s, pick(g, writable), k, 0)
		return fmt.Sprintf("%s, %s = %s, %s\n", left, second, g.operand(s, k, 2), g.convert(left, k, l))
	case k != boolean && g.oneIn(2):
		operator, right := g.operation(s, k, 2)
		return left + " " + operator + "= " + right + "\n"
	}
	return left + " = " + g.operand(s, k, 3) + "\n"
}

// compound returns a branch or a loop.
func (g *generator) compound(s scope) string {
	cond := func() string { return g.expr(s, boolean, 2) }
	switch choice := g.IntN(10); {
	case choice < 2:
		return fmt.Sprintf("if %s {\n%s}\n", cond(), g.block(s, 3))
	case choice < 4:
		return fmt.Sprintf("if %s {\n%s} else {\n%s}\n", cond(), g.block(s, 3), g.block(s, 2))
	case choice < 6:
		return fmt.Sprintf("if %s {\n%s%s\n}\n", cond(), pick(g, []string{"", g.block(s, 2)}), pick(g, s.jumps))
	case choice == 6 || s.loops > 1:
		inner := s
		inner.jumps = append(slices.Clip(s.jumps), "break")
		head, cases := "", []string{"case " + cond(), "case " + cond() + ", " + cond(), "default"}
		if g.oneIn(2) {
			head, cases = g.expr(s, pick(g, integers), 1)+" & 7", []string{"case 0", "default", "case 1, 2, 5"}
		}
		return fmt.Sprintf("switch %s {\n%s:\n%s%s%s:\n%s%s:\n%s}\n", head,
			cases[0], g.block(inner, 2), pick(g, []string{"", "", "fallthrough\n"}), cases[1], g.block(inner, 2), cases[2], g.block(inner, 2))
	}
	return g.loop(s)
}

func (g *generator) loop(s scope) string {
	j, label, k := g.name("j"), g.name("loop"), pick(g, integers)
	few := "(" + g.expr(s, k, 1) + " & 7)"
	inner := s.with(scalar(j, k, false))
	var head, first string
	switch choice := g.IntN(7); {
	case choice == 0:
		head = fmt.Sprintf("%s := range %s(%d)", j, k.name, g.IntN(4))
	case choice == 1:
		head = j + " := range " + few
	case choice == 2:
		head = fmt.Sprintf("%s := %s; %[1]s %[3]s 6; %[1]s++", j, few, pick(g, []string{"<", "<="}))
	case choice == 3:
		head = fmt.Sprintf("%s := %s; %[1]s > 0; %[1]s >>= 1", j, few)
	case choice == 4 || len(s.tables) == 0:
		head, first = fmt.Sprintf("%s := %s(0); ; %[1]s++", j, k.name), fmt.Sprintf("if %s > %s {\nbreak\n}\n", j, few)
	default:
		table := pick(g, s.tables)
		head, inner = fmt.Sprintf("_, %s := range %s", j, table.text), s.with(variable{j, table.shape, true})
		if g.oneIn(3) {
			head += fmt.Sprintf("[min(int(%s), len(%s)):]", few, table.text)
		}
	}
	inner.loops++
	inner.jumps = append(slices.Clip(s.jumps), "break "+label, "continue "+label, "break "+label)
	return fmt.Sprintf("%s:\nfor %s {\n_ = %s\nif false {\nbreak %[1]s\n}\n%[4]s%s}\n", label, head, j, first, g.block(inner, 3))
}
