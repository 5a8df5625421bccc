package meshopt

import (
	"fmt"
	"math/bits"
	"slices"
)

// Attributes are stored as the differences between neighbouring elements. The elements are
// cut into blocks, and a block is transposed into planes: all first bytes, then all second
// bytes, and so on. A plane is cut into groups of 16 bytes, each packed into as few bits a
// byte as suit it.
//
//	stream  block ... padding, the element before the first, and in version 1 the channels' modes
//	block   in version 1 two control bits for each plane; then the planes
//	plane   two bits for each group, which choose its width; then the groups
//
// A channel is four adjacent planes, and its mode says what a difference is.
const (
	maxStride     = 256
	maxBlock      = 256  // elements
	maxBlockBytes = 8192 // which limits a block of wide elements
	groupSize     = 16
)

// The modes of a channel. The high half of the byte has the rotation for xorWords.
const (
	byteDeltas = iota
	shortDeltas
	xorWords
)

func decodeAttributes(dst, src []byte, stride, version int) error {
	tail := stride + version*stride/4
	body := len(src) - max(tail, [...]int{32, 24}[version])
	if body < 0 {
		return errShort
	}
	previous := src[len(src)-tail:][:stride]
	var modes, controls [maxStride / 4]byte
	copy(modes[:], src[len(src)-tail+stride:])
	for _, mode := range modes {
		if mode > shortDeltas && mode&15 != xorWords {
			return fmt.Errorf("the channel mode %#x is unknown", mode)
		}
	}

	r := reader{rest: src[:body]}
	var planes [4][maxBlock]byte
	for block := range slices.Chunk(dst, stride*min(maxBlockBytes/stride&^(groupSize-1), maxBlock)) {
		r.read(controls[:version*stride/4])
		for channel, mode := range modes[:stride/4] {
			for p := range planes {
				r.plane(planes[p][:len(block)/stride], version, controls[channel]>>(2*p)&3)
			}
			accumulate(block[4*channel:], stride, &planes, le.Uint32(previous[4*channel:]), mode)
		}
		if r.err != nil {
			break
		}
		previous = block[len(block)-stride:]
	}
	return r.end()
}

// plane reads one plane. It writes on into dst's capacity, to the end of the last group.
func (r *reader) plane(dst []byte, version int, control byte) {
	switch {
	case version == 0:
		r.groups(dst, [4]int{0, 2, 4, 8})
	case control == 0:
		r.groups(dst, [4]int{0, 1, 2, 4})
	case control == 1:
		r.groups(dst, [4]int{1, 2, 4, 8})
	case control == 2:
		clear(dst)
	default:
		r.read(dst)
	}
}

func (r *reader) groups(dst []byte, widths [4]int) {
	var choices [maxBlock / groupSize / 4]byte
	n := (len(dst) + groupSize - 1) / groupSize
	r.read(choices[:(n+3)/4])
	for g := range n {
		r.group(dst[g*groupSize:(g+1)*groupSize], widths[choices[g/4]>>(g%4*2)&3])
	}
}

// group reads 16 values of some width in bits. One with all bits set stands for a whole
// byte, and those follow.
func (r *reader) group(dst []byte, width int) {
	switch width {
	case 0:
		clear(dst)
		return
	case 8:
		r.read(dst)
		return
	}
	var packed [8]byte
	r.read(packed[:2*width])
	if width == 1 { // the one width that starts at the low end of a byte
		packed[0], packed[1] = bits.Reverse8(packed[0]), bits.Reverse8(packed[1])
	}
	escape := byte(1<<width - 1)
	for i := range dst {
		at := i * width
		dst[i] = packed[at/8] >> (8 - width - at%8) & escape
		if dst[i] == escape {
			dst[i] = r.byte()
		}
	}
}

// accumulate sums the differences of one channel, starting from value, into the first four
// bytes of every stride in dst.
func accumulate(dst []byte, stride int, planes *[4][maxBlock]byte, value uint32, mode byte) {
	for i := 0; i*stride < len(dst); i++ {
		delta := le.Uint32([]byte{planes[0][i], planes[1][i], planes[2][i], planes[3][i]})
		switch mode {
		case byteDeltas:
			value = addLane[uint8](value, delta, 0) | addLane[uint8](value, delta, 8) |
				addLane[uint8](value, delta, 16) | addLane[uint8](value, delta, 24)
		case shortDeltas:
			value = addLane[uint16](value, delta, 0) | addLane[uint16](value, delta, 16)
		default:
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		}
		le.PutUint32(dst[i*stride:], value)
	}
}

// addLane returns the lane of value that starts at a bit, plus the same lane of a zigzag delta.
func addLane[U uint8 | uint16](value, delta uint32, at int) uint32 {
	return uint32(U(value>>at)+unzigzag(U(delta>>at))) << at
}
