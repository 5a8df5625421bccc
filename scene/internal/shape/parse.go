package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Parse reads the text of a shape, such as "{Name string, Path [][2]float32}".
func Parse(text string) (*Shape, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("its shape takes %d bytes to spell, and the limit is %d", len(text), MaxText)
	}
	p := parser{rest: text}
	s := p.shape(0)
	if strings.TrimSpace(p.rest) != "" {
		p.fail("expected the end")
	}
	return s, p.err
}

// parser keeps its first error, after which it sees no more text.
type parser struct {
	rest  string
	lists []*Shape // that enclose the present place, outermost first
	err   error
}

func (p *parser) fail(format string, args ...any) *Shape {
	if p.err == nil {
		p.err = fmt.Errorf("bad shape before %.20q: %s", p.rest, fmt.Sprintf(format, args...))
	}
	p.rest = ""
	return Of(Bool)
}

func (p *parser) accept(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeftFunc(p.rest, unicode.IsSpace), mark)
	return found
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.fail("expected %q", mark)
	}
}

func (p *parser) word() string {
	text := strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	p.rest = strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[:len(text)-len(p.rest)]
}

func (p *parser) number(most int) (int, bool) {
	n, err := strconv.Atoi(p.word())
	return n, err == nil && 1 <= n && n <= most
}

func (p *parser) shape(depth int) (s *Shape) {
	switch {
	case depth > MaxDepth:
		return p.fail("it nests more than %d deep", MaxDepth)
	case p.accept("{"):
		s = p.fields(depth)
	case p.accept("["):
		s = p.sequence(depth)
	case p.accept("^"):
		n, ok := p.number(len(p.lists))
		if !ok {
			return p.fail("^ must count outwards to one of the %d lists around it", len(p.lists))
		}
		s = p.lists[len(p.lists)-n]
	default:
		s = p.named()
	}
	if s.Size > MaxSize {
		return p.fail("one value would take more than %d bytes", MaxSize)
	}
	return s
}

func (p *parser) named() *Shape {
	name := p.word()
	if k := slices.Index(names, name); k >= 0 {
		return Of(Kind(k))
	}
	if name != "blob" {
		return p.fail("%.20q is not a kind of value; use one of %s", name, strings.Join(names, ", "))
	}
	p.expect("(")
	layout, err := strconv.ParseUint(p.word(), 16, 64)
	if err != nil {
		return p.fail("expected the layout of a blob, as 16 hexadecimal digits")
	}
	p.expect(")")
	return BlobOf(layout)
}

func (p *parser) sequence(depth int) *Shape {
	if p.accept("]") {
		list := ListOf(nil)
		p.lists = append(p.lists, list)
		list.Elem = p.shape(depth + 1)
		p.lists = p.lists[:len(p.lists)-1]
		return list
	}
	n, ok := p.number(MaxSize)
	if !ok {
		return p.fail("expected a length from 1 to %d", MaxSize)
	}
	p.expect("]")
	return ArrayOf(n, p.shape(depth+1))
}

func (p *parser) fields(depth int) *Shape {
	var fields []Field
	seen := map[string]bool{}
	for p.err == nil && !p.accept("}") {
		if len(fields) > 0 {
			p.expect(",")
		}
		if len(fields) == MaxFields {
			return p.fail("a struct has more than %d fields", MaxFields)
		}
		name := p.word()
		if name == "" || seen[name] {
			return p.fail("expected a field with a name of its own")
		}
		s := p.shape(depth + 1)
		if s.Size == 0 {
			return p.fail("field %s holds nothing; leave it out", name)
		}
		seen[name] = true
		fields = append(fields, Field{name, s})
	}
	return StructOf(fields)
}
