package main

import (
	"math"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// This is the baseline of the cases skinning and characters: a scene graph as a careful Go programmer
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

// A graphPlayback is a clip in progress.
type graphPlayback struct {
	*swayClip
	cursors []int
	time    float64
}

func (p *graphPlayback) advance(dt float64) {
	p.time += dt
	if p.time >= p.duration {
		p.time = math.Mod(p.time, p.duration)
	}
}

// seek returns the values of the i'th channel from the present key on, and how far it is to the next.
func (p *graphPlayback) seek(i, width int) (values []float32, u float32) {
	ch, k, t := &p.channels[i], p.cursors[i], float32(p.time)
	if t < ch.Times[k] {
		k = 0
	}
	for k+2 < len(ch.Times) && t >= ch.Times[k+1] {
		k++
	}
	p.cursors[i] = k
	return ch.Values[width*k:][:2*width], (t - ch.Times[k]) / (ch.Times[k+1] - ch.Times[k])
}

func (p *graphPlayback) rotation(channel int) geom.Quat {
	v, u := p.seek(channel, 4)
	return graphSlerp(geom.Vec4{X: v[0], Y: v[1], Z: v[2], W: v[3]}, geom.Vec4{X: v[4], Y: v[5], Z: v[6], W: v[7]}, u)
}

func (p *graphPlayback) translation(channel int) geom.Vec3 {
	v, u := p.seek(channel, 3)
	return geom.V3(v[0], v[1], v[2]).Lerp(geom.V3(v[3], v[4], v[5]), u)
}

// A graphBlend mixes the rotations of two clips, of which the second has secondShare.
type graphBlend func(a, b geom.Quat, share float32) geom.Quat

const secondShare = 0.4

type graphCharacter struct {
	rig           *skinningRig
	root          *graphNode
	bones         []*graphNode
	first, second graphPlayback
	blend         graphBlend // or nil to play only the first
	matrices      []geom.Mat4
}

type graphCrowd []*graphCharacter

func (r *skinningRig) newGraphCrowd(blend graphBlend) (crowd graphCrowd) {
	for i := range skinningCharacters {
		place, phase := skinningStart(i)
		nodes := []*graphNode{{local: place.TRS}}
		for i, parent := range r.parents {
			nodes = append(nodes, &graphNode{local: r.rest[i]})
			nodes[parent+1].children = append(nodes[parent+1].children, nodes[i+1])
		}
		play := func(c *swayClip) graphPlayback { return graphPlayback{c, make([]int, len(c.channels)), phase} }
		crowd = append(crowd, &graphCharacter{r, nodes[0], nodes[1:], play(&r.clips[0]), play(&r.clips[1]), blend, make([]geom.Mat4, len(r.parents))})
	}
	return crowd
}

func (g graphCrowd) update(dt time.Duration) {
	for _, c := range g {
		c.sample(dt.Seconds())
		c.skin()
	}
}

func (c *graphCharacter) sample(dt float64) {
	c.first.advance(dt)
	c.second.advance(dt)
	for i := range c.first.channels {
		ch := &c.first.channels[i]
		switch local := &c.bones[ch.Target].local; {
		case ch.Path == anim.Rotation && c.blend == nil:
			local.Rotation = c.first.rotation(i)
		case ch.Path == anim.Rotation:
			local.Rotation = c.blend(c.first.rotation(i), c.second.rotation(i), secondShare)
		case c.blend == nil:
			local.Translation = c.first.translation(i)
		default:
			local.Translation = c.first.translation(i).Lerp(c.second.translation(i), secondShare)
		}
	}
}

func (c *graphCharacter) skin() {
	identity := geom.Identity()
	c.root.propagate(&identity)
	toMesh, _ := c.root.world.Inverse()
	var posed geom.Mat4
	for i, bone := range c.bones {
		graphMul(&posed, &bone.world, &c.rig.inverseBind[i])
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
