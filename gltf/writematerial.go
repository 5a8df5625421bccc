package gltf

import (
	"github.com/weft/weft/internal/imagefile"
	"github.com/weft/weft/skin"
)

// A materialUse is what one material of a file can serve: the format has the material, and
// not the primitive, say which set of coordinates each map uses.
type materialUse struct {
	*Material
	sets [skin.MapKinds]integer
}

func (e *encoder) material(m materialUse) *integer {
	if m.Material == nil {
		return nil
	}
	out := docMaterial{Name: m.Name, AlphaMode: alphaNames[m.Alpha], DoubleSided: m.DoubleSided}
	c := saturate(m.BaseColor)
	out.PBR.BaseColorFactor = []float32{c.X, c.Y, c.Z, c.W}
	out.PBR.MetallicFactor, out.PBR.RoughnessFactor = new(clamp01(m.Metallic)), new(clamp01(m.Roughness))
	out.EmissiveFactor = [3]float32{clamp01(m.Emissive.X), clamp01(m.Emissive.Y), clamp01(m.Emissive.Z)}
	if m.Alpha == skin.Mask {
		out.AlphaCutoff = new(max(m.AlphaCutoff, 0))
	}
	use := func(t *Texture, set integer) *docTextureUse {
		if t == nil {
			return nil
		}
		return &docTextureUse{Index: shared(e.textures, t, e.texture), TexCoord: set}
	}
	out.PBR.BaseColorTexture = use(m.Texture, 0)
	for kind, slot := range out.maps() {
		*slot.use = use(m.Maps[kind], m.sets[kind])
	}
	if out.NormalTexture != nil {
		out.NormalTexture.Scale = new(m.NormalScale)
	}
	if out.OcclusionTexture != nil {
		out.OcclusionTexture.Strength = new(clamp01(m.OcclusionStrength))
	}
	return push(&e.doc.Materials, out)
}

func (e *encoder) texture(t *Texture) *integer {
	sampler := docSampler{WrapS: wrapCodes[t.WrapU], WrapT: wrapCodes[t.WrapV]}
	if t.Nearest {
		sampler.MagFilter = nearestFilter
	}
	file, err := t.encoded()
	if err != nil {
		e.err = err
	}
	mime := imagefile.MediaType(file)
	source := shared(e.images, string(file), func(string) *integer {
		return push(&e.doc.Images, docImage{MimeType: mime, BufferView: e.view(file, noTarget)})
	})
	out := docTexture{Sampler: push(&e.doc.Samplers, sampler), Source: source}
	if mime == imagefile.WebP {
		out.Source, out.Extensions.WebP.Source = nil, source
		e.doc.ExtensionsUsed, e.doc.ExtensionsRequired = []string{webpExtension}, []string{webpExtension}
	}
	return push(&e.doc.Textures, out)
}
