package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

const (
	maxImageSide = 16384
	// Deflate packs at most 1,032 bytes into one, and a byte holds at most 8 pixels.
	maxPixelsPerByte = 1032 * 8
)

const pngMagic, jpegMagic = "\x89PNG", "\xff\xd8\xff"

type textureSlot struct {
	name string
	use  *docTextureUse
}

// slots lists a material's textures, the base colour first.
func (m *docMaterial) slots() []textureSlot {
	return []textureSlot{
		{"baseColorTexture", m.PBR.BaseColorTexture},
		{"metallicRoughnessTexture", m.PBR.MetallicRoughnessTexture},
		{"normalTexture", m.NormalTexture},
		{"occlusionTexture", m.OcclusionTexture},
		{"emissiveTexture", m.EmissiveTexture},
	}
}

func (d *decoder) material(i integer) (*Material, error) {
	src := &d.doc.Materials[i]
	where := place("materials", i, src.Name)
	alpha := slices.Index(alphaNames[:], cmp.Or(src.AlphaMode, alphaNames[skin.Opaque]))
	if alpha < 0 {
		return nil, fmt.Errorf("%s: alphaMode %.20q is unknown", where, src.AlphaMode)
	}
	color := src.PBR.BaseColorFactor
	if color == nil {
		color = []float32{1, 1, 1, 1}
	}
	if len(color) != 4 {
		return nil, fmt.Errorf("%s: its baseColorFactor has %d numbers, not 4", where, len(color))
	}
	m := &Material{
		MaterialData: skin.MaterialData{Name: src.Name, BaseColor: saturate(toVec4(color)), Alpha: skin.AlphaMode(alpha), DoubleSided: src.DoubleSided},
		Metallic:     clamp01(valueOr(src.PBR.MetallicFactor, 1)),
		Roughness:    clamp01(valueOr(src.PBR.RoughnessFactor, 1)),
	}
	if m.Alpha == skin.Mask {
		m.AlphaCutoff = max(valueOr(src.AlphaCutoff, 0.5), 0)
	}
	if use := src.PBR.BaseColorTexture; use != nil {
		if _, ok := d.textures[*use.Index]; !ok {
			d.textures[*use.Index] = d.texture(*use.Index)
		}
		m.Texture = d.textures[*use.Index]
	}
	for _, slot := range src.slots()[1:] {
		if slot.use != nil {
			d.warnings.add(where, "%s is left out", slot.name)
		}
	}
	if src.EmissiveFactor != [3]float32{} {
		d.warnings.add(where, "emissiveFactor is left out")
	}
	return m, nil
}

// texture returns nil, with a warning, if the image cannot be had.
func (d *decoder) texture(i integer) *Texture {
	src := d.doc.Textures[i]
	if src.Source == nil {
		d.warnings.add(place("textures", i, ""), "a texture with no PNG or JPEG source is left out")
		return nil
	}
	img, err := once(d.images, *src.Source, d.image)
	if err != nil {
		d.warnings.add(place("images", *src.Source, ""), "the image is left out: %v", err)
	}
	if img == nil {
		return nil
	}
	t := *img
	if src.Sampler != nil {
		s := d.doc.Samplers[*src.Sampler]
		wrap := func(code integer) skin.Wrap { return skin.Wrap(max(slices.Index(wrapCodes[:], code), 0)) }
		t.WrapU, t.WrapV, t.Nearest = wrap(s.WrapS), wrap(s.WrapT), s.MagFilter == nearestFilter
	}
	return &t
}

func (d *decoder) image(i integer) (_ *Texture, err error) {
	var file []byte
	switch src := d.doc.Images[i]; {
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
	measure, decode := png.DecodeConfig, png.Decode
	if bytes.HasPrefix(file, []byte(jpegMagic)) {
		measure, decode = jpeg.DecodeConfig, jpeg.Decode
	} else if !bytes.HasPrefix(file, []byte(pngMagic)) {
		return nil, errors.New("it is neither PNG nor JPEG")
	}
	size, err := measure(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	pixels := int64(size.Width) * int64(size.Height)
	if pixels == 0 || max(size.Width, size.Height) > maxImageSide || pixels > maxPixelsPerByte*int64(len(file)) {
		return nil, fmt.Errorf("it claims %d by %d pixels in %d bytes; a side may be from 1 to %d", size.Width, size.Height, len(file), maxImageSide)
	}
	if err := d.charge(&d.spentOnImages, baseImageMemory, 4*pixels+int64(len(file))); err != nil {
		return nil, err
	}
	decoded, err := decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return &Texture{skin.TextureData{Image: decoded}, bytes.Clone(file)}, nil
}

// A uvMapping says which texture coordinates a material uses, and how it moves them.
type uvMapping struct {
	set       integer
	transform *docUVTransform
}

func (u *docTextureUse) mapping() uvMapping {
	switch {
	case u == nil:
		return uvMapping{}
	case u.Extensions.Transform == nil:
		return uvMapping{set: u.TexCoord}
	}
	return uvMapping{valueOr(u.Extensions.Transform.TexCoord, u.TexCoord), u.Extensions.Transform}
}

// apply scales, turns and then offsets one coordinate pair.
func (m uvMapping) apply(uv []float32) geom.Vec2 {
	t := m.transform
	if t == nil {
		return toVec2(uv)
	}
	scale := valueOr(t.Scale, [2]float32{1, 1})
	sin, cos := geom.SinCos(t.Rotation)
	u := geom.Vec2{X: cos, Y: -sin}.Scale(uv[0] * scale[0])
	v := geom.Vec2{X: sin, Y: cos}.Scale(uv[1] * scale[1])
	return u.Add(v).Add(toVec2(t.Offset[:]))
}

func valueOr[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
