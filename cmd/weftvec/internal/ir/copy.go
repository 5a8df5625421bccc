package ir

import (
	"go/types"
	"slices"
)

// A Copy is a run of Writes that gives a whole struct or array the value of
// another, or zero. Go does that sixteen bytes at a time, not number by number.
type Copy struct {
	To     Addr
	From   *Addr // nil for zero
	Writes []*Value
}

// CopyUnit is the size of Go's moves, and so that of the least [Copy].
const CopyUnit = 16

// Copies returns those in a list, without looking into regions.
func Copies(list []*Value) (copies []Copy) {
	fresh := map[*Value]bool{} // the Reads since which memory has not changed
	for i, v := range list {
		if v.Op == Write && (len(copies) == 0 || !slices.Contains(copies[len(copies)-1].Writes, v)) {
			if c, ok := widestCopy(list[i:], fresh); ok {
				copies = append(copies, c)
			}
		}
		switch {
		case v.Op == Read:
			fresh[v] = true
		case v.Op == Write || v.Op == Assign || v.Op == Append || len(v.Body)+len(v.Else) > 0:
			clear(fresh)
		}
	}
	return copies
}

// widestCopy finds the Copy with which a list begins.
func widestCopy(list []*Value, fresh map[*Value]bool) (Copy, bool) {
	first := list[0]
	for steps := len(first.Addr.Path); steps > 0; steps-- {
		to, ok := first.Addr.outer(steps)
		if !ok || Sizes.Sizeof(to.Type()) < CopyUnit {
			continue
		}
		n, ok := Numbers(to.Type())
		if !ok || n > len(list) {
			continue
		}
		c := Copy{To: to, Writes: list[:n]}
		if value := first.Args[len(first.Args)-1]; fresh[value] {
			from, ok := value.Addr.outer(steps)
			if !ok || !types.Identical(from.Type(), to.Type()) {
				continue
			}
			c.From = &from
		}
		if c.holds(fresh) {
			return c, true
		}
	}
	return Copy{}, false
}

// holds reports whether the Writes do just what c says. There are as many as
// numbers, so if their offsets rise they leave none out.
func (c Copy) holds(fresh map[*Value]bool) bool {
	last := -1
	for _, w := range c.Writes {
		if w.Op != Write {
			return false
		}
		offset, value := w.Addr.offsetIn(c.To), w.Args[len(w.Args)-1]
		zeroes := c.From == nil && value.Is(0)
		copies := c.From != nil && fresh[value] && value.Addr.offsetIn(*c.From) == offset
		if offset <= last || !zeroes && !copies {
			return false
		}
		last = offset
	}
	return true
}

// Appended returns where the element of an Append was read from, if it is a whole struct or array.
func Appended(v *Value) (from Addr, ok bool) {
	if len(v.Args) < 2 || v.Args[0].Op != Read {
		return Addr{}, false
	}
	from, ok = v.Args[0].Addr.outer(len(v.Fields[0].Path))
	if !ok || !types.Identical(from.Type(), v.Mem.Elem()) {
		return Addr{}, false
	}
	for i, a := range v.Args {
		if offset, _ := Split(v.Fields[i].Path); a.Op != Read || a.Addr.offsetIn(from) != offset {
			return Addr{}, false
		}
	}
	return from, true
}

// Cleared returns the slice that a For zeroes from end to end, if it does nothing else.
func Cleared(loop *Value) *Memory {
	end := loop.Args[1]
	if !loop.Args[0].Is(0) || end.Op != Len || end.Mem.Grows {
		return nil
	}
	c := Copy{To: Addr{Mem: end.Mem, Path: []Step{{Index: loop}}}}
	for v := range All(loop.Body) {
		if v.Op != Block && (v.Op != Touch || v.Addr.offsetIn(c.To) != 0) {
			c.Writes = append(c.Writes, v)
		}
	}
	if n, ok := Numbers(end.Mem.Elem()); !ok || n != len(c.Writes) || !c.holds(nil) {
		return nil
	}
	return end.Mem
}

// outer returns the address some steps further out, short of a whole slice.
func (a Addr) outer(steps int) (Addr, bool) {
	n := len(a.Path) - steps
	if n < 0 || n == 0 && a.Mem.Kind == Slice {
		return Addr{}, false
	}
	a.Path = a.Path[:n]
	return a, true
}

// offsetIn returns the constant offset of a in what is at outer, or else -1.
func (a Addr) offsetIn(outer Addr) int {
	n := len(outer.Path)
	same := func(s, t Step) bool { return s.Field == t.Field && s.Index == t.Index }
	if a.Mem != outer.Mem || a.Spare != outer.Spare || len(a.Path) < n || !slices.EqualFunc(a.Path[:n], outer.Path, same) {
		return -1
	}
	offset, computed := Split(a.Path[n:])
	if len(computed) > 0 {
		return -1
	}
	return offset
}

// Numbers counts those in a type, and reports whether it has nothing else.
func Numbers(t types.Type) (n int, only bool) {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return 1, t.Info()&(types.IsInteger|types.IsFloat|types.IsBoolean) != 0
	case *types.Array:
		n, only = Numbers(t.Elem())
		return n * int(t.Len()), only
	case *types.Struct:
		for field := range t.Fields() {
			more, only := Numbers(field.Type())
			if !only || field.Name() == "_" {
				return 0, false
			}
			n += more
		}
		return n, true
	}
	return 0, false
}
