package gltf

import (
	"cmp"
	"math"
	"slices"

	"github.com/weft/weft/geom"
)

type influence struct {
	joint  uint32
	weight float64 // wide, so that a sum cannot overflow
}

func (p *Primitive) influencesPerVertex() int { return len(p.Influences) / max(len(p.Positions), 1) }

// normalize gives each vertex distinct joints, strongest first, with weights that
// sum to 1, and joint 0 in unused places. A vertex with no weight at all follows the
// first joint that it lists.
func normalize(influences []geom.Influence, perVertex int) {
	var all []influence
	for vertex := range slices.Chunk(influences, max(perVertex, 1)) {
		all = all[:0]
		sum := 0.0
		for _, x := range vertex {
			if x.Weight > 0 {
				all = append(all, influence{x.Joint, float64(x.Weight)})
				sum += float64(x.Weight)
			}
		}
		if len(all) == 0 {
			all = append(all, influence{vertex[0].Joint, 1})
			sum = 1
		}
		if math.Abs(sum-1) < 1e-7 {
			sum = 1 // only rounding is left, so normalising again changes no bits
		}
		all = mergeRepeats(all)
		slices.SortStableFunc(all, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
		clear(vertex)
		for i, x := range all {
			if w := float32(min(x.weight/sum, 1)); w > 0 {
				vertex[i] = geom.Influence{Joint: x.joint, Weight: w}
			}
		}
	}
}

func mergeRepeats(all []influence) []influence {
	slices.SortStableFunc(all, func(a, b influence) int { return cmp.Compare(a.joint, b.joint) })
	merged := all[:1]
	for _, x := range all[1:] {
		if last := &merged[len(merged)-1]; last.joint == x.joint {
			last.weight += x.weight
		} else {
			merged = append(merged, x)
		}
	}
	return merged
}
