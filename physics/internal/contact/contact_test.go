package contact_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/collide"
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

// still returns the manifolds of two shapes that stand still.
func still(a *contact.Shape, pa rigid.Pose, b *contact.Shape, pb rigid.Pose, margin float32) []contact.Manifold {
	return finder.Collide(&contact.Mover{Shape: a, Pose: pa}, &contact.Mover{Shape: b, Pose: pb}, margin, nil)
}

var finder contact.Finder

// meshOf returns the shape of some triangles, three corners each.
func meshOf(corners ...geom.Vec3) contact.Shape {
	indices := make([]uint32, len(corners))
	for i := range indices {
		indices[i] = uint32(i)
	}
	mesh, err := collide.BakeMesh(corners, indices)
	if err != nil {
		panic(err)
	}
	return contact.ShapeOf(mesh, geom.V3(1, 1, 1))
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
	var tri [3]geom.Vec3
	onB := support(b, qb, n)
	switch second {
	case "plane":
		b.Kind, n, onB = contact.Plane, qb.Rotate(geom.Vec3{Y: 1}), geom.Vec3{}
	case "triangle":
		tri = [3]geom.Vec3{d.direction(), d.direction(), d.direction()}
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
	if second == "triangle" {
		b, qb = meshOf(tri[:]...), geom.IdentityQuat()
	}
	for _, m := range still(&a, rigid.Pose{Position: centre, Rotation: qa}, &b, rigid.Pose{Rotation: qb}, margin) {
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
		m := still(&c.a, rigid.Pose{Position: geom.Vec3{Y: 0.99}, Rotation: c.qa}, &c.b, rigid.Pose{Rotation: c.qb}, 0.02)[0]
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
			m := still(&a, rigid.Identity(), &b, rigid.Identity(), 0.02)[0]
			if m.Count == 0 || geom.Abs(m.Normal.Len()-1) > 1e-5 || geom.Abs(m.Points[0].Gap+1) > 1e-5 {
				t.Errorf("%v in %v: %+v, want a gap of -1", a, b, m)
			}
		}
	}
}

func TestSeamsOfAFlatMeshGiveOnlyUpwardNormals(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	for i := range 1000 {
		s, q := d.shape([]string{"sphere", "capsule", "box"}[i%3]), d.rotation()
		if i%2 == 0 {
			q = geom.AxisAngle(geom.Vec3{Y: 1}, d.between(0, 6)).Mul(lying)
		}
		corner := geom.V3(d.between(-3, -2), support(s, q, geom.Vec3{Y: -1}).Y+d.between(0, 0.01), d.between(-3, -2))
		var corners []geom.Vec3
		for tile := range 25 {
			p := corner.Add(geom.V3(float32(tile%5), 0, float32(tile/5)))
			x, z, xz := p.Add(geom.Vec3{X: 1}), p.Add(geom.Vec3{Z: 1}), p.Add(geom.V3(1, 0, 1))
			corners = append(corners, p, z, xz, p, x, xz)
		}
		floor := meshOf(corners...)
		found := still(&s, rigid.Pose{Rotation: q}, &floor, rigid.Identity(), 0.1)
		if len(found) != 1 || found[0].Normal.Y < 0.9999 {
			t.Fatalf("case %d: %v gives %+v, want one upward manifold", i, s, found)
		}
	}
}

func TestAHullWeighsAndRestsAsTheBoxThatItIs(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(5, 6))}
	for i := range 300 {
		box, q, middle, scale := d.shape("box"), d.rotation(), d.direction(), d.between(0.5, 2)
		var points []geom.Vec3
		for k := range 40 { // its corners, and then points on its faces
			p := geom.V3(float32(k&1*2-1), float32(k&2-1), float32(k&4/2-1))
			if k >= 8 {
				p.X, p.Y = d.between(-1, 1), d.between(-1, 1)
			}
			points = append(points, middle.Add(q.Rotate(p.Mul(box.Half))).Scale(1/scale))
		}
		collider, err := collide.Hull(points)
		if err != nil {
			t.Fatal(err)
		}
		hull, axis := contact.ShapeOf(collider, geom.V3(scale, scale, scale)), d.direction()
		volume, centre, inertia := hull.Mass()
		wantVolume, _, wantInertia := box.Mass()
		moment, wantMoment := inertia.Mul(q.Rotate(axis)), q.Rotate(wantInertia.Mul(axis))
		if geom.Abs(volume/wantVolume-1) > 1e-4 || centre.Sub(middle).Len() > 1e-4 || moment.Sub(wantMoment).Len() > 1e-4 {
			t.Fatalf("case %d: volume %v, centre %v and moment %v, want %v, %v and %v", i, volume, centre, moment, wantVolume, middle, wantMoment)
		}

		// Turned back, it stands squarely on a slab.
		slab := contact.Shape{Kind: contact.Box, Half: geom.V3(9, 1, 9)}
		pose := rigid.Pose{Position: geom.Vec3{Y: 0.999 + box.Half.Y}.Sub(q.Conjugate().Rotate(middle)), Rotation: q.Conjugate()}
		m := still(&hull, pose, &slab, rigid.Identity(), 0.02)[0]
		for _, p := range m.Points {
			if m.Count != 4 || m.Normal.Y < 0.9999 || geom.Abs(p.Gap+0.001) > 1e-4 {
				t.Fatalf("case %d: %+v, want four points 1 mm deep", i, m)
			}
		}
	}
}
