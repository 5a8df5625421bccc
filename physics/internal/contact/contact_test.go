package contact_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
)

type dice struct{ *rand.Rand }

func (d dice) between(lo, hi float32) float32 { return lo + d.Float32()*(hi-lo) }

func (d dice) direction() geom.Vec3 {
	return geom.V3(float32(d.NormFloat64()), float32(d.NormFloat64()), float32(d.NormFloat64())).Normalize()
}

func (d dice) rotation() geom.Quat { return geom.AxisAngle(d.direction(), d.between(0, 6)) }

func (d dice) shape(name string) contact.Shape {
	switch name {
	case "sphere":
		return contact.Shape{Kind: contact.Round, Radius: d.between(0.1, 0.5)}
	case "capsule":
		return contact.Shape{Kind: contact.Round, Radius: d.between(0.05, 0.3), Half: geom.Vec3{Y: d.between(0.1, 0.8)}}
	}
	return contact.Shape{Kind: contact.Box, Half: geom.V3(d.between(0.1, 0.8), d.between(0.1, 0.8), d.between(0.1, 0.8))}
}

// support returns the point of s that is farthest along the unit vector n.
func support(s contact.Shape, q geom.Quat, n geom.Vec3) geom.Vec3 {
	local, corner := q.Conjugate().Rotate(n), s.Half
	if local.X < 0 {
		corner.X = -corner.X
	}
	if local.Y < 0 {
		corner.Y = -corner.Y
	}
	if local.Z < 0 {
		corner.Z = -corner.Z
	}
	return q.Rotate(corner).AddScaled(n, s.Radius)
}

// Two convex shapes whose support points along opposite directions coincide just
// touch. Moving one along that direction sets them a known distance apart, or
// into each other by no more than a known depth.
func TestContactsMatchAKnownDistance(t *testing.T) {
	for _, pair := range [][2]string{
		{"sphere", "sphere"}, {"sphere", "capsule"}, {"capsule", "sphere"}, {"capsule", "capsule"},
		{"sphere", "box"}, {"capsule", "box"}, {"box", "box"},
		{"sphere", "plane"}, {"capsule", "plane"}, {"box", "plane"},
		{"sphere", "triangle"}, {"capsule", "triangle"}, {"box", "triangle"},
	} {
		t.Run(pair[0]+"-"+pair[1], func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(1, 2))}
			for i := range 3000 {
				distance := d.between(-0.02, 0.02)
				gap, found, n, normal := d.touch(pair[0], pair[1], distance)
				exact := pair[0] != "box" || pair[1] == "plane"
				switch {
				case !found && (exact || distance < -0.005):
					t.Fatalf("case %d: no contact at distance %v", i, distance)
				case !found:
				case distance < 0 && gap < 1.1*distance-0.003:
					t.Fatalf("case %d: gap %v, but the overlap is at most %v", i, gap, -distance)
				case distance > 0 && gap < -0.003, exact && distance > 0 && geom.Abs(gap-distance) > 0.002:
					t.Fatalf("case %d: gap %v, want %v", i, gap, distance)
				case exact && distance > 0 && normal.Dot(n) < 0.9:
					t.Fatalf("case %d: normal %v, want %v", i, normal, n)
				}
				if _, found, _, _ := d.touch(pair[0], pair[1], 0.5); found {
					t.Fatalf("case %d: contact at a distance of 0.5", i)
				}
			}
		})
	}
}

// touch places two random shapes a distance apart along n, and collides them.
func (d dice) touch(first, second string, distance float32) (gap float32, found bool, n, normal geom.Vec3) {
	const margin = 0.04
	a, qa, b, qb := d.shape(first), d.rotation(), d.shape(second), d.rotation()
	n = d.direction()
	var tri contact.Triangle
	onB := support(b, qb, n)
	switch second {
	case "plane":
		b.Kind, n, onB = contact.Plane, qb.Rotate(geom.Vec3{Y: 1}), geom.Vec3{}
	case "triangle":
		tri = contact.Triangle{d.direction(), d.direction(), d.direction()}
		onB = tri[0]
		switch d.IntN(3) {
		case 0: // the face
			n = tri[1].Sub(tri[0]).Cross(tri[2].Sub(tri[0])).Normalize()
			onB = tri[0].Add(tri[1]).Add(tri[2]).Scale(1.0 / 3)
		case 1: // an edge, if the third corner allows
			n, onB = tri[1].Sub(tri[0]).Cross(n).Normalize(), tri[0].Lerp(tri[1], 0.5)
		}
		for _, v := range tri {
			if v.Dot(n) > onB.Dot(n)+1e-5 {
				onB = v
			}
		}
	case "box":
		if d.IntN(2) == 0 { // a face, where chance would nearly always give a corner
			n, onB = qb.Rotate(geom.Vec3{X: 1}), qb.Rotate(b.Half.Mul(geom.V3(1, d.between(-1, 1), d.between(-1, 1))))
		}
	}
	centre := onB.AddScaled(n, distance).Sub(support(a, qa, n.Neg()))
	var manifolds []contact.Manifold
	if second == "triangle" {
		for i := range tri {
			tri[i] = tri[i].Sub(centre)
		}
		manifolds = new(contact.Mesher).Collide(&a, qa, []contact.Triangle{tri}, margin)
	} else {
		manifolds = make([]contact.Manifold, 1)
		contact.Collide(&manifolds[0], &a, rigid.Pose{Position: centre, Rotation: qa}, &b, rigid.Pose{Rotation: qb}, margin)
	}
	for _, m := range manifolds {
		for _, p := range m.Points[:m.Count] {
			if !found || p.Gap < gap {
				gap, found, normal = p.Gap, true, m.Normal
			}
		}
	}
	return gap, found, n, normal
}

var (
	cube    = contact.Shape{Kind: contact.Box, Half: geom.V3(0.5, 0.5, 0.5)}
	capsule = contact.Shape{Kind: contact.Round, Radius: 0.5, Half: geom.Vec3{Y: 1}}
	ball    = contact.Shape{Kind: contact.Round, Radius: 0.5}
	upright = geom.IdentityQuat()
	lying   = geom.AxisAngle(geom.Vec3{Z: 1}, 1.5707964)
)

func TestRestingShapesGetAllTheirSupports(t *testing.T) {
	for _, c := range []struct {
		name   string
		a, b   contact.Shape
		qa, qb geom.Quat
		points int32
	}{
		{"box on box", cube, cube, upright, upright, 4},
		{"turned box on box", cube, cube, geom.AxisAngle(geom.Vec3{Y: 1}, 0.7), upright, 4},
		{"capsule on box", capsule, cube, lying, upright, 2},
		{"capsule along capsule", capsule, capsule, lying, lying, 2},
		{"capsule across capsule", capsule, capsule, lying, geom.AxisAngle(geom.Vec3{X: 1}, 1.5707964), 1},
		{"ball on box", ball, cube, upright, upright, 1},
	} {
		var m contact.Manifold
		contact.Collide(&m, &c.a, rigid.Pose{Position: geom.Vec3{Y: 0.99}, Rotation: c.qa}, &c.b, rigid.Pose{Rotation: c.qb}, 0.02)
		if m.Count != c.points || m.Normal.Y < 0.9999 {
			t.Errorf("%s: %d points along %v, want %d upward", c.name, m.Count, m.Normal, c.points)
		}
		for _, p := range m.Points[:m.Count] {
			if geom.Abs(p.Gap+0.01) > 1e-5 {
				t.Errorf("%s: gap %v, want -0.01", c.name, p.Gap)
			}
		}
	}
}

func TestCoincidentShapesArePushedApart(t *testing.T) {
	shapes := []contact.Shape{ball, capsule, cube}
	for i, a := range shapes {
		for _, b := range shapes[i:] {
			var m contact.Manifold
			contact.Collide(&m, &a, rigid.Identity(), &b, rigid.Identity(), 0.02)
			if m.Count == 0 || geom.Abs(m.Normal.Len()-1) > 1e-5 || geom.Abs(m.Points[0].Gap+1) > 1e-5 {
				t.Errorf("%v in %v: %+v, want a gap of -1", a, b, m)
			}
		}
	}
}

func TestSeamsOfAFlatMeshGiveOnlyUpwardNormals(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	var mesher contact.Mesher
	for i := range 1000 {
		s, q := d.shape([]string{"sphere", "capsule", "box"}[i%3]), d.rotation()
		if i%2 == 0 {
			q = geom.AxisAngle(geom.Vec3{Y: 1}, d.between(0, 6)).Mul(lying)
		}
		corner := geom.V3(d.between(-3, -2), support(s, q, geom.Vec3{Y: -1}).Y+d.between(0, 0.01), d.between(-3, -2))
		var floor []contact.Triangle
		for tile := range 25 {
			p := corner.Add(geom.V3(float32(tile%5), 0, float32(tile/5)))
			x, z, xz := p.Add(geom.Vec3{X: 1}), p.Add(geom.Vec3{Z: 1}), p.Add(geom.V3(1, 0, 1))
			floor = append(floor, contact.Triangle{p, z, xz}, contact.Triangle{p, x, xz})
		}
		found := mesher.Collide(&s, q, floor, 0.1)
		if len(found) != 1 || found[0].Normal.Y < 0.9999 {
			t.Fatalf("case %d: %v gives %+v, want one upward manifold", i, s, found)
		}
	}
}
