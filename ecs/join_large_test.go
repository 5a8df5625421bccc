package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/scene"
)

// A join mends its rows only if few have changed and no table is new. So these
// tests make small changes to a large world, whose entities stay in a few tables.

// simmer makes such changes. What it does depends only on its dice and on the world.
type simmer struct {
	w    *ecs.World
	dice *rand.Rand
	all  *having[Value]
}

var simmerTypes = scene.Types{
	"value": Value{}, "tag": Tag{}, "shield": Shield{}, "aim": Aim{}, "tether": Tether{}, "likes": Likes{}, "under": Under{},
	"still": Still{},
}

func (s *simmer) pick() ecs.Entity {
	e, _ := s.all.Nth(s.dice.IntN(s.all.Count()))
	return e
}

// hub returns one of the few entities that links lead to.
func (s *simmer) hub() ecs.Entity {
	e, _ := s.all.Nth(s.dice.IntN(s.all.Count()/16) * 16)
	return e
}

func (s *simmer) fill(n int) {
	s.w.SpawnN(n, Value{}, Shield{}, Aim{}, Tether{}, Still{})
	s.w.SpawnN(n/10, Value{}, ecs.Off(Shield{}), Aim{}, Tether{}, Still{}, Tag{})
	for i := range n {
		s.link(s.w, s.pick(), s.hub(), i%4)
	}
}

func (s *simmer) link(to ecs.Target, source, target ecs.Entity, kind int) {
	switch kind {
	case 0:
		ecs.Relate(to, source, target, Likes{})
	case 1:
		ecs.Relate(to, source, target, Under{})
	case 2:
		ecs.Set(to, source, Aim{target})
	default:
		ecs.Set(to, source, Tether{To: target})
	}
}

func (s *simmer) change(to ecs.Target) {
	e, hub, on := s.pick(), s.hub(), s.dice.IntN(2) == 0
	switch kind := s.dice.IntN(12); kind {
	case 4:
		ecs.Add(to, hub, Tag{})
	case 5:
		ecs.Remove[Tag](to, hub)
	case 6:
		ecs.SetEnabled[Shield](to, hub, on)
	case 7:
		ecs.SetEnabled[Tether](to, e, on)
	case 8:
		ecs.Unrelate[Likes](to, e, hub)
		ecs.InstantiateN(to, e, 2)
	case 9:
		s.w.Destroy(hub)
	case 10, 11:
		ecs.Set(to, hub, Value{s.dice.IntN(upheavalValues)})
	default:
		s.link(to, e, hub, kind)
	}
}

// looker has a join, which it compares with brute force whenever it runs.
type looker[V any, P viaPointer[V]] struct {
	ecs.Query
	_   ecs.With[Value]
	Via V

	t    *testing.T
	want *map[ecs.Entity]ecs.Entity
}

func (l *looker[V, P]) Update() {
	n, join := 0, P(&l.Via).join()
	for c, rows := range l.Rows() {
		for i, e := range rows.In(c) {
			if target, wanted := (*l.want)[e]; !wanted || join != nil && join.Target(c, i) != target {
				l.t.Errorf("%T: %v should match: %v, with the target %v", l.Via, e, wanted, target)
				return
			}
			n++
		}
	}
	if n != len(*l.want) {
		l.t.Errorf("%T: %d match, want %d", l.Via, n, len(*l.want))
	}
}

// lookout is a world in which the same joins are watched from every kind of place.
type lookout struct {
	simmer
	joinFacts
	t              *testing.T
	nested, drawn  *ecs.Group
	learn, outside []func()
}

func watchJoin[V any, P viaPointer[V]](l *lookout, rule joinRule) {
	w, want := l.simmer.w, map[ecs.Entity]ecs.Entity{}
	l.learn = append(l.learn, func() {
		clear(want)
		for _, e := range l.all.AppendEntities(nil) {
			if target := rule.target(e, 0); rule.passes(target) {
				want[e] = target
			}
		}
	})
	name := fmt.Sprint(len(l.learn))
	w.AddSystem(name, &looker[V, P]{t: l.t, want: &want})
	l.nested.AddSystem(name, &looker[V, P]{t: l.t, want: &want})
	l.drawn.AddSystem(name, &looker[V, P]{t: l.t, want: &want})
	q := ecs.NewQuery[looker[V, P]](w)
	q.t, q.want = l.t, &want
	l.outside = append(l.outside, q.Update)
}

// stir makes a few changes, and works out what the joins should find.
func (l *lookout) stir() {
	for range l.dice.IntN(3) {
		l.change(l.simmer.w)
	}
	for _, learn := range l.learn {
		learn()
	}
}

func (l *lookout) lookFromOutside() {
	for _, look := range l.outside {
		if l.dice.IntN(2) == 0 {
			look()
		}
	}
}

func newLookout(t *testing.T, seed int) *lookout {
	w := ecstest.NewWorld(t, ecs.Workers(1+seed%2*3))
	l := &lookout{t: t, simmer: simmer{w, rand.New(rand.NewPCG(uint64(seed), 0)), ecs.NewQuery[having[Value]](w)}, joinFacts: factsOf(w)}
	l.nested = w.AddGroup("nested", ecs.Manual())
	w.AddSystem("alone", func(*ecs.World) {
		l.stir()
		l.lookFromOutside()
		if l.dice.IntN(2) == 0 {
			must(t, l.nested.Update(0))
		}
		l.stir()
	})
	l.drawn = w.AddGroup("drawn")
	l.drawn.SetPresentation(true)
	watchJoin[via[Likes, toTagged]](l, joinRule{links: l.liked, accepts: l.tagged})
	watchJoin[via[Aim, toTagged]](l, joinRule{links: l.aimed, accepts: l.tagged})
	watchJoin[via[Tether, toAiming]](l, joinRule{links: l.tied, accepts: l.aimsAtTagged})
	watchJoin[viaMaybe[Under, toShielded]](l, joinRule{links: l.above, accepts: l.shielded, anyway: true})
	watchJoin[viaNone[Likes, toAiming]](l, joinRule{links: l.liked, accepts: l.aimsAtTagged, without: true})
	watchJoin[viaUp[Aim, toTagged]](l, joinRule{links: l.aimed, accepts: l.tagged, up: true})
	watchJoin[viaLink[ecs.With[Under]]](l, joinRule{links: l.above, accepts: l.exists})
	return l
}

func TestJoinsStayRightThroughSmallChangesToALargeWorld(t *testing.T) {
	for seed := range largeSeeds {
		l := newLookout(t, seed)
		w := l.simmer.w
		if seed%4 < 2 {
			inspect.Watch(w, inspect.Full)
		}
		index, interludes := ecs.NewIndex[Value, int](w), l.interludes()
		l.fill(3000)
		for frame := 0; frame < 2*len(interludes) && !t.Failed(); frame++ {
			if frame%2 == 1 {
				interludes[frame/2]()
			}
			l.stir()
			l.lookFromOutside()
			checkIndex(t, w, index)
			step(t, w)
		}
	}
}

const largeSeeds = 2

// interludes returns changes by each of the routes that go round the direct calls.
func (l *lookout) interludes() []func() {
	t, w := l.t, l.simmer.w
	other := ecstest.NewWorld(t)
	var saved ecs.Snapshot
	var checkpoint *scene.Checkpoint
	var instance *scene.Instance
	level := func(n int) *scene.Scene {
		other.Reset(0)
		three := other.SpawnN(3, Value{n}, Shield{}, Aim{}, Tether{}, Still{}, Tag{})
		for kind := range 4 {
			l.link(other, three[0], three[n], kind)
		}
		s, _, err := scene.Capture(other, simmerTypes)
		must(t, err)
		return s
	}
	check := func(_ any, err error) { must(t, err) }
	snapshot := func() { saved, _ = w.Snapshot() }
	restore := func() { w.Restore(saved) }
	return []func(){
		snapshot, restore, restore,
		func() { instance, _ = level(1).Load(w, simmerTypes) },
		func() { must(t, instance.Reload(level(2))) },
		func() { instance.Unload() },
		func() { check(other.Import(w, l.hub(), l.hub(), l.pick())) },
		func() { check(w.Merge(other)) },
		func() { checkpoint, _ = scene.CaptureCheckpoint(w, simmerTypes) },
		restore,
		func() { check(checkpoint.Load(w, simmerTypes)) },
		snapshot,
		func() { w.Reset(0); l.fill(2000) },
		restore,
		func() { check(other.Merge(w)); l.fill(2000) },
	}
}
