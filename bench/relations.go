package main

import "github.com/weft/weft/ecs"

const familyCount, familySize = 100_000, 10

type (
	childOf struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
	familyHead  struct{ Vel velocity }
	familyChild struct{ Pos position }
)

// families is a world of parents, each with its children.
type families struct {
	w       *ecs.World
	head    ecs.Archetype[familyHead]
	child   ecs.Archetype[familyChild]
	links   ecs.Related[childOf]
	pos     ecs.Lookup[position]
	parents []ecs.Entity
}

//go:noinline
func (f *families) build() {
	for i := range f.parents {
		f.parents[i] = f.head.Spawn(f.w, familyHead{})
		for range familySize {
			ecs.Relate(f.w, f.child.Spawn(f.w, familyChild{position{X: 1}}), f.parents[i], childOf{})
		}
	}
}

// walk reads the position of each parent's children.
//
//go:noinline
func (f *families) walk() (sum float64) {
	for _, parent := range f.parents {
		for child := range f.links.Sources(parent) {
			pos, _ := f.pos.Get(child)
			sum += pos.X
		}
	}
	return sum
}

// destroy takes the children along with their parents.
func (f *families) destroy() { f.w.Destroy(f.parents...) }

func (f *families) ensureEmpty() {
	if f.w.Len() > 0 {
		f.destroy()
	}
}

func (f *families) ensureBuilt() {
	if f.w.Len() == 0 {
		f.build()
	}
}

// A familyNode is the same hierarchy as heap objects.
type familyNode struct {
	pos      position
	parent   *familyNode
	children []*familyNode
}

//go:noinline
func buildFamilyNodes(parents []*familyNode) {
	for i := range parents {
		parent := &familyNode{children: make([]*familyNode, familySize)}
		for j := range parent.children {
			parent.children[j] = &familyNode{pos: position{X: 1}, parent: parent}
		}
		parents[i] = parent
	}
}

//go:noinline
func walkFamilyNodes(parents []*familyNode) (sum float64) {
	for _, parent := range parents {
		for _, child := range parent.children {
			sum += child.pos.X
		}
	}
	return sum
}

func benchRelations(b *bench) {
	const children = familyCount * familySize
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	f := &families{
		w: w, head: ecs.NewArchetype[familyHead](w), child: ecs.NewArchetype[familyChild](w),
		links: ecs.NewRelated[childOf](w), pos: ecs.NewLookup[position](w), parents: make([]ecs.Entity, familyCount),
	}
	f.build()
	chunks := 0
	for range ecs.NewQuery[placed](w).Chunks() {
		chunks++
	}
	b.check(chunks < familyCount/10, "the children lie in %d chunks: parents are splitting them", chunks)

	// The heap objects come first, so that their garbage is not collected on Weft's clock.
	nodes := make([]*familyNode, familyCount)
	heap := b.medians([]timing{{run: func() { buildFamilyNodes(nodes) }}})[0]
	ahead := peer("ahead of Ark")

	// Once they alternate, each leaves the world as the other needs it.
	ns := b.medians([]timing{{reset: f.ensureEmpty, run: f.build}, {reset: f.ensureBuilt, run: f.destroy}})
	b.report(timing{name: "build", target: ahead}, ns[0], "heap objects", heap)
	b.report(timing{name: "destroy", target: ahead}, ns[1], "building heap objects", heap)
	b.check(w.Len() == 0, "%d entities are left", w.Len())

	// The walk comes last, so that it meets recycled ids as a long-lived world would.
	f.build()
	var got, want float64
	b.compare(timing{name: "heap objects", run: func() { want = walkFamilyNodes(nodes) }},
		timing{name: "walk", target: ahead, run: func() { got = f.walk() }})
	b.check(got == children && want == children, "the walks found %v and %v children", got, want)
	b.must(w.Check())
}
