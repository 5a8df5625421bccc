package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// constraints has a pair for each node that must run before another.
type constraints [][2]*Node

// binds reports whether first is second, or must run before it.
func (cs constraints) binds(first, second *Node) bool {
	return first == second || slices.ContainsFunc(cs, func(c [2]*Node) bool { return c[0] == first && cs.binds(c[1], second) })
}

// moved returns the order that Order should leave, worked out the slow way.
func (cs constraints) moved(nodes []*Node, first, second, mover *Node) []*Node {
	lo, hi := slices.Index(nodes, second), slices.Index(nodes, first)
	if hi < lo {
		return slices.Clone(nodes)
	}
	var front, back []*Node
	for _, n := range nodes[lo : hi+1] {
		if mover == first && cs.binds(n, first) || mover == second && !cs.binds(second, n) {
			front = append(front, n)
		} else {
			back = append(back, n)
		}
	}
	return slices.Concat(nodes[:lo], front, back, nodes[hi+1:])
}

func TestOrderRefusesExactlyTheCyclesAndMovesNoMoreThanItMust(t *testing.T) {
	for seed := range uint64(200) {
		r, root := rand.New(rand.NewPCG(seed, 1)), New(nil, nil).Root
		var cs constraints
		for step := range 40 {
			if len(root.Children) < 3 || r.IntN(5) == 0 {
				root.Add(&Node{Kind: System, Name: fmt.Sprint(step)})
				continue
			}
			pair := [2]*Node{root.Children[r.IntN(len(root.Children))], root.Children[r.IntN(len(root.Children))]}
			if r.IntN(12) == 0 {
				pair[0].Remove()
				cs = slices.DeleteFunc(cs, func(c [2]*Node) bool { return c[0] == pair[0] || c[1] == pair[0] })
				continue
			}
			mover, want := pair[r.IntN(2)], slices.Clone(root.Children)
			cycle := cs.binds(pair[1], pair[0])
			if !cycle {
				want, cs = cs.moved(want, pair[0], pair[1], mover), append(cs, pair)
			}
			if err := Order(pair[0], pair[1], mover); (err != nil) != cycle || !slices.Equal(root.Children, want) {
				t.Fatalf("seed %d: %v before %v gives %v and error %v, want %v", seed, pair[0], pair[1], root.Children, err, want)
			}
			for _, c := range cs {
				if slices.Index(want, c[0]) > slices.Index(want, c[1]) {
					t.Fatalf("seed %d: %v has come after %v", seed, c[0], c[1])
				}
			}
		}
	}
}
