package shape

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Checker verifies stored values, in time proportional to their size.
type Checker struct {
	Entities int // in the scene
	// Handles is set if entities are stored as they are in some world, so that any number may be one.
	Handles bool
	// Empties is set if a list may have the count Empty.
	Empties bool
	// Layout returns that of the blob with a number, if there is one.
	Layout func(number uint32) (uint64, bool)
}

var errShort = errors.New("its values are cut short")

// Check returns an error unless data is exactly n values of a shape.
func (k *Checker) Check(s *Shape, n int, data []byte) error {
	c := Cursor(data)
	if _, err := k.Take(&c, s, n); err != nil {
		return err
	}
	if len(c) > 0 {
		return fmt.Errorf("%d bytes are left over after its values", len(c))
	}
	return nil
}

// Take returns the next n values of a shape, or an error if c does not begin with so many.
func (k *Checker) Take(c *Cursor, s *Shape, n int) (Cursor, error) {
	start := *c
	err := k.values(c, s, uint64(n), 0)
	return start[:len(start)-len(*c)], err
}

func (k *Checker) values(c *Cursor, s *Shape, n uint64, nesting int) error {
	switch {
	case n*uint64(s.Size) > uint64(len(*c)):
		return errShort
	case s.Fixed:
		return k.strided(c.Take(int(n)*s.Size), s, 0, s.Size)
	}
	for range n {
		if err := k.varying(c, s, nesting); err != nil {
			return err
		}
	}
	return nil
}

func (k *Checker) varying(c *Cursor, s *Shape, nesting int) error {
	switch s.Kind {
	case Array:
		return k.values(c, s.Elem, uint64(s.Len), nesting)
	case Struct:
		for _, f := range s.Fields {
			if err := k.values(c, f.Shape, 1, nesting); err != nil {
				return err
			}
		}
		return nil
	default:
	}
	if len(*c) < 4 {
		return errShort
	}
	switch n := c.Uint(4); {
	case n == Empty && s.Kind == List && k.Empties:
		return nil
	case n > uint64(len(*c)):
		return errShort
	case s.Kind == List && nesting == MaxNesting:
		return fmt.Errorf("its lists nest more than %d deep", MaxNesting)
	case s.Kind == List && s.Elem.Size > 0:
		return k.values(c, s.Elem, n, nesting+1)
	default:
		c.Take(int(n))
		return nil
	}
}

// strided checks the values of a fixed shape that lie at an offset in each row
// of data. Going field by field keeps the loops tight and passes over numbers.
func (k *Checker) strided(data []byte, s *Shape, offset, stride int) (err error) {
	if s.numeric || len(data) == 0 {
		return nil
	}
	switch s.Kind {
	case Struct:
		for i := 0; i < len(s.Fields) && err == nil; i++ {
			err = k.strided(data, s.Fields[i].Shape, offset, stride)
			offset += s.Fields[i].Shape.Size
		}
	case Array:
		for at := offset; at < len(data) && err == nil; at += stride {
			err = k.strided(data[at:at+s.Size], s.Elem, 0, s.Elem.Size)
		}
	case Bool:
		for at := offset; at < len(data); at += stride {
			if data[at] > 1 {
				return fmt.Errorf("%d is no bool", data[at])
			}
		}
	case Entity:
		for at := offset; at < len(data) && !k.Handles; at += stride {
			ref := binary.LittleEndian.Uint64(data[at:])
			if _, ok := ID(ref, k.Entities); !ok && ref != 0 {
				return fmt.Errorf("%#x refers to none of the %d entities", ref, k.Entities)
			}
		}
	default:
		for at := offset; at < len(data); at += stride {
			n := binary.LittleEndian.Uint32(data[at:])
			if n == 0 {
				continue
			}
			if layout, known := k.Layout(n); !known || layout != s.Layout {
				return fmt.Errorf("blob %d is missing, or is no %v", n, s)
			}
		}
	}
	return err
}
