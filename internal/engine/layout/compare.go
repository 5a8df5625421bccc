package layout

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// Equal reports whether two values are the same: numbers by their bits,
// strings and slices by content, other references by identity.
func (l *Layout) Equal(a, b mem.Ptr) bool {
	for i := range l.parts {
		p := &l.parts[i]
		x, y := mem.Add(a, p.offset), mem.Add(b, p.offset)
		switch p.kind {
		case stringPart:
			if *mem.As[string](x) != *mem.As[string](y) {
				return false
			}
		case slicePart:
			if !p.elem.equalSlices(mem.As[mem.SliceHeader](x), mem.As[mem.SliceHeader](y)) {
				return false
			}
		default:
			if !bytes.Equal(mem.Bytes(x, p.size), mem.Bytes(y, p.size)) {
				return false
			}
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

func (l *Layout) equalSlices(a, b *mem.SliceHeader) bool {
	if a.Len != b.Len {
		return false
	}
	for i := range a.Len {
		if !l.Equal(l.At(a.Data, i), l.At(b.Data, i)) {
			return false
		}
	}
	return true
}

// AppendKey appends bytes that identify the value at p within this process.
// Values that == finds equal have one key, and so do equal slices, maps and NaNs.
func (l *Layout) AppendKey(key []byte, p mem.Ptr) []byte {
	for i := range l.parts {
		part := &l.parts[i]
		field := mem.Add(p, part.offset)
		switch part.kind {
		case floatPart:
			for at := uintptr(0); at < part.size; at += part.width {
				key = appendFloatKey(key, mem.Add(field, at), part.width)
			}
		case stringPart:
			s := *mem.As[string](field)
			key = append(binary.AppendUvarint(key, uint64(len(s))), s...)
		case slicePart:
			s := mem.As[mem.SliceHeader](field)
			key = binary.AppendUvarint(key, uint64(s.Len))
			for j := range s.Len {
				key = part.elem.AppendKey(key, part.elem.At(s.Data, j))
			}
		case mapPart:
			key = part.appendMapKey(key, *mem.As[mem.Ptr](field))
		default:
			key = append(key, mem.Bytes(field, part.size)...)
		}
	}
	return key
}

func (p *part) appendMapKey(key []byte, m mem.Ptr) []byte {
	var entries [][]byte
	k, v := reflect.New(p.key.Type), reflect.New(p.elem.Type)
	for entry := mem.Value(p.typ, mem.Of(&m)).MapRange(); entry.Next(); {
		k.Elem().SetIterKey(entry)
		v.Elem().SetIterValue(entry)
		entries = append(entries, p.elem.AppendKey(p.key.AppendKey(nil, k.UnsafePointer()), v.UnsafePointer()))
	}
	slices.SortFunc(entries, bytes.Compare)
	return append(binary.AppendUvarint(key, uint64(len(entries))), bytes.Join(entries, nil)...)
}

// appendFloatKey makes negative zero the same as zero.
func appendFloatKey(key []byte, p mem.Ptr, width uintptr) []byte {
	if width == 4 && *mem.As[float32](p) == 0 || width == 8 && *mem.As[float64](p) == 0 {
		return mem.Lengthen(key, len(key)+int(width))
	}
	return append(key, mem.Bytes(p, width)...)
}
