package blob

import (
	"encoding/binary"
	"fmt"
)

// A run is count values of one layout, side by side.
type run struct {
	layout        *layout
	offset, count int
}

// verify checks that data can be viewed as a root of layout l and all that it reaches.
//
// A Builder writes an array before anything that refers to it, so demanding the
// same of foreign bytes rules out cycles. It also never makes arrays overlap, so
// the distinct runs cannot add up to more than the blob, which bounds the work.
func verify(data []byte, l *layout) error {
	root := run{l, len(data) - l.size, 1}
	if root.offset < 0 || root.offset%Align != 0 || len(data) > maxSize {
		return fmt.Errorf("blob: %d bytes cannot be a %v; the data is cut short or of another type", len(data), l.typ)
	}
	todo, seen, budget := []run{root}, map[run]bool{}, len(data)
	for len(todo) > 0 {
		r := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		budget -= r.count * r.layout.size
		if budget < 0 {
			return fmt.Errorf("blob: damaged %v: its arrays of %v overlap", l.typ, r.layout.typ)
		}
		err := r.check(data, func(child run) {
			if len(child.layout.arrays)+len(child.layout.bools) > 0 && !seen[child] {
				seen[child] = true
				todo = append(todo, child)
			}
		})
		if err != nil {
			return fmt.Errorf("blob: damaged %v: %w", l.typ, err)
		}
	}
	return nil
}

// check checks the bools and Arrays in r, and passes on the runs that they refer to.
func (r run) check(data []byte, found func(run)) error {
	for i := range r.count {
		value := data[r.offset+i*r.layout.size:]
		for _, s := range r.layout.bools {
			if value[s.offset] > 1 {
				return fmt.Errorf("%v%s is %d, which is no bool", r.layout.typ, s.path, value[s.offset])
			}
		}
		for _, s := range r.layout.arrays {
			offset := uint64(binary.LittleEndian.Uint32(value[s.offset:]))
			count := uint64(binary.LittleEndian.Uint32(value[s.offset+4:]))
			if count == 0 {
				continue
			}
			if offset%uint64(s.elem.align) != 0 || offset+count*uint64(s.elem.size) > uint64(r.offset) {
				return fmt.Errorf("%v%s, with %d elements at offset %d, is misaligned or out of bounds", r.layout.typ, s.path, count, offset)
			}
			found(run{s.elem, int(offset), int(count)})
		}
	}
	return nil
}
