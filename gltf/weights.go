package gltf

import (
	"cmp"
	"math"
	"slices"
)

type influence struct {
	joint  uint16
	weight float64 // wide, so that a sum cannot overflow
}

// normalize gives each vertex distinct joints, strongest first, with weights that
// sum to 1, and joint 0 in unused places. A vertex with no weight at all follows the
// first joint that it lists.
func normalize(sets []Influences) {
	if len(sets) == 0 {
		return
	}
	var all []influence
	for vertex := range sets[0].Joints {
		all = all[:0]
		sum := 0.0
		for _, set := range sets {
			for k, w := range set.Weights[vertex] {
				if w > 0 {
					all = append(all, influence{set.Joints[vertex][k], float64(w)})
					sum += float64(w)
				}
			}
		}
		if len(all) == 0 {
			all, sum = append(all, influence{sets[0].Joints[vertex][0], 1}), 1
		}
		if math.Abs(sum-1) < 1e-7 {
			sum = 1 // only rounding is left, so normalising again changes no bits
		}
		all = mergeRepeats(all)
		slices.SortStableFunc(all, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
		for _, set := range sets {
			set.Joints[vertex], set.Weights[vertex] = [4]uint16{}, [4]float32{}
		}
		for i, x := range all {
			if w := float32(min(x.weight/sum, 1)); w > 0 {
				sets[i/4].Joints[vertex][i%4], sets[i/4].Weights[vertex][i%4] = x.joint, w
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
