package skin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// maxJoints is the most that glTF can index.
const maxJoints = 1 << 16

// MeshData is a mesh with one material, as it is authored.
type MeshData struct {
	Positions []geom.Vec3
	Normals   []geom.Vec3 // optional: computed from the triangles if absent
	UVs       []geom.Vec2 // optional
	Colors    []geom.Vec4 // optional: linear RGBA
	Indices   []uint32    // three a triangle, counter-clockwise; there may be none

	// Influences has the same number for every vertex, vertex by vertex, or none for a
	// rigid mesh. Weights need not sum to 1. A vertex whose weights are all zero follows
	// its first joint.
	Influences []geom.Influence

	// Flat asks a renderer to light each triangle by its own normal. Normals then serves
	// only what needs one direction for a vertex, such as finding hidden surfaces.
	Flat bool
}

// A Mesh is triangles with one material. [NewMesh] makes one, and [blob.Slice] reads
// its arrays.
type Mesh struct {
	Positions blob.Array[geom.Vec3]
	Normals   blob.Array[geom.Vec3] // one a vertex
	UVs       blob.Array[geom.Vec2] // one a vertex, or none
	Colors    blob.Array[geom.Vec4] // one a vertex, or none
	Indices   blob.Array[uint32]

	// Influences has [Mesh.InfluencesPerVertex] for each vertex. They are in order of
	// falling weight and sum to 1.
	Influences blob.Array[geom.Influence]

	// JointBounds has the box around the positions that each joint influences. Its length
	// is the number of joints that the mesh needs of a [Skin].
	JointBounds blob.Array[geom.Box]

	Bounds geom.Box // around Positions
	Flat   bool     // as in [MeshData]
}

// InfluencesPerVertex returns 0 for a rigid mesh.
func (m *Mesh) InfluencesPerVertex() int { return m.Influences.Len() / max(m.Positions.Len(), 1) }

// NewMesh checks data and makes a blob of it. It keeps none of the slices.
func NewMesh(data MeshData) (blob.Ref[Mesh], error) {
	if err := data.validate(maxJoints); err != nil {
		return blob.Ref[Mesh]{}, fmt.Errorf("skin: mesh: %w", err)
	}
	if len(data.Normals) == 0 {
		data.Normals = smoothNormals(data.Positions, data.Indices)
	}
	data.Influences = normalize(data.Influences, len(data.Positions))
	var b blob.Builder
	return blob.Build(&b, Mesh{
		Positions:   blob.NewArray(&b, data.Positions),
		Normals:     blob.NewArray(&b, data.Normals),
		UVs:         blob.NewArray(&b, data.UVs),
		Colors:      blob.NewArray(&b, data.Colors),
		Indices:     blob.NewArray(&b, data.Indices),
		Influences:  blob.NewArray(&b, data.Influences),
		JointBounds: blob.NewArray(&b, jointBounds(data.Positions, data.Influences)),
		Bounds:      geom.BoxOf(data.Positions...),
		Flat:        data.Flat,
	})
}

// Data returns all the arrays of a mesh, or nothing for the zero Ref. They are the blob's
// own memory: the caller must not write to them.
func Data(mesh blob.Ref[Mesh]) MeshData {
	m := mesh.Get()
	if m == nil {
		return MeshData{}
	}
	return MeshData{
		Positions:  blob.Slice(mesh, m.Positions),
		Normals:    blob.Slice(mesh, m.Normals),
		UVs:        blob.Slice(mesh, m.UVs),
		Colors:     blob.Slice(mesh, m.Colors),
		Indices:    blob.Slice(mesh, m.Indices),
		Influences: blob.Slice(mesh, m.Influences),
		Flat:       m.Flat,
	}
}

// Validate checks everything that skinning and drawing rely on. Package blob calls it
// when a mesh is built or loaded.
func (m *Mesh) Validate(r blob.Ref[Mesh]) error {
	if m.Normals.Len() != m.Positions.Len() {
		return fmt.Errorf("%d normals for %d vertices", m.Normals.Len(), m.Positions.Len())
	}
	boxes := blob.Slice(r, m.JointBounds)
	broken := func(b geom.Box) bool { return !b.Min.IsFinite() || !b.Max.IsFinite() }
	if broken(m.Bounds) || slices.ContainsFunc(boxes, broken) {
		return errors.New("its bounds are not finite")
	}
	return Data(r).validate(min(len(boxes), maxJoints))
}

func (d MeshData) validate(joints int) error {
	n := len(d.Positions)
	if err := cmp.Or(
		validateAttribute("position", d.Positions, n, geom.Vec3.IsFinite),
		validateAttribute("normal", d.Normals, n, geom.Vec3.IsFinite),
		validateAttribute("UV", d.UVs, n, func(v geom.Vec2) bool { return geom.IsFinite(v.X) && geom.IsFinite(v.Y) }),
		validateAttribute("colour", d.Colors, n, geom.Vec4.IsFinite),
	); err != nil {
		return err
	}
	if len(d.Indices)%3 != 0 {
		return fmt.Errorf("%d indices do not make whole triangles", len(d.Indices))
	}
	for i, v := range d.Indices {
		if uint64(v) >= uint64(n) {
			return fmt.Errorf("triangle %d uses vertex %d, but there are only %d", i/3, v, n)
		}
	}
	if len(d.Influences) > 0 && (n == 0 || len(d.Influences)%n != 0) {
		return fmt.Errorf("%d influences for %d vertices: give each vertex the same number", len(d.Influences), n)
	}
	for i, in := range d.Influences {
		if in.Joint >= uint32(joints) {
			return fmt.Errorf("vertex %d names joint %d, but there can be only %d", i/(len(d.Influences)/n), in.Joint, joints)
		}
		if !geom.IsFinite(in.Weight) || in.Weight < 0 {
			return fmt.Errorf("vertex %d has a weight of %v", i/(len(d.Influences)/n), in.Weight)
		}
	}
	return nil
}

func validateAttribute[V any](name string, values []V, vertices int, isFinite func(V) bool) error {
	if len(values) != 0 && len(values) != vertices {
		return fmt.Errorf("%d %ss for %d vertices: give one each, or none", len(values), name, vertices)
	}
	for i, v := range values {
		if !isFinite(v) {
			return fmt.Errorf("vertex %d has the %s %v", i, name, v)
		}
	}
	return nil
}

// smoothNormals averages, by area, the faces around each vertex. It works at unit size,
// so that the products neither overflow nor vanish.
func smoothNormals(positions []geom.Vec3, indices []uint32) []geom.Vec3 {
	box := geom.BoxOf(positions...)
	reach := box.Min.Abs().Max(box.Max.Abs())
	unit := 1 / max(reach.X, reach.Y, reach.Z, 1e-30)
	normals := make([]geom.Vec3, len(positions))
	for t := range slices.Chunk(indices, 3) {
		a, b, c := positions[t[0]].Scale(unit), positions[t[1]].Scale(unit), positions[t[2]].Scale(unit)
		face := b.Sub(a).Cross(c.Sub(a))
		for _, v := range t {
			normals[v] = normals[v].Add(face)
		}
	}
	for i, n := range normals {
		normals[i] = n.Normalize()
	}
	return normals
}

// normalize returns the influences with each vertex's sorted and summing to 1, and without
// the places that no vertex uses.
func normalize(influences []geom.Influence, vertices int) []geom.Influence {
	if len(influences) == 0 {
		return nil
	}
	influences = slices.Clone(influences)
	per, used := len(influences)/vertices, 1
	for vertex := range slices.Chunk(influences, per) {
		slices.SortStableFunc(vertex, func(a, b geom.Influence) int { return cmp.Compare(b.Weight, a.Weight) })
		if vertex[0].Weight == 0 {
			vertex[0].Weight = 1
		}
		var sum float64
		for _, in := range vertex {
			sum += float64(in.Weight)
		}
		for i, in := range vertex {
			if in.Weight == 0 {
				vertex[i] = geom.Influence{} // exporters leave any joint number here
				continue
			}
			vertex[i].Weight = float32(float64(in.Weight) / sum)
			used = max(used, i+1)
		}
	}
	packed := influences[:0]
	for vertex := range slices.Chunk(influences, per) {
		packed = append(packed, vertex[:used]...)
	}
	return packed
}

func jointBounds(positions []geom.Vec3, influences []geom.Influence) (boxes []geom.Box) {
	for i, in := range influences {
		for len(boxes) <= int(in.Joint) {
			boxes = append(boxes, geom.EmptyBox())
		}
		if in.Weight > 0 {
			boxes[in.Joint] = boxes[in.Joint].Extend(positions[i/(len(influences)/len(positions))])
		}
	}
	return boxes
}
