package layout

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// Equal reports whether two values are the same: numbers by their bits, strings,
// slices and the values in interfaces by content, other references by identity.
func (l *Layout) Equal(a, b mem.Ptr) bool {
	var c comparison
	return c.values(l, a, b)
}

type comparison struct {
	assumed map[[2]referent]bool // pairs of slices, which are equal unless the rest of the walk says no
}

func (c *comparison) values(l *Layout, a, b mem.Ptr) bool {
	for i := range l.parts {
		p := &l.parts[i]
		x, y := mem.Add(a, p.offset), mem.Add(b, p.offset)
		var same bool
		switch p.Kind {
		case String:
			same = *mem.As[string](x) == *mem.As[string](y)
		case Slice:
			same = c.slices(p.Layout, *mem.As[mem.SliceHeader](x), *mem.As[mem.SliceHeader](y))
		case Interface:
			left, inLeft := p.open(*mem.As[box](x))
			right, inRight := p.open(*mem.As[box](y))
			same = left == right && (left == nil || c.values(left, inLeft, inRight))
		default:
			same = bytes.Equal(mem.Bytes(x, p.size), mem.Bytes(y, p.size))
		}
		if !same {
			return false
		}
	}
	return true
}

func (c *comparison) slices(l *Layout, a, b mem.SliceHeader) bool {
	if a.Len != b.Len {
		return false
	}
	if l.facts&cyclic != 0 && a.Len > 0 {
		pair := [2]referent{l.sliceReferent(a), l.sliceReferent(b)}
		if c.assumed[pair] {
			return true
		}
		c.assumed = note(c.assumed, pair, true)
	}
	for i := range a.Len {
		if !c.values(l.Elem, l.Elem.At(a.Data, i), l.Elem.At(b.Data, i)) {
			return false
		}
	}
	return true
}

// IsZero reports whether every bit of a value but its padding is zero.
func (l *Layout) IsZero(p mem.Ptr) bool {
	for i := range l.parts {
		part := &l.parts[i]
		if bytes.Count(mem.Bytes(mem.Add(p, part.offset), part.size), []byte{0}) != int(part.size) {
			return false
		}
	}
	return true
}

// AppendKey appends bytes that identify the value at p within this process.
// Values that == finds equal have one key, and so do equal slices, maps and NaNs.
func (l *Layout) AppendKey(key []byte, p mem.Ptr) []byte {
	var k keyer
	return k.value(key, l, p)
}

type keyer struct {
	open map[referent]int // the slices and maps that are being walked, by depth
}

func (k *keyer) value(key []byte, l *Layout, p mem.Ptr) []byte {
	for i := range l.parts {
		part := &l.parts[i]
		switch field := mem.Add(p, part.offset); part.Kind {
		case Float:
			for at := uintptr(0); at < part.size; at += part.width() {
				key = appendFloatKey(key, mem.Add(field, at), part.width())
			}
		case String:
			s := *mem.As[string](field)
			key = append(binary.AppendUvarint(key, uint64(len(s))), s...)
		case Slice:
			key = k.sequence(key, part.sliceReferent(*mem.As[mem.SliceHeader](field)))
		case Map:
			key = k.sequence(key, referent{part.Layout, *mem.As[mem.Ptr](field), 1})
		case Interface:
			// The first word is the dynamic type.
			key = append(key, mem.Bytes(field, mem.WordSize)...)
			if dynamic, held := part.open(*mem.As[box](field)); dynamic != nil {
				key = k.value(key, dynamic, held)
			}
		default:
			key = append(key, mem.Bytes(field, part.size)...)
		}
	}
	return key
}

// sequence appends a length and the elements, or for one that is inside itself, a negative depth.
func (k *keyer) sequence(key []byte, r referent) []byte {
	l := r.layout
	if l.facts&cyclic != 0 {
		if depth, inside := k.open[r]; inside {
			return binary.AppendVarint(key, -int64(depth))
		}
		k.open = note(k.open, r, len(k.open)+1)
		defer delete(k.open, r)
	}
	if l.Kind == Map {
		return append(key, k.entries(l, r.at)...)
	}
	key = binary.AppendVarint(key, int64(r.len))
	for i := range r.len {
		key = k.value(key, l.Elem, l.Elem.At(r.at, i))
	}
	return key
}

func (k *keyer) entries(l *Layout, m mem.Ptr) []byte {
	var entries [][]byte
	for key, value := range l.entries(m) {
		entries = append(entries, k.value(k.value(nil, l.Key, key), l.Elem, value))
	}
	slices.SortFunc(entries, bytes.Compare)
	return append(binary.AppendVarint(nil, int64(len(entries))), bytes.Join(entries, nil)...)
}

// appendFloatKey makes negative zero the same as zero.
func appendFloatKey(key []byte, p mem.Ptr, width uintptr) []byte {
	if width == 4 && *mem.As[float32](p) == 0 || width == 8 && *mem.As[float64](p) == 0 {
		return mem.Lengthen(key, len(key)+int(width))
	}
	return append(key, mem.Bytes(p, width)...)
}
