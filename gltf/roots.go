package gltf

import (
	"fmt"
	"slices"
)

// scene picks the roots: those of the default scene, else of the first, else every
// node that has no parent.
func (d *decoder) scene(m *Model) error {
	parents, err := m.parents()
	if err != nil {
		return err
	}
	for n, parent := range parents {
		if parent < 0 {
			m.Roots = append(m.Roots, n)
		}
	}
	chosen := int(valueOr(d.doc.Scene, 0))
	for i, s := range d.doc.Scenes {
		if i != chosen {
			d.warnings.add(place("scenes", i, ""), "scenes other than scene %d are left out", chosen)
			continue
		}
		d.leaveOutExtras(s.Extras, place("scenes", i, ""))
		if err := d.setRoots(m, convert[int](s.Nodes), parents); err != nil {
			return err
		}
	}
	d.adoptSkeletons(m, parents)
	return nil
}

// setRoots replaces the roots, which so far are all the nodes without a parent, with those
// that a scene lists. The format forbids a listed node to have a parent. If one has, it is
// shown without its ancestors, and also below them if they are in the scene, as in three.js
// and Bevy.
func (d *decoder) setRoots(m *Model, roots, parents []int) error {
	listed, below := make([]bool, len(m.Nodes)), make([]bool, len(m.Nodes))
	roots = slices.DeleteFunc(roots, func(n int) (again bool) {
		again = listed[n]
		listed[n] = true
		if again {
			d.warnings.add(place("nodes", n, m.Nodes[n].Name), "a root that the scene lists twice is shown once")
		}
		return again
	})
	for n, parent := range m.Walk() {
		below[n] = parent >= 0 && (listed[parent] || below[parent])
	}
	for i, n := range roots {
		where := place("nodes", n, m.Nodes[n].Name)
		if below[n] {
			d.warnings.add(where, "a root of the scene that is also below another is shown there, and again as a copy at rest")
			roots[i] = len(m.Nodes)
			if err := d.copyTree(m, n); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
		} else if parents[n] >= 0 {
			d.warnings.add(where, "a root of the scene has a parent outside it, which plays no part")
			parents[n] = -1
		}
	}
	for n := range parents {
		m.Nodes[n].Children = slices.DeleteFunc(m.Nodes[n].Children, func(child int) bool { return parents[child] < 0 })
	}
	m.Roots = roots
	return nil
}

// copyTree appends copies of a node and of all below it.
func (d *decoder) copyTree(m *Model, top int) error {
	first := len(m.Nodes)
	for queue := []int{top}; len(m.Nodes) < first+len(queue); {
		node := m.Nodes[queue[len(m.Nodes)-first]]
		if err := d.affordNodes(m, 1, len(node.Weights)+len(node.Extras)/4); err != nil {
			return err
		}
		children := node.Children
		node.Children, node.Weights = nil, slices.Clone(node.Weights)
		for _, child := range children {
			node.Children = append(node.Children, first+len(queue))
			queue = append(queue, child)
		}
		m.Nodes = append(m.Nodes, node)
	}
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
				seen[s] = true
				skins = append(skins, s)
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
