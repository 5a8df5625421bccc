package gogen

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

// writeCheck appends the call that stops a program whose twins are stale.
func (f *file) writeCheck(d *source.Dependencies, twins []*Twin) (err error) {
	defer ir.Catch(&err)
	f.line("func init() {\n%s.Verify(%q, \"\"+", f.use(twinPath), f.pkg.Path())
	var lines []string
	for _, line := range d.Record() {
		lines = append(lines, strconv.Quote(line+"\n"))
	}
	f.line("%s,", strings.Join(lines, "+\n"))
	w := &writer{file: f}
	for _, root := range d.Roots {
		if root.Global != nil {
			f.line("%s.TypeOf(&%s),", f.use("reflect"), w.memoryText(root))
		} else {
			f.line("%s.TypeFor[%s](),", f.use("reflect"), w.spell(root.Type))
		}
	}
	f.line(")\n}")
	w.writeAssertions(twins)
	return nil
}

// writeAssertions covers the changes after which stale twins do not even compile.
// It mentions each marked function and each field in a constant, which the compiler
// checks first, at a position that says what to do. That also keeps linters from
// finding the marked functions unused.
func (w *writer) writeAssertions(twins []*Twin) {
	var mentions []string
	for _, twin := range twins {
		fn := twin.Func.Source
		if recv := fn.Signature().Recv(); recv != nil {
			mentions = append(mentions, "("+w.spell(recv.Type())+")."+fn.Name())
		} else {
			mentions = append(mentions, fn.Name())
		}
		for v := range ir.All(twin.Func.Body) {
			if v.Op == ir.Read || v.Op == ir.Write {
				mentions = append(mentions, w.mention(*v.Addr))
			}
		}
	}
	slices.Sort(mentions)
	mentions = slices.DeleteFunc(slices.Compact(mentions), func(text string) bool { return text == "" })
	w.line("\n//line the twins are stale; regenerate them with go generate:1")
	w.line("const _ = %s.Sizeof([]any{\n%s,\n})", w.use("unsafe"), strings.Join(mentions, ",\n"))
}

// mention returns Go that compiles only if a field is as it was, or "" if it cannot be named.
func (w *writer) mention(a ir.Addr) string {
	path := a.Path
	if a.Mem.Kind == ir.Slice {
		path = path[1:]
	}
	hidden := func(s ir.Step) bool { return s.Field != nil && !w.canName(s.Field) }
	if _, basic := a.Mem.Elem().(*types.Basic); basic || !w.canSpell(a.Mem.Elem()) || !w.canSpell(a.Type()) || slices.ContainsFunc(path, hidden) {
		return ""
	}
	selectors := make([]string, len(path))
	for i, step := range path {
		selectors[i] = "[0]"
		if step.Field != nil {
			selectors[i] = "." + step.Field.Name()
		}
	}
	return fmt.Sprintf("[]%s{(*new(%s))%s}", w.spell(a.Type()), w.spell(a.Mem.Elem()), strings.Join(selectors, ""))
}
