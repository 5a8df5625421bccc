// Package imagefile reads the PNG, JPEG and WebP files that models and scenes hold. Files
// need not be trusted: the size of an image is known before memory is taken for it.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/webp"
)

// The media types of the formats.
const (
	PNG  = "image/png"
	JPEG = "image/jpeg"
	WebP = "image/webp"
)

const (
	maxSide = 16384
	// Deflate packs at most 1,032 bytes into one, and a byte holds at most 8 pixels.
	maxDeflated = 1032 * 8
)

var formats = map[string]struct {
	measure       func(io.Reader) (image.Config, error)
	decode        func(io.Reader) (image.Image, error)
	pixelsPerByte int64  // at most
	end           string // the marker that ends a file
}{
	PNG:  {png.DecodeConfig, png.Decode, maxDeflated, "IEND\xae\x42\x60\x82"},
	JPEG: {jpeg.DecodeConfig, jpeg.Decode, maxDeflated, "\xff\xd9"},
	WebP: {webp.DecodeConfig, decodeWebP, math.MaxInt32, ""}, // a pixel can take no bits at all
}

// MediaType tells a file's format by its first bytes. It is empty for any other format.
func MediaType(file []byte) string {
	switch {
	case bytes.HasPrefix(file, []byte("\x89PNG")):
		return PNG
	case bytes.HasPrefix(file, []byte("\xff\xd8\xff")):
		return JPEG
	case len(file) >= 12 && string(file[:4]) == "RIFF" && string(file[8:12]) == "WEBP":
		return WebP
	}
	return ""
}

// Measure returns the size of an image. It reads only the header, and checks that the end is there.
func Measure(file []byte) (width, height int, err error) {
	kind := MediaType(file)
	format, ok := formats[kind]
	if !ok {
		return 0, 0, errors.New("it is neither PNG nor JPEG nor WebP")
	}
	if kind == WebP && riffSize(file) > int64(len(file)) { // the decoder allocates what a chunk claims
		return 0, 0, fmt.Errorf("it is cut short: it has %d of its %d bytes", len(file), riffSize(file))
	}
	size, err := format.measure(bytes.NewReader(file))
	if err != nil {
		return 0, 0, err
	}
	pixels := int64(size.Width) * int64(size.Height)
	if pixels == 0 || max(size.Width, size.Height) > maxSide || pixels > format.pixelsPerByte*int64(len(file)) {
		return 0, 0, fmt.Errorf("it claims %d by %d pixels in %d bytes; a side may be from 1 to %d", size.Width, size.Height, len(file), maxSide)
	}
	if bytes.LastIndex(file, []byte(format.end)) < 0 {
		return 0, 0, fmt.Errorf("it is cut short at %d bytes", len(file))
	}
	return size.Width, size.Height, nil
}

// Decode returns an image. It first passes four bytes for each pixel to spend, which may refuse,
// and then any working memory that is out of proportion to the pixels.
func Decode(file []byte, spend func(bytes int64) error) (image.Image, error) {
	width, height, err := Measure(file)
	if err != nil {
		return nil, err
	}
	if err := spend(4 * int64(width) * int64(height)); err != nil {
		return nil, err
	}
	if MediaType(file) == WebP {
		if err := affordCodes(file, width, height, spend); err != nil {
			return nil, err
		}
	}
	return formats[MediaType(file)].decode(bytes.NewReader(file))
}
