package codec

import (
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// Input reads a series of stored values of one type. Several can share a decoder. It is a content.Source.
type Input struct {
	Decoder *Decoder
	Reader  *Reader
	Rest    shape.Cursor
}

func (in *Input) resume() *Decoder {
	in.Decoder.In, in.Decoder.unchanged = in.Rest, in.Reader.Unchanged
	return in.Decoder
}

// Read overwrites the n values at p.
func (in *Input) Read(p mem.Ptr, n int) {
	in.resume().Values(in.Reader, p, n)
	in.Rest = in.Decoder.In
}

// Count begins a list, and pays for its elements. It returns zero on an error.
func (in *Input) Count() int {
	n := in.resume().Count(in.Reader)
	in.Rest = in.Decoder.In
	return n
}

// Err returns the decoder's first error.
func (in *Input) Err() error { return in.Decoder.Err }

// Slice returns the next n values, which are of type t, as a slice.
func (in *Input) Slice(t reflect.Type, n int) reflect.Value {
	n = in.resume().afford(n, in.Reader)
	values := reflect.MakeSlice(reflect.SliceOf(t), n, n)
	in.Read(values.UnsafePointer(), n)
	return values
}

// Output appends a series of values of one type to an encoder's Out. It is a content.Sink.
type Output struct {
	Encoder *Encoder
	Writer  *Writer
}

// Infallible reports whether no value can fail, or refer to an entity that is not saved.
func (o *Output) Infallible() bool {
	w := o.Writer
	return w.Shape.Fixed && !w.checks && (o.Encoder.ID == nil && !w.layout.CallsMethods() || !w.layout.Refs())
}

// Own sets the encoder's Owner.
func (o *Output) Own(e entity.Entity) { o.Encoder.Owner = e }

// Write appends the n values at p.
func (o *Output) Write(p mem.Ptr, n int) { o.Encoder.Values(o.Writer, p, n) }

// WriteSlice appends the elements of a slice.
func (o *Output) WriteSlice(values reflect.Value) { o.Write(values.UnsafePointer(), values.Len()) }

// WriteList appends them as a list.
func (o *Output) WriteList(p mem.Ptr, n int) { o.Encoder.List(o.Writer, p, n) }

// Err returns the encoder's first error.
func (o *Output) Err() error { return o.Encoder.Err }
