package gltf

import (
	"fmt"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/skin"
)

// assets are the blobs of a model's scene. Making them is all of baking that can fail.
type assets struct {
	parts     map[*Mesh][]part // one for each primitive
	skins     map[*Skin]blob.Ref[skin.Skin]
	materials map[*Material]blob.Ref[skin.Material]
	textures  map[any]blob.Ref[skin.Texture] // by Texture.identity
	files     map[*Texture]blob.Ref[skin.TextureFile]
	clips     []Clip
	animated  []Source // each of the clips' targets
	pool      blob.Pool
}

// wholeNode is the Primitive of a Source that stands for the node itself.
const wholeNode = -1

// A part is the blobs of a primitive.
type part struct {
	model   skin.Model
	morph   blob.Ref[skin.Morph] // or zero
	surface *skin.Surface        // or nil
}

// components adds a part to the components of the entity that shows it.
func (p part) components(node *Node, components ...any) []any {
	components = append(components, p.model)
	if p.surface != nil {
		components = append(components, *p.surface)
	}
	if n := p.morph.Get().Len(); n > 0 {
		weights := mapped(resized(node.Weights, n), func(w float32) skin.MorphWeight { return skin.MorphWeight{Weight: w} })
		components = append(components, skin.Morphed{Morph: p.morph}, weights)
	}
	return components
}

func newAssets(m *Model) (*assets, error) {
	a := &assets{
		parts:     map[*Mesh][]part{},
		skins:     map[*Skin]blob.Ref[skin.Skin]{},
		materials: map[*Material]blob.Ref[skin.Material]{},
		textures:  map[any]blob.Ref[skin.Texture]{},
		files:     map[*Texture]blob.Ref[skin.TextureFile]{},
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
	for i := len(a.parts[mesh]); i < len(mesh.Primitives); i++ {
		p, err := a.part(&mesh.Primitives[i])
		if err != nil {
			return fmt.Errorf("its mesh's primitives[%d]: %w", i, err)
		}
		a.parts[mesh] = append(a.parts[mesh], p)
	}
	return nil
}

func (a *assets) part(p *Primitive) (out part, err error) {
	out.model, err = a.model(p)
	if err != nil {
		return out, err
	}
	out.surface, err = a.surface(p)
	if err != nil || len(p.Targets) == 0 {
		return out, err
	}
	morph, err := skin.NewMorph(len(p.Positions), p.Targets)
	out.morph = blob.Share(&a.pool, morph)
	return out, err
}

func (a *assets) model(p *Primitive) (m skin.Model, err error) {
	data := p.MeshData
	data.Flat = p.isFlat()
	m.Mesh, err = pooled(a, skin.NewMesh, data)
	if err != nil || p.Material == nil {
		return m, err
	}
	material := p.Material
	if a.materials[material].IsZero() {
		a.materials[material], err = pooled(a, skin.NewMaterial, material.MaterialData)
	}
	m.Material = a.materials[material]
	if err == nil && material.Texture != nil {
		m.Texture, err = a.texture(material.Texture)
	}
	return m, err
}

func (a *assets) addSkin(m *Model, s *Skin) (err error) {
	if a.skins[s].IsZero() {
		names := mapped(s.Joints, func(n int) string { return nodeName(m, n) })
		a.skins[s], err = pooled(a, skin.NewSkin, skin.SkinData{InverseBind: s.InverseBind, Names: names})
	}
	return err
}

// addClips numbers what is animated in the order of its entities, so that writing a pose
// goes forwards through memory. Morph weights are on the entities of a node's primitives.
func (a *assets) addClips(m *Model) error {
	moves, morphs := make([]bool, len(m.Nodes)), make([]bool, len(m.Nodes))
	for _, data := range m.Animations {
		for _, c := range data.Channels {
			if c.Path == anim.Weights {
				morphs[c.Target] = true
			} else {
				moves[c.Target] = true
			}
		}
	}
	ofTransform, ofWeights := map[int][]int{}, map[int][]int{} // each node's targets
	for n := range m.Walk() {
		if moves[n] {
			ofTransform[n] = []int{len(a.animated)}
			a.animated = append(a.animated, Source{int32(n), wholeNode})
		}
	}
	for n := range m.Walk() {
		for i, p := range a.parts[m.Nodes[n].Mesh] {
			if morphs[n] && !p.morph.IsZero() {
				ofWeights[n] = append(ofWeights[n], len(a.animated))
				a.animated = append(a.animated, Source{int32(n), int32(i)})
			}
		}
	}
	for i, source := range m.Animations {
		data := anim.ClipData{Name: source.Name, Duration: source.Duration}
		for _, c := range source.Channels {
			targets := ofTransform[c.Target]
			if c.Path == anim.Weights {
				targets = ofWeights[c.Target]
			}
			for _, c.Target = range targets {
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
