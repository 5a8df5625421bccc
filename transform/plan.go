package transform

import (
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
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
	cycle        error

	identity geom.Mat4 // the parent of orphans

	// Scratch.
	dirty []slot
	stack []visit
	spans []span
}

type state uint8

const (
	clean state = iota
	dirty
	linked
)

type visit struct {
	slot   slot
	parent int32 // index of its link, or -1
}

type span struct {
	parent int32 // as in a visit
	size   int32 // of the subtree, whose links are adjacent
}

func (p *plan) build(t *tree, blocks []*block) {
	p.identity, p.cycle = geom.Identity(), nil
	p.links, p.spans = p.links[:0], p.spans[:0]
	p.findDirty(t, blocks)
	for _, s := range p.dirty {
		if t.places[s].state == linked {
			continue
		}
		if above := t.find(t.forest[s].parent); above == nil {
			p.linkSubtree(t, s, &p.identity)
		} else if above.state == clean {
			p.linkSubtree(t, s, above.world())
		}
	}
	for _, s := range p.dirty {
		if t.places[s].state == dirty && p.cycle == nil { // no way up from it reaches a clean node
			p.cycle = fmt.Errorf("transform: entity %v is its own ancestor; change or remove a Parent on that cycle",
				t.cycleAbove(s, len(p.dirty)))
		}
		t.places[s].state = clean
	}
	p.split()
}

// findDirty marks what has changed and everything below it. The rows of root chunks stay
// clean: they are done chunk by chunk, before the plan runs.
func (p *plan) findDirty(t *tree, blocks []*block) {
	p.dirty = p.dirty[:0]
	mark := func(s slot) {
		if t.places[s].state == clean {
			t.places[s].state = dirty
			p.dirty = append(p.dirty, s)
		}
	}
	for _, b := range blocks {
		if b.planned = false; b.changed && b.parented {
			for _, e := range b.entities {
				mark(slotOf(e))
			}
		}
	}
	for _, b := range blocks {
		if b.changed && !b.parented && b.hasChildren {
			for _, e := range b.entities {
				for child := range t.children(e) {
					mark(child)
				}
			}
		}
	}
	for _, s := range t.orphans {
		mark(s)
	}
	for i := 0; i < len(p.dirty); i++ {
		for child := range t.children(t.forest[p.dirty[i]].entity) {
			mark(child)
		}
	}
}

// linkSubtree appends the links of top and its descendants, depth first.
func (p *plan) linkSubtree(t *tree, top slot, above *geom.Mat4) {
	stack := append(p.stack[:0], visit{top, -1})
	for len(stack) > 0 {
		rest := len(stack) - 1
		v := stack[rest]
		at := &t.places[v.slot]
		if v.parent >= 0 {
			above = p.links[v.parent].World
		}
		at.state, at.block.planned = linked, true
		p.links = append(p.links, geom.Link{World: at.world(), Parent: above, Local: at.local()})
		p.spans = append(p.spans, span{v.parent, 1})

		stack = stack[:rest]
		for child := range t.children(t.forest[v.slot].entity) {
			stack = append(stack, visit{child, int32(len(p.links) - 1)})
		}
		slices.Reverse(stack[rest:]) // the eldest first, which tends to be the order of the rows
	}
	p.stack = stack
}

// split moves the trunk out of the links, and cuts the rest into batches.
func (p *plan) split() {
	for _, s := range slices.Backward(p.spans) {
		if s.parent >= 0 {
			p.spans[s.parent].size += s.size
		}
	}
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

// cycleAbove returns the lowest entity on the cycle that is at most the given number of steps above s.
func (f forest) cycleAbove(s slot, steps int) ecs.Entity {
	for range steps {
		s = slotOf(f[s].parent)
	}
	lowest := f[s].entity
	for at := slotOf(f[s].parent); at != s; at = slotOf(f[at].parent) {
		lowest = min(lowest, f[at].entity)
	}
	return lowest
}
