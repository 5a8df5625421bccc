package geom

import "math"

// Box is an axis-aligned box that includes its faces. The zero value holds the
// origin: to gather bounds, start from [EmptyBox].
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds nothing. Its union with any box is that box.
func EmptyBox() Box {
	const big = math.MaxFloat32 // not infinity, which JSON cannot hold
	return Box{Vec3{big, big, big}, Vec3{-big, -big, -big}}
}

// BoxOf returns the smallest box that holds the points.
func BoxOf(points ...Vec3) Box {
	b := EmptyBox()
	for _, p := range points {
		b = b.Extend(p)
	}
	return b
}

// IsEmpty reports whether b holds no point.
func (b Box) IsEmpty() bool {
	return !(b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z)
}

// Extend returns the smallest box that holds b and p.
func (b Box) Extend(p Vec3) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Grow returns b with each face moved out by margin.
func (b Box) Grow(margin float32) Box {
	m := Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Center returns the middle of b.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the lengths of the sides of b, which must not be empty.
func (b Box) Size() Vec3 { return b.Max.Sub(b.Min) }

// Contains reports whether p lies in b.
func (b Box) Contains(p Vec3) bool {
	return b.Min.X <= p.X && p.X <= b.Max.X &&
		b.Min.Y <= p.Y && p.Y <= b.Max.Y &&
		b.Min.Z <= p.Z && p.Z <= b.Max.Z
}

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Transform returns the smallest box that holds b transformed by the affine matrix m.
func (b Box) Transform(m Mat4) Box {
	if b.IsEmpty() {
		return EmptyBox()
	}
	center, half := m.MulPoint(b.Center()), b.Size().Scale(0.5)
	reach := m.X.Vec3().Abs().Scale(half.X).AddScaled(m.Y.Vec3().Abs(), half.Y).AddScaled(m.Z.Vec3().Abs(), half.Z)
	return Box{center.Sub(reach), center.Add(reach)}
}
