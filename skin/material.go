package skin

import (
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// An AlphaMode says what a material's alpha means.
type AlphaMode uint32

// The alpha modes of glTF.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // what is below the cutoff is not drawn
	Blend                   // alpha is coverage
)

// MaterialData is how a surface looks.
type MaterialData struct {
	Name        string
	BaseColor   geom.Vec4 // linear RGBA; multiplies the texture and the vertex colours
	Alpha       AlphaMode
	AlphaCutoff float32
	DoubleSided bool
}

// A Material is [MaterialData] as a blob. [NewMaterial] makes one.
type Material struct {
	Name        blob.String
	BaseColor   geom.Vec4
	Alpha       AlphaMode
	AlphaCutoff float32
	DoubleSided bool
}

// NewMaterial checks data and makes a blob of it.
func NewMaterial(data MaterialData) (blob.Ref[Material], error) {
	var b blob.Builder
	return blob.Build(&b, Material{blob.NewString(&b, data.Name), data.BaseColor, data.Alpha, data.AlphaCutoff, data.DoubleSided})
}

// Validate is called by package blob when a material is built or loaded.
func (m *Material) Validate(blob.Ref[Material]) error {
	if !m.BaseColor.IsFinite() || !geom.IsFinite(m.AlphaCutoff) {
		return fmt.Errorf("the base colour %v or the alpha cutoff %v is not finite", m.BaseColor, m.AlphaCutoff)
	}
	if m.Alpha > Blend {
		return fmt.Errorf("unknown alpha mode %d", m.Alpha)
	}
	return nil
}

// A Wrap says what a texture shows outside the coordinates 0 to 1.
type Wrap uint32

// The wrap modes of glTF.
const (
	Repeat Wrap = iota
	ClampToEdge
	MirroredRepeat
)

// TextureData is an image and the way to sample it.
type TextureData struct {
	Image        image.Image
	WrapU, WrapV Wrap
	Nearest      bool // magnify without filtering
}

// A Texture is [TextureData] as a blob. [NewTexture] makes one.
type Texture struct {
	Width, Height uint32
	Pixels        blob.Array[uint8] // sRGB and alpha, not premultiplied, top row first
	WrapU, WrapV  Wrap
	Nearest       bool
}

// NewTexture checks data and makes a blob of it. It does not keep the image.
func NewTexture(data TextureData) (blob.Ref[Texture], error) {
	if data.Image == nil || data.Image.Bounds().Empty() {
		return blob.Ref[Texture]{}, errors.New("skin: texture: the image is empty")
	}
	bounds := data.Image.Bounds()
	var b blob.Builder
	return blob.Build(&b, Texture{
		uint32(bounds.Dx()), uint32(bounds.Dy()), blob.NewArray(&b, pixelsOf(data.Image)), data.WrapU, data.WrapV, data.Nearest,
	})
}

// pixelsOf returns the rows of an image as NRGBA, with no gaps. They may be its own memory.
func pixelsOf(m image.Image) []uint8 {
	bounds := m.Bounds()
	size := 4 * bounds.Dx() * bounds.Dy()
	if same, ok := m.(*image.NRGBA); ok && len(same.Pix) == size {
		return same.Pix
	}
	// Package draw is many times faster into RGBA, whose bytes are the same where alpha is full.
	if o, ok := m.(interface{ Opaque() bool }); ok && o.Opaque() {
		if same, ok := m.(*image.RGBA); ok && len(same.Pix) == size {
			return same.Pix
		}
		out := image.NewRGBA(bounds)
		draw.Draw(out, bounds, m, bounds.Min, draw.Src)
		return out.Pix
	}
	out := image.NewNRGBA(bounds)
	draw.Draw(out, bounds, m, bounds.Min, draw.Src)
	return out.Pix
}

// Validate is called by package blob when a texture is built or loaded.
func (t *Texture) Validate(blob.Ref[Texture]) error {
	if n := t.Pixels.Len(); n == 0 || n%4 != 0 || uint64(n/4) != uint64(t.Width)*uint64(t.Height) {
		return fmt.Errorf("%d bytes are not %d by %d pixels", n, t.Width, t.Height)
	}
	if max(t.WrapU, t.WrapV) > MirroredRepeat {
		return fmt.Errorf("unknown wrap mode %d", max(t.WrapU, t.WrapV))
	}
	return nil
}

// Image returns the pixels of a texture, or nil for the zero Ref. They are the blob's own
// memory: the caller must not write to them.
func Image(texture blob.Ref[Texture]) *image.NRGBA {
	t := texture.Get()
	if t == nil {
		return nil
	}
	width, height := int(t.Width), int(t.Height)
	return &image.NRGBA{Pix: blob.Slice(texture, t.Pixels), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}
