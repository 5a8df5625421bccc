package mask

import (
	"fmt"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Loops returns the loops of a function whose rounds are to be rows: the
// outermost counted ones, except those that only repeat such a loop.
func Loops(list []*ir.Value) (loops []*ir.Value) {
	for _, v := range list {
		inner := append(Loops(v.Body), Loops(v.Else)...)
		if v.Op == ir.For && (writesRows(v) || !slices.ContainsFunc(inner, writesRows)) {
			inner = []*ir.Value{v}
		}
		loops = append(loops, inner...)
	}
	return loops
}

// writesRows reports whether a loop writes to an element that follows its counter.
func writesRows(loop *ir.Value) bool {
	s := newSurvey(loop)
	return slices.ContainsFunc(s.body, func(v *ir.Value) bool { return v.Op == ir.Write && s.inStream(v.Addr) })
}

// A survey is what can be said of a loop before it is masked.
type survey struct {
	loop *ir.Value
	body []*ir.Value // all instructions, but for those on the way out of the loop

	changed  map[*ir.Var]bool
	local    map[*ir.Var]bool
	appended map[*ir.Memory]bool
	copyOf   map[*ir.Memory]*ir.Memory
	written  map[*ir.Memory]*ir.Value // the first Write
	lowest   map[streamKey]int64      // the least constant of the indices that differ in nothing else
}

func newSurvey(loop *ir.Value) *survey {
	s := &survey{
		loop:     loop,
		changed:  map[*ir.Var]bool{},
		local:    map[*ir.Var]bool{},
		appended: map[*ir.Memory]bool{},
		copyOf:   map[*ir.Memory]*ir.Memory{},
		written:  map[*ir.Memory]*ir.Value{},
		lowest:   map[streamKey]int64{},
	}
	s.body = s.staying(loop.Body)
	for _, v := range s.body {
		switch v.Op {
		case ir.Declare:
			s.local[v.Var] = true
		case ir.Set:
			s.changed[v.Var] = true
		case ir.Append:
			s.appended[v.Mem] = true
		case ir.Assign:
			if from, ok := v.Code[0].(*ir.Memory); ok && len(v.Code) == 1 && !v.Mem.Grows {
				s.copyOf[v.Mem] = from
			}
		case ir.Write:
			if mem := s.memory(v.Addr.Mem); s.written[mem] == nil {
				s.written[mem] = v
			}
		}
	}
	s.findLowest()
	return s
}

// memory sees through the copies of slices that the loop makes.
func (s *survey) memory(m *ir.Memory) *ir.Memory {
	for s.copyOf[m] != nil {
		m = s.copyOf[m]
	}
	return m
}

// inside reports whether v is in the loop's body.
func (s *survey) inside(v *ir.Value) bool { return v.Within(s.loop) }

// doomed returns the position in a list from which all paths panic or leave the
// loop, or else its length. A kernel exits there, and leaves the rest to Go.
func (s *survey) doomed(list []*ir.Value) int {
	if len(list) == 0 {
		return 0
	}
	last := list[len(list)-1]
	if last.Op != ir.Panic && (last.Op != ir.Break || s.inside(last.Target)) {
		return len(list)
	}
	from := len(list) - 1
	for from > 0 && !s.escapes(list[from-1]) {
		from--
	}
	return from
}

// escapes reports whether a Break in v leads out of v but stays in the loop.
func (s *survey) escapes(v *ir.Value) bool {
	for b := range ir.All([]*ir.Value{v}) {
		if b.Op == ir.Break && b.Target != v && !b.Target.Within(v) && s.inside(b.Target) {
			return true
		}
	}
	return false
}

// staying returns the instructions in a list, at any depth, that are not doomed.
func (s *survey) staying(list []*ir.Value) (all []*ir.Value) {
	for _, v := range list[:s.doomed(list)] {
		all = append(append(append(all, v), s.staying(v.Body)...), s.staying(v.Else)...)
	}
	return all
}

// maxTerms bounds the depth of the expressions that Go code evaluates outside the loop.
const maxTerms = 6

// invariantKey identifies a value that is the same in all rows and that Go can
// compute before the loop without panicking. For any other it returns "".
func (s *survey) invariantKey(v *ir.Value, depth int) string {
	switch {
	case v == s.loop || depth > maxTerms:
		return ""
	case !s.inside(v):
		return fmt.Sprintf("%p", v)
	case v.Op == ir.Get && !s.changed[v.Var]:
		return fmt.Sprintf("%p", v.Var)
	case v.Op == ir.Len && s.copyOf[v.Mem] == nil:
		return fmt.Sprintf("len %p", v.Mem)
	case v.Op != ir.Add && v.Op != ir.Sub && v.Op != ir.Mul && v.Op != ir.Shl && v.Op != ir.Convert:
		return ""
	}
	var operands []string
	for _, a := range v.Args {
		operands = append(operands, s.invariantKey(a, depth+1))
	}
	if slices.Contains(operands, "") {
		return ""
	}
	return fmt.Sprint("(", v.Op, v.Type, operands, ")")
}
