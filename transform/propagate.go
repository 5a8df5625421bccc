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
	Cmd ecs.Commands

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

type cache struct {
	tree tree
	plan plan

	all, changed roll
	spare        []*block
	byAddress    map[*World]*block // a chunk is known by the address of its first World
	surveys      uint64
	order        ecs.Version // of World, at the last survey

	mirrored bool // the tree is kept: not before the first Parent is seen
	rescan   bool // stamps do not tell what the tree lacks
	replan   bool

	roots  []*block // changed
	doomed []ecs.Entity

	parallelFor              func(n, grain int, body func(worker, lo, hi int))
	composeRoots, runBatches func(worker, lo, hi int)
}

// A roll lists blocks in the query's order, as of this survey and the one before.
type roll struct{ now, before []*block }

func (r *roll) turn() { r.now, r.before = r.before[:0], r.now }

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
	if p.survey(); len(p.changed.now) > 0 || len(p.tree.orphans) > 0 {
		err = p.compute()
	}
	if p.doomed = p.Doomed.AppendEntities(p.doomed[:0]); len(p.doomed) > 0 {
		p.doomed = withDescendants(p.doomed, p.tree.appendChildren)
		p.Cmd.Destroy(p.doomed...)
	}
	return err
}

// survey finds the chunks that have changed. It looks at the others only after a
// structural change, when chunks may have moved or gone.
func (p *propagate) survey() {
	p.surveys++
	p.changed.turn()
	for _, b := range p.changed.before {
		b.changed = false
	}
	if order := p.All.World.OrderVersion(); order != p.order || p.rescan {
		p.order = order
		p.surveyAll()
	} else {
		for c := range p.Changes.Chunks() {
			p.visit(&p.Changes.nodes, c, &p.changed)
		}
	}
	p.tree.settle()
	p.replan = p.replan || !slices.Equal(p.changed.now, p.changed.before)
}

func (p *propagate) surveyAll() {
	if !p.mirrored && p.All.Parent.OrderVersion() != 0 {
		p.mirrored, p.rescan = true, true
	}
	p.all.turn()
	for c := range p.All.Chunks() {
		p.all.now = append(p.all.now, p.visit(&p.All, c, &p.all))
	}
	for _, b := range p.all.before {
		if b.seen != p.surveys {
			p.tree.scan(b, nil, nil)
			delete(p.byAddress, &b.worlds[0])
			*b = block{entities: b.entities}
			p.spare, p.replan = append(p.spare, b), true
		}
	}
	p.rescan = false
}

func (p *propagate) visit(q *nodes, c ecs.Chunk, r *roll) *block {
	locals, worlds, entities := q.Local.Read(c), q.World.Read(c), c.Entities()
	b := p.blockAt(&worlds[0], r)
	moved := len(b.locals) == 0 || &b.locals[0] != &locals[0]
	relinked := c.OrderChanged() || q.Parent.Changed(c)
	b.first, b.locals, b.worlds, b.seen = entities[0], locals, worlds, p.surveys
	if b.changed = relinked || q.Local.Changed(c) || q.World.Changed(c); b.changed {
		p.changed.now = append(p.changed.now, b)
	}
	if p.mirrored && (moved || relinked || p.rescan) {
		var parents []Parent
		if q.Parent.Has(c) {
			parents = q.Parent.Read(c)
		}
		p.replan = p.tree.scan(b, entities, parents) || moved || p.replan
	}
	return b
}

// blockAt returns the block of the next chunk on a roll, which is likely the same as before.
func (c *cache) blockAt(first *World, r *roll) *block {
	if i := len(r.now); i < len(r.before) && &r.before[i].worlds[0] == first {
		return r.before[i]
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
		p.plan.build(&p.tree, p.changed.now)
		p.replan = hasOrphans // they are in the plan for this once
	}
	// Taking write access stamps a chunk. The blocks and the plan have the addresses already.
	p.roots = p.roots[:0]
	for _, b := range p.changed.now {
		if !b.parented {
			p.roots = append(p.roots, b)
			p.All.World.Ref(b.first)
		}
	}
	for _, b := range p.plan.written {
		p.All.World.Ref(b.first)
	}
	p.parallelFor(len(p.roots), 1, p.composeRoots)
	geom.Propagate(p.plan.trunk)
	p.parallelFor(len(p.plan.cuts)-1, 1, p.runBatches)
	return p.plan.cycle
}

// SaveState saves nothing. The job is an [ecs.Saver] only to hear of a restore.
func (p *propagate) SaveState() any { return nil }

func (p *propagate) RestoreState(any) { p.rescan = true }
func (p *propagate) ResetState()      { p.rescan = true }
