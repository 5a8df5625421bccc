package gltf

import (
	"fmt"
	"maps"
	"slices"
)

// checkReferences makes sure that every index in the document, used or not, points
// at an element, so that the decoders can follow indices without asking.
func (d *document) checkReferences() error {
	var c referenceChecker
	c.optional(d.Scene, len(d.Scenes), "scenes", "scene")
	for i, s := range d.Scenes {
		c.each(s.Nodes, len(d.Nodes), "scenes[%d].nodes", i)
	}
	for i, n := range d.Nodes {
		c.each(n.Children, len(d.Nodes), "nodes[%d].children", i)
		c.optional(n.Mesh, len(d.Meshes), "meshes", "nodes[%d].mesh", i)
		c.optional(n.Skin, len(d.Skins), "skins", "nodes[%d].skin", i)
		c.optional(n.Camera, len(d.Cameras), "cameras", "nodes[%d].camera", i)
		if n.Extensions.Instancing != nil {
			c.attributes(n.Extensions.Instancing.Attributes, d, "nodes[%d]: instances", i)
		}
	}
	for i, s := range d.Skins {
		c.each(s.Joints, len(d.Nodes), "skins[%d].joints", i)
		c.optional(s.Skeleton, len(d.Nodes), "nodes", "skins[%d].skeleton", i)
		c.optional(s.InverseBindMatrices, len(d.Accessors), "accessors", "skins[%d].inverseBindMatrices", i)
	}
	for i, a := range d.Animations {
		for j, ch := range a.Channels {
			c.required(ch.Sampler, len(a.Samplers), "samplers", "animations[%d].channels[%d].sampler", i, j)
			c.optional(ch.Target.Node, len(d.Nodes), "nodes", "animations[%d].channels[%d].target.node", i, j)
		}
		for j, s := range a.Samplers {
			c.required(s.Input, len(d.Accessors), "accessors", "animations[%d].samplers[%d].input", i, j)
			c.required(s.Output, len(d.Accessors), "accessors", "animations[%d].samplers[%d].output", i, j)
		}
	}
	c.surfaces(d)
	c.storage(d)
	return c.err
}

// A referenceChecker keeps the first bad reference that it is shown.
type referenceChecker struct{ err error }

func (c *referenceChecker) surfaces(d *document) {
	for i, m := range d.Meshes {
		for j, p := range m.Primitives {
			c.attributes(p.Attributes, d, "meshes[%d].primitives[%d].attributes", i, j)
			for k, target := range p.Targets {
				c.attributes(target, d, "meshes[%d].primitives[%d].targets[%d]", i, j, k)
			}
			c.optional(p.Indices, len(d.Accessors), "accessors", "meshes[%d].primitives[%d].indices", i, j)
			c.optional(p.Material, len(d.Materials), "materials", "meshes[%d].primitives[%d].material", i, j)
		}
	}
	for i := range d.Materials {
		for _, slot := range d.Materials[i].slots() {
			if use := *slot.use; use != nil {
				c.required(use.Index, len(d.Textures), "textures", "materials[%d]: %s.index", i, slot.name)
			}
		}
	}
	for i, t := range d.Textures {
		c.optional(t.Sampler, len(d.Samplers), "samplers", "textures[%d].sampler", i)
		c.optional(t.Source, len(d.Images), "images", "textures[%d].source", i)
		c.optional(t.Extensions.WebP.Source, len(d.Images), "images", "textures[%d]: the WebP source", i)
	}
}

func (c *referenceChecker) storage(d *document) {
	views := len(d.BufferViews)
	for i, img := range d.Images {
		c.optional(img.BufferView, views, "bufferViews", "images[%d].bufferView", i)
	}
	for i, a := range d.Accessors {
		c.optional(a.BufferView, views, "bufferViews", "accessors[%d].bufferView", i)
		if s := a.Sparse; s != nil {
			c.required(s.Indices.BufferView, views, "bufferViews", "accessors[%d].sparse.indices.bufferView", i)
			c.required(s.Values.BufferView, views, "bufferViews", "accessors[%d].sparse.values.bufferView", i)
		}
	}
	for i, v := range d.BufferViews {
		c.required(v.Buffer, len(d.Buffers), "buffers", "bufferViews[%d].buffer", i)
		if m := v.compressed(); m != nil {
			c.required(m.Buffer, len(d.Buffers), "buffers", "bufferViews[%d]: meshopt: buffer", i)
		}
	}
}

func (c *referenceChecker) attributes(accessors map[string]integer, d *document, where string, args ...any) {
	for _, name := range slices.Sorted(maps.Keys(accessors)) {
		c.required(new(accessors[name]), len(d.Accessors), "accessors", where+"[%.40q]", append(args, name)...)
	}
}

func (c *referenceChecker) optional(index *integer, n int, of, where string, args ...any) {
	if index != nil && c.err == nil {
		if err := inRange(*index, n, of); err != nil {
			c.err = fmt.Errorf("%s: %w", fmt.Sprintf(where, args...), err)
		}
	}
}

func (c *referenceChecker) required(index *integer, n int, of, where string, args ...any) {
	if index == nil && c.err == nil {
		c.err = fmt.Errorf("%s is missing", fmt.Sprintf(where, args...))
	}
	c.optional(index, n, of, where, args...)
}

func (c *referenceChecker) each(indices []integer, nodes int, where string, owner int) {
	for i := range indices {
		c.optional(&indices[i], nodes, "nodes", where+"[%d]", owner, i)
	}
}
