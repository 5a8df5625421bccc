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
	written      []*block
	cycle        error

	identity geom.Mat4 // the parent of orphans

	base  mark // of this build
	path  []slot
	spans []span // one a link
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
	slot   slot
	parent int32 // index of its link, or -1
	size   int32 // of the subtree, whose links are adjacent
}

func (p *plan) markOf(at *place) mark { return at.mark - min(at.mark, p.base) }

// build links the subtree of each topmost node that has changed. The rows of root chunks
// get no links: they are done chunk by chunk, before the plan runs.
func (p *plan) build(t *tree, changed []*block) {
	if p.base += linked; p.base > math.MaxUint32-2*linked {
		p.base = 0
		for i := range t.places {
			t.places[i].mark = 0
		}
	}
	p.identity, p.cycle = geom.Identity(), nil
	p.links, p.spans = p.links[:0], p.spans[:0]
	for _, b := range p.written {
		b.planned = false
	}
	p.written = p.written[:0]
	for _, b := range changed {
		if !b.parented && b.hasChildren {
			for _, e := range b.entities {
				for child := range t.children(e) {
					p.linkSubtree(t, child)
				}
			}
		}
	}
	for _, s := range t.orphans {
		p.linkSubtree(t, s)
	}
	for _, b := range changed {
		if b.parented {
			for _, e := range b.entities {
				if p.markOf(&t.places[slotOf(e)]) == unknown {
					p.climb(t, slotOf(e))
				}
			}
		}
	}
	p.split()
}

// climb links the subtree of the topmost changed node at or above s, unless there is a cycle.
func (p *plan) climb(t *tree, s slot) {
	p.path = p.path[:0]
	top := 0
	for at := &t.places[s]; at != nil && at.block.parented && p.markOf(at) != settled; {
		if p.markOf(at) == climbed {
			if p.cycle == nil {
				p.cycle = fmt.Errorf("transform: entity %v is its own ancestor; change or remove a Parent on that cycle", t.forest[s].entity)
			}
			return
		}
		if at.mark = p.base + climbed; at.block.changed {
			top = len(p.path)
		}
		p.path = append(p.path, s)
		at, s = t.find(t.forest[s].parent), slotOf(t.forest[s].parent)
	}
	for _, above := range p.path[top+1:] {
		t.places[above].mark = p.base + settled
	}
	p.linkSubtree(t, p.path[top])
}

// linkSubtree appends the links of top and its descendants, depth first, unless it has them.
func (p *plan) linkSubtree(t *tree, top slot) {
	if p.markOf(&t.places[top]) == linked {
		return
	}
	above := &p.identity
	if at := t.find(t.forest[top].parent); at != nil {
		above = at.world()
	}
	links, spans := p.links, p.spans
	for s, parent := top, int32(-1); s != 0; {
		at, i := &t.places[s], int32(len(links))
		if at.mark = p.base + linked; !at.block.planned {
			at.block.planned, p.written = true, append(p.written, at.block)
		}
		links = append(links, geom.Link{World: at.world(), Parent: above, Local: at.local()})
		spans = append(spans, span{slot: s, parent: parent})

		// On to the first child, or else the next sibling of the nearest node that has one.
		for s, parent = t.nextChild(t.forest[s].entity, 0), i; s == 0 && parent >= 0; {
			done := &spans[parent]
			done.size = int32(len(links)) - parent
			if parent = done.parent; parent >= 0 {
				s = t.nextChild(t.forest[done.slot].parent, done.slot)
			}
		}
		if s != 0 {
			above = links[parent].World
		}
	}
	p.links, p.spans = links, spans
}

// split moves the trunk out of the links, and cuts the rest into batches.
func (p *plan) split() {
	p.trunk, p.cuts = p.trunk[:0], append(p.cuts[:0], 0)
	kept := 0
	for i := 0; i < len(p.links); {
		size := int(p.spans[i].size)
		if size > batchLinks {
			p.trunk = append(p.trunk, p.links[i])
			i++
			continue
		}
		if kept-p.cuts[len(p.cuts)-1] >= batchLinks {
			p.cuts = append(p.cuts, kept)
		}
		if kept != i {
			copy(p.links[kept:], p.links[i:i+size])
		}
		kept, i = kept+size, i+size
	}
	p.links, p.cuts = p.links[:kept], append(p.cuts, kept)
}
