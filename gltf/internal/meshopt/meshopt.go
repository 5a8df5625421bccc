// Package meshopt decodes the buffer views of EXT_meshopt_compression and of its superset,
// KHR_meshopt_compression. Streams need not be trusted, decoding allocates only its result,
// and that is the same on every platform.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// A Layout is what a file says of a stream, in the extension's words.
type Layout struct {
	Mode   string // ATTRIBUTES, TRIANGLES or INDICES
	Filter string // empty, NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count  int64  // of elements, from 0 to 2^53
	Stride int64  // the bytes in each
}

var (
	errShort = errors.New("the compressed data ends too soon")
	errLong  = errors.New("the compressed data goes on after its last element")

	le = binary.LittleEndian
)

// A codec fills dst from the bytes that follow a stream's header.
type codec struct {
	header byte // with the version, 0 or 1, to be added
	decode func(dst, src []byte, stride, version int) error
}

var codecs = map[string]codec{
	"ATTRIBUTES": {0xa0, decodeAttributes},
	"TRIANGLES":  {0xe0, decodeTriangles},
	"INDICES":    {0xd0, decodeSequence},
}

// Decode returns the elements of a stream. It first passes their size to spend, which may
// refuse it.
func Decode(src []byte, l Layout, spend func(bytes int64) error) ([]byte, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	c := codecs[l.Mode]
	if len(src) == 0 {
		return nil, errShort
	}
	if src[0]&^1 != c.header {
		return nil, fmt.Errorf("the compressed data starts with %#x, where mode %s has %#x or %#x", src[0], l.Mode, c.header, c.header+1)
	}
	if err := spend(l.Count * l.Stride); err != nil {
		return nil, err
	}
	dst := make([]byte, l.Count*l.Stride)
	if err := c.decode(dst, src[1:], int(l.Stride), int(src[0]&1)); err != nil {
		return nil, err
	}
	if f, ok := filters[l.Filter]; ok {
		f.undo(dst, int(l.Stride))
	}
	return dst, nil
}

func (l Layout) check() error {
	_, known := codecs[l.Mode]
	f, filtered := filters[l.Filter]
	attributes := l.Mode == "ATTRIBUTES"
	switch {
	case !known:
		return fmt.Errorf("mode %.20q is unknown", l.Mode)
	case !filtered && l.Filter != "" && l.Filter != "NONE":
		return fmt.Errorf("filter %.20q is unknown", l.Filter)
	case attributes && (l.Stride < 4 || l.Stride > maxStride || l.Stride%4 != 0):
		return fmt.Errorf("byteStride is %d; attributes need a multiple of 4, up to %d", l.Stride, maxStride)
	case !attributes && l.Stride != 2 && l.Stride != 4:
		return fmt.Errorf("byteStride is %d; indices need 2 or 4", l.Stride)
	case l.Mode == "TRIANGLES" && l.Count%3 != 0:
		return fmt.Errorf("%d indices do not make whole triangles", l.Count)
	case filtered && (!attributes || l.Stride < f.minStride || l.Stride > f.maxStride):
		return fmt.Errorf("filter %s does not go with mode %s and a byteStride of %d", l.Filter, l.Mode, l.Stride)
	}
	return nil
}

// A reader hands out the bytes of a stream. Past the end it gives zeros, so that a decoder
// need only ask at intervals whether it has overrun.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) byte() byte {
	if len(r.rest) == 0 {
		r.err = errShort
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

func (r *reader) read(dst []byte) {
	n := copy(dst, r.rest)
	r.rest = r.rest[n:]
	if n < len(dst) {
		clear(dst[n:])
		r.err = errShort
	}
}

// varint reads a number of up to five groups of seven bits, the lowest first.
func (r *reader) varint() (v uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := r.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v
}

// end reports whether the stream was read exactly to its end.
func (r *reader) end() error {
	if r.err == nil && len(r.rest) > 0 {
		return errLong
	}
	return r.err
}

// unzigzag maps 0, 1, 2, 3 to 0, -1, 1, -2.
func unzigzag[U uint8 | uint16 | uint32](v U) U { return v>>1 ^ -(v & 1) }
