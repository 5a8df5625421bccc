package imagefile

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"testing"
)

type bitWriter struct {
	data []byte
	used int
}

// put appends pairs of a value and its width in bits.
func (w *bitWriter) put(pairs ...int) {
	for pair := range slices.Chunk(pairs, 2) {
		for i := range pair[1] {
			if w.used%8 == 0 {
				w.data = append(w.data, 0)
			}
			w.data[w.used/8] |= byte(pair[0]>>i&1) << (w.used % 8)
			w.used++
		}
	}
}

// even appends a code whose first 2^length symbols have that length, which is from 6 up.
func (w *bitWriter) even(length int) {
	w.put(0, 1, length, 4, 0, 3*(length+3), 1, 3) // the code of the lengths has this one alone
	w.put(1, 1, 7, 3, 1<<length-2, 16)
}

func (w *bitWriter) lone(symbol int) { w.put(1, 1, 0, 1, 1, 1, symbol, 8) }

// manyCodes returns a black stream of 256 by 256 pixels, with up to 4,096 groups of large codes.
func manyCodes(groups int) []byte {
	var w bitWriter
	w.put(0, 1, 1, 1, 11, 4) // no transform, and the largest cache
	w.put(1, 1, 0, 3, 0, 1)  // a group number for each tile of 4 by 4, in an image with no cache
	w.even(8)
	w.even(8)
	for range 3 {
		w.lone(0)
	}
	for tile := range 64 * 64 {
		for _, symbol := range []int{tile % groups & 255, tile % groups >> 8} {
			for bit := 7; bit >= 0; bit-- {
				w.put(symbol>>bit, 1)
			}
		}
	}
	for range groups {
		for _, length := range []int{11, 8, 8, 8} {
			w.even(length)
		}
		w.lone(0)
	}
	return append(w.data, make([]byte, 256*256*5)...)
}

func chunk(name string, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return slices.Concat([]byte(name), binary.LittleEndian.AppendUint32(nil, uint32(len(data))), data, make([]byte, len(data)%2))
}

func lossless(stream []byte) []byte {
	return chunk("RIFF", []byte("WEBP"), chunk("VP8L", []byte("\x2f\xff\xc0\x3f\x00"), stream))
}

func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestPrefixCodesOutOfProportionArePaidFor(t *testing.T) {
	stream := manyCodes(2600)
	asAlpha := chunk("RIFF", []byte("WEBP"), chunk("VP8X", []byte("\x10\x00\x00\x00\xff\x00\x00\xff\x00\x00")), chunk("ALPH", []byte{1}, stream))
	for _, file := range [][]byte{lossless(stream), asAlpha} {
		used := allocated(func() {
			if _, err := Decode(file, upTo(64<<20)); err == nil || !strings.Contains(err.Error(), "too large") {
				t.Errorf("%v, want a refusal", err)
			}
		})
		if used > 2<<20 {
			t.Errorf("refusing took %d bytes", used)
		}
	}

	const free = freeGroups + 256*256/pixelsPerFreeGroup
	for groups, want := range map[int]int64{free: 0, free + 10: 10 * groupCost} {
		paid := int64(-4 * 256 * 256)
		_, err := Decode(lossless(manyCodes(groups)), func(bytes int64) error {
			paid += bytes
			return nil
		})
		if err != nil || paid != want {
			t.Errorf("%d groups cost %d, want %d: %v", groups, paid, want, err)
		}
	}
}
