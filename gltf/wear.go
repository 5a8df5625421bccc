package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// Wearing returns one model of the body m and an outfit, whose meshes are attached as
// [BakeOutfit] attaches them. The body's nodes keep their indices, and no triangle is
// removed. The result shares vertices and materials with both.
func (m *Model) Wearing(outfit *Model) (*Model, error) {
	if err := cmp.Or(m.Validate(), outfit.Validate()); err != nil {
		return nil, err
	}
	out := &Model{Nodes: slices.Clone(m.Nodes), Roots: slices.Clone(m.Roots), Animations: m.Animations}
	add := func(node Node, parent int) int {
		if n := len(out.Nodes); parent < 0 {
			out.Roots = append(out.Roots, n)
		} else {
			out.Nodes[parent].Children = append(slices.Clip(out.Nodes[parent].Children), n)
		}
		out.Nodes = append(out.Nodes, node)
		return len(out.Nodes) - 1
	}
	named, moving := m.namedNodes()

	copies := make([]int, len(outfit.Nodes))
	for _, r := range outfit.rigidNodes(moving) {
		from := &outfit.Nodes[r.node]
		node, parent := Node{Name: from.Name, Local: r.local, Mesh: from.meshPart(false), Weights: from.Weights, Extras: from.Extras}, -1
		if r.parent >= 0 {
			parent = copies[r.parent]
		} else if r.bone != "" {
			node.Name = "" // only the bone keeps the name
			parent = named[r.bone]
		}
		copies[r.node] = add(node, parent)
	}

	skins := map[*Skin]*Skin{}
	for n := range outfit.Walk() {
		from := &outfit.Nodes[n]
		mesh := from.meshPart(true)
		if mesh == nil {
			continue
		}
		if skins[from.Skin] == nil {
			s := &Skin{Name: from.Skin.Name, InverseBind: from.Skin.InverseBind}
			for _, j := range from.Skin.Joints {
				bone, ok := named[nodeName(outfit, j)]
				if !ok {
					return nil, fmt.Errorf("gltf: the body has no bone %q; an outfit must use the body's bone names", nodeName(outfit, j))
				}
				s.Joints = append(s.Joints, bone)
			}
			skins[from.Skin] = s
		}
		add(Node{Name: from.Name, Local: geom.IdentityTRS(), Mesh: mesh, Skin: skins[from.Skin], Weights: from.Weights, Extras: from.Extras}, -1)
	}
	return out, out.Validate()
}

// namedNodes finds the node for each name, as outfit.Prepare does among the baked entities.
// It also returns the names of the joints and the animated nodes.
func (m *Model) namedNodes() (named map[string]int, moving map[string]bool) {
	isJoint, animated := make([]bool, len(m.Nodes)), make([]bool, len(m.Nodes))
	for n := range m.Walk() {
		if node := &m.Nodes[n]; node.meshPart(true) != nil {
			for _, j := range node.Skin.Joints {
				isJoint[j] = true
			}
		}
	}
	for _, a := range m.Animations {
		for _, c := range a.Channels {
			animated[c.Target] = animated[c.Target] || c.Path != anim.Weights
		}
	}
	named, moving = map[string]int{}, map[string]bool{}
	for n := range m.Walk() {
		name := nodeName(m, n)
		if rival, ok := named[name]; !ok || isJoint[n] && !isJoint[rival] {
			named[name] = n
		}
		moving[name] = moving[name] || isJoint[n] || animated[n]
	}
	return named, moving
}

// meshPart returns the node's skinned primitives or its rigid ones, or nil if it has none.
func (n *Node) meshPart(skinned bool) *Mesh {
	if n.Mesh == nil {
		return nil
	}
	kept := slices.DeleteFunc(slices.Clone(n.Mesh.Primitives), func(p Primitive) bool { return n.skins(p) != skinned })
	switch len(kept) {
	case 0:
		return nil
	case len(n.Mesh.Primitives):
		return n.Mesh
	}
	return &Mesh{Name: n.Mesh.Name, Primitives: kept}
}
