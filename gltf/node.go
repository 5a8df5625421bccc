package gltf

import (
	"fmt"
	"slices"

	"github.com/weft/weft/geom"
)

func (d *decoder) nodes(m *Model) error {
	m.Nodes = make([]Node, len(d.doc.Nodes))
	for i := range m.Nodes {
		var err error
		m.Nodes[i], err = d.node(i)
		if err != nil {
			return err
		}
	}
	for i := range d.doc.Nodes {
		if err := d.instances(m, i); err != nil {
			return err
		}
	}
	for i, mesh := range d.doc.Meshes {
		if d.meshes[integer(i)] == nil {
			d.warnings.add(place("meshes", i, mesh.Name), "meshes that no node uses are left out")
		}
	}
	return nil
}

func (d *decoder) node(i int) (n Node, err error) {
	src := &d.doc.Nodes[i]
	where := place("nodes", i, src.Name)
	n = Node{Name: src.Name, Children: convert[int](src.Children), Extras: compact(src.Extras)}
	n.Local, err = src.local()
	if err != nil {
		return n, fmt.Errorf("%s: %w", where, err)
	}
	if src.Matrix != nil && !closeTo(n.Local.Mat4(), toMat4(src.Matrix)) {
		d.warnings.add(where, "shear and perspective in a node's matrix are left out")
	}
	if src.Camera != nil {
		d.warnings.add(where, "cameras are left out")
	}
	if src.Mesh == nil {
		return n, nil
	}
	n.Mesh, err = once(d.meshes, *src.Mesh, d.mesh)
	if err != nil {
		return n, err
	}
	n.Weights, err = d.restWeights(src, where)
	if err != nil || src.Skin == nil {
		return n, err
	}
	n.Skin, err = once(d.skins, *src.Skin, d.skin)
	return n, err
}

func (n *docNode) local() (geom.TRS, error) {
	for _, p := range []struct {
		name    string
		numbers []float32
		want    int
	}{{"matrix", n.Matrix, 16}, {"translation", n.Translation, 3}, {"rotation", n.Rotation, 4}, {"scale", n.Scale, 3}} {
		if p.numbers != nil && len(p.numbers) != p.want {
			return geom.TRS{}, fmt.Errorf("its %s has %d numbers, not %d", p.name, len(p.numbers), p.want)
		}
	}
	t := geom.IdentityTRS()
	// Some exporters write an identity matrix beside the properties that they mean.
	if n.Matrix != nil && toMat4(n.Matrix) != geom.Identity() {
		return toMat4(n.Matrix).Decompose(), nil
	}
	n.Matrix = nil
	if n.Translation != nil {
		t.Translation = toVec3(n.Translation)
	}
	if n.Rotation != nil {
		t.Rotation = geom.Quat(unit(toVec4(n.Rotation)))
	}
	if n.Scale != nil {
		t.Scale = toVec3(n.Scale)
	}
	return t, nil
}

// unit normalises a rotation, unless it is as near to length 1 as rounding allows.
// Writing a model and reading it back therefore changes no bits.
func unit(q geom.Vec4) geom.Vec4 {
	if geom.Abs(q.Dot(q)-1) < 1e-6 {
		return q
	}
	return geom.Vec4(geom.Quat(q).Normalize())
}

// closeTo reports whether a and b have the same axes, but for rounding.
func closeTo(a, b geom.Mat4) bool {
	same := func(u, v geom.Vec4) bool { return u.Sub(v).Dot(u.Sub(v)) <= 1e-6*v.Dot(v) }
	return same(a.X, b.X) && same(a.Y, b.Y) && same(a.Z, b.Z)
}

func (d *decoder) skin(i integer) (*Skin, error) {
	src := d.doc.Skins[i]
	s := &Skin{Name: src.Name, Joints: convert[int](src.Joints)}
	var size int64 // baking keeps a matrix and a copy of the name for each joint
	for _, n := range s.Joints {
		size += 64 + int64(len(d.doc.Nodes[n].Name))
	}
	if err := d.spend(size); err != nil {
		return nil, fmt.Errorf("%s: %w", place("skins", i, s.Name), err)
	}
	if src.InverseBindMatrices == nil {
		s.InverseBind = slices.Repeat([]geom.Mat4{geom.Identity()}, len(s.Joints))
		return s, nil
	}
	matrices, err := readFloats(d, *src.InverseBindMatrices, 16, toMat4)
	if err == nil && len(matrices) < len(s.Joints) {
		err = fmt.Errorf("there are %d for %d joints", len(matrices), len(s.Joints))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: inverseBindMatrices: %w", place("skins", i, s.Name), err)
	}
	for _, m := range matrices[:len(s.Joints)] {
		s.InverseBind = append(s.InverseBind, affine(m))
	}
	return s, nil
}

// affine returns m with the last row that the format demands.
func affine(m geom.Mat4) geom.Mat4 {
	m.X.W, m.Y.W, m.Z.W, m.W.W = 0, 0, 0, 1
	return m
}

func convert[To, From ~int | ~int64](from []From) (to []To) {
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}
