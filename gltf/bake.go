package gltf

import (
	"cmp"
	"fmt"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// Clip is an element of the buffer on a baked root that has the model's animations, in order.
type Clip struct {
	ecs.Element
	Clip blob.Ref[anim.Clip]
}

// Source says which part of a model a baked entity with a [skin.Model] was made from.
type Source struct {
	Node      int32 // an index into Model.Nodes
	Primitive int32 // an index into the Primitives of that node's mesh
}

// Bake adds m's scene to a world as a prefab, and returns its root. If it fails, the
// world is as it was.
//
// The root is above the scene's own roots, so its [transform.Local] places the whole
// model. It has an [anim.Player] that plays nothing yet, and a buffer of [Clip]. Its
// [ecs.Linked] group has an entity for each node, in the order of [Model.Walk] and
// with the node's [ecs.Name], and then one for each primitive.
func Bake(w *ecs.World, m *Model) (ecs.Entity, error) {
	if err := m.Validate(); err != nil {
		return 0, err
	}
	a, err := newAssets(m)
	if err != nil {
		return 0, fmt.Errorf("gltf: %w", err)
	}
	var members []ecs.Linked
	spawn := func(parent ecs.Entity, local geom.TRS, components ...any) ecs.Entity {
		e := w.Spawn(append(components, ecs.Prefab{}, transform.Local{TRS: local}, transform.World{}, transform.Parent{Entity: parent})...)
		members = append(members, ecs.Linked{Entity: e})
		return e
	}

	root := w.Spawn(ecs.Prefab{}, transform.Local{TRS: geom.IdentityTRS()}, transform.World{}, anim.Player{}, a.clips)
	nodes := make([]ecs.Entity, len(m.Nodes))
	for n, parent := range m.Walk() {
		above := root
		if parent >= 0 {
			above = nodes[parent]
		}
		nodes[n] = spawn(above, m.Nodes[n].Local, m.Nodes[n].withExtras(ecs.Name(nodeName(m, n)))...)
	}
	primitives := make([][]ecs.Entity, len(m.Nodes))
	for n := range m.Walk() {
		node := &m.Nodes[n]
		for i, p := range a.parts[node.Mesh] {
			parent, components := nodes[n], p.components(node, Source{Node: int32(n), Primitive: int32(i)})
			if node.skins(node.Mesh.Primitives[i]) {
				joints := mapped(node.Skin.Joints, func(j int) skin.Joint { return skin.Joint{Bone: nodes[j]} })
				// Not under its node, whose transform must play no part even if its scale is zero.
				parent = root
				components = append(components, skin.Skinned{Skin: a.skins[node.Skin]}, joints)
			}
			primitives[n] = append(primitives[n], spawn(parent, geom.IdentityTRS(), components...))
		}
	}
	targets := make([]anim.Target, len(a.animated))
	for i, s := range a.animated {
		if s.Primitive == wholeNode {
			targets[i] = anim.Target{Entity: nodes[s.Node], Rest: m.Nodes[s.Node].Local}
			continue
		}
		e := primitives[s.Node][s.Primitive]
		rest := mapped(ecs.Elements[skin.MorphWeight](w, e), func(m skin.MorphWeight) anim.RestWeight { return anim.RestWeight{Weight: m.Weight} })
		ecs.SetBuffer(w, e, rest...)
		targets[i] = anim.Target{Entity: e, Rest: geom.IdentityTRS()}
	}
	ecs.SetBuffer(w, root, targets...)
	ecs.SetBuffer(w, root, members...)
	return root, nil
}

func nodeName(m *Model, n int) string { return cmp.Or(m.Nodes[n].Name, fmt.Sprint("node ", n)) }
