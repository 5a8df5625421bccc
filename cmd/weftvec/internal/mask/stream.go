package mask

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A stream is a strided access: each row has the next element of a slice, or the one before,
// or the next few. Those are the row's "share". With x[2*i] and x[2*i+1], the share is like an
// array of two elements.

// A Stream is a slice that the rows go through in equal steps.
type Stream struct {
	Mem   *ir.Memory
	Index *ir.Value // of an element of the row's share
	Lead  int       // the elements of the share before that one
	Share int       // how many it has
	Down  bool      // each row's comes before the last row's
	Field *Field    // the address of the share of the call's first row

	often bool // it is written outside the code that may be skipped
}

// Stride returns the bytes of a share.
func (s *Stream) Stride() int { return s.Share * s.Mem.ElemSize() }

func (s *Stream) place(offset int) ir.Place {
	return ir.Place{Base: s.Field.Offset, Stride: s.Stride(), Offset: offset, Words: 1, Down: s.Down}
}

// A linear is an affine index, of the form step*row + invariant + constant.
type linear struct {
	step, constant int64
	invariant      string // a key, or "" for none
}

func (l linear) times(n int64) linear {
	if l.invariant != "" && n != 1 {
		l.invariant = fmt.Sprint(n, "*(", l.invariant, ")")
	}
	return linear{l.step * n, l.constant * n, l.invariant}
}

func (l linear) plus(m linear) linear {
	if l.invariant != "" && m.invariant != "" {
		l.invariant += " + "
	}
	return linear{l.step + m.step, l.constant + m.constant, l.invariant + m.invariant}
}

// linear takes an I64 apart, if it has that form. Its arithmetic wraps around as Go's does.
func (s *survey) linear(v *ir.Value, depth int) (linear, bool) {
	switch {
	case v == s.loop:
		return linear{step: 1}, true
	case v.Type != ir.I64:
		return linear{}, false
	case v.IsConst():
		return linear{constant: int64(v.Bits)}, true
	case depth <= maxTerms && s.inside(v) && (v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul || v.Op == ir.Shl):
		x, okX := s.linear(v.Args[0], depth+1)
		y, okY := s.linear(v.Args[1], depth+1)
		switch {
		case !okX || !okY:
		case v.Op == ir.Add:
			return x.plus(y), true
		case v.Op == ir.Sub:
			return x.plus(y.times(-1)), true
		case v.Op == ir.Mul && v.Args[1].IsConst():
			return x.times(y.constant), true
		case v.Op == ir.Shl && v.Args[1].IsConst():
			return x.times(1 << v.Args[1].Bits), true
		}
	}
	key := s.invariantKey(v, 0)
	return linear{invariant: key}, key != ""
}

// A streamKey identifies a stream by the index at which a row's share begins. The zero one is none.
type streamKey struct {
	mem *ir.Memory
	linear
}

// maxShare bounds the bytes of a share of several elements.
const maxShare = 1 << 12

// stepping returns the key of an address's own element, without its constant, if rows step through those.
func (s *survey) stepping(a *ir.Addr) (key streamKey, constant int64, ok bool) {
	if a.Mem.Kind != ir.Slice {
		return key, 0, false
	}
	index, ok := s.linear(a.Path[0].Index, 0)
	most := int64(max(maxShare/max(a.Mem.ElemSize(), 1), 1))
	ok = ok && index.step != 0 && -most <= index.step && index.step <= most
	return streamKey{s.memory(a.Mem), linear{index.step, 0, index.invariant}}, index.constant, ok
}

func (s *survey) findLowest() {
	for _, v := range s.body {
		if v.Op != ir.Read && v.Op != ir.Write && v.Op != ir.Touch {
			continue
		}
		if key, constant, ok := s.stepping(v.Addr); ok {
			if lowest, known := s.lowest[key]; !known || constant < lowest {
				s.lowest[key] = constant
			}
		}
	}
}

// share returns the stream in which an address is, if any, and which element of the row's share it is in.
func (s *survey) share(a *ir.Addr) (key streamKey, element int) {
	key, constant, ok := s.stepping(a)
	if !ok {
		return streamKey{}, 0
	}
	element = int(uint64(constant-s.lowest[key]) % uint64(max(key.step, -key.step)))
	key.constant = constant - int64(element)
	return key, element
}

func (s *survey) streamKey(a *ir.Addr) streamKey {
	key, _ := s.share(a)
	return key
}

func (s *survey) inStream(a *ir.Addr) bool { return s.streamKey(a).mem != nil }

// stream returns the stream in which an address is, or nil.
func (m *masker) stream(a *ir.Addr) *Stream {
	key, element := m.share(a)
	if key.mem != nil && m.streams[key] == nil {
		mem := m.use(a.Mem).Mem
		m.streams[key] = &Stream{
			Mem: mem, Index: a.Path[0].Index, Lead: element, Share: int(max(key.step, -key.step)), Down: key.step < 0,
			Field: m.plan.field(mem.Name, ir.Void, 0),
		}
		m.plan.Streams = append(m.plan.Streams, m.streams[key])
	}
	return m.streams[key]
}

// ordered converts between the order of the rows and that of their shares in memory.
func (m *masker) ordered(at ir.Place, v *ir.Value) *ir.Value {
	if !at.Down || v.Uniform {
		return v
	}
	return m.Pure(ir.Value{Op: ir.Reverse, Type: v.Type, Args: []*ir.Value{v}})
}

// pointerFree reports whether the garbage collector ignores the bytes of a type
// from one offset up to another.
func pointerFree(t types.Type, from, to int) bool {
	if from >= int(ir.Sizes.Sizeof(t)) || to <= 0 {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsNumeric|types.IsBoolean) != 0
	case *types.Array:
		size := int(ir.Sizes.Sizeof(t.Elem()))
		for at := max(from, 0) / size * size; at < min(to, size*int(t.Len())); at += size {
			if !pointerFree(t.Elem(), from-at, to-at) {
				return false
			}
		}
		return true
	case *types.Struct:
		for i, at := range ir.Sizes.Offsetsof(slices.Collect(t.Fields())) {
			if field := t.Field(i).Type(); ir.Sizes.Sizeof(field) > 0 && !pointerFree(field, from-int(at), to-int(at)) {
				return false
			}
		}
		return true
	}
	return false
}

// Rewritable reports whether a kernel may store some bytes of each share of a
// stream, if only to put back what it read there. It may if they hold no pointer.
func (p *Plan) Rewritable(base, from, to int) bool {
	i := slices.IndexFunc(p.Streams, func(s *Stream) bool { return s.Field.Offset == base })
	return pointerFree(types.NewArray(p.Streams[i].Mem.Elem(), int64(p.Streams[i].Share)), from, to)
}
