package anim

import "github.com/weft/weft/geom"

// These are the loops over whole poses, which cmd/weftvec compiles.

//go:generate go tool weftvec

//weft:vectorize
func unitRotations(dst []geom.Quat, pose []geom.TRS) {
	for i := range dst {
		dst[i] = pose[i].Rotation.Normalize()
	}
}

// crossFade takes pose the given share of the way from the other to itself, given the
// blended rotations. What the two agree on keeps its bits.
//
//weft:vectorize
func crossFade(pose, from []geom.TRS, rotations []geom.Quat, share float32) {
	for i := range pose {
		to := &pose[i]
		to.Translation = from[i].Translation.Lerp(to.Translation, share)
		to.Scale = from[i].Scale.Lerp(to.Scale, share)
		if to.Rotation != from[i].Rotation {
			to.Rotation = rotations[i]
		}
	}
}

// startSum begins a layer's sum with as much of the pose below as its total weights leave room for.
//
//weft:vectorize
func startSum(sum, below []geom.TRS, totals []float32) {
	for i := range sum {
		b, share := below[i], max(0, 1-totals[i])
		sum[i] = geom.TRS{Translation: b.Translation.Scale(share), Rotation: geom.Quat(geom.Vec4(b.Rotation).Scale(share)), Scale: b.Scale.Scale(share)}
	}
}

// addToSum adds a pose's share. Of the two quaternions of a rotation, it takes that on the sum's side.
//
//weft:vectorize
func addToSum(sum, pose []geom.TRS, weights, totals []float32) {
	for i := range sum {
		s, p, share := &sum[i], pose[i], weights[i]/max(1, totals[i])
		s.Translation = s.Translation.AddScaled(p.Translation, share)
		s.Scale = s.Scale.AddScaled(p.Scale, share)
		if s.Rotation.Dot(p.Rotation) < 0 {
			share = -share
		}
		s.Rotation = geom.Quat(geom.Vec4(s.Rotation).AddScaled(geom.Vec4(p.Rotation), share))
	}
}

// finishSum makes rotations of the sums to which anything was added.
//
//weft:vectorize
func finishSum(sum []geom.TRS, totals []float32) {
	for i := range sum {
		if totals[i] > 0 {
			sum[i].Rotation = sum[i].Rotation.Normalize()
		}
	}
}

// addDifference applies to pose a share of what turns the reference into the clip. The
// rotation is in the bone's own space, and scales multiply.
//
//weft:vectorize
func addDifference(pose, clip, reference []geom.TRS, shares []float32) {
	for i := range pose {
		p, c, r, share := &pose[i], clip[i], reference[i], shares[i]
		if share == 0 {
			continue
		}
		p.Translation = p.Translation.AddScaled(c.Translation.Sub(r.Translation), share)
		p.Rotation = p.Rotation.Mul(geom.IdentityQuat().Nlerp(r.Rotation.Conjugate().Mul(c.Rotation), share))
		p.Scale = p.Scale.Mul(geom.V3(growth(r.Scale.X, c.Scale.X, share), growth(r.Scale.Y, c.Scale.Y, share), growth(r.Scale.Z, c.Scale.Z, share)))
	}
}

// growth returns a share of the factor between two scales. There is none from zero.
func growth(from, to, share float32) float32 {
	if from == 0 {
		return 1
	}
	return 1 + float32((to/from-1)*share)
}
