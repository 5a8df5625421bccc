package gltf

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// targets writes count morph targets, since the format gives all primitives of a mesh the
// same number. Each has the attributes that any has, which some readers rely on.
func (e *encoder) targets(p Primitive, count int, base map[string]integer) []map[string]integer {
	targets := resized(p.Targets, count)
	out := mapped(targets, func(t skin.MorphTarget) map[string]integer {
		return map[string]integer{"POSITION": e.offsets(t.Positions, len(p.Positions))}
	})
	add := func(name string, offsets [][]skin.Offset) {
		if _, ok := base[name]; ok && slices.ContainsFunc(offsets, func(o []skin.Offset) bool { return len(o) > 0 }) {
			for i := range out {
				out[i][name] = e.offsets(offsets[i], len(p.Positions))
			}
		}
	}
	add("NORMAL", mapped(targets, func(t skin.MorphTarget) []skin.Offset { return t.Normals }))
	add("TANGENT", mapped(targets, func(t skin.MorphTarget) []skin.Offset { return t.Tangents }))
	return out
}

// offsets writes a sparse accessor.
func (e *encoder) offsets(offsets []skin.Offset, vertices int) integer {
	by := mapped(offsets, func(o skin.Offset) geom.Vec3 { return o.By })
	box := geom.BoxOf(by...)
	if len(offsets) < vertices {
		box = box.Extend(geom.Vec3{})
	}
	a := docAccessor{ComponentType: float32Type, Count: integer(vertices), Type: typeNames[3]}
	a.bound(box)
	if len(offsets) > 0 {
		indices := mapped(offsets, func(o skin.Offset) uint32 { return o.Vertex })
		a.Sparse = &docSparse{
			Count:   integer(len(offsets)),
			Indices: docSparsePart{BufferView: e.view(e.bytesOf(indices), noTarget), ComponentType: uint32Type},
			Values:  docSparsePart{BufferView: e.view(e.bytesOf(by), noTarget)},
		}
	}
	return *push(&e.doc.Accessors, a)
}

// targetsOf returns the number of morph targets of a node that has been written.
func (e *encoder) targetsOf(node integer) int {
	if mesh := e.doc.Nodes[node].Mesh; mesh != nil {
		return len(e.doc.Meshes[*mesh].Primitives[0].Targets)
	}
	return 0
}

// weigh gives a node that has been written its morph weights.
func (e *encoder) weigh(node integer, weights []float32) {
	if len(weights) > 0 {
		e.doc.Nodes[node].Weights = resized(weights, e.targetsOf(node))
	}
}

// namesOf returns the extras that name a mesh's morph targets, or nil if none has a name.
func (e *encoder) namesOf(m *Mesh, count int) json.RawMessage {
	names := make([]string, count)
	for _, p := range m.Primitives {
		for i, t := range p.Targets {
			names[i] = cmp.Or(names[i], t.Name)
		}
	}
	if cmp.Or(names...) == "" {
		return nil
	}
	text, err := json.Marshal(map[string][]string{targetNamesKey: names})
	if err != nil {
		e.err = err
	}
	return text
}

// resizedKeys gives each value of a channel another number of weights.
func resizedKeys(values []float32, from, to int) (out []float32) {
	for value := range slices.Chunk(values, from) {
		out = append(out, resized(value, to)...)
	}
	return out
}
