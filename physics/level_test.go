package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
)

// chance draws the same values on every platform.
type chance struct{ *rand.Rand }

func chanceOf(seed int) chance { return chance{rand.New(rand.NewPCG(uint64(seed), 18))} }

func (c chance) in(low, high float32) float32 { return low + float32((high-low)*c.Float32()) }

func (c chance) within(half float32) geom.Vec3 {
	return geom.V3(c.in(-half, half), c.in(-half, half), c.in(-half, half))
}

func (c chance) attitude() geom.Quat { return geom.Quat(c.within(1).Vec4(c.in(-1, 1))).Normalize() }
func (c chance) heading() geom.Quat  { return geom.AxisAngle(yAxis, c.in(0, 6.28)) }

// A fabric is what a level's blocks are made of.
type fabric int

const (
	ofBoxes fabric = iota
	ofHulls
	ofMeshes  // one for each block
	ofOneMesh // with vertices that are not shared
	fabrics
)

func (f fabric) String() string { return [...]string{"boxes", "hulls", "meshes", "one mesh"}[f] }

// A block is a box of a level.
type block struct {
	centre, half geom.Vec3
	rotation     geom.Quat
}

// slab returns the block between two corners.
func slab(x0, y0, z0, x1, y1, z1 float32) block {
	b := geom.BoxOf(geom.V3(x0, y0, z0), geom.V3(x1, y1, z1))
	return block{b.Center(), b.Size().Scale(0.5), geom.IdentityQuat()}
}

// about returns the block turned about a point.
func (b block) about(pivot geom.Vec3, q geom.Quat) block {
	return block{pivot.Add(q.Rotate(b.centre.Sub(pivot))), b.half, q.Mul(b.rotation)}
}

// ramp returns a block whose top rises at an angle along x, from x on the ground.
func ramp(x, length, angle float32) block {
	return slab(x, -1, -20, x+length, 0, 20).about(geom.Vec3{X: x}, geom.AxisAngle(zAxis, angle))
}

func cornersOf(half geom.Vec3) (corners []geom.Vec3) {
	for i := range 8 {
		corners = append(corners, half.Mul(geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1))))
	}
	return corners
}

var blockTriangles = []uint32{0, 3, 1, 0, 2, 3, 4, 7, 6, 4, 5, 7, 0, 5, 4, 0, 1, 5, 2, 7, 3, 2, 6, 7, 0, 6, 2, 0, 4, 6, 1, 7, 5, 1, 3, 7}

func made(t *testing.T) func(collide.Collider, error) collide.Collider {
	return func(c collide.Collider, err error) collide.Collider {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
}

func (f fabric) shape(t *testing.T, half geom.Vec3) collide.Collider {
	switch f {
	case ofBoxes:
		return collide.Box(half)
	case ofHulls:
		return made(t)(collide.Hull(cornersOf(half)))
	default:
		return made(t)(collide.BakeMesh(cornersOf(half), blockTriangles))
	}
}

// build adds static blocks, and returns the entity of the last.
func (s *stage) build(f fabric, blocks ...block) (last ecs.Entity) {
	if f != ofOneMesh {
		for _, b := range blocks {
			last = s.Spawn(turned(b.centre, b.rotation), physics.Collider{Shape: f.shape(s.t, b.half)})
		}
		return last
	}
	var vertices []geom.Vec3
	var indices []uint32
	for _, b := range blocks {
		for _, i := range blockTriangles {
			indices = append(indices, uint32(len(vertices))+i)
		}
		for _, v := range cornersOf(b.half) {
			vertices = append(vertices, b.centre.Add(b.rotation.Rotate(v)))
		}
	}
	return s.Spawn(at(0, 0, 0), physics.Collider{Shape: made(s.t)(collide.BakeMesh(vertices, indices))})
}

// tiling cuts a floor, whose top is at y = 0, into random pieces of at most a size.
// Their joins make T-junctions.
func (c chance) tiling(x0, z0, x1, z1, size float32) []block {
	switch {
	case x1-x0 > size && x1-x0 >= z1-z0:
		x := x0 + float32((x1-x0)*c.in(0.3, 0.7))
		return append(c.tiling(x0, z0, x, z1, size), c.tiling(x, z0, x1, z1, size)...)
	case z1-z0 > size:
		z := z0 + float32((z1-z0)*c.in(0.3, 0.7))
		return append(c.tiling(x0, z0, x1, z, size), c.tiling(x0, z, x1, z1, size)...)
	}
	return []block{slab(x0, -c.in(0.1, 1), z0, x1, 0, z1)}
}
