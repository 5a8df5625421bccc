package scene

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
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

// standIn gives a dead handle to each of the ids that has none. No other entity
// will ever have it, so mend can find the references once the entity is loaded.
func (h *handles) standIn(ids []int) {
	for _, id := range ids {
		if h.at(id) == 0 {
			h.listed[id] = h.table.Issue()
			h.table.Free(h.listed[id])
		}
	}
}

// Rename returns the handle for a stored reference, and zero for anything else.
func (h *handles) Rename(ref ecs.Entity) ecs.Entity {
	if id, ok := shape.ID(uint64(ref), h.count); ok {
		return h.at(id)
	}
	return 0
}

// RenameCells is Rename for every reference in n cells.
func (h *handles) RenameCells(t *store.Type, cells mem.Ptr, n int) {
	offsets, all := t.Cell.Direct()
	if !all || t.Kind == store.Buffer {
		t.Remap(cells, n, h.Rename)
		return
	}
	// Rename, spelled out over local copies so that the loop stays in registers.
	count, listed, shift, stride := h.count, h.listed, h.shift, t.Cell.Size
	for _, offset := range offsets {
		for i := range uintptr(n) {
			ref := mem.As[ecs.Entity](mem.Add(cells, i*stride+offset))
			switch id, ok := shape.ID(uint64(*ref), count); {
			case !ok:
				*ref = 0
			case id < len(listed):
				*ref = listed[id]
			default:
				*ref += shift
			}
		}
	}
}
