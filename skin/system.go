package skin

import (
	"sync/atomic"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/transform"
)

// AddSystems adds the system "skin" to g, which fills the world's [Buffer]. Add it after
// the transform system. Meshes whose bones are at rest cost nothing.
//
// A mesh whose skin, joints and vertices do not fit together is left out of the buffer,
// and the update that finds it returns an error that names it.
func AddSystems(g *ecs.Group) *ecs.System {
	d := &deform{}
	d.invertMeshes, d.driveMeshes, d.finishMeshes = d.invert, d.drive, d.finish
	return g.AddSystem("skin", &arrange{}, d, &rebound{})
}

// deform is the job that computes the matrices. Its main pass is linear over the bones,
// which far outnumber the meshes: each bone writes to the meshes that it lists.
type deform struct {
	Meshes struct {
		ecs.Query
		World ecs.Read[transform.World]
		_     ecs.Changed[transform.World]
		_     ecs.With[Skinned]
	}
	Bones struct {
		ecs.Query
		World  ecs.Read[transform.World]
		Drives ecs.ReadBuffer[Drives]
		_      ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	World  ecs.Lookup[transform.World]
	Morphs morphs
	Buffer ecs.WriteRes[Buffer]
	Pool   *jobs.Pool

	work `ecs:"unchecked"`
}

type work struct {
	buffer *Buffer
	moved  []boneChunk
	runs   []runs // by chunk number

	invertMeshes, driveMeshes, finishMeshes func(worker, lo, hi int)
}

type boneChunk struct {
	chunk  ecs.Chunk
	number int // among all chunks of bones
}

func (d *deform) Update() {
	b := d.Buffer.Get()
	for c := range d.Meshes.Chunks() {
		for _, e := range c.Entities() {
			if i := b.find(e); i >= 0 {
				b.poses[i].stale, b.anyStale = true, true
			}
		}
	}
	d.buffer, d.moved = b, d.moved[:0]
	chunks := 0
	for c := range d.Bones.Chunks() {
		if d.Bones.World.Changed(c) || c.OrderChanged() {
			d.moved = append(d.moved, boneChunk{c, chunks})
		}
		chunks++
	}
	d.runs = withLen(d.runs, chunks)
	if !b.anyStale && len(d.moved) == 0 {
		return
	}
	if b.anyStale {
		d.Pool.For(len(b.meshes), 128, d.invertMeshes)
	}
	d.Pool.For(len(d.moved), 1, d.driveMeshes)
	d.Pool.For(len(b.meshes), 32, d.finishMeshes)
	b.anyStale, b.saved = false, nil
}

func (d *deform) invert(_, lo, hi int) {
	for i := lo; i < hi; i++ {
		if p := &d.buffer.poses[i]; p.stale {
			world, _ := d.World.Get(d.buffer.meshes[i].entity)
			p.toMesh, _ = world.Inverse()
		}
	}
}

// drive computes the matrices that some chunks of bones drive.
func (d *deform) drive(_, lo, hi int) {
	b := d.buffer
	for _, moved := range d.moved[lo:hi] {
		c, runs := moved.chunk, &d.runs[moved.number]
		runs.update(b, c, d.Bones.Drives)
		worlds := d.Bones.World.Read(c)
		for _, r := range runs.list {
			m, p := &b.meshes[r.mesh], &b.poses[r.mesh]
			geom.SkinMatrices(part(b.matrices, m)[r.joint:][:r.n], &p.toMesh, worlds[r.row:][:r.n], m.inverseBind[r.joint:][:r.n])
			atomic.AddInt32(&p.written, r.n)
		}
	}
}

// finish completes the stale meshes that their bones did not, and bounds all that changed.
func (d *deform) finish(_, lo, hi int) {
	b := d.buffer
	for i := lo; i < hi; i++ {
		m, p := &b.meshes[i], &b.poses[i]
		if !p.stale && p.written == 0 {
			continue
		}
		matrices := part(b.matrices, m)
		if p.stale && int(p.written) != len(matrices) {
			d.gather(matrices, &p.toMesh, part(b.bones, m), m.inverseBind)
		}
		p.bounds = d.Morphs.bounds(m.entity, m.boxes, matrices)
		p.stale, p.written = false, 0
	}
}

// gather computes a mesh's matrices by looking up each bone. A joint whose bone is gone
// takes the bind pose.
func (d *deform) gather(matrices []geom.Mat4, toMesh *geom.Mat4, bones []ecs.Entity, inverseBind []geom.Mat4) {
	for joint, bone := range bones {
		if world, ok := d.World.Get(bone); ok {
			geom.SkinMatrices(matrices[joint:][:1], toMesh, []transform.World{world}, inverseBind[joint:][:1])
		} else {
			matrices[joint] = geom.Identity()
		}
	}
}

// withMargin allows for the rounding of a skinned vertex, which is computed another way.
func withMargin(b geom.Box) geom.Box {
	if b.IsEmpty() {
		return b
	}
	reach := b.Min.Abs().Max(b.Max.Abs())
	return b.Grow(float32(max(reach.X, reach.Y, reach.Z) * 1e-5))
}
