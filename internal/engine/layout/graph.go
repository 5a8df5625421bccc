package layout

import (
	"cmp"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// Pointers and maps make a value a graph, which may have cycles. It is hashed depth first,
// each node once, and a back edge (one to a node that is still open) counts as zero. So the
// digest of a node on a cycle depends on where the walk entered the cycle, and the walk must
// not depend on Go's random order of map iteration.
//
// A map is therefore walked in the order of its keys. Keys that are pointers have no stable
// order. That is harmless unless the walk reaches one node on a cycle twice. Then the map is
// hashed again by unfolding the graph to a fixed depth, which is slower but independent of
// order.

// graph digests what a pointer or a map refers to.
type graph interface{ digest(r referent) uint64 }

func (r referent) empty() bool {
	return r.at == nil || r.layout.Kind == Map && mem.Value(r.layout.Type, mem.Of(&r.at)).Len() == 0
}

// content digests one node, and asks g about those that it refers to.
func content(g graph, r referent) (sum uint64) {
	if r.layout.Kind == Pointer {
		return digestOf(g, r.layout.Elem, r.at)
	}
	for key, value := range r.layout.entries(r.at) {
		sum += digestEntry(g, r.layout, key, value) // a sum has no order
	}
	return sum
}

func digestOf(g graph, l *Layout, p mem.Ptr) uint64 {
	h := Hasher{graph: g}
	h.Values(l, p, 1)
	return h.Sum()
}

func digestEntry(g graph, l *Layout, key, value mem.Ptr) uint64 {
	h := Hasher{graph: g}
	h.Values(l.Key, key, 1)
	h.Values(l.Elem, value, 1)
	return h.Sum()
}

type depthFirst struct {
	nodes map[referent]node
	cuts  int // how often the walk has met a node that is open or partial

	// While a map with no order is being walked, unordered lists the nodes found
	// since it began, and tangled is set once the order has made a difference.
	unordered []referent
	tangled   bool
}

type node struct {
	sum uint64
	// open is set while it is being digested, and partial if it leads to a cycle.
	open, partial bool
	unordered     bool // it is on that list
}

func (d *depthFirst) digest(r referent) uint64 {
	if n, seen := d.nodes[r]; seen {
		if n.open || n.partial {
			d.cuts++
		}
		d.tangled = d.tangled || n.partial && n.unordered
		return n.sum
	}
	entries, ordered := sortedEntries(r)
	outermost := !ordered && d.unordered == nil
	if outermost || d.unordered != nil {
		d.unordered = append(d.unordered, r)
	}
	d.nodes[r] = node{open: true}
	cuts, sum := d.cuts, uint64(0)
	if entries == nil {
		sum = content(d, r)
	}
	for _, e := range entries {
		sum += digestEntry(d, r.layout, e.key, e.value)
	}
	d.nodes[r] = node{sum: sum, partial: d.cuts != cuts, unordered: d.unordered != nil}
	if outermost {
		d.endUnordered()
	}
	return d.nodes[r].sum
}

// endUnordered ends the walk of a map that has no order, and digests its nodes again if they are tangled.
func (d *depthFirst) endUnordered() {
	found, total := d.unordered, uint64(0)
	u := newUnfolding()
	for _, r := range found {
		n := d.nodes[r]
		if d.tangled {
			n = node{sum: u.digest(r), partial: true}
		}
		n.unordered = false
		d.nodes[r] = n
		total += n.sum
	}
	if d.tangled {
		d.nodes[found[0]] = node{sum: total, partial: true}
	}
	d.unordered, d.tangled = nil, false
}

type entry struct {
	order      uint64
	key, value mem.Ptr
}

// sortedEntries returns the entries of a map that may lead to a cycle, in the
// order of their keys. It reports false if they have none.
func sortedEntries(r referent) (entries []entry, ordered bool) {
	l := r.layout
	if l.Kind != Map || l.facts&cyclic == 0 {
		return nil, true
	}
	for key, value := range l.entries(r.at) {
		entries = append(entries, entry{digestOf(surface{}, l.Key, key), l.Key.duplicate(key, 1), l.Elem.duplicate(value, 1)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	for i := 1; i < len(entries); i++ {
		if entries[i].order == entries[i-1].order {
			return entries, false
		}
	}
	return entries, true
}

// surface is the graph that follows no reference.
type surface struct{}

func (surface) digest(referent) uint64 { return 1 }

// unfolding digests a node together with its neighbours, to a fixed depth.
type unfolding struct {
	below graph
	sums  map[referent]uint64
}

func newUnfolding() (g graph) {
	const depth = 4
	g = surface{}
	for range depth {
		g = unfolding{g, map[referent]uint64{}}
	}
	return g
}

func (u unfolding) digest(r referent) uint64 {
	sum, done := u.sums[r]
	if !done {
		sum = content(u.below, r)
		u.sums[r] = sum
	}
	return sum
}
