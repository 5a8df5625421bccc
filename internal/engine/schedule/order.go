package schedule

import (
	"fmt"
	"slices"
	"strings"
)

// Order makes first run before second. If they are the wrong way round, it
// moves the one named as mover, with whatever must stay on its side of it.
func Order(first, second, mover *Node) error {
	if first.Parent != second.Parent || first.Parent == nil || first.removed || second.removed {
		return fmt.Errorf("ecs: %v and %v are not in the same group; order the groups that hold them instead", first, second)
	}
	// The current order satisfies every constraint, so a new constraint that it also satisfies cannot close a cycle.
	if first.rank >= second.rank {
		lo, hi := second.position(), first.position()
		span := first.Parent.Children[lo : hi+1]
		behind := followers(span)
		if _, cycle := behind[first]; cycle {
			return fmt.Errorf("ecs: %v cannot run before %v, as that closes a cycle: %s -> %q", first, second, chain(behind, first), second.Name)
		}
		early := func(n *Node) bool { _, follows := behind[n]; return !follows }
		if mover == first {
			early = leaders(span)
		}
		moveUp(span, early)
		first.scheduler.shape++
	}
	second.after = append(slices.DeleteFunc(second.after, func(n *Node) bool { return n.removed || n == first }), first)
	return nil
}

// position returns the index of n among its siblings.
func (n *Node) position() int {
	i, _ := slices.BinarySearchFunc(n.Parent.Children, n.rank, func(sibling *Node, rank int) int { return sibling.rank - rank })
	return i
}

// followers returns the first of the siblings and those that must run after it, each with one that it must follow.
func followers(siblings []*Node) map[*Node]*Node {
	behind := map[*Node]*Node{siblings[0]: nil}
	for _, n := range siblings[1:] {
		if i := slices.IndexFunc(n.after, func(earlier *Node) bool { _, ok := behind[earlier]; return ok }); i >= 0 {
			behind[n] = n.after[i]
		}
	}
	return behind
}

// leaders returns a test for the last of the siblings and those that must run before it.
func leaders(siblings []*Node) func(*Node) bool {
	ahead := map[*Node]bool{siblings[len(siblings)-1]: true}
	for _, n := range slices.Backward(siblings) {
		for i := 0; ahead[n] && i < len(n.after); i++ {
			ahead[n.after[i]] = true
		}
	}
	return func(n *Node) bool { return ahead[n] }
}

// chain describes the constraints that lead to a follower, for the message about a cycle.
func chain(behind map[*Node]*Node, last *Node) string {
	var names []string
	for n := last; n != nil; n = behind[n] {
		names = append(names, fmt.Sprintf("%q", n.Name))
	}
	slices.Reverse(names)
	return strings.Join(names, " -> ")
}

// moveUp puts the early siblings before the others, and keeps the order within each part.
func moveUp(siblings []*Node, early func(*Node) bool) {
	var front, back []*Node
	ranks := make([]int, len(siblings))
	for i, n := range siblings {
		ranks[i] = n.rank
		if early(n) {
			front = append(front, n)
		} else {
			back = append(back, n)
		}
	}
	for i, n := range append(front, back...) {
		siblings[i] = n
		n.rank = ranks[i]
	}
}
