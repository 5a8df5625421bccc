package imagefile

import (
	"encoding/binary"
	"image"
	"image/color"
	"io"

	"golang.org/x/image/webp"
)

func riffSize(file []byte) int64 { return 8 + int64(binary.LittleEndian.Uint32(file[4:])) }

// decodeWebP returns RGB. A lossy WebP has video's levels, with black at 16 and white at 235,
// but comes from its decoder as an image.YCbCr, whose levels are JPEG's. Read as that, it
// would look washed out.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	switch m := decoded.(type) {
	case *image.YCbCr:
		return fromVideo(m), nil
	case *image.NYCbCrA:
		out := fromVideo(&m.YCbCr)
		for y := range out.Rect.Dy() {
			for x := range out.Rect.Dx() {
				out.Pix[out.PixOffset(x, y)+3] = m.A[m.AOffset(x, y)]
			}
		}
		return out, nil
	}
	return decoded, err
}

// fromVideo converts by ITU-R BT.601, in fixed point. There is one sample of chroma for two
// by two pixels, and a pixel blends the four that are nearest.
func fromVideo(m *image.YCbCr) *image.NRGBA {
	const (
		one    = 1 << 14
		luma   = one * 255 / 219
		chroma = one * 255 / 224

		redOfCr   = chroma * 1402 / 1000
		greenOfCb = chroma * 344136 / 1000000
		greenOfCr = chroma * 714136 / 1000000
		blueOfCb  = chroma * 1772 / 1000
	)
	level := func(sixteenths int) uint8 { return uint8(min(max((sixteenths+8*one)/(16*one), 0), 255)) }
	out, width, height := image.NewNRGBA(m.Rect), m.Rect.Dx(), m.Rect.Dy()
	for y := range height {
		near, far := y/2*m.CStride, neighbour(y, height)*m.CStride
		for x := range width {
			a, b := x/2, neighbour(x, width)
			blend := func(c []uint8) int {
				return 9*int(c[near+a]) + 3*int(c[near+b]) + 3*int(c[far+a]) + int(c[far+b]) - 16*128
			}
			grey, cb, cr := 16*luma*(int(m.Y[y*m.YStride+x])-16), blend(m.Cb), blend(m.Cr)
			out.SetNRGBA(x, y, color.NRGBA{
				R: level(grey + redOfCr*cr), G: level(grey - greenOfCb*cb - greenOfCr*cr), B: level(grey + blueOfCb*cb), A: 255,
			})
		}
	}
	return out
}

// neighbour returns the second nearest sample of chroma to pixel i of n.
func neighbour(i, n int) int { return min(max(i/2+i%2*2-1, 0), (n-1)/2) }
