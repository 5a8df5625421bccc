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

// A term adds one track to the sum of a layer.
type term struct {
	keep, share float32 // the factors of the sum so far, and of the track
	isLast      bool
}

func (t term) vector(sum, v geom.Vec3) geom.Vec3 { return sum.Scale(t.keep).AddScaled(v, t.share) }

// rotation takes, of the two quaternions of a rotation, that on the sum's side.
func (t term) rotation(sum, q geom.Quat) geom.Quat {
	kept := geom.Vec4(sum).Scale(t.keep)
	if kept.Dot(geom.Vec4(q)) < 0 {
		t.share = -t.share
	}
	sum = geom.Quat(kept.AddScaled(geom.Vec4(q), t.share))
	if t.isLast {
		sum = sum.Normalize()
	}
	return sum
}

//weft:vectorize
func sumRotations(sum, clip []geom.Quat, t term) {
	for i := range sum {
		sum[i] = t.rotation(sum[i], clip[i])
	}
}

//weft:vectorize
func sumVectors(sum, clip []geom.Vec3, t term) {
	for i := range sum {
		sum[i] = t.vector(sum[i], clip[i])
	}
}

func sumWeights(sum, clip []float32, t term) {
	for i := range sum {
		sum[i] = float32(sum[i]*t.keep) + float32(clip[i]*t.share)
	}
}

// A maskedTerm is a term that differs from target to target. Its sum starts as the pose below.
type maskedTerm struct {
	weight          float32
	isFirst, isLast bool
}

// at returns the term of a target, given its weight in the mask and the total of its layer.
func (m maskedTerm) at(mask, total float32) term {
	t := term{keep: 1, share: float32(m.weight * mask), isLast: m.isLast}
	if m.isFirst {
		t.keep = 1 - min(total, 1)
	}
	if total > 1 {
		t.share /= total
	}
	return t
}

//weft:vectorize
func sumMaskedRotations(sum, clip []geom.Quat, mask, totals []float32, m maskedTerm) {
	for i := range sum {
		sum[i] = m.at(mask[i], totals[i]).rotation(sum[i], clip[i])
	}
}

//weft:vectorize
func sumMaskedVectors(sum, clip []geom.Vec3, mask, totals []float32, m maskedTerm) {
	for i := range sum {
		sum[i] = m.at(mask[i], totals[i]).vector(sum[i], clip[i])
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
