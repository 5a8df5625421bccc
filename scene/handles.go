package scene

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/entity"
	"github.com/weft/weft/internal/mem"
	"github.com/weft/weft/internal/store"
	"github.com/weft/weft/scene/internal/shape"
)

// handles knows an instance's latest handle for each id in its scene. That is
// dead or zero if the entity's section is not loaded.
//
// A scene that loads whole mostly gets consecutive handles. Those are not listed
// but computed, which saves a cache miss for each reference that is remapped.
type handles struct {
	table  *entity.Table
	count  int
	listed []ecs.Entity // for the first ids
	shift  ecs.Entity   // from a stored reference to its handle, for the others
}

// issueAll gives every id a new handle.
func (h *handles) issueAll() {
	var fresh ecs.Entity
	h.listed, fresh = h.table.IssueConsecutive(h.count)
	h.shift = fresh - ecs.Entity(shape.Ref(len(h.listed)))
}

func (h *handles) at(id int) ecs.Entity {
	if id < len(h.listed) {
		return h.listed[id]
	}
	return ecs.Entity(shape.Ref(id)) + h.shift
}

// list returns every handle, to be read or replaced.
func (h *handles) list() []ecs.Entity {
	h.listed = slices.Grow(h.listed, h.count-len(h.listed))
	for id := len(h.listed); id < h.count; id++ {
		h.listed = append(h.listed, h.at(id))
	}
	return h.listed
}

// Rename returns the handle for a stored reference. An entity that has never
// been loaded gets a dead one that no other will ever have, so mend can find it later.
func (h *handles) Rename(ref ecs.Entity) ecs.Entity {
	id, ok := shape.ID(uint64(ref), h.count)
	if !ok {
		return 0
	}
	if h.at(id) == 0 {
		h.listed[id] = h.table.Issue()
		h.table.Free(h.listed[id])
	}
	return h.at(id)
}

// RenameCells is Rename for every reference in n cells.
func (h *handles) RenameCells(t *store.Type, cells mem.Ptr, n int) {
	offsets, all := t.Cell.DirectEntities()
	if !all || t.Kind == store.Buffer {
		t.Remap(cells, n, h.Rename)
		return
	}
	for _, offset := range offsets {
		first, stride := mem.Add(cells, offset), t.Cell.Size
		for i := h.renameKnown(first, stride, 0, n); i < n; i = h.renameKnown(first, stride, i+1, n) {
			ref := mem.As[ecs.Entity](t.Cell.At(first, i))
			*ref = h.Rename(*ref)
		}
	}
}

// renameKnown renames references i to n, which lie stride bytes apart, and stops
// at the first that needs Rename. With no call in it, the loop stays in registers.
func (h *handles) renameKnown(first mem.Ptr, stride uintptr, i, n int) int {
	count, listed, shift := h.count, h.listed, h.shift
	for ; i < n; i++ {
		ref := mem.As[ecs.Entity](mem.Add(first, uintptr(i)*stride))
		switch id, ok := shape.ID(uint64(*ref), count); {
		case ok && id >= len(listed):
			*ref += shift
		case ok && listed[id] != 0:
			*ref = listed[id]
		case *ref != 0:
			return i
		}
	}
	return n
}
