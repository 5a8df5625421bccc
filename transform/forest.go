package transform

import "github.com/weft/weft/ecs"

// A forest is the reverse of [Parent]: it finds children. Moving a child takes constant time.
//
// It need not be told of deaths. A dead entity's node stays, with its children,
// until another entity needs its index. Those children are then cut loose: they
// remember their parent, and are listed again if a restore brings that back.
type forest struct {
	nodes ecs.EntityMap[node]
	alive func(ecs.Entity) bool
	loose []ecs.Entity // cut loose since the owner last looked
}

type node struct {
	entity, parent ecs.Entity
	first          *node // of the children
	next, prev     *node // siblings, in a ring; nil if the node is in no list
	place                // used by the tree alone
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

// link records the parent of n, which may be zero, and reports whether that is news.
func (f *forest) link(n *node, parent ecs.Entity) bool {
	if n.parent == parent && (parent == 0 || n.next != nil) {
		return false
	}
	news := n.parent != parent
	f.unlink(n)
	n.parent = parent
	if parent.Generation() == 0 {
		return news
	}
	above := f.node(parent)
	switch {
	case above == nil:
		f.loose = append(f.loose, n.entity)
		return news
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

// prune drops a node that says nothing.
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
