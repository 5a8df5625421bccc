package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf/internal/meshopt"
)

// buffer returns the bytes of a buffer, which it loads on first use.
func (d *decoder) buffer(i integer) ([]byte, error) {
	if data, ok := d.buffers[i]; ok {
		return data, nil
	}
	b := d.doc.Buffers[i]
	var data []byte
	var err error
	switch {
	case b.URI != "":
		data, err = d.fetch(b.URI)
	case i == 0 && d.bin != nil:
		data = d.bin
	default:
		err = errors.New("it has no uri, and is not the binary chunk of a GLB file")
	}
	if err == nil && b.ByteLength > integer(len(data)) {
		err = fmt.Errorf("its byteLength is %d, but its data is cut short at %d bytes", b.ByteLength, len(data))
	}
	if err != nil {
		return nil, fmt.Errorf("buffers[%d]: %w", i, err)
	}
	d.buffers[i] = data[:b.ByteLength]
	return d.buffers[i], nil
}

// view returns the bytes of a buffer view, which it decompresses on first use.
func (d *decoder) view(i integer) ([]byte, error) {
	v := &d.doc.BufferViews[i]
	c := v.compressed()
	if c == nil {
		return d.span(i, *v.Buffer, v.ByteOffset, v.ByteLength)
	}
	if data, ok := d.views[i]; ok {
		return data, nil
	}
	stream, err := d.span(i, *c.Buffer, c.ByteOffset, c.ByteLength)
	if err != nil {
		return nil, err
	}
	data, err := meshopt.Decode(stream, meshopt.Layout{Mode: c.Mode, Filter: c.Filter, Count: int64(c.Count), Stride: int64(c.ByteStride)}, d.spend)
	if err != nil {
		return nil, fmt.Errorf("bufferViews[%d]: meshopt: %w", i, err)
	}
	d.views[i] = data
	return data, nil
}

// span returns the part of a buffer that a view names.
func (d *decoder) span(view, buffer, offset, length integer) ([]byte, error) {
	data, err := d.buffer(buffer)
	if err != nil {
		return nil, err
	}
	end := offset + length
	if end > integer(len(data)) {
		return nil, fmt.Errorf("bufferViews[%d] ends at byte %d, but buffers[%d] has %d", view, end, buffer, len(data))
	}
	return data[offset:end:end], nil
}

// strided is a run of elements that has been checked against its buffer view.
type strided struct {
	data         []byte
	stride, size int
}

func (s strided) at(i int) []byte { return s.data[i*s.stride:][:s.size] }

func (d *decoder) strided(view, offset, count, size integer) (strided, error) {
	data, err := d.view(view)
	if err != nil {
		return strided{}, err
	}
	stride := d.doc.BufferViews[view].ByteStride
	if stride == 0 {
		stride = size
	}
	if stride < size || stride > 252 {
		return strided{}, fmt.Errorf("bufferViews[%d].byteStride is %d; it must be from %d, the size of an element, to 252", view, stride, size)
	}
	if end := offset + stride*(count-1) + size; end > integer(len(data)) {
		return strided{}, fmt.Errorf("its %d elements end at byte %d, but bufferViews[%d] has %d", count, end, view, len(data))
	}
	return strided{data[offset:], int(stride), int(size)}, nil
}

// read decodes accessor i, which must have the given number of components. Convert
// turns the bytes of one element into a T; an element with no data is the zero T.
func read[T any](d *decoder, i integer, width int, convert func(*docAccessor, []byte) (T, error)) ([]T, error) {
	a := &d.doc.Accessors[i]
	dense, err := d.locate(a, width)
	if err == nil {
		err = d.spend(int64(a.Count) * int64(width) * 4)
	}
	var values []T
	if err == nil {
		values = make([]T, a.Count)
		err = d.elements(a, dense, func(at int, element []byte) (err error) {
			values[at], err = convert(a, element)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", i, err)
	}
	return values, nil
}

// locate checks an accessor, and finds its elements. They have no data if it has no view.
func (d *decoder) locate(a *docAccessor, width int) (strided, error) {
	size := componentSizes[a.ComponentType] * integer(width)
	switch {
	case size == 0:
		return strided{}, fmt.Errorf("componentType %d is unknown", a.ComponentType)
	case a.Type != typeNames[width]:
		return strided{}, fmt.Errorf("its type is %.20q, where %s is needed", a.Type, typeNames[width])
	case a.Count == 0:
		return strided{}, errors.New("its count must be 1 or more")
	case a.BufferView == nil:
		return strided{size: int(size)}, nil
	}
	return d.strided(*a.BufferView, a.ByteOffset, a.Count, size)
}

// elements calls visit for each element that has data, and then for the sparse replacements.
func (d *decoder) elements(a *docAccessor, dense strided, visit func(at int, element []byte) error) error {
	set := func(at int, element []byte) error {
		if err := visit(at, element); err != nil {
			return fmt.Errorf("element %d: %w", at, err)
		}
		return nil
	}
	for at := 0; dense.data != nil && at < int(a.Count); at++ {
		if err := set(at, dense.at(at)); err != nil {
			return err
		}
	}
	if a.Sparse != nil {
		if err := d.substitute(a, integer(dense.size), set); err != nil {
			return fmt.Errorf("sparse: %w", err)
		}
	}
	return nil
}

// substitute calls set for each element that a sparse accessor replaces.
func (d *decoder) substitute(a *docAccessor, size integer, set func(int, []byte) error) error {
	s := a.Sparse
	if s.Count == 0 || s.Count > a.Count {
		return fmt.Errorf("its count is %d; it must be from 1 to %d", s.Count, a.Count)
	}
	if !isUnsigned(s.Indices.ComponentType) {
		return fmt.Errorf("its indices have componentType %d, where unsigned integers are needed", s.Indices.ComponentType)
	}
	indices, err := d.strided(*s.Indices.BufferView, s.Indices.ByteOffset, s.Count, componentSizes[s.Indices.ComponentType])
	if err != nil {
		return err
	}
	values, err := d.strided(*s.Values.BufferView, s.Values.ByteOffset, s.Count, size)
	for i := 0; err == nil && i < int(s.Count); i++ {
		at := unsigned(indices.at(i))
		if err := inRange(int64(at), int(a.Count), "elements"); err != nil {
			return fmt.Errorf("indices[%d]: %w", i, err)
		}
		err = set(int(at), values.at(i))
	}
	return err
}

// readFloats is read for elements of real numbers, which may be stored as integers.
func readFloats[T any](d *decoder, i integer, width int, pack func([]float32) T) ([]T, error) {
	numbers := make([]float32, width)
	return read(d, i, width, func(a *docAccessor, element []byte) (zero T, err error) {
		if err := a.numbers(numbers, element); err != nil {
			return zero, err
		}
		return pack(numbers), nil
	})
}

// numbers decodes the components of one element.
func (a *docAccessor) numbers(dst []float32, element []byte) error {
	size := len(element) / len(dst)
	for k := range dst {
		dst[k] = a.number(element[k*size:][:size])
		if !geom.IsFinite(dst[k]) {
			return fmt.Errorf("%v is not a finite number", dst[k])
		}
	}
	return nil
}

func toScalar(f []float32) float32 { return f[0] }
func toVec2(f []float32) geom.Vec2 { return geom.Vec2{X: f[0], Y: f[1]} }
func toVec3(f []float32) geom.Vec3 { return geom.V3(f[0], f[1], f[2]) }
func toVec4(f []float32) geom.Vec4 { return toVec3(f).Vec4(f[3]) }
func toMat4(f []float32) geom.Mat4 { return geom.Mat4FromArray([16]float32(f)) }

func (a *docAccessor) number(b []byte) float32 {
	var value, full float32
	switch a.ComponentType {
	case float32Type:
		return math.Float32frombits(le.Uint32(b))
	case int8Type:
		value, full = float32(int8(b[0])), math.MaxInt8
	case int16Type:
		value, full = float32(int16(le.Uint16(b))), math.MaxInt16
	default:
		value, full = float32(unsigned(b)), float32(uint64(1)<<(8*len(b))-1)
	}
	if a.Normalized {
		return max(value/full, -1)
	}
	return value
}

func toIndex(a *docAccessor, element []byte) (uint32, error) {
	if !isUnsigned(a.ComponentType) {
		return 0, fmt.Errorf("indices need unsigned integers, not componentType %d", a.ComponentType)
	}
	return unsigned(element), nil
}

func toJoints(a *docAccessor, element []byte) (joints [4]uint16, err error) {
	if a.ComponentType != uint8Type && a.ComponentType != uint16Type {
		return joints, fmt.Errorf("joints need unsigned bytes or shorts, not componentType %d", a.ComponentType)
	}
	size := len(element) / 4
	for k := range joints {
		joints[k] = uint16(unsigned(element[k*size:][:size]))
	}
	return joints, nil
}

func isUnsigned(c component) bool { return c == uint8Type || c == uint16Type || c == uint32Type }

// unsigned decodes a little-endian number of 1, 2 or 4 bytes.
func unsigned(b []byte) (n uint32) {
	for _, digit := range slices.Backward(b) {
		n = n<<8 | uint32(digit)
	}
	return n
}
