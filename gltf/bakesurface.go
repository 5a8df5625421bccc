package gltf

import (
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// texture returns the blob of a base colour texture.
func (a *assets) texture(t *Texture) (_ blob.Ref[skin.Texture], err error) {
	key := t.identity()
	if a.textures[key].IsZero() {
		a.textures[key], err = pooled(a, newTexture, t)
	}
	return a.textures[key], err
}

// identity is equal for textures that sample one image alike, as those of an atlas do.
func (t *Texture) identity() any {
	if reflect.ValueOf(t.Image).Comparable() {
		return t.TextureData
	}
	return t
}

// newTexture makes the blob from the file, so that scenes store that, if the file is still
// that of the image. Only decoding it can tell, since a program may have edited either.
func newTexture(t *Texture) (blob.Ref[skin.Texture], error) {
	pixels, err := skin.NewTexture(t.TextureData)
	if err != nil {
		return pixels, err
	}
	file, err := skin.NewTextureFile(t.File, t.TextureData)
	if err == nil && file.Get().Width == pixels.Get().Width && file.Get().Height == pixels.Get().Height {
		if decoded, err := skin.DecodeTexture(file); err == nil && decoded.Hash() == pixels.Hash() {
			return decoded, nil
		}
	}
	return pixels, nil
}

// surface returns nil for a primitive that has no tangents, no maps and no glow.
func (a *assets) surface(p *Primitive) (_ *skin.Surface, err error) {
	m := valueOr(p.Material, Material{Metallic: 1, Roughness: 1})
	tangents := fitting(p.Tangents, p)
	if tangents == nil && m.Maps == [skin.MapKinds]*Texture{} && m.Emissive == (geom.Vec3{}) {
		return nil, nil
	}
	s := &skin.Surface{
		Metallic: m.Metallic, Roughness: m.Roughness, Emissive: m.Emissive,
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength,
	}
	s.Tangents, err = pooled(a, newArray, tangents)
	if err != nil {
		return nil, err
	}
	for kind, t := range m.Maps {
		if t == nil {
			continue
		}
		if a.files[t].IsZero() {
			a.files[t], err = pooled(a, newTextureFile, t)
			if err != nil {
				return nil, err
			}
		}
		s.Maps[kind].Texture = a.files[t]
		s.Maps[kind].UVs, err = pooled(a, newArray, fitting(p.MapUVs[kind], p))
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func newTextureFile(t *Texture) (blob.Ref[skin.TextureFile], error) {
	file, err := t.encoded()
	if err != nil {
		return blob.Ref[skin.TextureFile]{}, err
	}
	return skin.NewTextureFile(file, t.TextureData)
}

// newArray returns the zero Ref for no values.
func newArray[T any](values []T) (blob.Ref[blob.Array[T]], error) {
	if values == nil {
		return blob.Ref[blob.Array[T]]{}, nil
	}
	var b blob.Builder
	return blob.Build(&b, blob.NewArray(&b, values))
}
