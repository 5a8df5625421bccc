package anim

import "github.com/weft/weft/geom"

// These are the loops over whole poses, which cmd/weftvec compiles.

//go:generate go tool weftvec

//weft:vectorize
func normalizeBoth(unitA, unitB, a, b []geom.Quat) {
	for i := range unitA {
		unitA[i], unitB[i] = a[i].Normalize(), b[i].Normalize()
	}
}

// replaceDifferent puts the blend in place of each rotation that is unlike the other. What
// the two agree on keeps its bits.
//
//weft:vectorize
func replaceDifferent(rotations, others, blends []geom.Quat) {
	for i := range rotations {
		if blend := blends[i]; rotations[i] != others[i] {
			rotations[i] = blend
		}
	}
}

// A term is one track in the sum of a layer.
type term struct {
	keep   float32 // what the sum so far is multiplied by, or keepRoom
	weight float32
	isLast bool
}

// keepRoom keeps as much as the layer's total weight falls short of 1.
const keepRoom = -1

// at returns the factors of the sum and of the track for one target.
func (t term) at(mask, total float32) (keep, share float32) {
	keep, share = t.keep, float32(t.weight*mask)
	if keep == keepRoom {
		keep = 1 - min(total, 1)
	}
	if total > 1 {
		share /= total
	}
	return keep, share
}

// sumRotations takes, of the two quaternions of each rotation, that on the sum's side.
//
//weft:vectorize
func sumRotations(sum, clip []geom.Quat, mask, totals []float32, t term) {
	for i := range sum {
		keep, share := t.at(mask[i], totals[i])
		kept, q := geom.Vec4(sum[i]).Scale(keep), geom.Vec4(clip[i])
		if kept.Dot(q) < 0 {
			share = -share
		}
		next := geom.Quat(kept.AddScaled(q, share))
		if t.isLast {
			next = next.Normalize()
		}
		sum[i] = next
	}
}

//weft:vectorize
func sumVectors(sum, clip []geom.Vec3, mask, totals []float32, t term) {
	for i := range sum {
		keep, share := t.at(mask[i], totals[i])
		sum[i] = sum[i].Scale(keep).AddScaled(clip[i], share)
	}
}

// addRotations applies, in each bone's own space, a share of the turn from the reference to the clip.
//
//weft:vectorize
func addRotations(pose, clip, reference []geom.Quat, mask []float32, weight float32) {
	for i := range pose {
		turn := reference[i].Conjugate().Mul(clip[i])
		pose[i] = pose[i].Mul(geom.IdentityQuat().Nlerp(turn, mask[i]*weight))
	}
}

//weft:vectorize
func addTranslations(pose, clip, reference []geom.Vec3, mask []float32, weight float32) {
	for i := range pose {
		pose[i] = pose[i].AddScaled(clip[i].Sub(reference[i]), mask[i]*weight)
	}
}

//weft:vectorize
func addScales(pose, clip, reference []geom.Vec3, mask []float32, weight float32) {
	for i := range pose {
		c, r, share := clip[i], reference[i], mask[i]*weight
		pose[i] = pose[i].Mul(geom.V3(growth(r.X, c.X, share), growth(r.Y, c.Y, share), growth(r.Z, c.Z, share)))
	}
}

// growth returns a share of the factor between two scales. There is none from zero.
func growth(from, to, share float32) float32 {
	if from == 0 {
		return 1
	}
	return 1 + float32((to/from-1)*share)
}
