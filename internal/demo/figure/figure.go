// Package figure generates the demo's character: a rigged human with a walk cycle, and
// further animations for it.
//
// It is in metres, stands on y = 0 and faces +z, so its left is +x. At rest its
// arms are spread and no bone is rotated, so a bone's axes are the model's. Every
// bit of it is the same on every platform.
package figure

import (
	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
)

// Height is that of the standing figure.
const Height = 1.79

// New returns the figure. Its first nodes are the bones, in the order of the [Bone]
// constants, which is also the order of the skin's joints. The last node has the
// body, a single primitive with vertex colours.
func New() *gltf.Model {
	m := &gltf.Model{Roots: []int{int(Hips), int(Bones)}, Animations: []anim.ClipData{walk()}}
	skin := &gltf.Skin{Name: "skeleton"}
	for b := range Bones {
		m.Nodes = append(m.Nodes, gltf.Node{Name: b.String(), Local: geom.At(b.offset())})
		if b != Hips {
			parent := &m.Nodes[b.Parent()]
			parent.Children = append(parent.Children, int(b))
		}
		skin.Joints = append(skin.Joints, int(b))
		skin.InverseBind = append(skin.InverseBind, geom.Translate(b.Rest().Neg()))
	}
	surface := body().subdivide().primitive()
	surface.Material = &gltf.Material{Roughness: 0.8}
	surface.Material.Name = "body"
	surface.Material.BaseColor = geom.V3(1, 1, 1).Vec4(1)
	mesh := &gltf.Mesh{Name: "body", Primitives: []gltf.Primitive{surface}}
	m.Nodes = append(m.Nodes, gltf.Node{Name: "body", Local: geom.IdentityTRS(), Mesh: mesh, Skin: skin})
	return m
}
