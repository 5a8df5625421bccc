package blob

import (
	"fmt"
	"math"
	"reflect"
)

// maxSize keeps every offset and length within an int on 32-bit platforms.
const maxSize = math.MaxInt32 - Align

// A Builder assembles a blob from the leaves up: first the arrays and strings,
// then the arrays of structs that refer to them, and last, in [Build], the root.
// The first error is kept until Build returns it. The zero Builder is ready to use.
type Builder struct {
	bytes []byte
	err   error
}

// NewArray copies values into the blob that b is building. The result may be used
// any number of times, in that blob only.
func NewArray[E any](b *Builder, values []E) Array[E] {
	l := b.layout(reflect.TypeFor[E]())
	if l == nil || len(values) == 0 {
		return Array[E]{}
	}
	data, align := bytesOf(values), l.align
	if len(data) >= Align {
		align = Align
	}
	offset, ok := b.put(data, l, align)
	if !ok {
		return Array[E]{}
	}
	return Array[E]{offset: uint32(offset), len: uint32(len(values))}
}

// NewString copies s into the blob that b is building.
func NewString(b *Builder, s string) String {
	return String{NewArray(b, []byte(s))}
}

// Build completes the blob with its root, checks it as [Load] does, and leaves b
// empty for the next one.
func Build[T any](b *Builder, root T) (Ref[T], error) {
	defer func() { b.bytes, b.err = b.bytes[:0], nil }()

	// The root's error goes first, since it names the field that holds a bad Array.
	l, err := layoutOf(reflect.TypeFor[T]())
	if err != nil {
		return Ref[T]{}, err
	}
	if _, ok := b.put(bytesOf([]T{root}), l, Align); !ok {
		return Ref[T]{}, b.err
	}
	return Load[T](alignedCopy(b.bytes))
}

// layout returns t's layout, or nil if the build has failed.
func (b *Builder) layout(t reflect.Type) (l *layout) {
	if b.err == nil {
		l, b.err = layoutOf(t)
	}
	return l
}

// put appends values of layout l, with their padding zeroed, and returns their offset.
func (b *Builder) put(data []byte, l *layout, align int) (offset int, ok bool) {
	offset = roundUp(len(b.bytes), align)
	if b.err == nil && len(data) > maxSize-offset {
		b.err = fmt.Errorf("blob: adding %d bytes of %v passes the limit of 2 GiB; split the data into several blobs", len(data), l.typ)
	}
	if b.err != nil {
		return 0, false
	}
	b.bytes = append(b.bytes, make([]byte, offset-len(b.bytes))...)
	b.bytes = append(b.bytes, data...)
	for _, gap := range l.padding {
		for at := offset + gap; at < len(b.bytes); at += l.size {
			b.bytes[at] = 0
		}
	}
	return offset, true
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
