package gltf

import (
	"fmt"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/skin"
)

// assets are the blobs of a model's scene. Making them is all of baking that can fail.
type assets struct {
	models    map[*Mesh][]skin.Model // one for each primitive
	skins     map[*Skin]blob.Ref[skin.Skin]
	materials map[*Material]blob.Ref[skin.Material]
	textures  map[*Texture]blob.Ref[skin.Texture]
	clips     []Clip
	animated  []int // the node of each of the clips' targets
	pool      blob.Pool
}

func newAssets(m *Model) (*assets, error) {
	a := &assets{
		models:    map[*Mesh][]skin.Model{},
		skins:     map[*Skin]blob.Ref[skin.Skin]{},
		materials: map[*Material]blob.Ref[skin.Material]{},
		textures:  map[*Texture]blob.Ref[skin.Texture]{},
	}
	for n := range m.Walk() {
		node := &m.Nodes[n]
		if node.Mesh == nil {
			continue
		}
		err := a.addMesh(node.Mesh)
		if err == nil && node.Skin != nil {
			err = a.addSkin(m, node.Skin)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place("nodes", n, node.Name), err)
		}
	}
	return a, a.addClips(m)
}

func (a *assets) addMesh(mesh *Mesh) error {
	for i := len(a.models[mesh]); i < len(mesh.Primitives); i++ {
		model, err := a.model(&mesh.Primitives[i])
		if err != nil {
			return fmt.Errorf("its mesh's primitives[%d]: %w", i, err)
		}
		a.models[mesh] = append(a.models[mesh], model)
	}
	return nil
}

func (a *assets) model(p *Primitive) (m skin.Model, err error) {
	data := p.MeshData
	data.Flat = p.isFlat()
	if m.Mesh, err = pooled(a, skin.NewMesh, data); err != nil || p.Material == nil {
		return m, err
	}
	material, texture := p.Material, p.Material.Texture
	if a.materials[material].IsZero() {
		a.materials[material], err = pooled(a, skin.NewMaterial, material.MaterialData)
	}
	if err == nil && texture != nil && a.textures[texture].IsZero() {
		a.textures[texture], err = pooled(a, skin.NewTexture, texture.TextureData)
	}
	m.Material, m.Texture = a.materials[material], a.textures[texture]
	return m, err
}

func (a *assets) addSkin(m *Model, s *Skin) (err error) {
	if a.skins[s].IsZero() {
		names := mapped(s.Joints, func(n int) string { return nodeName(m, n) })
		a.skins[s], err = pooled(a, skin.NewSkin, skin.SkinData{InverseBind: s.InverseBind, Names: names})
	}
	return err
}

// addClips numbers the animated nodes of the scene in the order of their entities,
// so that writing a pose goes forwards through memory.
func (a *assets) addClips(m *Model) error {
	moves := make([]bool, len(m.Nodes))
	for _, data := range m.Animations {
		for _, c := range data.Channels {
			moves[c.Target] = true
		}
	}
	targets := map[int]int{}
	for n := range m.Walk() {
		if moves[n] {
			targets[n] = len(a.animated)
			a.animated = append(a.animated, n)
		}
	}
	for i, source := range m.Animations {
		data := anim.ClipData{Name: source.Name, Duration: source.Duration}
		for _, c := range source.Channels {
			if target, inScene := targets[c.Target]; inScene {
				c.Target = target
				data.Channels = append(data.Channels, c)
			}
		}
		clip, err := pooled(a, anim.NewClip, data)
		if err != nil {
			return fmt.Errorf("%s: %w", place("animations", i, data.Name), err)
		}
		a.clips = append(a.clips, Clip{Clip: clip})
	}
	return nil
}

// pooled builds a blob, and returns an equal one if the model has one already.
func pooled[Data, T any](a *assets, build func(Data) (blob.Ref[T], error), data Data) (blob.Ref[T], error) {
	r, err := build(data)
	return blob.Share(&a.pool, r), err
}
