package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// What a GPU will use a buffer view for.
const (
	noTarget     = 0
	vertexTarget = 34962
	indexTarget  = 34963
)

// A meshPart is what one node of a file can show of a mesh: the format does not
// let skinned and rigid primitives share a node.
type meshPart struct {
	mesh *Mesh
	kind partKind
}

type partKind uint8

const (
	allAsRigid partKind = iota
	skinnedOnly
	rigidOnly
)

// mesh returns nil if the part has no triangles.
func (e *encoder) mesh(part meshPart) *integer {
	targets := part.mesh.morphCount().targets
	out := docMesh{Name: part.mesh.Name, Extras: e.namesOf(part.mesh, targets)}
	for _, p := range part.mesh.Primitives {
		if part.kind == allAsRigid {
			p.Influences = nil
		}
		if len(p.Indices) > 0 && (part.kind == skinnedOnly) == (len(p.Influences) > 0) {
			out.Primitives = append(out.Primitives, e.primitive(p, targets))
		}
	}
	if len(out.Primitives) == 0 {
		return nil
	}
	return push(&e.doc.Meshes, out)
}

func (e *encoder) primitive(p Primitive, targets int) docPrimitive {
	positions := accessor(e, p.Positions, 3, float32Type, vertexTarget)
	e.doc.Accessors[*positions].bound(geom.BoxOf(p.Positions...))

	attributes := map[string]integer{"POSITION": *positions}
	if !p.isFlat() {
		attributes["NORMAL"] = *accessor(e, mapped(p.Normals, unitNormal), 3, float32Type, vertexTarget)
		if tangents := fitting(p.Tangents, &p); tangents != nil {
			attributes["TANGENT"] = *accessor(e, mapped(tangents, unitTangent), 4, float32Type, vertexTarget)
		}
	}
	material := e.uvs(p, attributes)
	if p.Colors != nil {
		attributes["COLOR_0"] = *accessor(e, mapped(p.Colors, saturate), 4, float32Type, vertexTarget)
	}
	e.influences(p, attributes)

	out := docPrimitive{Attributes: attributes, Material: shared(e.materials, material, e.material), Targets: e.targets(p, targets, attributes)}
	if len(p.Positions) <= math.MaxUint16 { // the largest index of a type is reserved
		out.Indices = accessor(e, mapped(p.Indices, func(i uint32) uint16 { return uint16(i) }), 1, uint16Type, indexTarget)
	} else {
		out.Indices = accessor(e, p.Indices, 1, uint32Type, indexTarget)
	}
	return out
}

func (a *docAccessor) bound(box geom.Box) {
	a.Min = []float64{float64(box.Min.X), float64(box.Min.Y), float64(box.Min.Z)}
	a.Max = []float64{float64(box.Max.X), float64(box.Max.Y), float64(box.Max.Z)}
}

// uvs adds each distinct set of coordinates that p has or its material needs.
func (e *encoder) uvs(p Primitive, attributes map[string]integer) materialUse {
	use, m := materialUse{Material: p.Material}, valueOr(p.Material, Material{})
	if p.UVs == nil && m.Texture == nil && m.Maps == [skin.MapKinds]*Texture{} {
		return use
	}
	sets := [][]geom.Vec2{resized(p.UVs, len(p.Positions))}
	for kind, uvs := range p.MapUVs {
		if m.Maps[kind] == nil || fitting(uvs, &p) == nil {
			continue
		}
		set := slices.IndexFunc(sets, func(known []geom.Vec2) bool { return slices.Equal(known, uvs) })
		if set < 0 {
			set = len(sets)
			sets = append(sets, uvs)
		}
		use.sets[kind] = integer(set)
	}
	for set, uvs := range sets {
		attributes[fmt.Sprint("TEXCOORD_", set)] = *accessor(e, uvs, 2, float32Type, vertexTarget)
	}
	return use
}

// influences adds as many sets of four joints and weights as p needs.
func (e *encoder) influences(p Primitive, attributes map[string]integer) {
	all, perVertex := slices.Clone(p.Influences), p.influencesPerVertex()
	normalize(all, perVertex)
	for first := 0; first < perVertex; first += 4 {
		joints, weights := make([][4]uint16, len(p.Positions)), make([][4]float32, len(p.Positions))
		for v := range p.Positions {
			for k, x := range all[v*perVertex:][first:min(first+4, perVertex)] {
				joints[v][k], weights[v][k] = uint16(x.Joint), x.Weight
			}
		}
		attributes[fmt.Sprint("JOINTS_", first/4)] = *accessor(e, joints, 4, uint16Type, vertexTarget)
		attributes[fmt.Sprint("WEIGHTS_", first/4)] = *accessor(e, weights, 4, float32Type, vertexTarget)
	}
}

// unitNormal returns n at length 1, which the format demands even of a zero normal.
func unitNormal(n geom.Vec3) geom.Vec3 {
	for _, candidate := range [...]geom.Vec3{n, n.Normalize()} {
		if geom.Abs(candidate.Dot(candidate)-1) < 1e-5 {
			return candidate
		}
	}
	return geom.V3(0, 1, 0)
}

func unitTangent(t geom.Vec4) geom.Vec4 {
	return unitNormal(t.Vec3()).Vec4(float32(math.Copysign(1, float64(t.W))))
}

// accessor stores values, as elements of width components, in a buffer view of their own.
func accessor[T any](e *encoder, values []T, width int, c component, target integer) *integer {
	data := e.bytesOf(values)
	count := integer(len(data)/width) / componentSizes[c]
	return push(&e.doc.Accessors, docAccessor{BufferView: e.view(data, target), ComponentType: c, Count: count, Type: typeNames[width]})
}

func (e *encoder) bytesOf(values any) []byte {
	data, err := binary.Append(nil, le, values)
	if err != nil {
		e.err = err
	}
	return data
}

func (e *encoder) view(data []byte, target integer) *integer {
	v := docBufferView{Buffer: new(integer), ByteOffset: integer(len(e.bin)), ByteLength: integer(len(data)), Target: target}
	e.bin = append(e.bin, data...)
	e.bin = append(e.bin, make([]byte, -len(data)&3)...)
	return push(&e.doc.BufferViews, v)
}

func mapped[A, B any](values []A, f func(A) B) []B {
	out := make([]B, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}
