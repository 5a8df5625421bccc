package replica

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/shape"
)

// The parts of a delta, which docs/scene-format.md specifies.

const (
	magic        = "WD"
	version      = 1
	checksumSize = 8
)

// frame counts a server's captures, from 1.
type frame = uint32

// header begins a delta, which takes a client from any frame from base on to its own.
type header struct {
	run, view uint32 // the server's id, and the number of its view
	frame     frame
	base      frame // zero if the delta is whole
	tick      uint64
}

func (h *header) stream() uint32 { return h.run + h.view }

func (h *header) append(out []byte) []byte {
	out = binary.LittleEndian.AppendUint32(append(append(out, magic...), version), h.run)
	for _, n := range [...]uint64{uint64(h.view), uint64(h.frame), uint64(h.base), h.tick} {
		out = binary.AppendUvarint(out, n)
	}
	return out
}

// Which of a group's rows have a value of some type.
const (
	noRows = iota
	allRows
	someRows
	rowModes
)

func appendCount(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendText[S string | []byte](out []byte, s S) []byte {
	return append(appendCount(out, len(s)), s...)
}

// series delta-encodes a list of entities, and holds the last one written. Entities that were
// made together take a byte each.
type series ecs.Entity

func (s *series) append(out []byte, e ecs.Entity) []byte {
	last := ecs.Entity(*s)
	*s = series(e)
	step := (int64(e.Index()) - int64(last.Index())) << 1
	if e.Generation() == last.Generation() {
		return binary.AppendVarint(out, step)
	}
	return binary.AppendUvarint(binary.AppendVarint(out, step|1), uint64(e.Generation()))
}

// appendBits appends the first n of a set of bits.
func appendBits(out []byte, bits *content.Mask, n int) []byte {
	for i := 0; i < n; i += 8 {
		out = append(out, byte(bits[i/64]>>(i%64)))
	}
	return out
}

// scanner reads bytes that are not trusted. It keeps its first error, after which it reads only zeros.
type scanner struct {
	rest shape.Cursor
	err  error
}

var errShort = errors.New("it is cut short")

func (s *scanner) fail(err error) {
	if s.err == nil && err != nil {
		s.rest, s.err = nil, err
	}
}

func (s *scanner) take(n int) shape.Cursor {
	if n > len(s.rest) {
		s.fail(errShort)
		return nil
	}
	return s.rest.Take(n)
}

func (s *scanner) fixed(size int) uint64 {
	if word := s.take(size); word != nil {
		return word.Uint(size)
	}
	return 0
}

func (s *scanner) number(most uint64) uint64 {
	n, size := binary.Uvarint(s.rest)
	switch {
	case size <= 0:
		s.fail(errShort)
	case n > most:
		s.fail(fmt.Errorf("it has the number %d where at most %d fits", n, most))
	default:
		s.rest = s.rest[size:]
		return n
	}
	return 0
}

func (s *scanner) number32() uint32 { return uint32(s.number(math.MaxUint32)) }

// count reads the number of some things that each take a byte or more.
func (s *scanner) count() int { return int(s.number(uint64(len(s.rest)))) }

func (s *scanner) text() []byte { return s.take(s.count()) }

func (s *scanner) header() (h header) {
	if string(s.take(len(magic))) != magic {
		s.err = errors.New("it is no delta")
	}
	if v := s.fixed(1); v != version {
		s.fail(fmt.Errorf("it is in format %d, and this program reads format %d; use the same Weft at both ends", v, version))
	}
	h = header{uint32(s.fixed(4)), s.number32(), s.number32(), s.number32(), s.number(math.MaxUint64)}
	if h.frame == 0 || h.base > h.frame {
		s.fail(errors.New("its frames are out of order"))
	}
	return h
}

func (s *scanner) entity(last *series) ecs.Entity {
	coded := s.number(math.MaxUint64)
	step := int64(coded>>1) ^ -int64(coded&1)
	e := ecs.Entity(*last)
	index, generation := e.Index()+uint32(step>>1), e.Generation()
	if step&1 != 0 {
		generation = s.number32()
	}
	if generation == 0 {
		s.fail(errors.New("it has an entity with no generation"))
	}
	*last = series(index)<<32 | series(generation)
	return ecs.Entity(*last)
}

func (s *scanner) entities(n int) []ecs.Entity {
	var last series
	entities := make([]ecs.Entity, min(n, len(s.rest)+1))
	for i := range entities {
		entities[i] = s.entity(&last)
	}
	return entities
}

func (s *scanner) bits(n int) (bits content.Mask) {
	for i, b := range s.take((n + 7) / 8) {
		bits[i/8] |= uint64(b) << (8 * (i % 8))
	}
	first := content.FirstRows(n)
	bits.And(&first)
	return bits
}
