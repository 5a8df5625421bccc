package layout_test

import (
	"math/rand/v2"
	"testing"
)

type Vertex struct {
	Label  int
	Next   *Vertex
	List   []*Vertex
	ByName map[int]*Vertex
	Set    map[*Vertex]int
	Any    any
}

// randomGraph returns vertices that have few labels, so that many look alike.
func randomGraph(seed uint64) []*Vertex {
	r := rand.New(rand.NewPCG(seed, 2))
	vertices := make([]*Vertex, 2+r.IntN(7))
	for i := range vertices {
		vertices[i] = &Vertex{Label: r.IntN(3), ByName: map[int]*Vertex{}, Set: map[*Vertex]int{}}
	}
	for range r.IntN(3 * len(vertices)) {
		switch from, to := pick(r, vertices), pick(r, vertices); r.IntN(8) {
		case 0:
			from.Next = to
		case 1:
			from.List = append(from.List, to)
		case 2:
			from.ByName[r.IntN(4)] = to
		case 3:
			from.Any = to.Set
		default:
			from.Set[to] = r.IntN(2)
		}
	}
	return vertices
}

func TestTheHashOfAGraphDependsOnNoOrderOrAddress(t *testing.T) {
	for seed := range uint64(300) {
		want := hashOf(randomGraph(seed))
		for range 4 {
			if hashOf(randomGraph(seed)) != want {
				t.Fatalf("seed %d: two hashes for one graph", seed)
			}
		}
	}
}

func TestTheHashOfAGraphSeesEveryLabel(t *testing.T) {
	for seed := range uint64(300) {
		vertices := randomGraph(seed)
		root := vertices[0]
		before := hashOf(root)
		for v := range root.Set {
			for far := range v.Set {
				far.Label += 10
				if hashOf(root) == before {
					t.Fatalf("seed %d: a label has changed unseen", seed)
				}
				far.Label -= 10
			}
		}
	}
}
