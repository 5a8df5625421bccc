package gltf

import (
	"bytes"
	"errors"
	"image/png"
	"slices"

	"github.com/weft/weft/internal/imagefile"
	"github.com/weft/weft/skin"
)

// A reading is a texture or an image of the file, and whether its pixels are wanted.
type reading struct {
	index  integer
	decode bool
}

// texture returns nil if there is no use, or, with a warning, if the image cannot be had.
func (d *decoder) texture(use *docTextureUse, decode bool) *Texture {
	if use == nil {
		return nil
	}
	key := reading{*use.Index, decode}
	if _, ok := d.textures[key]; !ok {
		d.textures[key] = d.sampled(key)
	}
	return d.textures[key]
}

func (d *decoder) sampled(r reading) *Texture {
	src := d.doc.Textures[r.index]
	if src.Source == nil && src.Extensions.WebP.Source == nil {
		d.warnings.add(place("textures", r.index, ""), "a texture with no PNG, JPEG or WebP source is left out")
		return nil
	}
	img := d.source(src.Source, r.decode)
	if img == nil {
		img = d.source(src.Extensions.WebP.Source, r.decode)
	}
	if img == nil {
		return nil
	}
	t := *img
	if src.Sampler != nil {
		s := d.doc.Samplers[*src.Sampler]
		wrap := func(code integer) skin.Wrap { return skin.Wrap(max(slices.Index(wrapCodes[:], code), 0)) }
		t.WrapU = wrap(s.WrapS)
		t.WrapV = wrap(s.WrapT)
		t.Nearest = s.MagFilter == nearestFilter
	}
	if err := d.affordSampling(img, t.TextureData); err != nil {
		d.warnings.add(place("textures", r.index, ""), "the texture is left out: %v", err)
		return nil
	}
	return &t
}

// affordSampling charges an image's pixels to the memory budget again for each further
// sampler, since baking makes a blob for each.
func (d *decoder) affordSampling(img *Texture, way skin.TextureData) error {
	ways := d.samplings[img]
	if img.Image == nil || slices.Contains(ways, way) {
		return nil
	}
	if len(ways) > 0 {
		size := img.Image.Bounds().Size()
		if err := d.spendOnImages(4 * int64(size.X) * int64(size.Y)); err != nil {
			return err
		}
	}
	d.samplings[img] = append(ways, way)
	return nil
}

// source returns nil if there is no index, or, with a warning, if the image cannot be had.
func (d *decoder) source(index *integer, decode bool) *Texture {
	if index == nil {
		return nil
	}
	img, err := once(d.images, reading{*index, decode}, d.image)
	if err != nil {
		d.warnings.add(place("images", *index, ""), "the image is left out: %v", err)
	}
	return img
}

func (d *decoder) image(r reading) (_ *Texture, err error) {
	var file []byte
	switch src := d.doc.Images[r.index]; {
	case src.BufferView != nil:
		file, err = d.view(*src.BufferView)
	case src.URI != "":
		file, err = d.fetch(src.URI)
	default:
		err = errors.New("it has neither uri nor bufferView")
	}
	if err != nil {
		return nil, err
	}
	t := new(Texture)
	if r.decode {
		t.Image, err = imagefile.Decode(file, d.spendOnImages)
	} else {
		_, _, err = imagefile.Measure(file)
	}
	if err == nil {
		err = d.spendOnImages(int64(len(file)))
	}
	if err != nil {
		return nil, err
	}
	t.File = bytes.Clone(file)
	return t, nil
}

// encoded returns the texture's file, or else a PNG of its image.
func (t *Texture) encoded() ([]byte, error) {
	if imagefile.MediaType(t.File) != "" {
		return t.File, nil
	}
	var b bytes.Buffer
	err := png.Encode(&b, t.Image)
	return b.Bytes(), err
}

// usable reports whether a texture is absent, or has known wrap modes and an image. Unless
// pixels are needed, a file will do.
func (t *Texture) usable(needsPixels bool) bool {
	if t == nil {
		return true
	}
	hasPixels := t.Image != nil && !t.Image.Bounds().Empty()
	return max(t.WrapU, t.WrapV) <= skin.MirroredRepeat && (hasPixels || !needsPixels && imagefile.MediaType(t.File) != "")
}
