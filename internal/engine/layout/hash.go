package layout

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Hasher digests values by content, alike on every platform: padding, addresses,
// word size, byte order, the order of maps and the bits of a NaN play no part.
type Hasher struct {
	buf    []byte
	stream *xxh3.Hasher // made once buf has first filled
	graph  graph        // digests what pointers and maps lead to
	// open has the slices that are being walked, if they may hold themselves.
	open map[referent]bool
}

// Uint adds a number.
func (h *Hasher) Uint(n uint64) { h.buf = binary.LittleEndian.AppendUint64(h.buf, n) }

// String adds a string.
func (h *Hasher) String(s string) {
	h.Uint(uint64(len(s)))
	h.buf = append(h.buf, s...)
}

// Sum returns the digest of everything added so far.
func (h *Hasher) Sum() uint64 {
	if h.stream == nil {
		return xxh3.Hash(h.buf)
	}
	h.flush()
	return h.stream.Sum64()
}

func (h *Hasher) flush() {
	if h.stream == nil {
		h.stream = xxh3.New()
	}
	_, _ = h.stream.Write(h.buf) // never fails
	h.buf = h.buf[:0]
}

// Values adds the n values at p.
func (h *Hasher) Values(l *Layout, p mem.Ptr, n int) {
	if l.Kind == Bits && l.Size == 1 && n > 0 { // such as the bytes of a blob
		h.bytes(mem.Bytes(p, uintptr(n)))
		return
	}
	for i := range n {
		for j := range l.parts {
			part := &l.parts[j]
			h.part(part, mem.Add(l.At(p, i), part.offset))
		}
	}
	if len(h.buf) >= bufferSize {
		h.flush()
	}
}

// bufferSize is how many bytes gather before they are hashed.
const bufferSize = 1 << 15

func (h *Hasher) bytes(data []byte) {
	if len(h.buf)+len(data) < bufferSize {
		h.buf = append(h.buf, data...)
		return
	}
	h.flush()
	_, _ = h.stream.Write(data) // never fails
}

func (h *Hasher) part(p *part, field mem.Ptr) {
	switch p.Kind {
	case String:
		h.String(*mem.As[string](field))
	case Slice:
		h.slice(p.sliceReferent(*mem.As[mem.SliceHeader](field)))
	case Map, Pointer:
		h.Uint(h.reference(referent{p.Layout, *mem.As[mem.Ptr](field), 1}))
	case Interface:
		h.Uint(h.box(p.open(*mem.As[box](field))))
	case Opaque: // all that can be told is whether there is one
		h.Uint(min(uint64(uintptr(*mem.As[mem.Ptr](field))), 1))
	default:
		h.numbers(p, field)
	}
}

func (h *Hasher) slice(s referent) {
	h.Uint(uint64(s.len))
	if s.layout.facts&cyclic != 0 && s.len > 0 {
		if h.open[s] {
			return
		}
		h.open = note(h.open, s, true)
		defer delete(h.open, s)
	}
	h.Values(s.layout.Elem, s.at, s.len)
}

func (h *Hasher) box(dynamic *Layout, held mem.Ptr) uint64 {
	if dynamic == nil {
		return 0
	}
	inner := Hasher{graph: h.sharedGraph(), open: h.open}
	inner.Values(dynamic, held, 1)
	return inner.Sum()
}

func (h *Hasher) reference(r referent) uint64 {
	if r.empty() {
		return 0
	}
	return h.sharedGraph().digest(r)
}

func (h *Hasher) sharedGraph() graph {
	if h.graph == nil {
		h.graph = &depthFirst{nodes: map[referent]node{}}
	}
	return h.graph
}

func (h *Hasher) numbers(p *part, first mem.Ptr) {
	width := p.width()
	if width == 1 {
		h.buf = append(h.buf, mem.Bytes(first, p.size)...)
		return
	}
	for at := uintptr(0); at < p.size; at += width {
		h.Uint(p.number(mem.Add(first, at), width))
	}
}

func (p *part) number(at mem.Ptr, width uintptr) uint64 {
	switch {
	case p.Kind == Float && width == 4:
		return floatBits(float64(*mem.As[float32](at)))
	case p.Kind == Float:
		return floatBits(*mem.As[float64](at))
	case p.Kind == Word && p.Type.Kind() == reflect.Int:
		return uint64(*mem.As[int](at))
	case p.Kind == Entity && entity.IsPlaceholder(*mem.As[entity.Entity](at)):
		return math.MaxUint64 // its bits differ from run to run
	case width == 2:
		return uint64(*mem.As[uint16](at))
	case width == 4:
		return uint64(*mem.As[uint32](at))
	}
	return *mem.As[uint64](at)
}

func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return math.MaxUint64
	}
	return math.Float64bits(f)
}
