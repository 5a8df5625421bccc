package meshopt

import (
	"errors"
	"slices"
)

// decodeSequence reads indices as differences from either of two running values. The two
// versions are alike.
func decodeSequence(dst, src []byte, stride, _ int) error {
	const padding = 4
	if len(src) < len(dst)/stride+padding {
		return errShort
	}
	r := reader{rest: src[:len(src)-padding]}
	var last [2]uint32
	for index := range slices.Chunk(dst, stride) {
		v := r.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(index, last[v&1])
	}
	return r.end()
}

func putIndex(dst []byte, index uint32) {
	if len(dst) == 2 {
		le.PutUint16(dst, uint16(index))
	} else {
		le.PutUint32(dst, index)
	}
}

// decodeTriangles reads a code for each triangle, the data that some codes call for, and a
// table of the commonest pairs of corners.
func decodeTriangles(dst, src []byte, stride, version int) error {
	const tableSize = 16
	count := len(dst) / stride / 3
	if len(src) < count+tableSize {
		return errShort
	}
	codes, table := src[:count], src[len(src)-tableSize:]
	t := triangles{data: reader{rest: src[count : len(src)-tableSize]}, version: version}
	for i, code := range codes {
		var corners [3]uint32
		switch {
		case code < 0xf0:
			corners = t.onEdge(code>>4, code&15)
		case code < 0xfe:
			corners = t.apart(fresh, table[code&15])
		default:
			pair := t.data.byte()
			if pair == 0 {
				t.next = 0 // so that streams can be joined
			}
			corners = t.apart([...]byte{fresh, spelled}[code&1], pair)
		}
		for k, index := range corners {
			putIndex(dst[(3*i+k)*stride:][:stride], index)
		}
	}
	if t.edges.overdrawn || t.vertices.overdrawn {
		return errors.New("a compressed triangle refers to one before the first")
	}
	return t.data.end()
}

// Four bits say where a corner comes from. The values between these count back among the
// recent vertices.
const (
	fresh   = 0  // the lowest index that has not been used
	below   = 13 // in version 1 and on an edge: the last spelled index, less one
	above   = 14 // or plus one
	spelled = 15 // the data has its difference from the last spelled index
)

// triangles is the history that codes refer to.
type triangles struct {
	data       reader
	version    int
	next, last uint32
	edges      recent[[2]uint32]
	vertices   recent[uint32]
}

// onEdge returns a triangle that shares an edge with a recent one.
func (t *triangles) onEdge(age, third byte) [3]uint32 {
	edge := t.edges.at(age)
	a, b := edge[0], edge[1]
	var c uint32
	switch {
	case third == fresh || third == spelled:
		c = t.newVertex(third)
		t.vertices.push(c)
	case third < below || t.version == 0:
		c = t.vertices.at(third)
	default:
		t.last += [...]uint32{below: ^uint32(0), above: 1}[third]
		c = t.last
		t.vertices.push(c)
	}
	t.edges.push([2]uint32{c, b})
	t.edges.push([2]uint32{a, c})
	return [3]uint32{a, b, c}
}

// apart returns a triangle whose corners each have a source of their own.
func (t *triangles) apart(first, pair byte) (corners [3]uint32) {
	before := t.vertices // ages count from the start of the triangle
	for k, source := range [...]byte{first, pair >> 4, pair & 15} {
		if source == fresh || source == spelled {
			corners[k] = t.newVertex(source)
			t.vertices.push(corners[k])
		} else {
			corners[k] = before.at(source - 1)
		}
	}
	t.vertices.overdrawn = before.overdrawn
	for k := range corners {
		t.edges.push([2]uint32{corners[(k+1)%3], corners[k]})
	}
	return corners
}

func (t *triangles) newVertex(source byte) uint32 {
	if source == fresh {
		t.next++
		return t.next - 1
	}
	t.last += unzigzag(t.data.varint())
	return t.last
}

// recent holds the last 16 values that were pushed.
type recent[T any] struct {
	ring      [16]T
	pushed    uint64
	overdrawn bool // one has been asked for that never was
}

func (r *recent[T]) push(v T) {
	r.ring[r.pushed%16] = v
	r.pushed++
}

// at returns the newest value for an age of 0.
func (r *recent[T]) at(age byte) T {
	r.overdrawn = r.overdrawn || uint64(age) >= r.pushed
	return r.ring[(r.pushed-1-uint64(age))%16]
}
