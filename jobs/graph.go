package jobs

import (
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Work is what a [Step] does. In each method, worker is 0 on the goroutine that
// called RunGraph, and otherwise the pool goroutine's own number, which is
// below Workers() and never changes.
type Work interface {
	// Begin is called once, after the steps in After have ended, and returns
	// the number of items. A single-threaded step does its work here and
	// returns 0.
	Begin(worker int) (items int)
	// Range is called for disjoint ranges that cover the items, on many
	// workers at once.
	Range(worker, lo, hi int)
	// End is called once, after every Range, also if there were no items.
	End(worker int)
}

// A Step is a node of a [Graph].
type Step struct {
	Name   string
	After  []int // indices of earlier steps that must end first
	Pinned bool  // Begin and End run on the goroutine that called RunGraph
	Work   Work
}

// A Graph is a fixed set of steps, prepared to be run many times, though only
// once at a time.
type Graph struct {
	nodes              []node
	roots, pinnedRoots stepSet
	sinks              int32 // steps that no other follows
	anyPinned          bool
	ready, readyPinned stepSet
	mark               mark
	caller             *waiter

	_         cacheLinePad
	pool      atomic.Pointer[Pool] // set while the graph runs
	sinksLeft atomic.Int32

	mu        sync.Mutex
	fault     *Panic // of the earliest step that panicked in this run
	faultStep int
}

type node struct {
	work         Work
	name         string
	successors   []int32 // ascending
	predecessors int32   // how many nodes have this one as a successor
	arrived      atomic.Int32
	failed       atomic.Bool // it, or a step before it, panicked
	pinned       bool
	onlyEnd      bool // it is pinned, and another worker ran its last range
}

// NewGraph prepares steps for [Pool.RunGraph]. It does not keep the slice.
// Entries of After that others imply cost nothing at run time, in a graph of up
// to 4,096 steps. A larger one may keep a few, so that it is prepared in linear time.
func NewGraph(steps []Step) *Graph {
	n := len(steps)
	g := &Graph{
		nodes: make([]node, n), mark: newMark(),
		roots: newStepSet(n), pinnedRoots: newStepSet(n),
		ready: newStepSet(n), readyPinned: newStepSet(n),
	}
	g.caller = newWaiter(goal{mark: g.mark})
	for i, s := range steps {
		if s.Work == nil {
			panic(fmt.Sprintf("jobs: NewGraph: step %d %q has no Work", i, s.Name))
		}
		g.nodes[i] = node{work: s.Work, name: s.Name, pinned: s.Pinned}
		g.anyPinned = g.anyPinned || s.Pinned
	}
	g.link(essentialEdges(steps))
	for i := range g.nodes {
		n := &g.nodes[i]
		switch {
		case n.predecessors > 0:
		case n.pinned:
			g.pinnedRoots.add(i)
		default:
			g.roots.add(i)
		}
		if len(n.successors) == 0 {
			g.sinks++
		}
	}
	return g
}

type edge struct{ from, to int32 }

// essentialEdges returns the edges that others do not imply (the transitive reduction), ordered by target.
//
// Finding them takes a bit for each pair of steps. To keep that memory in proportion to the
// input, the reduction is done within blocks of steps, and edges between blocks are all kept.
func essentialEdges(steps []Step) []edge {
	if len(steps) == 0 {
		return nil
	}
	entries := 0
	for _, s := range steps {
		entries += len(s.After)
	}
	words := min((len(steps)+63)/64, max(64, entries/len(steps)))
	block := min(64*words, len(steps))
	ancestors := make([]uint64, block*words) // a row of bits for each step of a block
	listed := make([]uint64, words)
	edges := make([]edge, 0, len(steps))
	for to, s := range steps {
		base := to - to%block
		for _, from := range s.After {
			switch {
			case from < 0 || from >= to:
				panic(fmt.Sprintf("jobs: NewGraph: step %d %q is after step %d; list only earlier steps", to, s.Name, from))
			case from < base:
				edges = append(edges, edge{int32(from), int32(to)})
			default:
				listed[(from-base)/64] |= stepBit(from)
			}
		}
		// Latest first: only a later step can imply an earlier one.
		row := ancestors[(to-base)*words:][:words]
		clear(row)
		for w := (to - base) / 64; w >= 0; w-- {
			for listed[w]&^row[w] != 0 {
				from := w*64 + bits.Len64(listed[w]&^row[w]) - 1
				edges = append(edges, edge{int32(base + from), int32(to)})
				for i, word := range ancestors[from*words:][:w+1] {
					row[i] |= word
				}
				row[w] |= stepBit(from)
			}
			listed[w] = 0
		}
	}
	return edges
}

// link builds the lists of successors, as slices of one array.
func (g *Graph) link(edges []edge) {
	counts := make([]int, len(g.nodes))
	for _, e := range edges {
		counts[e.from]++
	}
	space := make([]int32, len(edges))
	for i, n := range counts {
		g.nodes[i].successors = space[:0:n]
		space = space[n:]
	}
	for _, e := range edges {
		g.nodes[e.from].successors = append(g.nodes[e.from].successors, e.to)
		g.nodes[e.to].predecessors++
	}
}

// fail records a panic of a step.
func (g *Graph) fail(step int, fault *Panic) {
	g.nodes[step].failed.Store(true)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.fault == nil || step < g.faultStep {
		g.fault, g.faultStep = fault, step
	}
}

// passOnFailure hands a node's mark to its successors, and so clears it for the next run.
func (g *Graph) passOnFailure(n *node) {
	n.failed.Store(false)
	for _, f := range n.successors {
		g.nodes[f].failed.Store(true)
	}
}
