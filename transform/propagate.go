package transform

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// propagate is the job that computes World. A run has three parts: a survey of the chunks
// brings the tree up to date, the plan is rebuilt if it no longer fits, and the workers
// follow it. Everything that the job keeps is derived from the components.
type propagate struct {
	All     nodes
	Changes struct {
		nodes
		_ ecs.Changed[Local]
		_ ecs.Changed[World]
		_ ecs.Changed[Parent] `ecs:"optional"`
	}
	Doomed struct {
		ecs.Query
		_ ecs.With[DestroyTree]
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	ByParent ecs.Index[Parent, ecs.Entity] `ecs:"prefabs"`
	Living   everyone
	Cmd      ecs.Commands

	cache `ecs:"unchecked"`
}

// nodes includes inactive entities, so that an active child of one stays where it is.
type nodes struct {
	ecs.Query
	Local  ecs.Read[Local]
	World  ecs.Write[World]
	Parent ecs.Read[Parent]       `ecs:"optional"`
	_      ecs.With[ecs.Inactive] `ecs:"optional"`
}

type everyone struct {
	ecs.Query
	_ ecs.With[ecs.Inactive] `ecs:"optional"`
	_ ecs.With[ecs.Prefab]   `ecs:"optional"`
}

type cache struct {
	tree tree
	plan plan

	all, changed blockList
	blocks       []*block // by chunk ID
	surveys      uint64
	order        ecs.Version // of World, at the last survey

	mirrored bool // the tree is kept: not before the first Parent is seen
	rescan   bool // stamps do not tell what the tree lacks
	replan   bool

	chunks opener
	peak   int      // the most nodes since memory was last given back
	roots  []*block // changed
	doomed []ecs.Entity

	isStale                  func(ecs.Entity) bool
	parallelFor              func(n, grain int, body func(worker, lo, hi int))
	composeRoots, runBatches func(worker, lo, hi int)
}

// A blockList lists blocks in the query's order, as of this survey and the one before.
type blockList struct{ now, before []*block }

func (r *blockList) swap() { r.now, r.before = r.before[:0], r.now }

func newPropagate(w *ecs.World) *propagate {
	p := &propagate{}
	familyOf(w) // an observer could not be the first to ask
	p.chunks.query, p.parallelFor = &p.All, w.Pool().For
	p.tree.alive = func(e ecs.Entity) bool { return p.Living.Contains(e) }
	// This goes by the matrix and not by what the tree remembers, so that a replay
	// stamps the same chunks as the run that it repeats.
	p.isStale = func(orphan ecs.Entity) bool {
		local, _ := p.All.Local.Get(orphan)
		world, _ := p.All.World.Get(orphan)
		return world.Mat4 != local.Mat4()
	}
	p.composeRoots = func(_, lo, hi int) {
		for _, b := range p.roots[lo:hi] {
			geom.Compose(b.worlds, b.locals)
		}
	}
	p.runBatches = func(_, lo, hi int) { geom.Propagate(p.plan.links[p.plan.cuts[lo]:p.plan.cuts[hi]]) }
	return p
}

func (p *propagate) Update() (err error) {
	defer p.chunks.close()
	p.survey()
	if len(p.changed.now) > 0 || len(p.tree.orphans) > 0 {
		err = p.compute()
	}
	p.doomed = p.Doomed.AppendEntities(p.doomed[:0])
	if len(p.doomed) > 0 {
		p.doomed = withDescendants(p.doomed, p.ByParent)
		p.Cmd.Destroy(p.doomed...)
	}
	return err
}

// survey finds the chunks that have changed. It looks at the others only after a
// structural change, when chunks may have moved or gone.
func (p *propagate) survey() {
	p.surveys++
	p.changed.swap()
	for _, b := range p.changed.before {
		b.changed = false
	}
	if order := p.All.World.OrderVersion(); order != p.order || p.rescan {
		p.order = order
		p.surveyAll()
	} else {
		for c := range p.Changes.Chunks() {
			p.visit(&p.Changes.nodes, c)
		}
	}
	p.tree.settle(p.isStale)
	p.replan = p.replan || !slices.Equal(p.changed.now, p.changed.before)
	p.shrink()
}

// shrink gives back the memory that went with the size of the hierarchy, once most of that is gone.
func (p *propagate) shrink() {
	n := p.tree.nodes.Len()
	p.peak = max(p.peak, n)
	if n < p.peak/4 && p.peak > fewNodes {
		p.plan = plan{base: p.plan.base}
		p.tree.displaced, p.tree.loose = nil, nil
		p.tree.orphans = slices.Clone(p.tree.orphans)
		p.doomed, p.peak, p.replan = nil, n, true
	}
}

func (p *propagate) surveyAll() {
	if !p.mirrored && p.All.Parent.OrderVersion() != 0 {
		p.mirrored, p.rescan = true, true
	}
	p.all.swap()
	for c := range p.All.Chunks() {
		p.all.now = append(p.all.now, p.visit(&p.All, c))
	}
	for _, b := range p.all.before {
		if b.seen != p.surveys {
			p.tree.scan(b, nil, nil)
			*b, p.replan = block{}, true
		}
	}
	p.rescan = false
}

func (p *propagate) visit(q *nodes, c ecs.Chunk) *block {
	b, entities := p.blockOf(c), c.Entities()
	relinked := c.OrderChanged() || q.Parent.Changed(c)
	b.first, b.seen = entities[0], p.surveys
	b.changed = relinked || q.Local.Changed(c) || q.World.Changed(c)
	if b.changed {
		p.changed.now = append(p.changed.now, b)
		p.chunks.take(b, q, c, true)
	}
	if p.mirrored && (relinked || p.rescan) {
		var parents []Parent
		if q.Parent.Has(c) {
			parents = q.Parent.Read(c)
		}
		p.replan = p.tree.scan(b, entities, parents) || p.replan
	}
	return b
}

func (c *cache) blockOf(chunk ecs.Chunk) *block {
	id := chunk.ID()
	for len(c.blocks) <= id {
		c.blocks = append(c.blocks, nil)
	}
	if c.blocks[id] == nil {
		c.blocks[id] = new(block)
	}
	return c.blocks[id]
}

func (p *propagate) compute() error {
	hasOrphans := len(p.tree.orphans) > 0
	if p.replan || hasOrphans || !p.chunks.renew(p.plan.claims) {
		p.plan.build(&p.tree, p.changed.now, &p.chunks)
		p.replan = hasOrphans // they are in the plan for this once
	}
	p.roots = p.roots[:0]
	for _, b := range p.changed.now {
		if !b.parented {
			p.roots = append(p.roots, b)
		}
	}
	p.parallelFor(len(p.roots), 1, p.composeRoots)
	geom.Propagate(p.plan.trunk)
	p.parallelFor(len(p.plan.cuts)-1, 1, p.runBatches)
	return p.plan.cycle
}

// OnRestore and ResetState make the next run look at every chunk, since stamps do not tell what the tree now lacks.
func (p *propagate) OnRestore()  { p.rescan = true }
func (p *propagate) ResetState() { p.rescan = true }
