package layout

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/mem"
)

// Hasher digests values by content, alike on every platform: padding,
// addresses, word size, byte order and the bits of a NaN play no part.
type Hasher struct {
	buf      []byte
	stream   *xxh3.Hasher       // made once buf has first filled
	pointees map[pointee]uint64 // zero while one is being digested, which ends cycles
	layouts  builder
}

type pointee struct {
	at  mem.Ptr
	typ reflect.Type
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
	for i := range n {
		for j := range l.parts {
			part := &l.parts[j]
			h.part(part, mem.Add(l.At(p, i), part.offset))
		}
	}
	if len(h.buf) >= 1<<15 {
		h.flush()
	}
}

func (h *Hasher) part(p *part, field mem.Ptr) {
	switch p.kind {
	case stringPart:
		h.String(*mem.As[string](field))
	case slicePart:
		s := mem.As[mem.SliceHeader](field)
		h.Uint(uint64(s.Len))
		h.Values(p.elem, s.Data, s.Len)
	case mapPart, opaquePart:
		h.Uint(h.reference(mem.Value(p.typ, field)))
	default:
		if p.width == 1 {
			h.buf = append(h.buf, mem.Bytes(field, p.size)...)
			return
		}
		for at := uintptr(0); at < p.size; at += p.width {
			h.Uint(p.number(mem.Add(field, at)))
		}
	}
}

func (p *part) number(at mem.Ptr) uint64 {
	switch {
	case p.kind == floatPart && p.width == 4:
		return floatBits(float64(*mem.As[float32](at)))
	case p.kind == floatPart:
		return floatBits(*mem.As[float64](at))
	case p.kind == wordPart && p.typ.Kind() == reflect.Int:
		return uint64(*mem.As[int](at))
	case p.width == 2:
		return uint64(*mem.As[uint16](at))
	case p.width == 4:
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

// reference digests what v refers to. Of a function, a channel or an untyped
// pointer it can only tell whether there is one.
func (h *Hasher) reference(v reflect.Value) uint64 {
	if v.IsNil() || v.Kind() == reflect.Map && v.Len() == 0 {
		return 0
	}
	if h.pointees == nil {
		h.pointees, h.layouts = map[pointee]uint64{}, builder{}
	}
	if v.Kind() == reflect.Interface {
		return h.digest(v.Elem())
	}
	if v.Kind() != reflect.Pointer && v.Kind() != reflect.Map {
		return 1
	}
	key := pointee{v.UnsafePointer(), v.Type()}
	sum, seen := h.pointees[key]
	if seen {
		return sum
	}
	h.pointees[key] = 0
	if v.Kind() == reflect.Pointer {
		sum = h.digest(v.Elem())
	} else {
		for entry := v.MapRange(); entry.Next(); {
			sum += h.digest(entry.Key(), entry.Value()) // a sum has no order
		}
	}
	h.pointees[key] = sum
	return sum
}

func (h *Hasher) digest(values ...reflect.Value) uint64 {
	inner := Hasher{pointees: h.pointees, layouts: h.layouts}
	for _, v := range values {
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		inner.Values(h.layouts.layout(v.Type()), held.UnsafePointer(), 1)
	}
	return inner.Sum()
}
