package gltf

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// WriteGLB writes m as one binary glTF 2.0 file. Nodes keep their indices.
//
// The format has no room for a primitive without triangles or an animation without
// channels, so these are left out. It needs a node above joints that have no common
// root, and a separate node for the rigid primitives of a skinned mesh, so these
// are added at the end.
func WriteGLB(w io.Writer, m *Model) error {
	if err := m.Validate(); err != nil {
		return err
	}
	e := encoder{
		doc:       document{Asset: docAsset{Version: "2.0", Generator: "Weft"}},
		meshes:    map[meshPart]*integer{},
		skins:     map[*Skin]*integer{},
		shownBy:   map[int][]integer{},
		materials: map[materialUse]*integer{},
		images:    map[string]*integer{},
		textures:  map[*Texture]*integer{},
	}
	e.nodes(m)
	e.scene(m)
	for _, a := range m.Animations {
		e.animation(a)
	}
	if len(e.bin) > 0 {
		e.doc.Buffers = []docBuffer{{ByteLength: integer(len(e.bin))}}
	}
	var text []byte
	if e.err == nil {
		text, e.err = json.Marshal(&e.doc)
	}
	if e.err == nil {
		e.err = joinGLB(w, text, e.bin)
	}
	if e.err != nil {
		return fmt.Errorf("gltf: %w", e.err)
	}
	return nil
}

// An encoder turns a Model into a document and one buffer, each shared thing once.
type encoder struct {
	doc       document
	bin       []byte
	meshes    map[meshPart]*integer
	skins     map[*Skin]*integer
	materials map[materialUse]*integer
	shownBy   map[int][]integer   // for a node with a mesh, those of the file that have its parts
	images    map[string]*integer // by content
	textures  map[*Texture]*integer
	err       error
}

// push appends v to a list of the document and returns its index.
func push[T any](l *[]T, v T) *integer {
	*l = append(*l, v)
	return new(integer(len(*l) - 1))
}

// shared returns the index of key, for which it calls write the first time.
func shared[K comparable](indices map[K]*integer, key K, write func(K) *integer) *integer {
	if _, ok := indices[key]; !ok {
		indices[key] = write(key)
	}
	return indices[key]
}

func (e *encoder) nodes(m *Model) {
	e.doc.Nodes = make([]docNode, len(m.Nodes))
	for i, n := range m.Nodes {
		out := docNode{Name: n.Name, Children: convert[integer](n.Children), Extras: compact(n.Extras)}
		if t := n.Local.Translation; t != (geom.Vec3{}) {
			out.Translation = []float32{t.X, t.Y, t.Z}
		}
		if q := unit(geom.Vec4(n.Local.Rotation)); geom.Quat(q) != geom.IdentityQuat() {
			out.Rotation = []float32{clampUnit(q.X), clampUnit(q.Y), clampUnit(q.Z), clampUnit(q.W)}
		}
		if s := n.Local.Scale; s != geom.V3(1, 1, 1) {
			out.Scale = []float32{s.X, s.Y, s.Z}
		}
		switch {
		case n.Mesh == nil:
		case n.Skin == nil:
			out.Mesh = shared(e.meshes, meshPart{n.Mesh, allAsRigid}, e.mesh)
		default:
			skinned := shared(e.meshes, meshPart{n.Mesh, skinnedOnly}, e.mesh)
			out.Mesh = shared(e.meshes, meshPart{n.Mesh, rigidOnly}, e.mesh)
			if skinned == nil {
				break
			}
			if out.Mesh != nil {
				child := *push(&e.doc.Nodes, docNode{Mesh: out.Mesh})
				out.Children = append(out.Children, child)
				e.shownBy[i] = []integer{child}
			}
			out.Mesh, out.Skin = skinned, shared(e.skins, n.Skin, e.skin)
		}
		e.doc.Nodes[i] = out
		if out.Mesh != nil {
			e.shownBy[i] = append(e.shownBy[i], integer(i))
		}
		for _, node := range e.shownBy[i] {
			e.weigh(node, n.Weights)
		}
	}
}

func clampUnit(x float32) float32 { return min(max(x, -1), 1) }

func (e *encoder) scene(m *Model) {
	tree := map[int]int{} // the root above each node of the scene
	for n, parent := range m.Walk() {
		tree[n] = n
		if parent >= 0 {
			tree[n] = tree[parent]
		}
	}
	roots := convert[integer](m.Roots)
	for s := range e.skins {
		if slices.ContainsFunc(s.Joints, func(j int) bool { return tree[j] != tree[s.Joints[0]] }) {
			roots = []integer{*push(&e.doc.Nodes, docNode{Children: roots})}
			break
		}
	}
	e.doc.Scene = push(&e.doc.Scenes, docScene{Nodes: roots})
}

func (e *encoder) skin(s *Skin) *integer {
	matrices := make([]geom.Mat4, len(s.InverseBind))
	for i, m := range s.InverseBind {
		matrices[i] = affine(m)
	}
	return push(&e.doc.Skins, docSkin{
		Name:                s.Name,
		Joints:              convert[integer](s.Joints),
		InverseBindMatrices: accessor(e, matrices, 16, float32Type, noTarget),
	})
}

func (e *encoder) animation(a anim.ClipData) {
	out := docAnimation{Name: a.Name}
	for _, c := range a.Channels {
		c.Times, c.Values = slices.Clone(c.Times), slices.Clone(c.Values)
		tidy(&c)
		nodes, width := []integer{integer(c.Target)}, valueWidth(c)
		if c.Path == anim.Weights {
			nodes = e.shownBy[c.Target]
			if len(nodes) == 0 || e.targetsOf(nodes[0]) == 0 {
				continue
			}
			c.Values = resizedKeys(c.Values, width, e.targetsOf(nodes[0]))
			width = 1
		}
		ch := docChannel{Sampler: push(&out.Samplers, e.keys(c, width))}
		for _, node := range nodes {
			ch.Target.Node, ch.Target.Path = &node, pathNames[c.Path]
			out.Channels = append(out.Channels, ch)
		}
	}
	if len(out.Channels) > 0 {
		push(&e.doc.Animations, out)
	}
}

// keys writes the times of c, which it may alter, and its values as elements of some width.
func (e *encoder) keys(c anim.Channel, width int) docKeys {
	// The format forbids two keys at one time. A jump survives if the second moves to the next float32.
	for i := 1; i < len(c.Times); i++ {
		c.Times[i] = max(c.Times[i], math.Nextafter32(c.Times[i-1], math.MaxFloat32))
	}
	keys := docKeys{Input: accessor(e, c.Times, 1, float32Type, noTarget), Interpolation: interpolationNames[c.Interpolation]}
	input := &e.doc.Accessors[*keys.Input]
	input.Min, input.Max = []float64{float64(c.Times[0])}, []float64{float64(c.Times[len(c.Times)-1])}
	keys.Output = accessor(e, c.Values, width, float32Type, noTarget)
	return keys
}
