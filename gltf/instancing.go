package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weft/weft/geom"
)

// nodeCost is about what a node takes, in a Model and again when it is baked.
const nodeCost = 256

// affordNodes charges the memory budget, and must be called before nodes are added that the file does not list.
func (d *decoder) affordNodes(m *Model, count, weights int) error {
	if count > maxListLength-len(m.Nodes) {
		return fmt.Errorf("%d more nodes would pass the limit of %d; split the model", count, maxListLength)
	}
	return d.spend(int64(count) * (nodeCost + 4*int64(weights)))
}

// instances moves the mesh of a node with EXT_mesh_gpu_instancing to a new child for each
// instance. Entities that share a mesh are what a renderer instances anyway.
func (d *decoder) instances(m *Model, n int) error {
	node, extension := m.Nodes[n], d.doc.Nodes[n].Extensions.Instancing
	where := place("nodes", n, node.Name)
	if extension == nil || node.Mesh == nil {
		return nil
	}
	if node.Skin != nil {
		d.warnings.add(where, "instances of a skinned mesh are left out, since its joints alone place it")
		return nil
	}
	locals, err := d.placements(extension.Attributes, where)
	if err == nil {
		err = d.affordNodes(m, len(locals), len(node.Weights))
	}
	if err != nil {
		return fmt.Errorf("%s: instances: %w", where, err)
	}
	for _, local := range locals {
		d.instanced[n] = append(d.instanced[n], len(m.Nodes))
		m.Nodes = append(m.Nodes, Node{Local: local, Mesh: node.Mesh, Weights: slices.Clone(node.Weights)})
	}
	if len(locals) > 0 {
		m.Nodes[n].Mesh, m.Nodes[n].Weights = nil, nil
		m.Nodes[n].Children = slices.Concat(node.Children, d.instanced[n])
	}
	return nil
}

// placements returns the transform of each instance, relative to its node.
func (d *decoder) placements(accessors map[string]integer, where string) ([]geom.TRS, error) {
	var count integer
	for i, name := range slices.Sorted(maps.Keys(accessors)) {
		n := d.doc.Accessors[accessors[name]].Count
		if i > 0 && n != count {
			return nil, fmt.Errorf("%.40s has %d values, and the attribute before it %d", name, n, count)
		}
		count = n
	}
	a := d.attributes(accessors)
	translations := attribute(a, "TRANSLATION", 3, toVec3)
	rotations := attribute(a, "ROTATION", 4, toVec4)
	scales := attribute(a, "SCALE", 3, toVec3)
	if err := a.finish(where); err != nil {
		return nil, err
	}
	if err := d.spend(40 * int64(count)); err != nil {
		return nil, err
	}
	locals := slices.Repeat([]geom.TRS{geom.IdentityTRS()}, int(count))
	for i, t := range translations {
		locals[i].Translation = t
	}
	for i, q := range rotations {
		locals[i].Rotation = geom.Quat(unit(q))
	}
	for i, s := range scales {
		locals[i].Scale = s
	}
	return locals, nil
}
