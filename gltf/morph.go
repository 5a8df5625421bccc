package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// What a morph target and an offset take, in a Model and again when it is baked.
const (
	targetCost = 128
	offsetCost = 16
)

// targetNamesKey is where exporters name a mesh's morph targets, in its extras.
const targetNamesKey = "targetNames"

// targetNames returns the names in a mesh's extras, and warns of whatever else is there.
func (d *decoder) targetNames(extras json.RawMessage, where string) (names []string) {
	var members map[string]json.RawMessage
	if json.Unmarshal(extras, &members) != nil || json.Unmarshal(members[targetNamesKey], &names) != nil || len(members) > 1 {
		d.leaveOutExtras(extras, where)
	}
	return names
}

// targets reads the morph targets of p, whose own attributes have been read.
func (d *decoder) targets(p *Primitive, src *docPrimitive, names []string, where string) error {
	for i, attributes := range src.Targets {
		var t skin.MorphTarget
		if i < len(names) {
			t.Name = names[i]
		}
		if err := d.spend(targetCost + int64(len(t.Name))); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			var err error
			switch accessor, n := attributes[name], len(p.Positions); {
			case name == "POSITION":
				t.Positions, err = d.offsets(accessor, n)
			case name == "NORMAL" && p.Normals != nil:
				t.Normals, err = d.offsets(accessor, n)
			case name == "TANGENT" && p.Tangents != nil:
				t.Tangents, err = d.offsets(accessor, n)
				if err != nil && !errors.Is(err, ErrMemoryLimit) { // forgiven, as in the mesh's own tangents
					d.warnings.add(where, "morphing of \"TANGENT\" is left out: %v", err)
					t.Tangents, err = nil, nil
				}
			default:
				d.warnings.add(where, "morphing of %.40q is left out", name)
			}
			if err != nil {
				return fmt.Errorf("targets[%d]: %s: accessors[%d]: %w", i, name, attributes[name], err)
			}
		}
		p.Targets = append(p.Targets, t)
	}
	return nil
}

// offsets reads the elements of an accessor that are not zero. A face has dozens of targets
// that each move a few of its vertices, so it never makes room for them all.
func (d *decoder) offsets(i integer, vertices int) (offsets []skin.Offset, err error) {
	a := &d.doc.Accessors[i]
	if a.Count != integer(vertices) {
		return nil, fmt.Errorf("it has %d values for %d vertices", a.Count, vertices)
	}
	dense, err := d.locate(a, 3)
	if err != nil {
		return nil, err
	}
	err = d.elements(a, dense, func(at int, element []byte) error {
		var by [3]float32
		if err := a.numbers(by[:], element); err != nil {
			return err
		}
		if by == [3]float32{} && a.Sparse == nil { // a sparse zero may replace something
			return d.spend(1) // for the time, since any number of targets can share a view
		}
		offsets = append(offsets, skin.Offset{Vertex: uint32(at), By: toVec3(by[:])})
		return d.spend(offsetCost)
	})
	if err != nil || a.Sparse == nil {
		return offsets, err
	}
	slices.Reverse(offsets) // of two for one vertex, the later stays
	slices.SortStableFunc(offsets, func(a, b skin.Offset) int { return cmp.Compare(a.Vertex, b.Vertex) })
	offsets = slices.CompactFunc(offsets, func(a, b skin.Offset) bool { return a.Vertex == b.Vertex })
	return slices.DeleteFunc(offsets, func(o skin.Offset) bool { return o.By == geom.Vec3{} }), nil
}

// restWeights returns a node's morph weights, which are its mesh's unless it has its own.
func (d *decoder) restWeights(src *docNode, where string) ([]float32, error) {
	weights, targets := src.Weights, d.morphs[*src.Mesh].targets
	if weights == nil {
		weights = d.doc.Meshes[*src.Mesh].Weights
	}
	if len(weights) == 0 {
		return nil, nil
	}
	if len(weights) != targets {
		d.warnings.add(where, "there are %d morph weights for %d targets; any that are missing are 0", len(weights), targets)
	}
	if err := d.spend(4 * int64(targets)); err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return resized(weights, targets), nil
}

// resized returns a copy of values that is cut, or filled with zeros, to n elements.
func resized[T any](values []T, n int) []T {
	out := make([]T, n)
	copy(out, values)
	return out
}

// morphCount says how much of a mesh morphs.
type morphCount struct {
	targets    int // the most that a primitive has, and so the number of weights
	primitives int // that have any
}

func (m *Mesh) morphCount() (c morphCount) {
	for i := range m.Primitives {
		if n := len(m.Primitives[i].Targets); n > 0 {
			c = morphCount{max(c.targets, n), c.primitives + 1}
		}
	}
	return c
}

func (p *Primitive) validateTargets() error {
	for i, t := range p.Targets {
		for _, offsets := range [...][]skin.Offset{t.Positions, t.Normals, t.Tangents} {
			for k, o := range offsets {
				if int64(o.Vertex) >= int64(len(p.Positions)) || k > 0 && o.Vertex <= offsets[k-1].Vertex || !o.By.IsFinite() {
					return fmt.Errorf("targets[%d] moves vertex %d by %v; list each of the %d vertices at most once, in rising order, with a finite offset",
						i, o.Vertex, o.By, len(p.Positions))
				}
			}
		}
	}
	return nil
}
