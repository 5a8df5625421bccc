package store

import (
	"math"
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// BufferHeader begins the cell of a buffer. The inline elements follow it.
// Its zero value is an empty buffer.
type BufferHeader struct {
	heap     mem.Ptr // nil while the elements are inline
	len, cap int32   // cap is that of heap
}

const (
	bufferHeaderSize = mem.WordSize + 8
	inlineBytes      = 48 // by default, so that a cell is a cache line
)

func bufferCell(t *Type) reflect.Type {
	if t.Value.Size == 0 {
		// The spare field keeps the address of the inline elements inside the cell.
		t.Inline = math.MaxInt32
		return reflect.TypeFor[struct {
			BufferHeader
			_ uint64
		}]()
	}
	if t.Inline == 0 {
		t.Inline = max(1, inlineBytes/int(t.Value.Size))
	}
	return reflect.StructOf([]reflect.StructField{
		{Name: "Header", Type: reflect.TypeFor[BufferHeader]()},
		{Name: "Inline", Type: reflect.ArrayOf(t.Inline, t.Value.Type)},
	})
}

// Len returns the number of elements.
func (b *BufferHeader) Len() int { return int(b.len) }

// Data returns the address of the first element.
func (b *BufferHeader) Data() mem.Ptr {
	if b.heap != nil {
		return b.heap
	}
	return mem.Add(mem.Of(b), bufferHeaderSize)
}

// Resize sets the length of a buffer of type t. New elements are zero.
func (b *BufferHeader) Resize(t *Type, n int) {
	// Elements past the length are kept zero, so growing has nothing to clear.
	if old := b.Len(); n < old {
		t.Value.Zero(t.Value.At(b.Data(), n), old-n)
		b.len = int32(n)
	} else {
		b.Append(t, nil, n-old)
	}
}

// Append adds the n elements at src, which may be the buffer's own, or n zero
// elements if src is nil.
func (b *BufferHeader) Append(t *Type, src mem.Ptr, n int) {
	old, data := b.Len(), b.Data()
	spills := b.heap == nil && old+n > t.Inline
	if spills || b.heap != nil && old+n > int(b.cap) {
		b.reallocate(t, max(old+n, 2*old))
	}
	if src != nil && n > 0 {
		t.Value.CopyN(t.Value.At(b.Data(), old), src, n)
	}
	if spills {
		t.Value.Zero(data, old)
	}
	b.len += int32(n)
}

func (b *BufferHeader) reallocate(t *Type, capacity int) {
	heap := t.Value.New(capacity)
	t.Value.CopyN(heap, b.Data(), b.Len())
	b.heap, b.cap = heap, int32(capacity)
}

// Assign replaces the elements with the n at src, which may be the buffer's own.
func (b *BufferHeader) Assign(t *Type, src mem.Ptr, n int) {
	if n > b.Len() {
		b.Resize(t, n)
	}
	for i := range n {
		t.Value.Copy(t.Value.At(b.Data(), i), t.Value.At(src, i))
	}
	b.Resize(t, n)
}

// Unshare makes n cells that were copied bit for bit independent of their originals.
func (t *Type) Unshare(cells mem.Ptr, n int) {
	if t.Kind != Buffer {
		t.Cell.Unshare(cells, n)
		return
	}
	for i := range n {
		b := mem.As[BufferHeader](t.Cell.At(cells, i))
		if b.heap != nil {
			b.reallocate(t, max(b.Len(), t.Inline))
		}
		t.Value.Unshare(b.Data(), b.Len())
	}
}
