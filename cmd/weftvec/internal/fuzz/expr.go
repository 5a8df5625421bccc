package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// A variable is something that an expression can start from.
type variable struct {
	text     string
	shape    shape
	writable bool
}

func scalar(name string, k kind, writable bool) variable {
	return variable{name, shape{name: k.name, leaves: []leaf{{kind: k}}}, writable}
}

// A scope is what some code can see and do.
type scope struct {
	variables  []variable
	tables     []variable // slices, to be read at any index
	jumps      []string   // statements that leave the present point
	results    []string   // statements on the function's results
	rowResults []string   // likewise, but not for inner loops
	loops      int        // within the row
	depth      int
	inRow      bool // the row's number is i
}

func (s scope) with(v ...variable) scope {
	s.variables = append(slices.Clip(s.variables), v...)
	return s
}

// selector returns a number in a variable, of the given kind if it has one.
func (g *generator) selector(s scope, v variable, want kind, depth int) (string, kind) {
	l := pick(g, v.shape.leaves)
	for try := 0; try < 4 && l.kind != want; try++ {
		l = pick(g, v.shape.leaves)
	}
	index := fmt.Sprint(g.IntN(max(l.length, 1)))
	if l.length > 0 && depth > 0 && g.oneIn(3) {
		index = g.index(s, fmt.Sprint(l.length), depth-1)
	}
	return v.text + strings.Replace(l.path, "#", index, 1), l.kind
}

// index returns one that is nearly always less than a length.
func (g *generator) index(s scope, length string, depth int) string {
	k := pick(g, integers)
	switch x := g.expr(s, k, depth); {
	case g.oneIn(40):
		return x
	case g.oneIn(2):
		return fmt.Sprintf("uint32(%s)%%uint32(%s)", x, length)
	default:
		return fmt.Sprintf("min(max(int(%s), 0), %s-1)", x, length)
	}
}

// convert returns an expression as another kind.
func (g *generator) convert(text string, from, to kind) string {
	switch {
	case from == to:
		return text
	case to == boolean:
		return fmt.Sprintf("(%s %s %s)", text, pick(g, comparisons), g.constant(from))
	case from == boolean:
		return fmt.Sprintf("func() %s { if %s { return %s }; return %s }()", to.name, text, g.constant(to), g.constant(to))
	}
	return to.name + "(" + text + ")"
}

var comparisons = []string{"<", "<", "<=", ">", ">", ">=", "==", "!="}

func (g *generator) constant(k kind) string {
	switch {
	case k == boolean:
		return pick(g, []string{"true", "false"})
	case k.float:
		return pick(g, []string{"0", "1", "-1", "2", "0.5", "0.1", "3", "-7.25", "1e10", "1e-30", "16"})
	case g.oneIn(3):
		bits := pick(g, []uint64{g.Uint64(), 1 << 63, 1<<63 - 1, 1<<64 - 1, g.Uint64() >> g.IntN(64), 1 << g.IntN(64)})
		if k.signed {
			return fmt.Sprint(int64(bits) >> (64 - k.bits))
		}
		return fmt.Sprint(bits >> (64 - k.bits))
	case k.signed && g.oneIn(4):
		return fmt.Sprint(-g.IntN(12))
	}
	return fmt.Sprint(g.IntN(pick(g, []int{4, 12, 120})))
}

// operand is an expression or, sometimes, a constant.
func (g *generator) operand(s scope, k kind, depth int) string {
	if g.oneIn(3) {
		return "(" + g.constant(k) + ")"
	}
	return g.expr(s, k, depth)
}

// expr returns an expression that is not constant.
func (g *generator) expr(s scope, k kind, depth int) string {
	if depth <= 0 || g.oneIn(6) {
		v := pick(g, s.variables)
		if len(s.tables) > 0 && depth > 0 && g.oneIn(2) {
			v = pick(g, s.tables)
			index := g.index(s, "len("+v.text+")", depth-1)
			if l := pick(g, v.shape.leaves); l.length == 0 && l.kind != boolean && g.oneIn(3) { // with its neighbours
				return g.convert(fmt.Sprintf("func() %s { k := %s(max(%s, 2)); return %s[k]%s + %[4]s[k-%[6]d]%[5]s }()",
					l.kind.name, pick(g, integers).name, index, v.text, l.path, 1+g.IntN(2)), l.kind, k)
			}
			v.text += "[" + index + "]"
		}
		text, from := g.selector(s, v, k, depth)
		return g.convert(text, from, k)
	}
	depth--
	if i := slices.IndexFunc(g.helpers, func(h helper) bool { return h.result == k }); i >= 0 && g.oneIn(8) {
		return g.call(s, g.helpers[i], depth)
	}
	switch {
	case k == boolean:
		return g.condition(s, depth)
	case g.oneIn(7):
		from := g.number()
		return k.name + "(" + g.expr(s, from, depth) + ")"
	case g.oneIn(10):
		return fmt.Sprintf("%s(%s, %s)", pick(g, []string{"min", "max"}), g.expr(s, k, depth), g.operand(s, k, depth))
	case g.oneIn(15):
		return "(-" + g.expr(s, k, depth) + ")"
	case k.float && g.oneIn(4):
		return g.mathCall(s, k, depth)
	case !k.float && g.oneIn(8):
		return g.bitsCall(s, k, depth)
	case g.oneIn(8):
		return fmt.Sprintf("(%s(%s) %s %s)", k.name, g.constant(k), pick(g, []string{"-", "*", "+"}), g.expr(s, k, depth))
	}
	operator, right := g.operation(s, k, depth)
	return fmt.Sprintf("(%s %s %s)", g.expr(s, k, depth), operator, right)
}

// operation returns an operator and its right operand.
func (g *generator) operation(s scope, k kind, depth int) (operator, right string) {
	if k.float {
		operator = pick(g, []string{"+", "-", "*", "+", "-", "*", "/"})
	} else {
		operator = pick(g, strings.Fields("+ - * + - * / % & | ^ &^ << >>"))
	}
	right = g.operand(s, k, depth)
	switch {
	case operator == "<<" || operator == ">>":
		count := g.expr(s, pick(g, integers), depth)
		right = pick(g, []string{fmt.Sprint(g.IntN(k.bits)), fmt.Sprint(g.IntN(k.bits)), "(" + count + " & 7)", "(" + count + " & 127)", "uint32(" + count + ")"})
		if g.oneIn(30) {
			right = count
		}
	case operator != "/" && operator != "%":
	case right == "(0)":
		right = "7"
	case !k.float && !g.oneIn(20) && strings.ContainsAny(right, "abcdefghijklmnopqrstuvwxyz"):
		right = "(" + right + " | 1)"
	}
	return operator, right
}

func (g *generator) condition(s scope, depth int) string {
	switch g.IntN(12) {
	case 0, 1, 2:
		return fmt.Sprintf("(%s %s %s)", g.expr(s, boolean, depth), pick(g, []string{"&&", "||", "&&", "||", "==", "!="}), g.expr(s, boolean, depth))
	case 3:
		return "!" + g.expr(s, boolean, depth)
	case 4:
		x := g.expr(s, double, depth)
		return pick(g, []string{"math.IsNaN(" + x + ")", "math.Signbit(plain(" + x + "))", fmt.Sprintf("math.IsInf(%s, %d)", x, g.IntN(3)-1)})
	case 5:
		if s.inRow {
			return pick(g, []string{"(tableBits[i/64%4]&(1<<(i%64)) != 0)", "(tableBits[i>>6&3]>>(i&63)&1 == 1)", "(i%5 == 0)"})
		}
	}
	k := g.number()
	return fmt.Sprintf("(%s %s %s)", g.expr(s, k, depth), pick(g, comparisons), g.operand(s, k, depth))
}

func (g *generator) mathCall(s scope, k kind, depth int) string {
	x, y := "float64("+g.expr(s, k, depth)+")", "float64("+g.operand(s, k, depth)+")"
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%s(math.%s(%s, plain(%s)))", k.name, pick(g, []string{"Copysign", "Copysign", "Min", "Max", "Mod"}), x, y)
	case 1:
		bits := pick(g, []int{32, 64})
		return fmt.Sprintf("%s(math.Float%dfrombits(uint%[2]d(%s)))", k.name, bits, g.expr(s, pick(g, integers), depth))
	}
	return fmt.Sprintf("%s(math.%s(%s))", k.name, pick(g, strings.Fields("Sqrt Sqrt Abs Abs Floor Ceil Trunc Round RoundToEven")), x)
}

func (g *generator) bitsCall(s scope, k kind, depth int) string {
	size := pick(g, []int{k.bits, k.bits, 32, 64})
	x := fmt.Sprintf("uint%d(%s)", size, g.expr(s, k, depth))
	var call string
	switch choice := g.IntN(8); {
	case choice == 0:
		call = fmt.Sprintf("math.Float%dbits(plain(float%[1]d(%s)))", max(size, 32), g.expr(s, g.number(), depth))
	case choice == 1:
		call = fmt.Sprintf("bits.RotateLeft%d(%s, %s)", size, x, g.operand(s, integer, depth))
	case choice == 2 && size >= 32:
		function := pick(g, []string{"Mul", "Add", "Sub"})
		args := fmt.Sprintf("%s, uint%d(%s)", x, size, g.expr(s, k, depth))
		if function != "Mul" {
			args += pick(g, []string{", 0", ", 1"})
		}
		call = fmt.Sprintf("func() uint%d { a, b := bits.%s%[1]d(%[3]s); return a ^ b }()", size, function, args)
	case choice == 3 && size >= 16:
		call = fmt.Sprintf("bits.ReverseBytes%d(%s)", size, x)
	case choice == 4:
		call = "^" + x
	default:
		call = fmt.Sprintf("bits.%s%d(%s)", pick(g, strings.Fields("OnesCount LeadingZeros TrailingZeros Len Reverse")), size, x)
	}
	return k.name + "(" + call + ")"
}
