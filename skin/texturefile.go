package skin

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/imagefile"
)

// A TextureFile is a [Texture] whose image is still encoded. [NewTextureFile] makes one.
type TextureFile struct {
	Width, Height uint32
	File          blob.Array[uint8] // PNG, JPEG or WebP
	WrapU, WrapV  Wrap
	Nearest       bool
}

// NewTextureFile makes a blob of a PNG, JPEG or WebP file, to be sampled as data says. It
// ignores data.Image, checks only the file's header, and does not keep the slice.
func NewTextureFile(file []byte, data TextureData) (blob.Ref[TextureFile], error) {
	width, height, err := imagefile.Measure(file)
	if err != nil {
		return blob.Ref[TextureFile]{}, fmt.Errorf("skin: texture file: %w", err)
	}
	var b blob.Builder
	return blob.Build(&b, TextureFile{uint32(width), uint32(height), blob.NewArray(&b, file), data.WrapU, data.WrapV, data.Nearest})
}

// Validate is called by package blob when a texture file is built or loaded.
func (t *TextureFile) Validate(r blob.Ref[TextureFile]) error {
	width, height, err := imagefile.Measure(blob.Slice(r, t.File))
	switch {
	case err != nil:
		return err
	case uint32(width) != t.Width || uint32(height) != t.Height:
		return fmt.Errorf("its file has %d by %d pixels, not %d by %d", width, height, t.Width, t.Height)
	case max(t.WrapU, t.WrapV) > MirroredRepeat:
		return fmt.Errorf("unknown wrap mode %d", max(t.WrapU, t.WrapV))
	}
	return nil
}

// DecodeTexture decodes a file, which takes four bytes for each of its Width times Height
// pixels. A scene stores the result as the file again. The zero Ref gives the zero Ref.
func DecodeTexture(file blob.Ref[TextureFile]) (blob.Ref[Texture], error) {
	if file.IsZero() {
		return blob.Ref[Texture]{}, nil
	}
	return blob.Unpack[Texture](file.Bytes(), nil)
}

// Unpack implements [blob.Unpacker]. The packed form is the bytes of a [TextureFile].
func (*Texture) Unpack(packed []byte, spend func(bytes int64) error) (blob.Ref[Texture], error) {
	file, err := blob.Load[TextureFile](packed)
	if err != nil {
		return blob.Ref[Texture]{}, err
	}
	t := file.Get()
	decoded, err := imagefile.Decode(blob.Slice(file, t.File), spend)
	if err != nil {
		return blob.Ref[Texture]{}, fmt.Errorf("skin: texture: %w", err)
	}
	return NewTexture(TextureData{decoded, t.WrapU, t.WrapV, t.Nearest})
}
