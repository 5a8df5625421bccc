package grid

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// Coordinates says where a type keeps a position.
type Coordinates struct {
	kind    reflect.Kind
	spatial bool // there is a Z
	x, y, z uintptr
}

// CoordinatesOf finds them: fields X, Y and perhaps Z, or an array of two or three, in
// the type itself or in its only field that has a size. All are float32, float64 or int32.
func CoordinatesOf(t reflect.Type) (Coordinates, bool) { return coordinatesAt(t, 0) }

func coordinatesAt(t reflect.Type, offset uintptr) (Coordinates, bool) {
	if t.Kind() == reflect.Array {
		size := t.Elem().Size()
		c := Coordinates{t.Elem().Kind(), t.Len() == 3, offset, offset + size, offset + 2*size}
		return c, (t.Len() == 2 || t.Len() == 3) && c.readable()
	}
	if t.Kind() != reflect.Struct {
		return Coordinates{}, false
	}
	fields := map[string]reflect.StructField{}
	var last reflect.StructField
	for f := range t.Fields() {
		if f.Type.Size() > 0 {
			fields[f.Name] = f
			last = f
		}
	}
	if len(fields) == 1 {
		return coordinatesAt(last.Type, offset+last.Offset)
	}
	x, y, z := fields["X"], fields["Y"], fields["Z"]
	if x.Type == nil || y.Type != x.Type || z.Type != nil && z.Type != x.Type {
		return Coordinates{}, false
	}
	c := Coordinates{x.Type.Kind(), z.Type != nil, offset + x.Offset, offset + y.Offset, offset + z.Offset}
	return c, c.readable()
}

// readable reports whether a float64 holds any of the numbers exactly.
func (c *Coordinates) readable() bool {
	return c.kind == reflect.Float64 || c.kind == reflect.Float32 || c.kind == reflect.Int32
}

// Read returns the position in a value of the type.
func (c *Coordinates) Read(value mem.Ptr) Vec {
	switch c.kind {
	case reflect.Float64:
		return read[float64](c, value)
	case reflect.Float32:
		return read[float32](c, value)
	default:
		return read[int32](c, value)
	}
}

func read[N float32 | float64 | int32](c *Coordinates, value mem.Ptr) (v Vec) {
	v.X, v.Y = float64(*(*N)(mem.Add(value, c.x))), float64(*(*N)(mem.Add(value, c.y)))
	if c.spatial {
		v.Z = float64(*(*N)(mem.Add(value, c.z)))
	}
	return v
}
