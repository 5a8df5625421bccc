package transform

import (
	"fmt"
	"math"

	"github.com/weft/weft/geom"
)

// batchLinks is about how many links a worker takes at a time: a microsecond or two.
const batchLinks = 256

// A plan lists the matrices to recompute, parents first, as bare addresses. Following it
// takes no lookup, whatever archetypes and rows a hierarchy is spread over. It stays good
// for as long as the same chunks change and the structure does not, as in most frames.
type plan struct {
	// The trunk has the nodes with more than a batch below them, and runs first. What is
	// left falls into independent subtrees; batch i is links[cuts[i]:cuts[i+1]].
	trunk, links []geom.Link
	cuts         []int
	claims       []claim
	cycle        error

	identity geom.Mat4 // the parent of orphans

	base  mark // of this build
	path  []*node
	spans []span // one a link

	// A child has to wait for its parent's matrix. So a batch takes turns between lanes
	// of whole subtrees, and the processor has other links to get on with meanwhile.
	lanes [4][]geom.Link
}

// A mark is what a build has found out about a node. It counts from the build's base, so
// the marks of earlier builds need no clearing: they all read as unknown.
type mark uint32

const (
	unknown mark = iota
	climbed      // on the path being climbed or, afterwards, on or below a cycle
	settled      // neither it nor anything above it has changed
	linked
)

type span struct {
	node   *node
	parent int32 // index of its link, or -1
	size   int32 // of the subtree, whose links are adjacent
}

func (p *plan) markOf(at *node) mark { return at.mark - min(at.mark, p.base) }

// build links the subtree of each topmost node that has changed. The rows of root chunks
// get no links: they are done chunk by chunk, before the plan runs.
func (p *plan) build(t *tree, changed []*block, chunks *opener) {
	p.base += linked
	if p.base > math.MaxUint32-2*linked {
		p.base = 0
		for _, n := range t.nodes.All() {
			n.mark = 0
		}
	}
	p.identity, p.cycle = geom.Identity(), nil
	p.links, p.spans = p.links[:0], p.spans[:0]
	for _, b := range changed {
		for i := 0; !b.parented && b.hasChildren && i < len(b.entities); i++ {
			root := t.nodes.Get(b.entities[i])
			for child := root.first; child != nil; child = root.after(child) {
				p.linkSubtree(root, child, chunks)
			}
		}
	}
	for _, orphan := range t.orphans {
		p.linkSubtree(nil, orphan, chunks)
	}
	for _, b := range changed {
		for i := 0; b.parented && i < len(b.entities); i++ {
			if n := t.nodes.Get(b.entities[i]); p.markOf(n) == unknown {
				p.climb(t, n, chunks)
			}
		}
	}
	p.claims = p.claims[:0]
	for _, b := range chunks.opened {
		p.claims = append(p.claims, claimOf(b))
	}
	p.split()
}

// climb links the subtree of the topmost changed node at or above n, unless there is a cycle.
func (p *plan) climb(t *tree, n *node, chunks *opener) {
	p.path = p.path[:0]
	top := 0
	for ; n != nil && n.block.parented && p.markOf(n) != settled; n = t.find(n.parent) {
		if p.markOf(n) == climbed {
			if p.cycle == nil {
				p.cycle = fmt.Errorf("transform: entity %v is its own ancestor; change or remove a Parent on that cycle", n.entity)
			}
			return
		}
		n.mark = p.base + climbed
		if n.block.changed {
			top = len(p.path)
		}
		p.path = append(p.path, n)
	}
	for _, above := range p.path[top+1:] {
		above.mark = p.base + settled
	}
	p.linkSubtree(t.find(p.path[top].parent), p.path[top], chunks)
}

// linkSubtree appends the links of top and its descendants, depth first, unless it has them.
// parent is that of top, or nil.
func (p *plan) linkSubtree(parent, top *node, chunks *opener) {
	if p.markOf(top) == linked {
		return
	}
	above := &p.identity
	if parent != nil {
		chunks.open(parent.block, false)
		above = parent.world()
	}
	links, spans := p.links, p.spans
	for n, up := top, int32(-1); n != nil; {
		n.mark = p.base + linked
		chunks.open(n.block, true)
		links = append(links, geom.Link{World: n.world(), Parent: above, Local: n.local()})
		spans = append(spans, span{node: n, parent: up})

		// On to the first child, or else the next sibling of the nearest node that has one.
		n, up = n.first, int32(len(links)-1)
		for n == nil && up >= 0 {
			done := &spans[up]
			done.size = int32(len(links)) - up
			up = done.parent
			if up >= 0 {
				n = spans[up].node.after(done.node)
			}
		}
		if n != nil {
			above = links[up].World
		}
	}
	p.links, p.spans = links, spans
}

// split moves the trunk out of the links, and cuts the rest into batches.
func (p *plan) split() {
	p.trunk = p.trunk[:0]
	p.cuts = append(p.cuts[:0], 0)
	p.lanes[0] = p.lanes[0][:0]
	lane, kept := 0, 0
	flush := func() {
		kept += interleave(p.links[kept:], p.lanes[:lane+1])
		p.cuts = append(p.cuts, kept)
		p.lanes[0] = p.lanes[0][:0]
		lane = 0
	}
	for i := 0; i < len(p.links); {
		size := int(p.spans[i].size)
		if size > batchLinks {
			p.trunk = append(p.trunk, p.links[i])
			i++
			continue
		}
		switch {
		case len(p.lanes[lane]) < batchLinks/len(p.lanes):
		case lane == len(p.lanes)-1:
			flush()
		default:
			lane++
			p.lanes[lane] = p.lanes[lane][:0]
		}
		p.lanes[lane] = append(p.lanes[lane], p.links[i:i+size]...)
		i += size
	}
	flush()
	p.links = p.links[:kept]
}

// interleave writes a link of each lane in turn, and returns how many there are in all.
func interleave(dst []geom.Link, lanes [][]geom.Link) (n int) {
	longest := 0
	for _, lane := range lanes {
		longest = max(longest, len(lane))
	}
	for i := range longest {
		for _, lane := range lanes {
			if i < len(lane) {
				dst[n] = lane[i]
				n++
			}
		}
	}
	return n
}
