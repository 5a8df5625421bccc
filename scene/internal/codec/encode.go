package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// Encoder appends stored values to Out. It keeps its first error.
type Encoder struct {
	Out []byte
	Err error
	// Blobs lists each distinct blob that has been referred to.
	Blobs []format.Blob
	// Ref returns the stored reference to an entity, or zero if it is not in the scene.
	Ref func(e ecs.Entity, field string) uint64

	blobs   map[blobKey][]int // indices in Blobs
	nesting int
	dropped int // references that became zero
}

type blobKey struct {
	layout uint64
	hash   blob.Hash
}

// Values appends the n values at p.
func (e *Encoder) Values(w *Writer, p mem.Ptr, n int) {
	if w.isOneRun() {
		e.numbers(&w.steps[0], p, n*w.steps[0].count)
		return
	}
	for i := 0; i < n && e.Err == nil; i++ {
		for j := range w.steps {
			s := &w.steps[j]
			if field := mem.Add(p, uintptr(i)*w.size+s.offset); s.call != nil {
				s.call(e, field)
			} else {
				e.numbers(s, field, s.count)
			}
		}
	}
}

// List appends the n values at p as a list.
func (e *Encoder) List(w *Writer, p mem.Ptr, n int) {
	if e.enter() {
		e.Out = shape.AppendCount(e.Out, n, w.Shape)
		e.Values(w, p, n)
	}
	e.nesting--
}

func (e *Encoder) enter() bool {
	if e.nesting++; e.nesting > shape.MaxNesting && e.Err == nil {
		e.Err = fmt.Errorf("its slices and maps nest more than %d deep, or contain themselves", shape.MaxNesting)
	}
	return e.Err == nil
}

func (e *Encoder) numbers(s *writeStep, p mem.Ptr, n int) {
	out := e.Out
	switch {
	case s.kind == shape.Float32:
		for _, v := range mem.Slice[float32](p, n) {
			out = shape.AppendFloat32(out, v)
		}
	case s.kind == shape.Float64:
		for _, v := range mem.Slice[float64](p, n) {
			out = shape.AppendFloat64(out, v)
		}
	case s.width == 1:
		out = append(out, mem.Slice[byte](p, n)...)
	case s.width == 2:
		for _, v := range mem.Slice[uint16](p, n) {
			out = binary.LittleEndian.AppendUint16(out, v)
		}
	case s.width == 4:
		for _, v := range mem.Slice[uint32](p, n) {
			out = binary.LittleEndian.AppendUint32(out, v)
		}
	default:
		for _, v := range mem.Slice[uint64](p, n) {
			out = binary.LittleEndian.AppendUint64(out, v)
		}
	}
	e.Out = out
}

func (e *Encoder) entity(handle ecs.Entity, field string) {
	var ref uint64
	if handle != 0 {
		if ref = e.Ref(handle, field); ref == 0 {
			e.dropped++
		}
	}
	e.Out = binary.LittleEndian.AppendUint64(e.Out, ref)
}

func (e *Encoder) blob(t blob.Type, layout uint64, ref reflect.Value) {
	number := 0
	if data, hash := t.Content(ref); data != nil {
		number = 1 + e.intern(blobKey{layout, hash}, data)
	}
	e.Out = binary.LittleEndian.AppendUint32(e.Out, uint32(number))
}

func (e *Encoder) intern(key blobKey, data []byte) int {
	for _, i := range e.blobs[key] {
		if known := e.Blobs[i].Data; &known[0] == &data[0] || bytes.Equal(known, data) {
			return i
		}
	}
	if e.blobs == nil {
		e.blobs = map[blobKey][]int{}
	}
	e.blobs[key] = append(e.blobs[key], len(e.Blobs))
	e.Blobs = append(e.Blobs, format.Blob{Layout: key.layout, Data: data})
	return len(e.Blobs) - 1
}

// entries appends a map as a list, in the order of its stored keys. An entry
// whose key refers to an entity outside the scene is left out.
func (e *Encoder) entries(s *sequence, m reflect.Value) {
	defer func() { e.nesting-- }()
	if !e.enter() {
		return
	}
	type entry struct {
		key   []byte
		value reflect.Value
	}
	addressable := func(v reflect.Value) mem.Ptr {
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		return held.UnsafePointer()
	}
	out, entries := e.Out, make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		dropped := e.dropped
		e.Out = nil
		if e.Values(s.key, addressable(key), 1); e.dropped == dropped {
			entries = append(entries, entry{e.Out, value})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	e.Out = shape.AppendCount(out, len(entries), s.shape.Elem)
	for _, entry := range entries {
		e.Out = append(e.Out, entry.key...)
		e.Values(s.elem, addressable(entry.value), 1)
	}
}

func marshalWith[I any](t reflect.Type, path string, marshal func(I) ([]byte, error)) func(*Encoder, mem.Ptr) {
	return func(e *Encoder, p mem.Ptr) {
		data, err := marshal(reflect.NewAt(t, p).Interface().(I))
		if err != nil && e.Err == nil {
			e.Err = fmt.Errorf("%s: %w", path, err)
		}
		e.Out = shape.AppendBytes(e.Out, data)
	}
}
