package imagefile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/image/riff"
)

// A lossless WebP, or the alpha of a lossy one, may have thousands of groups of prefix codes.
// A few bytes describe a group, and the decoder builds large tables for each, whatever the
// size of the image. This file counts the groups, by reading the stream up to where they start:
//
//	stream  transforms, most with a small image; a colour cache; an image of group numbers; the groups
//	image   a colour cache; one group; its pixels
//	group   five codes: for green, lengths and the cache; red; blue; alpha; distances
const (
	groupCost = 52 << 10 // bytes of tables, at most

	// What is free covers the files of real encoders.
	freeGroups         = 32
	pixelsPerFreeGroup = 4096
)

const literals, lengths, distances = 256, 24, 40 // symbols

var errCodes = errors.New("its lossless data is damaged")

// affordCodes passes the cost of a WebP's groups to spend, but for those that are free.
func affordCodes(file []byte, width, height int, spend func(bytes int64) error) error {
	r := bitReader{data: losslessStream(file)}
	if r.data == nil {
		return nil
	}
	excess := r.groups(width, height) - freeGroups - width*height/pixelsPerFreeGroup
	if r.err != nil || excess <= 0 {
		return r.err
	}
	return spend(int64(excess) * groupCost)
}

// losslessStream returns what follows the header of the one that would be decoded, or nil.
func losslessStream(file []byte) []byte {
	_, chunks, err := riff.NewReader(bytes.NewReader(file))
	for err == nil {
		var id riff.FourCC
		var chunk io.Reader
		id, _, chunk, err = chunks.Next()
		if name := string(id[:]); err == nil && (name == "VP8L" || name == "ALPH") {
			data, _ := io.ReadAll(chunk) // the decoder will meet the same error
			switch {
			case name == "VP8L" && len(data) > 5:
				return data[5:]
			case name == "ALPH" && len(data) > 1 && data[0]&3 == 1:
				return data[1:]
			}
			break
		}
	}
	return nil
}

// A bitReader hands out bits, the lowest of a byte first. Past the end it fails, and gives zeros.
type bitReader struct {
	data []byte
	at   int64
	err  error
}

func (r *bitReader) bits(n int) (v int) {
	for i := range n {
		if r.at/8 >= int64(len(r.data)) {
			r.err = errCodes
			return 0
		}
		v |= int(r.data[r.at/8]>>(r.at%8)&1) << i
		r.at++
	}
	return v
}

// groups returns how many a stream has.
func (r *bitReader) groups(width, height int) int {
	const subtractGreen, palette, kinds = 2, 3, 4
	tiles := func() int {
		side := 4 << r.bits(3)
		return divideUp(width, side) * divideUp(height, side)
	}
	for n := 0; n <= kinds && r.bits(1) == 1; n++ { // the decoder refuses a kind that is repeated
		switch r.bits(2) {
		case subtractGreen:
		case palette:
			colors := r.bits(8) + 1
			r.image(colors)
			for _, few := range [...]int{16, 4, 2} { // at each, twice as many pixels share a byte
				if colors <= few {
					width = divideUp(width, 2)
				}
			}
		default:
			r.image(tiles())
		}
	}
	r.cacheSize()
	if r.bits(1) == 0 {
		return 1
	}
	return r.image(tiles()) + 1
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func (r *bitReader) cacheSize() int {
	if r.bits(1) == 0 {
		return 0
	}
	return 1 << r.bits(4)
}

// image passes over a small image, and returns the highest number that a pixel's red and green
// make. Only literals matter, since copies and the cache repeat them.
func (r *bitReader) image(pixels int) (highest int) {
	green := r.code(literals + lengths + r.cacheSize())
	red, blue, alpha, distance := r.code(literals), r.code(literals), r.code(literals), r.code(distances)
	for pixels > 0 && r.err == nil {
		g, run := r.symbol(green), 1
		switch {
		case g < literals:
			highest = max(highest, r.symbol(red)<<8|g)
			r.symbol(blue)
			r.symbol(alpha)
		case g < literals+lengths:
			run = r.number(g - literals)
			r.number(r.symbol(distance))
		}
		pixels -= run
	}
	return highest
}

// number completes a length or a distance.
func (r *bitReader) number(prefix int) int {
	if prefix < 4 {
		return prefix + 1
	}
	extra := prefix/2 - 1
	return (2+prefix%2)<<extra + r.bits(extra) + 1
}

// A code is a canonical prefix code: for each length in bits, its symbols in rising order.
type code [16][]int

func newCode(wordLengths []int) *code {
	c, used, last := new(code), 0, 0
	for symbol, n := range wordLengths {
		if n > 0 {
			c[n] = append(c[n], symbol)
			used++
			last = symbol
		}
	}
	if used == 1 { // a lone symbol takes no bits
		return &code{0: {last}}
	}
	return c
}

func (r *bitReader) symbol(c *code) int {
	rank := 0 // among the words of this length that do not start with a shorter one
	for _, symbols := range c {
		if rank < len(symbols) {
			return symbols[rank]
		}
		rank = 2*(rank-len(symbols)) + r.bits(1)
	}
	r.err = errCodes
	return 0
}

// code reads one for an alphabet of some size.
func (r *bitReader) code(size int) *code {
	if r.bits(1) == 1 { // one or two symbols, spelled out
		two := r.bits(1) == 1
		first := r.bits(1 + 7*r.bits(1))
		if two {
			return &code{1: {first, r.bits(8)}}
		}
		return &code{0: {first}}
	}
	// The lengths of the words are themselves in a code, whose last three symbols are runs.
	const repeat = 16
	order := [...]int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	var ofLengths [len(order)]int
	for _, symbol := range order[:4+r.bits(4)] {
		ofLengths[symbol] = r.bits(3)
	}
	lengthCode, count := newCode(ofLengths[:]), size
	if r.bits(1) == 1 {
		count = 2 + r.bits(2+2*r.bits(3))
	}
	var all []int
	for previous := 8; count > 0 && len(all) < size; count-- {
		length, run := r.symbol(lengthCode), 1
		switch length {
		case repeat:
			length, run = previous, 3+r.bits(2)
		case repeat + 1:
			length, run = 0, 3+r.bits(3)
		case repeat + 2:
			length, run = 0, 11+r.bits(7)
		}
		if length > 0 {
			previous = length
		}
		for range run {
			all = append(all, length)
		}
	}
	return newCode(all[:min(len(all), size)])
}
