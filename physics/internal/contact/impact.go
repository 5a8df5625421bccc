package contact

import "github.com/weft/weft/geom"

// graze is the deepest, in metres, that a shape may dip into another without an impact.
const graze = 0.01

// Impact returns the fraction of the step at which a meets b, and the way to push
// a then. A shape that only grazes b, or slides or rests on it, has no impact. One
// that is pressed in has, before its middle comes near the surface.
func (f *Finder) Impact(a, b *Mover) (fraction float32, normal geom.Vec3, ok bool) {
	f.start(a, b)
	f.gather(0)
	thickness := max(a.Shape.Thickness(), slack)
	allowed := min(graze, float32(thickness/4))
	grain := float32(allowed / 16)
	for i := range f.solids {
		var first approach
		first.start(f, &f.solids[i], grain)
		from := first.now.Distance
		// What is too deep already may still slide, or leave.
		goal := min(max(min(from, 0)-allowed, float32(-thickness/2)), from-2*grain)
		deep := first
		if !deep.advance(goal) {
			continue
		}
		// It goes too deep, so stop it where it has only just touched.
		if from < -grain || !first.advance(-2*grain) {
			first = deep
		}
		if !ok || first.time < fraction {
			fraction, normal, ok = first.time, first.now.Normal, true
		}
	}
	return fraction, normal, ok
}

// Overlap reports whether two shapes touch where they stand.
func (f *Finder) Overlap(a, b *Mover) bool {
	f.start(a, b)
	f.solids = f.appendSolids(f.solids[:0], b, f.bounds())
	for i := range f.solids {
		if separate(&f.first, &f.solids[i]).Distance <= 0 {
			return true
		}
	}
	return false
}
