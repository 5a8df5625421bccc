package main

import (
	"math"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// This is the baseline of the skinning case: a scene graph as a careful Go programmer
// would write it. It allocates nothing, shares its clip, keeps a cursor for each channel,
// skips the constant row of its matrices, and passes them by pointer. Its nodes are
// allocated one after another, in the order in which they are visited.

type graphNode struct {
	local    geom.TRS
	world    geom.Mat4
	children []*graphNode
}

func (n *graphNode) propagate(parent *geom.Mat4) {
	local := n.local.Mat4()
	graphMul(&n.world, parent, &local)
	for _, child := range n.children {
		child.propagate(&n.world)
	}
}

// graphMul multiplies affine matrices.
func graphMul(dst, a, b *geom.Mat4) {
	x, y, z := a.X.Vec3(), a.Y.Vec3(), a.Z.Vec3()
	dst.X = x.Scale(b.X.X).AddScaled(y, b.X.Y).AddScaled(z, b.X.Z).Vec4(0)
	dst.Y = x.Scale(b.Y.X).AddScaled(y, b.Y.Y).AddScaled(z, b.Y.Z).Vec4(0)
	dst.Z = x.Scale(b.Z.X).AddScaled(y, b.Z.Y).AddScaled(z, b.Z.Z).Vec4(0)
	dst.W = x.Scale(b.W.X).AddScaled(y, b.W.Y).AddScaled(z, b.W.Z).Add(a.W.Vec3()).Vec4(1)
}

type graphCharacter struct {
	root     *graphNode
	bones    []*graphNode
	cursors  []int
	time     float64
	matrices []geom.Mat4
}

func (c *graphCharacter) update(rig *skinningRig, dt float64) {
	if c.time += dt; c.time >= skinningDuration {
		c.time -= skinningDuration
	}
	t := float32(c.time)
	for i := range rig.channels {
		ch, k := &rig.channels[i], c.cursors[i]
		if t < ch.Times[k] {
			k = 0
		}
		for k+2 < len(ch.Times) && t >= ch.Times[k+1] {
			k++
		}
		c.cursors[i] = k
		u, local := (t-ch.Times[k])/(ch.Times[k+1]-ch.Times[k]), &c.bones[ch.Target].local
		if ch.Path == anim.Rotation {
			v := ch.Values[4*k:][:8]
			local.Rotation = graphSlerp(geom.Vec4{X: v[0], Y: v[1], Z: v[2], W: v[3]}, geom.Vec4{X: v[4], Y: v[5], Z: v[6], W: v[7]}, u)
		} else {
			v := ch.Values[3*k:][:6]
			local.Translation = geom.V3(v[0], v[1], v[2]).Lerp(geom.V3(v[3], v[4], v[5]), u)
		}
	}
	identity := geom.Identity()
	c.root.propagate(&identity)
	toMesh, _ := c.root.world.Inverse()
	var posed geom.Mat4
	for i, bone := range c.bones {
		graphMul(&posed, &bone.world, &rig.inverseBind[i])
		graphMul(&c.matrices[i], &toMesh, &posed)
	}
}

// graphSlerp takes the usual shortcut for rotations that are close together.
func graphSlerp(a, b geom.Vec4, t float32) geom.Quat {
	cos := a.Dot(b)
	if cos < 0 {
		b, cos = b.Scale(-1), -cos
	}
	if cos > 0.9995 {
		return geom.Quat(a.Lerp(b, t)).Normalize()
	}
	arc, k := math.Acos(float64(cos)), 1/geom.Sqrt(1-cos*cos)
	return geom.Quat(a.Scale(k*float32(math.Sin(float64(1-t)*arc))).AddScaled(b, k*float32(math.Sin(float64(t)*arc))))
}
