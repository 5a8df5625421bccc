package transform_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/transform"
)

// group puts entities in chunks of their own.
type group struct {
	ecs.Shared
	N int
}

// watcher counts the entities in the chunks whose World was stamped.
type watcher struct {
	ecs.Query
	World ecs.Read[transform.World]
	rows  int
}

func (w *watcher) Update() {
	w.rows = 0
	for c := range w.Chunks() {
		if w.World.Changed(c) {
			w.rows += c.Len()
		}
	}
}

type stage struct {
	*ecs.World
	t       *testing.T
	stamped *watcher
}

func newStage(t *testing.T, options ...ecs.Option) stage {
	t.Helper()
	return stageOn(t, ecstest.NewWorld(t, options...))
}

func stageOn(t *testing.T, w *ecs.World) stage {
	s := stage{w, t, &watcher{}}
	transform.AddSystems(w.Root())
	w.AddSystem("watch", s.stamped)
	return s
}

// node spawns an entity at x under a parent, which may be zero.
func (s stage) node(x float32, parent ecs.Entity, more ...any) ecs.Entity {
	if parent != 0 {
		more = append(more, transform.Parent{Entity: parent})
	}
	return s.Spawn(append(more, transform.At(x, 0, 0), transform.World{})...)
}

func (s stage) step() {
	s.t.Helper()
	if err := s.Update(time.Millisecond); err != nil {
		s.t.Fatal(err)
	}
}

func (s stage) wantX(e ecs.Entity, x float32) {
	s.t.Helper()
	if world, _ := ecs.Get[transform.World](s.World, e); world.Mat4 != geom.Translate(geom.Vec3{X: x}) {
		s.t.Fatalf("entity %v has the matrix %v, want it at x = %v", e, world.Mat4, x)
	}
}

func (s stage) wantStamped(rows int) {
	s.t.Helper()
	s.step()
	if s.stamped.rows != rows {
		s.t.Fatalf("%d rows were stamped, want %d", s.stamped.rows, rows)
	}
}

func (s stage) wantChildren(e ecs.Entity, want ...ecs.Entity) {
	s.t.Helper()
	if got := transform.Children(s.World, e); !slices.Equal(got, want) {
		s.t.Fatalf("the children of %v are %v, want %v", e, got, want)
	}
}

func TestCyclesAreReportedAndHarmNothingElse(t *testing.T) {
	s := newStage(t)
	child := s.node(2, s.node(1, 0))
	wantCycle := func(cycle ...ecs.Entity) {
		t.Helper()
		err := s.Update(0)
		named := func(e ecs.Entity) bool {
			return strings.Contains(fmt.Sprint(err), fmt.Sprintf("entity %v is its own ancestor", e))
		}
		if !slices.ContainsFunc(cycle, named) {
			t.Fatalf("error %v, want one that names one of %v", err, cycle)
		}
		s.wantX(child, 3)
	}
	a := s.node(0, 0)
	ecs.Add(s.World, a, transform.Parent{Entity: a})
	wantCycle(a)
	transform.Destroy(s.World, a)

	r := s.node(1, 0)
	below := s.node(1, 0) // comes first in every order, but is not on the cycle
	b := s.node(1, r)
	c := s.node(1, b)
	ecs.Add(s.World, below, transform.Parent{Entity: c})
	ecs.Set(s.World, b, transform.Parent{Entity: c})
	wantCycle(b, c)
	transform.Destroy(s.World, b)
	s.step()
	if s.Len() != 3 || !s.Alive(r) {
		t.Fatalf("%d entities are left, want the root and the unrelated two", s.Len())
	}
}

func TestWorldFollowsAParentWhenLocalDoesNotChange(t *testing.T) {
	s := newStage(t)
	root := s.node(10, 0, group{N: 1})
	child := s.node(2, root, group{N: 2})
	grandchild := s.node(3, child, group{N: 3})
	s.node(1, s.node(1, 0, group{N: 4}), group{N: 5})
	s.wantStamped(5)
	s.wantStamped(0)
	s.wantStamped(0)

	ecs.Set(s.World, root, transform.At(20, 0, 0))
	s.wantStamped(3)
	s.wantX(child, 22)
	s.wantX(grandchild, 25)

	ecs.Remove[transform.Parent](s.World, child)
	s.wantStamped(2)
	s.wantX(child, 2)
	s.wantX(grandchild, 5)
	s.wantStamped(0)
}

func TestReparentingAsTheParentDies(t *testing.T) {
	s := newStage(t)
	p1, p2, p3 := s.node(10, 0), s.node(50, 0), s.node(70, 0)
	c, d := s.node(1, p1), s.node(4, 0)
	s.step()
	s.wantChildren(p1, c)

	cmd := ecs.NewCommands(s.World)
	ecs.Set(cmd, c, transform.Parent{Entity: p2})
	cmd.Destroy(p1, p3)
	ecs.Add(cmd, d, transform.Parent{Entity: p3})
	if err := cmd.Playback(); err != nil {
		t.Fatal(err)
	}
	heirs := []ecs.Entity{s.node(100, 0), s.node(100, 0)}
	if !slices.ContainsFunc(heirs, func(e ecs.Entity) bool { return e.Index() == p3.Index() }) {
		t.Fatal("the dead parent's slot was not reused")
	}
	s.step()
	s.wantX(c, 51)
	s.wantX(d, 4)
	s.wantChildren(p2, c)
	s.wantChildren(heirs[0])
	s.wantChildren(heirs[1])
}

func TestAnOrphanBecomesARootAlsoInAReplay(t *testing.T) {
	s := newStage(t)
	parent := s.node(10, 0)
	child := s.node(1, parent)
	s.step()
	s.Destroy(parent)
	snapshot, err := s.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		s.wantStamped(1)
		s.wantX(child, 1)
		s.wantStamped(0)
		s.Restore(snapshot)
	}
}

func TestDestroyTakesEveryDescendantAndWorksThroughCommands(t *testing.T) {
	for _, destroy := range []func(stage, ecs.Entity){
		func(s stage, e ecs.Entity) { transform.Destroy(s.World, e, e) },
		func(s stage, e ecs.Entity) { ecs.Add(s.World, e, transform.DestroyTree{}) },
	} {
		s := newStage(t)
		root := s.node(1, 0)
		limb := s.node(1, root)
		s.node(1, s.node(1, limb, ecs.Inactive{}))
		s.node(1, s.Spawn(transform.Parent{Entity: limb})) // below an entity that has no transform
		spared := s.node(1, limb)
		s.step()
		ecs.Set(s.World, spared, transform.Parent{Entity: root})
		destroy(s, limb)
		s.step()
		s.wantChildren(root, spared)
		if s.Len() != 2 {
			t.Fatalf("%d entities are left, want 2", s.Len())
		}
	}
}

func TestAChainAMillionDeep(t *testing.T) {
	effort.Slow(t)
	w := ecs.NewWorld()
	defer w.Close()
	s := stageOn(t, w)
	chain := w.SpawnN(1<<20, transform.At(1, 0, 0), transform.World{}, transform.Parent{})
	for i, e := range chain[1:] {
		ecs.Set(w, chain[i], transform.Parent{Entity: e})
	}
	s.step()
	s.wantX(chain[0], 1<<20)
	transform.Destroy(w, chain[len(chain)-1])
	if w.Len() != 0 {
		t.Fatalf("%d entities are left", w.Len())
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	defer w.Close()
	s := stageOn(t, w)
	root := s.node(0, 0)
	nodes := w.SpawnN(3000, transform.At(1, 0, 0), transform.World{}, transform.Parent{Entity: root})
	frame := 0
	update := func() {
		frame++
		ecs.Set(w, root, transform.At(float32(frame), 0, 0))
		ecs.Set(w, nodes[0], transform.Parent{Entity: nodes[1+frame%2]})
		s.step()
	}
	update()
	if allocs := testing.AllocsPerRun(20, update); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
	s.wantX(nodes[0], float32(frame+2))
}

// churn makes random edits. Parents come earlier in all than their children, so there is no cycle.
type churn struct {
	stage
	r   *rand.Rand
	all []ecs.Entity
}

func (c *churn) local() transform.Local {
	l := transform.At(c.r.Float32(), c.r.Float32(), c.r.Float32())
	l.Rotation = geom.AxisAngle(l.Translation, c.r.Float32())
	return l
}

func (c *churn) parentFor(i int) transform.Parent {
	return transform.Parent{Entity: c.all[max(0, i-1-c.r.IntN([]int{2, 20, 2000}[c.r.IntN(3)]))]}
}

func (c *churn) edit() {
	i := 1 + c.r.IntN(len(c.all)-1)
	e := c.all[i]
	switch op := c.r.IntN(12); {
	case op == 0 || !c.Alive(e):
		for range 1 + c.r.IntN(2)*c.r.IntN(60) {
			c.all = append(c.all, c.Spawn(c.local(), transform.World{}, c.parentFor(len(c.all)), group{N: i % 5}))
		}
	case op == 1:
		c.Destroy(c.all[i:min(len(c.all), i+1+c.r.IntN(30))]...)
	case op == 2:
		ecs.Remove[transform.Parent](c.World, e)
	case op == 3:
		ecs.Add(c.World, e, c.parentFor(i))
	case op == 4:
		ecs.Add(c.World, e, group{N: c.r.IntN(20)})
	case op == 5:
		ecs.Remove[transform.World](c.World, e)
	case op == 6:
		ecs.Add(c.World, e, transform.World{})
	case op == 7:
		ecs.SetActive(c.World, c.r.IntN(2) == 0, e)
	default:
		ecs.Set(c.World, e, c.local())
	}
}

func (c *churn) check() {
	c.t.Helper()
	want, children := map[ecs.Entity]geom.Mat4{}, map[ecs.Entity][]ecs.Entity{}
	for _, e := range c.all {
		parent, _ := ecs.Get[transform.Parent](c.World, e)
		children[parent.Entity] = append(children[parent.Entity], e)
		if got, ok := ecs.Get[transform.World](c.World, e); ok {
			local, _ := ecs.Get[transform.Local](c.World, e)
			want[e] = local.Mat4()
			if above, ok := want[parent.Entity]; ok {
				want[e] = above.Mul(want[e])
			}
			if got.Mat4 != want[e] {
				c.t.Fatalf("tick %d: entity %v has %v, want %v", c.Tick(), e, got.Mat4, want[e])
			}
		}
	}
	for _, e := range c.all[c.Tick()%16:][:len(c.all)/8] {
		if c.Alive(e) {
			c.wantChildren(e, slices.Sorted(slices.Values(children[e]))...)
		}
	}
}

// run returns the hash and the number of stamped rows of each frame.
func (c *churn) run(seed uint64, frames int) (history []uint64) {
	c.r = rand.New(rand.NewPCG(seed, 0))
	for range frames {
		c.step()
		c.check()
		history = append(history, c.Hash(), uint64(c.stamped.rows))
		for range c.r.IntN(5) {
			c.edit()
		}
	}
	return history
}

func TestRandomEditsAgreeWithRecursionForAnyWorkersAndInReplays(t *testing.T) {
	var first []uint64
	for _, workers := range []int{1, 2, 8} {
		c := &churn{stage: newStage(t, ecs.Workers(workers)), r: rand.New(rand.NewPCG(1, 1))}
		c.all = []ecs.Entity{c.node(1, 0)}
		for i := 1; i < 1200; i++ {
			c.all = append(c.all, c.Spawn(c.local(), transform.World{}, c.parentFor(i)))
		}
		var history []uint64
		for seed := range uint64(effort.Cases(3)) {
			snapshot, err := c.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			all, run := slices.Clone(c.all), c.run(seed, 8)
			c.Restore(snapshot)
			c.all = all
			if !slices.Equal(c.run(seed, 8), run) {
				t.Fatalf("seed %d: the replay differs", seed)
			}
			history = append(history, run...)
		}
		if first == nil {
			first = history
		} else if !slices.Equal(history, first) {
			t.Fatalf("%d workers differ from one", workers)
		}
	}
}

func TestResetWorldStartsOver(t *testing.T) {
	s := newStage(t)
	for _, x := range []float32{1, 2, 3} {
		child := s.node(1, s.node(x, 0))
		s.step()
		s.wantX(child, x+1)
		s.Reset(0)
	}
}

func TestChildrenAndDestroyInAJobWithTheWorld(t *testing.T) {
	s := newStage(t)
	hand := s.node(1, 0)
	s.node(1, s.node(1, hand))
	s.AddSystem("swap", func(w *ecs.World) {
		transform.Destroy(w, transform.Children(w, hand)...)
		s.node(1, s.node(1, hand))
	})
	for range 3 {
		s.step()
		if s.Len() != 3 {
			t.Fatalf("%d entities, want the hand and one weapon of two parts", s.Len())
		}
	}
}

func TestChildrenComeBackWithAParentWhoseIndexWasTaken(t *testing.T) {
	s := newStage(t)
	parent := s.node(1, 0)
	child := s.node(2, parent)
	s.step()
	saved, err := s.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	s.wantChildren(parent, child)
	s.Destroy(parent)
	heir := s.node(5, 0)
	s.wantChildren(heir, s.node(1, heir))
	s.step()
	s.wantX(child, 2)

	s.Restore(saved)
	s.wantChildren(parent, child)
	ecs.Set(s.World, parent, transform.At(10, 0, 0))
	s.step()
	s.wantX(child, 12)
}

func TestTheMemoryOfAHierarchyGoesWithIt(t *testing.T) {
	heap := func() int {
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const burst = 200_000
	s := stageOn(t, ecs.NewWorld())
	defer s.Close()
	root := s.node(1, 0)
	child, before := s.node(2, root, group{}), heap()
	leaves := s.SpawnN(burst, transform.At(3, 0, 0), transform.World{}, transform.Parent{Entity: root})
	s.step()
	if got := len(transform.Children(s.World, root)); got != burst+1 {
		t.Fatalf("the root has %d children", got)
	}
	survivor := leaves[0]
	s.Destroy(leaves[1:]...) // the survivor's blocks are moved out of the burst's memory
	s.step()
	if held := heap() - before; held > 30*burst {
		t.Errorf("%d bytes are still held for each entity that has gone", held/burst)
	}
	ecs.Set(s.World, root, transform.At(5, 0, 0))
	s.step()
	s.wantX(child, 7)
	s.wantX(survivor, 8)
	s.wantChildren(root, child, survivor)
}
