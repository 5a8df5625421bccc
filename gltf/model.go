package gltf

import (
	"image"
	"iter"
	"slices"

	"github.com/weft/weft/geom"
)

// A Model is one scene with its animations. Nodes are referred to by index, and
// all else by pointer, so that nodes can share a mesh and meshes a material.
type Model struct {
	Nodes      []Node // all of the file's, in its order
	Roots      []int  // the nodes at the top of the scene
	Animations []Animation
	Warnings   []string // what the reader left out or mended
}

// A Node is a place in the hierarchy. It has at most one parent.
type Node struct {
	Name     string
	Local    geom.TRS // relative to the parent, at rest
	Children []int
	Mesh     *Mesh // or nil
	Skin     *Skin // or nil; it moves those of the mesh's primitives that have Influences
}

// A Mesh is the geometry of a node, in one part for each material.
type Mesh struct {
	Name       string
	Primitives []Primitive // in the file's order
}

// A Primitive is a list of triangles. Each per-vertex slice is nil or as long as Positions.
type Primitive struct {
	Positions  []geom.Vec3 // in the file's order
	Normals    []geom.Vec3
	UVs        []geom.Vec2  // for the material's texture, with (0, 0) at its top left
	Colors     []geom.Vec4  // linear RGBA, which multiplies the material's colour
	Influences []Influences // four joints a vertex in each, strongest first
	Indices    []uint32     // three a triangle, counter-clockwise; none for points and lines
	Material   *Material    // or nil for plain white
}

// Influences give each vertex four of the joints that move it. Over all of a
// primitive's Influences, the weights of a vertex sum to 1.
type Influences struct {
	Joints  [][4]uint16 // indices into Skin.Joints
	Weights [][4]float32
}

// A Skin binds a mesh to nodes. The transform of the mesh's own node then plays no part.
type Skin struct {
	Name        string
	Joints      []int       // nodes
	InverseBind []geom.Mat4 // for each joint, from the mesh's space to the joint's
}

// A Material describes a surface.
type Material struct {
	Name                string
	BaseColor           geom.Vec4 // linear RGBA
	Texture             *Texture  // or nil; it multiplies BaseColor
	Metallic, Roughness float32
	Alpha               AlphaMode
	AlphaCutoff         float32 // for AlphaMask
	DoubleSided         bool
}

// An AlphaMode says what the alpha of a material's colour does.
type AlphaMode uint8

// The alpha modes.
const (
	AlphaOpaque AlphaMode = iota // nothing
	AlphaMask                    // hides the surface where it is below the cutoff
	AlphaBlend                   // mixes the surface with what is behind it
)

// A Texture is an sRGB image and the way to sample it.
type Texture struct {
	Image        *image.NRGBA
	File         []byte // the PNG or JPEG of Image, or nil; WriteGLB prefers it
	WrapU, WrapV Wrap
	Nearest      bool // magnify without smoothing
}

// A Wrap says what lies beyond the edge of a texture.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// An Animation moves nodes over time.
type Animation struct {
	Name     string
	Duration float32 // the time of the last key, in seconds
	Channels []Channel
}

// A Channel gives one property of one node at key times.
type Channel struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	Times         []float32   // in seconds, increasing
	Values        []geom.Vec4 // one a key, or for CubicSpline three: in-tangent, value, out-tangent
}

// A Property is a part of a node's transform. Only a Rotation uses a value's W.
type Property uint8

// The properties.
const (
	Translation Property = iota
	Rotation
	Scale
)

// An Interpolation says how a channel goes from key to key.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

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
