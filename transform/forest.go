package transform

import (
	"iter"

	"github.com/weft/weft/ecs"
)

// A slot is an entity's index plus one, so that zero can mean none.
type slot uint32

func slotOf(e ecs.Entity) slot { return slot(e.Index() + 1) }

// A forest is the reverse of [Parent]: it finds children. Moving a child takes constant time.
//
// Lists belong to slots and not to entities, so nothing need be done when a parent dies.
// Its children stay listed, but never match the entity that takes the slot.
type forest []node

type node struct {
	entity, parent ecs.Entity // parent is zero if the node is in no list
	first          slot       // of the children
	next, prev     slot       // siblings, in a ring
}

// reach makes room for s.
func (f *forest) reach(s slot) {
	if n := int(s) + 1 - len(*f); n > 0 {
		*f = append(*f, make(forest, n)...)
	}
}

// link records the parent of child, which may be zero, and reports whether that is news.
func (f *forest) link(child, parent ecs.Entity) bool {
	s := slotOf(child)
	if int(s) < len(*f) && (*f)[s].entity == child && (*f)[s].parent == parent {
		return false
	}
	f.reach(max(s, slotOf(parent)))
	nodes := *f
	nodes.unlink(s)
	n := &nodes[s]
	if n.entity, n.parent = child, parent; parent == 0 {
		return true
	}
	if first := &nodes[slotOf(parent)].first; *first == 0 {
		*first, n.next, n.prev = s, s, s
	} else {
		n.next, n.prev = *first, nodes[*first].prev
		nodes[n.prev].next, nodes[n.next].prev = s, s
	}
	return true
}

// unlink takes s out of its parent's list.
func (f forest) unlink(s slot) {
	n := &f[s]
	if n.parent == 0 {
		return
	}
	if first := &f[slotOf(n.parent)].first; n.next == s {
		*first = 0
	} else if *first == s {
		*first = n.next
	}
	f[n.prev].next, f[n.next].prev = n.next, n.prev
	n.parent = 0
}

// children yields the children of e. Their order depends on history, so no result may.
func (f forest) children(e ecs.Entity) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		if int(slotOf(e)) < len(f) {
			for s := f.nextChild(e, 0); s != 0 && yield(s); {
				s = f.nextChild(e, s)
			}
		}
	}
}

// nextChild returns the child of e that follows the given one, or the first if that is zero.
func (f forest) nextChild(e ecs.Entity, s slot) slot {
	for first := f[slotOf(e)].first; ; {
		if s == 0 {
			s = first
		} else if s = f[s].next; s == first {
			return 0
		}
		if s == 0 || f[s].parent == e {
			return s
		}
	}
}

func (f forest) appendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	for s := range f.children(e) {
		dst = append(dst, f[s].entity)
	}
	return dst
}
