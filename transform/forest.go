package transform

import "github.com/weft/weft/ecs"

// A forest is the reverse of [Parent], as linked lists of children. Moving a child takes constant time.
//
// An [ecs.Index] of Parent knows the same, but costs a hash look-up for each parent where a plan follows a
// pointer. With one in the forest's place, a frame that reparents took 3 times as long on 131,072 entities
// in chains of 16, and about as long where roots have only leaves.
//
// It need not be told of deaths. A dead entity's node stays, with its children,
// until another entity needs its index. Those children are then detached: they
// remember their parent, and are listed again if a restore brings that back.
type forest struct {
	nodes ecs.EntityMap[node]
	alive func(ecs.Entity) bool
	loose []ecs.Entity // detached since the owner last looked
}

type node struct {
	entity, parent ecs.Entity
	first          *node // of the children
	next, prev     *node // siblings, in a ring; nil if the node is in no list
	place
}

// node returns the node of e, which it makes if need be. It returns nil for a
// dead entity whose index another one has.
func (f *forest) node(e ecs.Entity) *node {
	if n := f.nodes.Get(e); n != nil {
		return n
	}
	if old, n := f.nodes.AtIndex(e.Index()); n != nil {
		if !f.alive(e) {
			return nil
		}
		for n.first != nil {
			f.loose = append(f.loose, n.first.entity)
			n.cut(n.first)
		}
		f.unlink(n)
		f.nodes.Delete(old)
	}
	n := f.nodes.Put(e)
	n.entity = e
	return n
}

// link records the parent of n, which may be zero, and reports whether anything has changed.
func (f *forest) link(n *node, parent ecs.Entity) bool {
	if n.parent == parent && (parent == 0 || n.next != nil) {
		return false
	}
	changed := n.parent != parent
	f.unlink(n)
	n.parent = parent
	if parent.Generation() == 0 {
		return changed
	}
	above := f.node(parent)
	switch {
	case above == nil:
		f.loose = append(f.loose, n.entity)
		return changed
	case above.first == nil:
		above.first, n.next, n.prev = n, n, n
	default:
		n.next, n.prev = above.first, above.first.prev
		n.prev.next, n.next.prev = n, n
	}
	return true
}

// unlink takes n out of its parent's list.
func (f *forest) unlink(n *node) {
	if n.next != nil {
		above := f.nodes.Get(n.parent)
		above.cut(n)
		if above != n {
			f.prune(above)
		}
	}
	n.parent = 0
}

func (n *node) cut(child *node) {
	if child.next == child {
		n.first = nil
	} else if n.first == child {
		n.first = child.next
	}
	child.prev.next, child.next.prev = child.next, child.prev
	child.next, child.prev = nil, nil
}

// prune deletes a node that has no parent, no children and no transform.
func (f *forest) prune(n *node) {
	if n.parent == 0 && n.first == nil && n.block == nil {
		f.nodes.Delete(n.entity)
	}
}

// after returns the child of n that follows the given one, or nil. Their order depends on history, so no result may.
func (n *node) after(child *node) *node {
	if child.next == n.first {
		return nil
	}
	return child.next
}

func (f *forest) appendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	if n := f.nodes.Get(e); n != nil {
		for child := n.first; child != nil; child = n.after(child) {
			dst = append(dst, child.entity)
		}
	}
	return dst
}
