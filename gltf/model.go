package gltf

import (
	"encoding/json"
	"iter"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// A Model is one scene with its animations. Nodes are referred to by index, and
// all else by pointer, so that nodes can share a mesh and meshes a material.
type Model struct {
	Nodes      []Node          // all of the file's, in its order, and then one for each instance
	Roots      []int           // the nodes at the top of the scene
	Animations []anim.ClipData // the Target of a channel is a node
	Warnings   []string        // what the reader left out or mended
}

// A Node is a place in the hierarchy. It has at most one parent.
type Node struct {
	Name     string
	Local    geom.TRS // relative to the parent, at rest
	Children []int
	Mesh     *Mesh // or nil
	Skin     *Skin // or nil; it moves those of the mesh's primitives that have Influences

	Weights []float32       // of the mesh's morph targets, at rest; those that are missing are 0
	Extras  json.RawMessage // the author's own data, or nil
}

// A Mesh is the geometry of a node, in one part for each material.
type Mesh struct {
	Name       string
	Primitives []Primitive // in the file's order
}

// A Primitive is triangles with one material. As read from a file, its vertices are
// in the file's order, its UVs are those of the material's texture, and its weights
// are normalised, strongest first. Points and lines have vertices but no Indices.
// One with no Normals is baked as Flat, and a Flat one is written without them.
type Primitive struct {
	skin.MeshData
	Material *Material // or nil for plain white

	Targets []skin.MorphTarget

	// These have one element a vertex. With any other number they count as absent, so a
	// program that replaces the MeshData need not know of them.
	Tangents []geom.Vec4                // W is the handedness
	MapUVs   [skin.MapKinds][]geom.Vec2 // for each of the material's Maps that does not use UVs
}

// fitting returns values if p has a vertex for each, and otherwise nil.
func fitting[T any](values []T, p *Primitive) []T {
	if len(values) == 0 || len(values) != len(p.Positions) {
		return nil
	}
	return values
}

// isFlat follows the format, in which leaving out the normals asks for flat ones.
func (p *Primitive) isFlat() bool { return p.Flat || len(p.Normals) == 0 }

// A Skin binds a mesh to nodes. The transform of the mesh's own node then plays no part.
type Skin struct {
	Name        string
	Joints      []int       // nodes
	InverseBind []geom.Mat4 // for each joint, from the mesh's space to the joint's
}

// A Material describes a surface.
type Material struct {
	skin.MaterialData
	Texture *Texture // or nil; it multiplies BaseColor

	// These become a [skin.Surface], and mean what they do there.
	Metallic, Roughness            float32
	Maps                           [skin.MapKinds]*Texture // or nil; as read from a file, they have a File but no Image
	Emissive                       geom.Vec3
	NormalScale, OcclusionStrength float32
}

// A Texture is an image and the way to sample it.
type Texture struct {
	skin.TextureData
	File []byte // the PNG, JPEG or WebP of Image, or nil; WriteGLB prefers it
}

// Walk yields each node of the scene with its parent, or with -1 if it is a root:
// depth first, parents before children. The model must pass [Model.Validate].
func (m *Model) Walk() iter.Seq2[int, int] {
	return func(yield func(node, parent int) bool) {
		type visit struct{ node, parent int }
		var stack []visit
		push := func(nodes []int, parent int) {
			for _, n := range slices.Backward(nodes) {
				stack = append(stack, visit{n, parent})
			}
		}
		for push(m.Roots, -1); len(stack) > 0; {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(v.node, v.parent) {
				return
			}
			push(m.Nodes[v.node].Children, v.node)
		}
	}
}

// RestPose returns each node's local-to-world matrix when nothing is animated.
// Nodes outside the scene get the zero matrix.
func (m *Model) RestPose() []geom.Mat4 {
	world := make([]geom.Mat4, len(m.Nodes))
	for n, parent := range m.Walk() {
		world[n] = m.Nodes[n].Local.Mat4()
		if parent >= 0 {
			world[n] = world[parent].Mul(world[n])
		}
	}
	return world
}
