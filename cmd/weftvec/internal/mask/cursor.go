package mask

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A cursor is a variable that fills a slice, as a hand-written append does:
//
//	out[n] = i
//	n++
//
// The kernel never sees it. The writes and the increment are effects, which Go does
// afterwards, and Go gives the kernel no more rows than the slice has room for.

// A Cursor is a slice that each row may fill one more element of.
type Cursor struct {
	Mem *ir.Memory
	Var *ir.Var // the index of that element
}

// findCursors notes the instructions that belong to cursors.
func (m *masker) findCursors() {
	users, mentions := map[*ir.Value][]*ir.Value{}, map[*ir.Var][]*ir.Value{}
	for _, v := range m.body {
		for _, a := range v.Args {
			users[a] = append(users[a], v)
		}
		if v.Op == ir.Get || v.Op == ir.Set {
			mentions[v.Var] = append(mentions[v.Var], v)
		}
	}
	position := map[*ir.Value]int{}
	for i, v := range m.body {
		position[v] = i
	}
	for _, set := range m.body {
		if set.Op != ir.Set || m.local[set.Var] || !set.Var.Type.IsInt() || set.Var.Type.Size() < 4 {
			continue
		}
		all := mentions[set.Var]
		next := set.Args[0]
		if all[len(all)-1] != set || next.Op != ir.Add || next.Args[0].Op != ir.Get || next.Args[0].Var != set.Var || !next.Args[1].Is(1) {
			continue
		}
		parts := slices.Clone(all[:len(all)-1])
		var cursors []Cursor
		ok := true
		for i := 0; i < len(parts) && ok; i++ {
			switch v := parts[i]; {
			case v == set:
			case v.Region() != set.Region() || position[v] > position[set]:
				ok = false
			case v.Op == ir.Get, v.Op == ir.Convert && v.Type == ir.I64:
				parts = append(parts, users[v]...)
			case v == next:
				ok = len(users[v]) == 1
			case v.Op == ir.Touch || v.Op == ir.Write:
				isPart := func(a *ir.Value) bool { return slices.Contains(parts, a) }
				ok = v.Addr.Mem.Kind == ir.Slice && !v.Addr.Spare && !slices.ContainsFunc(v.Args[1:], isPart)
				cursors = append(cursors, Cursor{m.memory(v.Addr.Mem), set.Var})
			default:
				ok = false
			}
		}
		if ok && cursors != nil {
			m.plan.Cursors = append(m.plan.Cursors, slices.Compact(cursors)...)
			for _, v := range append(parts, set) {
				m.ofCursor[v] = true
			}
		}
	}
}
