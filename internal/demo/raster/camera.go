package raster

import "github.com/weft/weft/geom"

const (
	focal = 3.2 // the cotangent of half the vertical field of view

	// A crowd wider than this many of its members is too wide to make any of them out.
	widestCrowd = 9
)

// A Camera is a viewpoint above a floor.
type Camera struct {
	eye                geom.Vec3
	right, up, forward geom.Vec3
	near               float32
	floor, tile        float32 // the floor's height, and the side of its squares
}

// Frame returns a camera that looks at a scene from the front and a little above,
// for a picture aspect times as wide as it is high. Member is the size of one of
// the things in the scene. If there are too many to show them all, the camera stands
// at the edge, and they recede from it.
func Frame(scene geom.Box, member, aspect float32) Camera {
	if scene.IsEmpty() || !scene.Size().IsFinite() {
		scene = geom.Box{}
	}
	if scene.Size().Len() == 0 || member <= 0 {
		scene, member = scene.Grow(1), scene.Size().Len()+2
	}
	size, target := scene.Size(), scene.Center()
	back := geom.V3(0.5, 0, 1).Normalize()
	c := Camera{floor: scene.Min.Y, tile: member / 2, near: member / 100}
	c.forward = back.Add(geom.V3(0, 0.32, 0)).Normalize().Neg()
	c.right = c.forward.Cross(geom.V3(0, 1, 0)).Normalize()
	c.up = c.right.Cross(c.forward)

	if width := min(size.X, size.Z); width > widestCrowd*member {
		target.Y = c.floor
		c.eye = target.AddScaled(back, width/2-member).AddScaled(c.forward, -6.5*member).AddScaled(c.up, member)
		return c
	}
	// Step back until every corner is in the picture, with a margin.
	var distance float32
	for i := range 8 {
		corner := size.Mul(geom.V3(float32(i&1)-0.5, float32(i>>1&1)-0.5, float32(i>>2)-0.5))
		offCentre := max(geom.Abs(corner.Dot(c.right))/aspect, geom.Abs(corner.Dot(c.up)))
		distance = max(distance, 1.08*focal*offCentre-corner.Dot(c.forward))
	}
	c.eye = target.AddScaled(c.forward, -distance-2*c.near)
	return c
}
