package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/entity"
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
	// Number, if set, numbers the blobs in place of that.
	Number func(format.Blob, blob.Hash) uint32
	// Copies keeps apart the blobs that have the same content, as a blob.Ref does.
	Copies bool
	// ID returns the id of an entity, if it is in the scene. If it is nil, handles are stored as they are.
	ID func(entity.Entity) (int, bool)
	// Owner is the entity that has the value being written.
	Owner entity.Entity
	// Dangling lists the references that became zero.
	Dangling []Dangling
	// Memory is what a Decoder will spend on the lists, the maps and the packed blobs.
	Memory int64

	trial    bool              // the output is only to be compared, and spells out its blobs
	blobs    map[blobKey][]int // indices in Blobs
	contents [][]byte          // of Blobs, unpacked
	pointees map[pointee]bool
	nesting  int
	dropped  int // references that became zero
}

// Dangling is a reference to an entity that is not in the scene.
type Dangling struct {
	From  entity.Entity
	Field string
	To    entity.Entity
}

type blobKey struct {
	layout uint64
	hash   blob.Hash
}

func (e *Encoder) fail(path string, err error) {
	if err != nil && e.Err == nil {
		e.Err = fmt.Errorf("%s: %w", path, err)
	}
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
			if field := mem.Add(p, uintptr(i)*w.layout.Size+s.offset); s.call != nil {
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
		e.Memory += int64(n) * int64(w.layout.Size)
		e.Out = shape.AppendCount(e.Out, n, w.Shape)
		e.Values(w, p, n)
	}
	e.nesting--
}

func (e *Encoder) enter() bool {
	e.nesting++
	if e.nesting > shape.MaxNesting && e.Err == nil {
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
	case s.width == 1 || littleEndian:
		out = append(out, mem.Bytes(p, uintptr(n)*s.width)...)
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

// reference returns the stored form of a handle.
func (e *Encoder) reference(handle entity.Entity, field string) uint64 {
	if handle == 0 || e.ID == nil {
		return uint64(handle)
	}
	if id, ok := e.ID(handle); ok {
		return shape.Ref(id)
	}
	e.dropped++
	e.Dangling = append(e.Dangling, Dangling{e.Owner, field, handle})
	return 0
}

// disguised appends a value whose entities only its RemapEntities method can find.
// That method is given the stored references here, and turns them into handles on loading.
func (e *Encoder) disguised(w *Writer, p mem.Ptr, path string) {
	clone := w.layout.Clone(p)
	e.fail(path, w.layout.Remap(clone, 1, func(handle entity.Entity) entity.Entity {
		return entity.Entity(e.reference(handle, path))
	}))
	e.Values(w, clone, 1)
}

func (e *Encoder) blob(t blob.Type, layout uint64, ref reflect.Value) {
	data, hash := t.Content(ref)
	if e.trial {
		e.Out = shape.AppendBytes(e.Out, data)
		return
	}
	var number uint32
	switch {
	case data == nil:
	case e.Number != nil:
		number = e.Number(storedBlob(layout, data, t.Packed(ref)), hash)
	default:
		number = uint32(1 + e.intern(blobKey{layout, hash}, data, t.Packed(ref)))
	}
	e.Out = binary.LittleEndian.AppendUint32(e.Out, number)
}

// NumberOf reports whether the content of a Ref has been stored, and returns the number of this very copy, or zero.
func (e *Encoder) NumberOf(t blob.Type, ref reflect.Value) (number uint32, stored bool) {
	data, hash := t.Content(ref)
	indices := e.blobs[blobKey{t.Fingerprint(), hash}]
	for _, i := range indices {
		if &e.contents[i][0] == &data[0] {
			return uint32(1 + i), true
		}
	}
	return 0, len(indices) > 0
}

// storedBlob returns a blob in its packed form, if that is smaller.
func storedBlob(layout uint64, data, packed []byte) format.Blob {
	if len(packed) > 0 && len(packed) < len(data) {
		return format.Blob{Layout: layout, Data: packed, Packed: true}
	}
	return format.Blob{Layout: layout, Data: data}
}

// intern lists a blob, and returns its index.
func (e *Encoder) intern(key blobKey, data, packed []byte) int {
	stored := storedBlob(key.layout, data, packed)
	for _, i := range e.blobs[key] {
		if known := e.contents[i]; &known[0] == &data[0] || !e.Copies && bytes.Equal(known, data) {
			return i
		}
	}
	if e.blobs == nil {
		e.blobs = map[blobKey][]int{}
	}
	e.blobs[key] = append(e.blobs[key], len(e.Blobs))
	e.Blobs = append(e.Blobs, stored)
	e.contents = append(e.contents, data)
	if stored.Packed {
		e.Memory += int64(len(data))
	}
	return len(e.Blobs) - 1
}
