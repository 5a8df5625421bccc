package gltf

import (
	"fmt"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// BakeOutfit is [outfit.Bake] for a design that ends with the meshes of m, each with the
// given cover. The design needs no parts of its own; if it has some, m can be skinned to
// their entities as well as to the body's.
//
// A skinned mesh is bound to the bones that have its joints' names, and one that is missing
// is an error. A rigid mesh follows the nearest node, from its own upwards, that is named
// like a joint or an animated node of the body; with none, it follows the character's root.
// The model's animations play no part.
func BakeOutfit(w *ecs.World, body ecs.Entity, m *Model, d outfit.Design, cover outfit.Cover) (ecs.Entity, error) {
	if err := m.Validate(); err != nil {
		return 0, err
	}
	a, err := newAssets(m)
	if err != nil {
		return 0, fmt.Errorf("gltf: %w", err)
	}
	parts := append(rigidParts(w, m, a, movingNames(w, body)), skinnedParts(w, m, a)...)
	for i := range parts {
		parts[i].Cover = cover
	}
	d.Parts = slices.Concat(d.Parts, parts)
	baked, err := outfit.Bake(w, body, d)
	if err != nil {
		w.Destroy(mapped(parts, func(p outfit.Part) ecs.Entity { return p.Prefab })...)
	}
	return baked, err
}

func skinnedParts(w *ecs.World, m *Model, a *assets) (parts []outfit.Part) {
	for n := range m.Walk() {
		node := &m.Nodes[n]
		for i, p := range a.parts[node.Mesh] {
			if node.skins(node.Mesh.Primitives[i]) {
				parts = append(parts, outfit.Part{
					Prefab: w.Spawn(p.components(node, node.withExtras(ecs.Prefab{}, ecs.Name(nodeName(m, n)), Source{int32(n), int32(i)})...)...),
					Attach: outfit.Skin{
						Bones:       mapped(node.Skin.Joints, func(j int) string { return nodeName(m, j) }),
						InverseBind: node.Skin.InverseBind,
					},
				})
			}
		}
	}
	return parts
}

func rigidParts(w *ecs.World, m *Model, a *assets, bones map[string]bool) (parts []outfit.Part) {
	entities, roots := make([]ecs.Entity, len(m.Nodes)), make([]ecs.Entity, len(m.Nodes))
	spawnBelow := func(n int, local geom.TRS, components ...any) ecs.Entity {
		e := w.Spawn(append(components, ecs.Prefab{}, transform.Local{TRS: local}, transform.World{}, transform.Parent{Entity: entities[n]})...)
		ecs.Append(w, roots[n], ecs.Linked{Entity: e})
		return e
	}
	for _, r := range m.rigidNodes(bones) {
		n, node := r.node, &m.Nodes[r.node]
		if r.parent < 0 {
			entities[n] = w.Spawn(node.withExtras(ecs.Prefab{}, transform.Local{TRS: r.local})...)
			roots[n] = entities[n]
			parts = append(parts, outfit.Part{Prefab: entities[n], Attach: outfit.Parent{Bone: r.bone}})
		} else {
			roots[n] = roots[r.parent]
			entities[n] = spawnBelow(r.parent, r.local, node.withExtras()...)
		}
		for i, p := range a.parts[node.Mesh] {
			if !node.skins(node.Mesh.Primitives[i]) {
				spawnBelow(n, geom.IdentityTRS(), p.components(node, Source{int32(n), int32(i)})...)
			}
		}
	}
	return parts
}

// movingNames returns the names of a baked character's joints and animated nodes.
func movingNames(w *ecs.World, body ecs.Entity) map[string]bool {
	names := map[string]bool{}
	add := func(e ecs.Entity) {
		name, _ := ecs.Get[ecs.Name](w, e)
		names[string(name)] = true
	}
	for _, target := range ecs.Elements[anim.Target](w, body) {
		add(target.Entity)
	}
	for _, member := range ecs.Elements[ecs.Linked](w, body) {
		for _, joint := range ecs.Elements[skin.Joint](w, member.Entity) {
			add(joint.Bone)
		}
	}
	return names
}

// skins reports whether the node's skin moves one of its primitives.
func (n *Node) skins(p Primitive) bool { return n.Skin != nil && len(p.Influences) > 0 }

// A rigidNode is a node of an outfit that has rigid primitives, or leads to one that has.
type rigidNode struct {
	node, parent int
	bone         string // what it hangs from if parent is -1; empty for the body's root
	local        geom.TRS
}

// rigidNodes cuts an outfit's hierarchy at the body's bones, which take the place of the
// nodes that are named like them. Parents come before their children.
func (m *Model) rigidNodes(bones map[string]bool) []rigidNode {
	var all []rigidNode
	for n, parent := range m.Walk() {
		if name := m.Nodes[n].Name; name != "" && bones[name] {
			all = append(all, rigidNode{n, -1, name, geom.IdentityTRS()})
		} else {
			all = append(all, rigidNode{n, parent, "", m.Nodes[n].Local})
		}
	}
	needed := make([]bool, len(m.Nodes))
	for _, r := range slices.Backward(all) {
		node := &m.Nodes[r.node]
		if node.Mesh != nil && slices.ContainsFunc(node.Mesh.Primitives, func(p Primitive) bool { return !node.skins(p) }) {
			needed[r.node] = true
		}
		if needed[r.node] && r.parent >= 0 {
			needed[r.parent] = true
		}
	}
	return slices.DeleteFunc(all, func(r rigidNode) bool { return !needed[r.node] })
}
