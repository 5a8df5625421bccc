package transform

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// propagate is the job that computes World. A run has three parts: a survey of the chunks
// brings the tree up to date, the plan is rebuilt if it no longer fits, and the workers
// follow it. Everything that the job keeps is derived from the components.
//
// Inactive entities take part, so that an active child of one stays where it is.
type propagate struct {
	ecs.Query
	Local  ecs.Read[Local]
	World  ecs.Write[World]
	Parent ecs.Read[Parent]       `ecs:"optional"`
	_      ecs.With[ecs.Inactive] `ecs:"optional"`

	Changes struct {
		ecs.Query
		_ ecs.Changed[Local]
		_ ecs.Changed[World]
		_ ecs.Changed[Parent]    `ecs:"optional"`
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	Doomed struct {
		ecs.Query
		_ ecs.With[DestroyTree]
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	Cmd ecs.Commands

	cache `ecs:"unchecked"`
}

type cache struct {
	tree tree
	plan plan

	blocks, previous []*block // in the query's order, in this survey and the last
	spare            []*block
	byAddress        map[*World]*block // a chunk is known by the address of its first World
	surveys          uint64
	order            ecs.Version // of World, at the last survey

	mirrored bool // the tree is kept: not before the first Parent is seen
	rescan   bool // stamps do not tell what the tree lacks
	replan   bool

	roots  []*block // changed
	doomed []ecs.Entity

	parallelFor              func(n, grain int, body func(worker, lo, hi int))
	composeRoots, runBatches func(worker, lo, hi int)
}

func newPropagate(w *ecs.World) *propagate {
	p := &propagate{}
	p.byAddress, p.parallelFor = map[*World]*block{}, w.Pool().For
	p.composeRoots = func(_, lo, hi int) {
		for _, b := range p.roots[lo:hi] {
			geom.Compose(b.worlds, b.locals)
		}
	}
	p.runBatches = func(_, lo, hi int) { geom.Propagate(p.plan.links[p.plan.cuts[lo]:p.plan.cuts[hi]]) }
	return p
}

func (p *propagate) Update() (err error) {
	if order := p.World.OrderVersion(); order != p.order || p.rescan || !p.Changes.IsEmpty() {
		p.order = order
		p.survey()
		err = p.compute()
	}
	if p.doomed = p.Doomed.AppendEntities(p.doomed[:0]); len(p.doomed) > 0 {
		p.doomed = withDescendants(p.doomed, p.tree.appendChildren)
		p.Cmd.Destroy(p.doomed...)
	}
	return err
}

func (p *propagate) survey() {
	if !p.mirrored && p.Parent.OrderVersion() != 0 {
		p.mirrored, p.rescan = true, true
	}
	p.surveys++
	p.blocks, p.previous = p.previous[:0], p.blocks
	for c := range p.Chunks() {
		p.blocks = append(p.blocks, p.visit(c))
	}
	for _, b := range p.previous {
		if b.seen != p.surveys {
			p.tree.scan(b, nil, nil)
			delete(p.byAddress, &b.worlds[0])
			*b = block{entities: b.entities}
			p.spare, p.replan = append(p.spare, b), true
		}
	}
	p.tree.settle()
	p.rescan = false
}

func (p *propagate) visit(c ecs.Chunk) *block {
	locals, worlds := p.Local.Read(c), p.World.Read(c)
	b := p.blockAt(&worlds[0])
	moved := len(b.locals) == 0 || &b.locals[0] != &locals[0]
	relinked := c.OrderChanged() || p.Parent.Changed(c)
	changed := relinked || p.Local.Changed(c) || p.World.Changed(c)
	if moved || changed != b.changed {
		p.replan = true
	}
	b.chunk, b.locals, b.worlds, b.changed, b.seen = c, locals, worlds, changed, p.surveys

	if p.mirrored && (moved || relinked || p.rescan) {
		var parents []Parent
		if p.Parent.Has(c) {
			parents = p.Parent.Read(c)
		}
		p.replan = p.tree.scan(b, c.Entities(), parents) || p.replan
	}
	return b
}

// blockAt returns the block of the next chunk in the survey.
func (c *cache) blockAt(first *World) *block {
	if i := len(c.blocks); i < len(c.previous) && &c.previous[i].worlds[0] == first {
		return c.previous[i]
	}
	b := c.byAddress[first]
	if b == nil {
		if last := len(c.spare) - 1; last >= 0 {
			b, c.spare = c.spare[last], c.spare[:last]
		} else {
			b = new(block)
		}
		c.byAddress[first] = b
	}
	return b
}

func (p *propagate) compute() error {
	hasOrphans := len(p.tree.orphans) > 0
	if p.replan || hasOrphans {
		p.plan.build(&p.tree, p.blocks)
		p.replan = hasOrphans // they are in the plan for this once
	}
	p.roots = p.roots[:0]
	for _, b := range p.blocks {
		isRoots := b.changed && !b.parented
		if isRoots {
			p.roots = append(p.roots, b)
		}
		if isRoots || b.planned {
			p.World.Write(b.chunk) // for the stamp: the block has the slice already
		}
	}
	p.parallelFor(len(p.roots), 4, p.composeRoots)
	geom.Propagate(p.plan.trunk)
	p.parallelFor(len(p.plan.cuts)-1, 1, p.runBatches)
	return p.plan.cycle
}

// SaveState saves nothing. The job is an [ecs.Saver] only to hear of a restore.
func (p *propagate) SaveState() any { return nil }

func (p *propagate) RestoreState(any) { p.rescan = true }
func (p *propagate) ResetState()      { p.rescan = true }
