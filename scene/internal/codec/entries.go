package codec

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// mapOverhead is about what an empty map takes, in bytes.
const mapOverhead = 64

type entry struct {
	key   []byte
	value mem.Ptr
	print []byte // of the value, if another entry has the same key
}

// entries appends a map as a list, in the order of its stored keys. An entry
// whose key refers to an entity outside the scene is left out.
func (e *Encoder) entries(s *sequence, m reflect.Value) {
	defer func() { e.nesting-- }()
	if !e.enter() {
		return
	}
	out, entries := e.Out, make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		dropped := e.dropped
		e.Out = nil
		e.Values(s.key, addressable(key), 1)
		if e.dropped == dropped {
			entries = append(entries, entry{key: e.Out, value: addressable(value)})
		}
	}
	e.sort(entries, s.elem)
	e.Memory += mapOverhead + int64(len(entries))*int64(s.entrySize)
	e.Out = shape.AppendCount(out, len(entries), s.shape.Elem)
	for _, entry := range entries {
		e.Out = append(e.Out, entry.key...)
		e.Values(s.elem, entry.value, 1)
	}
}

func addressable(v reflect.Value) mem.Ptr {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	return held.UnsafePointer()
}

// sort orders entries by key. Distinct keys can be stored alike, as NaNs are, or
// those that differ in a field that is left out. Their values then decide.
func (e *Encoder) sort(entries []entry, values *Writer) {
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && bytes.Equal(entries[n].key, entries[0].key) {
			n++
		}
		for i := 0; n > 1 && i < n && e.Err == nil; i++ {
			trial := Encoder{ID: e.ID, nesting: e.nesting, trial: true}
			trial.Values(values, entries[i].value, 1)
			entries[i].print = trial.Out
			e.Err = trial.Err
		}
		slices.SortFunc(entries[:n], func(a, b entry) int { return bytes.Compare(a.print, b.print) })
		entries = entries[n:]
	}
}

// entries reads a list into a map, which is nil. Unless exact is set it makes
// one even if it is empty, since a nil one cannot be written to.
func (d *Decoder) entries(entry *Reader, m reflect.Value, exact bool) {
	empty := d.In.AtEmpty()
	n := d.Count(entry)
	if exact && n == 0 && !empty {
		return
	}
	d.spend(1, mapOverhead)
	m.Set(reflect.MakeMapWithSize(m.Type(), n))
	held := reflect.New(entry.layout.Type)
	for range n {
		d.Values(entry, held.UnsafePointer(), 1)
		m.SetMapIndex(held.Elem().Field(0), held.Elem().Field(1))
	}
}
