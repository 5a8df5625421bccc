package codec

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// Decoder makes Go values of the stored ones at In, which have passed a
// shape.Checker. It keeps its first error. Entities come out as shape.Ref makes them.
type Decoder struct {
	In  shape.Cursor
	Err error
	// Budget is how many more bytes may be allocated. Reserve is more of them,
	// but only for the types that are Unchanged.
	Budget, Reserve int64
	// Blob loads the blob with a number. It is called once for each root type.
	Blob func(t blob.Type, number uint32) (reflect.Value, error)

	blobs     map[loadedBlob]reflect.Value
	unchanged bool // the type being read is Unchanged
}

type loadedBlob struct {
	number uint32
	root   reflect.Type
}

// ErrBudget is the error when the budget runs out.
var ErrBudget = errors.New("loading it would take more memory than its size warrants")

// Reader makes values of one Go type from values of one shape.
type Reader struct {
	Shape *shape.Shape
	// Unchanged is set by whoever knows that the shape is the one that the type is saved with.
	Unchanged bool

	layout *layout.Layout
	steps  []readStep
}

// readStep copies size bytes, or calls a function for anything else.
type readStep struct {
	offset uintptr
	size   int
	call   func(*Decoder, mem.Ptr)
}

// isRaw reports whether the stored bytes are the very bytes of the Go value.
func (r *Reader) isRaw() bool {
	return len(r.steps) == 1 && r.steps[0].call == nil && uintptr(r.steps[0].size) == r.layout.Size
}

// Spend takes some bytes from the budget, or if it may, from the reserve.
func (d *Decoder) Spend(bytes int64, unchanged bool) {
	if unchanged {
		covered := min(bytes, d.Reserve)
		d.Reserve -= covered
		bytes -= covered
	}
	d.Budget -= bytes
	if d.Budget < 0 && d.Err == nil {
		d.Err = ErrBudget
	}
}

// spend is Spend for n parts of the value being read. It reports whether all is still well.
func (d *Decoder) spend(n int, size uintptr) bool {
	d.Spend(int64(n)*int64(size), d.unchanged)
	return d.Err == nil
}

func (d *Decoder) fail(path string, err error) {
	if err != nil && d.Err == nil {
		d.Err = fmt.Errorf("%s: %w", path, err)
	}
}

// Values overwrites the n values at p.
func (d *Decoder) Values(r *Reader, p mem.Ptr, n int) {
	if d.Err != nil {
		return
	}
	if r.isRaw() {
		size := n * r.steps[0].size
		copy(mem.Slice[byte](p, size), d.In.Take(size))
		return
	}
	r.layout.Zero(p, n)
	for i := range n {
		for j := range r.steps {
			s := &r.steps[j]
			field := mem.Add(p, uintptr(i)*r.layout.Size+s.offset)
			if s.call == nil {
				copy(mem.Slice[byte](field, s.size), d.In.Take(s.size))
				continue
			}
			s.call(d, field)
			if d.Err != nil {
				return
			}
		}
	}
}

// Count begins a list, and pays for its elements. It returns zero on an error.
func (d *Decoder) Count(elem *Reader) int {
	if d.Err != nil {
		return 0
	}
	return d.afford(d.In.Count(elem.Shape), elem)
}

func (d *Decoder) afford(n int, elem *Reader) int {
	if !d.spend(n, elem.layout.Size) {
		return 0
	}
	return n
}

// list reads a list into the slice at p, which is nil.
func (d *Decoder) list(elem *Reader, p mem.Ptr) {
	if d.In.AtEmpty() {
		mem.As[mem.SliceHeader](p).Data = elem.layout.New(0)
	}
	d.slice(elem, p, d.Count(elem))
}

func (d *Decoder) slice(elem *Reader, p mem.Ptr, n int) {
	if n > 0 {
		s := mem.SliceHeader{Data: elem.layout.New(n), Len: n, Cap: n}
		d.Values(elem, s.Data, n)
		*mem.As[mem.SliceHeader](p) = s
	}
}

func (d *Decoder) blob(t blob.Type, ref reflect.Value, path string) {
	key := loadedBlob{uint32(d.In.Uint(4)), t.Root()}
	if key.number == 0 {
		return
	}
	loaded, ok := d.blobs[key]
	if !ok {
		var err error
		loaded, err = d.Blob(t, key.number)
		if err != nil {
			d.fail(path, err)
			return
		}
		if d.blobs == nil {
			d.blobs = map[loadedBlob]reflect.Value{}
		}
		d.blobs[key] = loaded
	}
	ref.Set(loaded.Convert(ref.Type()))
}

// LoadBlob makes a Ref to a stored blob, whose bytes it keeps. The pool may be nil.
func (d *Decoder) LoadBlob(t blob.Type, b format.Blob, pool *blob.Pool) (reflect.Value, error) {
	if !b.Packed {
		return t.Load(b.Data, pool)
	}
	return t.Unpack(b.Data, pool, func(bytes int64) error {
		d.Spend(bytes, true) // its layout is unchanged, or it would not be loaded
		return d.Err
	})
}

// Converted returns a reader that passes what r reads through a function of
// the form func(Old) New or func(Old) (New, error).
func Converted(r *Reader, convert reflect.Value, path string) *Reader {
	to, old := convert.Type().Out(0), reflect.New(r.layout.Type)
	args, doing := []reflect.Value{old.Elem()}, "converting "+path
	return &Reader{Shape: r.Shape, layout: layout.Of(to), steps: []readStep{{call: func(d *Decoder, p mem.Ptr) {
		d.Values(r, old.UnsafePointer(), 1)
		if d.Err != nil {
			return
		}
		defer func() { d.fail(doing, panicError("the function", "", recover())) }()
		results := convert.Call(args)
		mem.Value(to, p).Set(results[0])
		if len(results) == 2 && !results[1].IsNil() {
			d.fail(doing, results[1].Interface().(error))
		}
	}}}}
}
