package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

type textureSlot struct {
	name string
	use  **docTextureUse
}

// maps lists a material's textures by their [skin.MapKind].
func (m *docMaterial) maps() [skin.MapKinds]textureSlot {
	return [...]textureSlot{
		skin.NormalMap:            {"normalTexture", &m.NormalTexture},
		skin.MetallicRoughnessMap: {"metallicRoughnessTexture", &m.PBR.MetallicRoughnessTexture},
		skin.OcclusionMap:         {"occlusionTexture", &m.OcclusionTexture},
		skin.EmissiveMap:          {"emissiveTexture", &m.EmissiveTexture},
	}
}

// slots lists all of a material's textures.
func (m *docMaterial) slots() []textureSlot {
	maps := m.maps()
	return append(maps[:], textureSlot{"baseColorTexture", &m.PBR.BaseColorTexture})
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
		Emissive:     saturate(toVec3(src.EmissiveFactor[:]).Vec4(1)).Vec3(),
		Texture:      d.texture(src.PBR.BaseColorTexture, true),
	}
	if m.Alpha == skin.Mask {
		m.AlphaCutoff = max(valueOr(src.AlphaCutoff, 0.5), 0)
	}
	for kind, slot := range src.maps() {
		m.Maps[kind] = d.texture(*slot.use, false)
	}
	if m.Maps[skin.NormalMap] != nil {
		m.NormalScale = valueOr(src.NormalTexture.Scale, 1)
	}
	if m.Maps[skin.OcclusionMap] != nil {
		m.OcclusionStrength = clamp01(valueOr(src.OcclusionTexture.Strength, 1))
	}
	d.leaveOutExtras(src.Extras, where)
	return m, nil
}

// A uvMapping says which coordinates a texture uses, and how it moves them.
type uvMapping struct {
	set           integer
	moved         bool
	offset, scale [2]float32
	rotation      float32
}

func (u *docTextureUse) mapping() uvMapping {
	switch {
	case u == nil:
		return uvMapping{}
	case u.Extensions.Transform == nil:
		return uvMapping{set: u.TexCoord}
	}
	t := u.Extensions.Transform
	return uvMapping{valueOr(t.TexCoord, u.TexCoord), true, t.Offset, valueOr(t.Scale, [2]float32{1, 1}), t.Rotation}
}

// apply scales, turns and then offsets one coordinate pair.
func (m uvMapping) apply(uv []float32) geom.Vec2 {
	if !m.moved {
		return toVec2(uv)
	}
	sin, cos := geom.SinCos(m.rotation)
	u := geom.Vec2{X: cos, Y: -sin}.Scale(uv[0] * m.scale[0])
	v := geom.Vec2{X: sin, Y: cos}.Scale(uv[1] * m.scale[1])
	return u.Add(v).Add(toVec2(m.offset[:]))
}

func valueOr[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
