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
		if m.Nodes[i], err = d.node(i); err != nil {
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
	n = Node{Name: src.Name, Children: convert[int](src.Children)}
	if n.Local, err = src.local(); err != nil {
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
	if n.Mesh, err = once(d.meshes, *src.Mesh, d.mesh); err != nil || src.Skin == nil {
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

// scene picks the roots: those of the default scene, else of the first, else every
// node that has no parent.
func (d *decoder) scene(m *Model) error {
	chosen := 0
	if d.doc.Scene != nil {
		chosen = int(*d.doc.Scene)
	}
	for i, s := range d.doc.Scenes {
		if i == chosen {
			m.Roots = convert[int](s.Nodes)
		} else {
			d.warnings.add(place("scenes", i, ""), "scenes other than scene %d are left out", chosen)
		}
	}
	parents, err := m.parents()
	if err != nil {
		return err
	}
	for n, parent := range parents {
		if parent < 0 && len(d.doc.Scenes) == 0 {
			m.Roots = append(m.Roots, n)
		}
	}
	d.adoptSkeletons(m, parents)
	return nil
}

// adoptSkeletons adds to the scene the trees of any joints that an exporter left out of it.
func (d *decoder) adoptSkeletons(m *Model, parents []int) {
	inScene, seen := make([]bool, len(m.Nodes)), map[*Skin]bool{}
	var skins []*Skin
	enter := func(roots ...int) {
		for n := range (&Model{Nodes: m.Nodes, Roots: roots}).Walk() {
			inScene[n] = true
			if s := m.Nodes[n].Skin; s != nil && !seen[s] {
				seen[s], skins = true, append(skins, s)
			}
		}
	}
	enter(m.Roots...)
	for ; len(skins) > 0; skins = skins[1:] {
		for _, n := range skins[0].Joints {
			if inScene[n] {
				continue
			}
			for parents[n] >= 0 {
				n = parents[n]
			}
			d.warnings.add(place("nodes", n, m.Nodes[n].Name), "a skeleton outside the scene is added to it")
			m.Roots = append(m.Roots, n)
			enter(n)
		}
	}
}

func convert[To, From ~int | ~int64](from []From) (to []To) {
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}
