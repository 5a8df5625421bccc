package content

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// reference returns what stands for an id in a draft.
func reference(id int) Entity { return entity.New(uint32(id), 1) }

// referent undoes reference. It returns false unless ref stands for an id below count.
func referent(ref Entity, count int) (id int, ok bool) {
	return int(ref >> 32), uint32(ref) == 1 && uint64(ref>>32) < uint64(count)
}

// handles knows an instance's latest handle for each id. That is dead or zero if
// the entity's section is not loaded. It takes memory only for ids that have had one.
//
// A scene that loads whole mostly gets consecutive handles. Those are not listed
// but computed, which saves a cache miss for each reference that is remapped.
type handles struct {
	count int
	// The first ids are listed. If whole is set, the handle of any other is its reference plus shift.
	listed []Entity
	whole  bool
	shift  Entity
	// later has the handles that were issued a section at a time, by reference. It overrides the rest.
	later entity.Map[Entity]
}

// issueAll gives every id a new handle.
func (h *handles) issueAll(table *entity.Table) {
	listed, fresh := table.IssueConsecutive(h.count)
	*h = handles{count: h.count, listed: listed, whole: true, shift: fresh - reference(len(listed))}
}

func (h *handles) at(id int) Entity {
	switch later := h.later.Peek(reference(id)); {
	case later != nil:
		return *later
	case id < len(h.listed):
		return h.listed[id]
	case h.whole:
		return reference(id) + h.shift
	}
	return 0
}

func (h *handles) set(id int, e Entity) { *h.later.Put(reference(id)) = e }

// recorded yields each id whose handle is not computed, with the handle.
func (h *handles) recorded(yield func(int, Entity) bool) {
	for id, e := range h.listed {
		if e != 0 && h.later.Peek(reference(id)) == nil && !yield(id, e) {
			return
		}
	}
	h.later.All(func(ref Entity, e *Entity) bool { return yield(int(ref.Index()), *e) })
}

// Rename returns the handle for a reference, and zero for anything else.
func (h *handles) Rename(ref Entity) Entity {
	if id, ok := referent(ref, h.count); ok {
		return h.at(id)
	}
	return 0
}

// RenameCells is Rename for every reference in n cells.
func (h *handles) RenameCells(t *store.Type, cells mem.Ptr, n int) {
	offsets, all := t.Cell.Direct()
	if !all || t.Kind == store.Buffer || !h.whole || h.later.Len() > 0 {
		t.Remap(cells, n, h.Rename)
		return
	}
	// Rename, spelled out over local copies so that the loop stays in registers.
	count, listed, shift, stride := h.count, h.listed, h.shift, t.Cell.Size
	for _, offset := range offsets {
		for i := range uintptr(n) {
			ref := mem.As[Entity](mem.Add(cells, i*stride+offset))
			switch id, ok := referent(*ref, count); {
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

// directory maps handles back to ids. It stores nothing for the handles that are computed.
type directory struct {
	handles *handles
	bySlot  entity.Map[int32] // keyed by the slot's first handle
	// displaced has the dead handles whose slot another id has taken since.
	displaced map[Entity]int32
}

func newDirectory(h *handles) *directory {
	d := &directory{handles: h, displaced: map[Entity]int32{}}
	for id, e := range h.recorded {
		d.enter(id, e)
	}
	return d
}

func slotOf(e Entity) Entity { return entity.New(e.Index(), 1) }

func (d *directory) enter(id int, e Entity) {
	if other, taken := d.bySlot.Get(slotOf(e)); taken && int(other) != id {
		if theirs := d.handles.at(int(other)); theirs.Index() == e.Index() {
			d.displaced[theirs] = other
		}
	}
	*d.bySlot.Put(slotOf(e)) = int32(id)
}

// replace is called before an id is given another handle.
func (d *directory) replace(id int, e Entity) {
	delete(d.displaced, d.handles.at(id))
	d.enter(id, e)
}

func (d *directory) find(e Entity) (id int, ok bool) {
	if id, ok := referent(e-d.handles.shift, d.handles.count); ok && d.handles.at(id) == e {
		return id, true
	}
	at, ok := d.bySlot.Get(slotOf(e))
	if ok && d.handles.at(int(at)) != e {
		at, ok = d.displaced[e]
	}
	return int(at), ok
}
