package skin

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// An Offset is what a morph target adds to an attribute of one vertex, at a weight of 1.
type Offset struct {
	Vertex uint32
	By     geom.Vec3
}

// A MorphTarget is another shape of a mesh, such as a smile. Each of its lists has only the
// vertices that change, in rising order.
type MorphTarget struct {
	Name                         string
	Positions, Normals, Tangents []Offset
}

// A Morph is the morph targets of a mesh. [NewMorph] makes one, and [Target] reads it.
type Morph struct {
	vertices uint32
	targets  blob.Array[target]
}

type target struct {
	name                         blob.String
	positions, normals, tangents blob.Array[Offset]
	reach                        geom.Box // around zero and the offsets of the positions
}

// NewMorph checks the targets of a mesh with some number of vertices, and makes a blob of
// them. It keeps none of the slices.
func NewMorph(vertices int, targets []MorphTarget) (blob.Ref[Morph], error) {
	if vertices != int(int32(vertices)) || vertices < 0 {
		return blob.Ref[Morph]{}, fmt.Errorf("skin: morph: a mesh cannot have %d vertices", vertices)
	}
	var b blob.Builder
	stored := make([]target, len(targets))
	for i, t := range targets {
		stored[i] = target{
			name:      blob.NewString(&b, t.Name),
			positions: blob.NewArray(&b, t.Positions),
			normals:   blob.NewArray(&b, t.Normals),
			tangents:  blob.NewArray(&b, t.Tangents),
		}
		for _, o := range t.Positions {
			stored[i].reach = stored[i].reach.Extend(o.By)
		}
	}
	return blob.Build(&b, Morph{uint32(vertices), blob.NewArray(&b, stored)})
}

// Len returns the number of targets, which is 0 for a nil Morph.
func (m *Morph) Len() int {
	if m == nil {
		return 0
	}
	return m.targets.Len()
}

// Fits reports whether m is for a mesh with as many vertices as this one. A morph that does
// not fit, as after a mesh is swapped for a coarser one, has no effect. Either may be nil.
func (m *Morph) Fits(mesh *Mesh) bool {
	return m != nil && mesh != nil && int64(m.vertices) == int64(mesh.Positions.Len())
}

// Target returns target i of a morph, from 0 to less than [Morph.Len]. Its lists are the
// blob's own memory: the caller must not write to them.
func Target(morph blob.Ref[Morph], i int) MorphTarget {
	t := &blob.Slice(morph, morph.Get().targets)[i]
	return MorphTarget{blob.Text(morph, t.name), blob.Slice(morph, t.positions), blob.Slice(morph, t.normals), blob.Slice(morph, t.tangents)}
}

// Validate checks everything that morphing relies on. Package blob calls it when a morph is
// built or loaded.
func (m *Morph) Validate(r blob.Ref[Morph]) error {
	// Targets may share a list, and a small blob must not take long to check or to apply.
	budget := len(r.Bytes())
	for i, stored := range blob.Slice(r, m.targets) {
		t := Target(r, i)
		budget -= len(t.Positions) + len(t.Normals) + len(t.Tangents)
		if budget < 0 {
			return errors.New("its targets overlap")
		}
		if err := cmp.Or(m.validateOffsets(t.Positions), m.validateOffsets(t.Normals), m.validateOffsets(t.Tangents)); err != nil {
			return fmt.Errorf("target %d: %w", i, err)
		}
		if !stored.reach.Min.IsFinite() || !stored.reach.Max.IsFinite() {
			return fmt.Errorf("target %d: its bounds are not finite", i)
		}
	}
	return nil
}

func (m *Morph) validateOffsets(offsets []Offset) error {
	for i, o := range offsets {
		switch {
		case o.Vertex >= m.vertices:
			return fmt.Errorf("it moves vertex %d, but there are only %d", o.Vertex, m.vertices)
		case i > 0 && o.Vertex <= offsets[i-1].Vertex:
			return fmt.Errorf("vertex %d follows vertex %d; list each once, in rising order", o.Vertex, offsets[i-1].Vertex)
		case !o.By.IsFinite():
			return fmt.Errorf("it moves vertex %d by %v", o.Vertex, o.By)
		}
	}
	return nil
}

// weighted returns the targets that have a weight in the buffer, or none if the morph does
// not fit the mesh.
func weighted(mesh blob.Ref[Mesh], morph blob.Ref[Morph], weights []MorphWeight) []target {
	if !morph.Get().Fits(mesh.Get()) {
		return nil
	}
	targets := blob.Slice(morph, morph.Get().targets)
	return targets[:min(len(targets), len(weights))]
}

// displace adds offsets to values, unless that is nil.
func displace(values []geom.Vec3, offsets []Offset, weight float32) {
	if values == nil || weight == 0 {
		return
	}
	for _, o := range offsets {
		values[o.Vertex] = values[o.Vertex].AddScaled(o.By, weight)
	}
}
