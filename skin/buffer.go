package skin

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// Buffer is the resource that holds the skinning matrices of all [Skinned] meshes, as of
// the system's last run. Jobs read it through an [ecs.ReadRes], and it joins snapshots.
//
// The meshes lie back to back with no gaps. A mesh's offset can therefore change in any
// update in which meshes come, go or change archetype.
type Buffer struct {
	layout
	matrices []geom.Mat4
	poses    []pose // one a mesh
	anyStale bool

	layouts uint64       // rises whenever the layout is replaced
	saved   *savedBuffer // a copy that nothing has changed since, if any
}

// A layout says which mesh is where. It follows from the order of the meshes in the world,
// so there is no allocator whose history could leak, fragment, or differ between peers.
type layout struct {
	meshes []mesh
	bones  []ecs.Entity // one a matrix
	index  []int32      // by entity index: where in meshes it may be
}

type mesh struct {
	entity      ecs.Entity
	offset      int
	inverseBind []geom.Mat4
	boxes       []geom.Box
	shape       blob.Ref[Mesh] // which has the boxes
	skin        blob.Ref[Skin]
}

func meshOf(e ecs.Entity, shape blob.Ref[Mesh], skin blob.Ref[Skin]) mesh {
	return mesh{
		entity: e, shape: shape, skin: skin,
		inverseBind: blob.Slice(skin, skin.Get().InverseBind), boxes: blob.Slice(shape, shape.Get().JointBounds),
	}
}

type pose struct {
	toMesh geom.Mat4 // from the world
	reach  geom.Box  // around the displacements of its morph

	// These are zero between runs.
	stale   bool  // every matrix needs computing, whether or not its bone has moved
	written int32 // matrices of a stale mesh computed so far; atomic
}

// BufferOf returns the world's buffer, for use outside jobs.
func BufferOf(w *ecs.World) *Buffer { return ecs.Resource[Buffer](w) }

// Matrices returns the matrices of all meshes. Each takes a vertex from the bind pose to
// its place in the mesh entity's own space. Do not write to the slice, or keep it past
// the next update.
func (b *Buffer) Matrices() []geom.Mat4 { return b.matrices }

// Offset returns the index in [Buffer.Matrices] of a mesh's first joint, if it has one.
func (b *Buffer) Offset(mesh ecs.Entity) (int, bool) {
	if i := b.find(mesh); i >= 0 {
		return b.meshes[i].offset, true
	}
	return 0, false
}

// Joints returns a mesh's part of [Buffer.Matrices], or nil if it has none.
func (b *Buffer) Joints(mesh ecs.Entity) []geom.Mat4 {
	if i := b.find(mesh); i >= 0 {
		return part(b.matrices, &b.meshes[i])
	}
	return nil
}

// Bounds returns a box, in the mesh entity's own space, that holds every posed vertex. It
// is empty for an entity that is not in the buffer. Each call works it out from the matrices,
// at a few nanoseconds a joint.
func (b *Buffer) Bounds(mesh ecs.Entity) geom.Box {
	if i := b.find(mesh); i >= 0 {
		m := &b.meshes[i]
		return posedBounds(m.boxes, part(b.matrices, m), b.poses[i].reach)
	}
	return geom.EmptyBox()
}

// find returns the index of e in l.meshes, or -1.
func (l *layout) find(e ecs.Entity) int {
	if uint(e.Index()) < uint(len(l.index)) {
		if i := int(l.index[e.Index()]); i < len(l.meshes) && l.meshes[i].entity == e {
			return i
		}
	}
	return -1
}

// add appends a mesh, whose bones the caller has appended.
func (l *layout) add(m mesh) {
	if n := int(m.entity.Index()) + 1 - len(l.index); n > 0 {
		l.index = append(l.index, make([]int32, n)...)
	}
	l.index[m.entity.Index()] = int32(len(l.meshes))
	l.meshes = append(l.meshes, m)
}

// bonesOf returns nil if e is not in the layout.
func (l *layout) bonesOf(e ecs.Entity) []ecs.Entity {
	if i := l.find(e); i >= 0 {
		return part(l.bones, &l.meshes[i])
	}
	return nil
}

func (l *layout) reset() {
	clear(l.meshes) // let go of the blobs
	l.meshes, l.bones = l.meshes[:0], l.bones[:0]
}

// part returns the elements that belong to m, of a slice that has one a matrix.
func part[T any](all []T, m *mesh) []T {
	return slices.Clip(all[m.offset:][:len(m.inverseBind)])
}

// withLen returns s cut or grown to n elements.
func withLen[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// ResetState empties the buffer. [ecs.World.Reset] calls it.
func (b *Buffer) ResetState() {
	b.reset()
	b.layouts++
	b.matrices = b.matrices[:0]
	b.poses = b.poses[:0]
	b.saved = nil
}
