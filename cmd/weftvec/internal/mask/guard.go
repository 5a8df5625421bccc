package mask

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Many loops leave most rows alone:
//
//	if timers[i] > 0 {
//		continue
//	}
//	// much work
//
// Masking skips the work and the stores, but loads the cells before the first and
// selects between old and new values after it. Those cost an idle block most of its time.

// guarded handles a kernel whose only effects are stores that depend on one Skip: it moves
// into that Skip everything that its condition does not need. Any other kernel is returned as
// it is.
func (m *masker) guarded(kernel []*ir.Value, rows *ir.Value) []*ir.Value {
	if len(m.carried)+len(m.effects) > 0 {
		return kernel
	}
	isStore := func(v *ir.Value) bool { return v.Op == ir.Store }
	var work *ir.Value
	var roots []*ir.Value
	for _, v := range rows.Body {
		switch {
		case v.Op == ir.Exit && work == nil:
			roots = append(roots, v)
		case v.Op == ir.Skip && slices.ContainsFunc(v.Body, isStore):
		case v.Op == ir.Skip && work == nil:
			work = v
		case !v.Op.IsPure():
			return kernel
		}
	}
	if work == nil || !slices.Equal(m.writers, []*ir.Value{work}) {
		return kernel
	}
	needed := map[*ir.Value]bool{}
	for roots = append(roots, work.Args...); len(roots) > 0; roots = roots[1:] {
		if v := roots[0]; !needed[v] {
			needed[v] = true
			roots = append(roots, v.Args...)
		}
	}
	var before, within []*ir.Value
	for _, v := range rows.Body {
		switch {
		case needed[v]:
			before = append(before, v)
		case v == work:
			within = append(within, v.Body...)
		default:
			within = append(within, v)
		}
	}
	work.Body = within
	rows.Body = slices.Concat(before, []*ir.Value{work})
	var r ir.Rewriter
	return r.Rewrite(kernel, r.Copy)
}
