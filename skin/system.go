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
	d.buffer = b
	d.moved = d.moved[:0]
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
	if b.anyStale {
		d.Pool.For(len(b.meshes), 512, d.finishMeshes)
	}
	b.anyStale, b.saved = false, nil
}

// invert sets toMesh of the stale meshes.
func (d *deform) invert(_, lo, hi int) {
	const batch = 32
	var worlds [batch]transform.World
	var inverses [batch]geom.Mat4
	var stale [batch]int
	for b := d.buffer; lo < hi; {
		n := 0
		for ; lo < hi && n < batch; lo++ {
			if b.poses[lo].stale {
				worlds[n], _ = d.World.Get(b.meshes[lo].entity)
				stale[n] = lo
				n++
			}
		}
		geom.Invert(inverses[:n], worlds[:n])
		for j, i := range stale[:n] {
			b.poses[i].toMesh = inverses[j]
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
		var written int32 // of the mesh at hand: an atomic addition for each of its runs would cost too much
		for i, r := range runs.list {
			m, p := &b.meshes[r.mesh], &b.poses[r.mesh]
			geom.SkinMatrices(part(b.matrices, m)[r.joint:][:r.n], &p.toMesh, worlds[r.row:][:r.n], m.inverseBind[r.joint:][:r.n])
			written += r.n
			if i+1 < len(runs.list) && runs.list[i+1].mesh == r.mesh {
				continue
			}
			switch {
			case !p.stale:
			case int(written) == len(m.inverseBind): // no other worker has a part of it
				p.written = written
			default:
				atomic.AddInt32(&p.written, written)
			}
			written = 0
		}
	}
}

// finish completes the stale meshes that their bones did not.
func (d *deform) finish(_, lo, hi int) {
	b := d.buffer
	for i := lo; i < hi; i++ {
		m, p := &b.meshes[i], &b.poses[i]
		if p.stale && int(p.written) != len(m.inverseBind) {
			d.gather(part(b.matrices, m), &p.toMesh, part(b.bones, m), m.inverseBind)
		}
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
