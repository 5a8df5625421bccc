package skin

import "github.com/weft/weft/ecs"

// A run is adjacent rows of bones that drive adjacent joints of one mesh, which one kernel
// call can do. A skeleton usually makes a single run for each of its meshes.
type run struct{ mesh, joint, row, n int32 }

// runs is the [Drives] buffers of one chunk in condensed form, kept until they change.
type runs struct {
	list []run
	of   source
}

// A source identifies the state of the chunk and of the layout from which runs were made, so
// that they can be cached.
type source struct {
	first        ecs.Entity
	order, lists ecs.Version
	layout       uint64
}

func (r *runs) update(b *Buffer, c ecs.Chunk, drives ecs.ReadBuffer[Drives]) {
	rows := c.Entities()
	now := source{rows[0], c.OrderVersion(), drives.Version(c), b.layouts}
	if now == r.of {
		return
	}
	r.list = r.list[:0]
	r.of = now
	lists := drives.Read(c)
	for row := range rows {
		for _, link := range lists.At(row) {
			if i := b.find(link.Mesh); i >= 0 {
				if n := runAt(rows, row, part(b.bones, &b.meshes[i]), link.Joint); n > 0 {
					r.list = append(r.list, run{int32(i), int32(link.Joint), int32(row), int32(n)})
				}
			}
		}
	}
}

// runAt returns how many rows, from the given one on, are the bones of the joints from the
// given one on. It returns 0 if that run starts earlier, or if the link is not a true one.
func runAt(rows []ecs.Entity, row int, bones []ecs.Entity, joint uint32) (n int) {
	if uint(joint) >= uint(len(bones)) || row > 0 && joint > 0 && rows[row-1] == bones[joint-1] {
		return 0
	}
	rows, bones = rows[row:], bones[joint:]
	for n < len(rows) && n < len(bones) && rows[n] == bones[n] {
		n++
	}
	return n
}
