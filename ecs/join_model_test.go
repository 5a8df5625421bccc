package ecs_test

import (
	"bytes"
	"fmt"
	"maps"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/scene"
)

// joinRule is a join by brute force.
type joinRule struct {
	links   func(ecs.Entity) []ecs.Entity // oldest first
	accepts func(ecs.Entity) bool
	up      bool
	without bool
	anyway  bool
}

func (r joinRule) target(e, only ecs.Entity) ecs.Entity {
	seen := map[ecs.Entity]bool{}
	for next := r.links(e); len(next) > 0 && !seen[next[0]]; next = r.links(next[0]) {
		for _, target := range next {
			if (only == 0 || target == only) && r.accepts(target) {
				return target
			}
		}
		if !r.up {
			break
		}
		seen[next[0]] = true
	}
	return 0
}

func (r joinRule) passes(target ecs.Entity) bool { return r.anyway || (target == 0) == r.without }

// joinFacts answers from a world with single look-ups.
type joinFacts struct {
	w     *ecs.World
	likes ecs.Related[Likes]
	under ecs.Related[Under]
}

func factsOf(w *ecs.World) joinFacts {
	return joinFacts{w, ecs.NewRelated[Likes](w), ecs.NewRelated[Under](w)}
}

func (f joinFacts) liked(e ecs.Entity) (all []ecs.Entity) {
	for target := range f.likes.Targets(e) {
		all = append(all, target)
	}
	return all
}

func listIf(e ecs.Entity, ok bool) []ecs.Entity {
	if !ok || e == 0 {
		return nil
	}
	return []ecs.Entity{e}
}

func (f joinFacts) above(e ecs.Entity) []ecs.Entity { return listIf(f.under.Target(e)) }

func (f joinFacts) aimed(e ecs.Entity) []ecs.Entity {
	aim, ok := ecs.Get[Aim](f.w, e)
	return listIf(aim.At, ok)
}

func (f joinFacts) tied(e ecs.Entity) []ecs.Entity {
	tether, _ := ecs.Get[Tether](f.w, e)
	return listIf(tether.To, ecs.IsEnabled[Tether](f.w, e))
}

func (f joinFacts) exists(e ecs.Entity) bool {
	return f.w.Alive(e) && !ecs.Has[ecs.Destroyed](f.w, e)
}

func (f joinFacts) ordinary(e ecs.Entity) bool {
	return f.exists(e) && !ecs.Has[ecs.Prefab](f.w, e) && !ecs.Has[ecs.Inactive](f.w, e)
}

func (f joinFacts) valued(e ecs.Entity) bool   { return f.ordinary(e) && ecs.Has[Value](f.w, e) }
func (f joinFacts) tagged(e ecs.Entity) bool   { return f.valued(e) && ecs.Has[Tag](f.w, e) }
func (f joinFacts) shielded(e ecs.Entity) bool { return f.valued(e) && ecs.IsEnabled[Shield](f.w, e) }

func (f joinFacts) aimsAtTagged(e ecs.Entity) bool {
	return f.valued(e) && joinRule{links: f.aimed, accepts: f.tagged}.target(e, 0) != 0
}

func (f joinFacts) underNoShield(e ecs.Entity) bool {
	return f.valued(e) && joinRule{links: f.above, accepts: f.shielded, up: true}.target(e, 0) == 0
}

// The queries that targets match.
type (
	toTagged struct {
		ecs.Query
		_ ecs.With[Tag]
		_ ecs.With[Value]
	}
	toShielded struct {
		ecs.Query
		_ ecs.With[Shield]
		_ ecs.With[Value]
	}
	toAiming struct {
		ecs.Query
		_ ecs.With[Value]
		J ecs.Join[Aim, toTagged]
	}
	toUnshielded struct {
		ecs.Query
		_ ecs.With[Value]
		J ecs.Join[Under, toShielded] `ecs:"up,without"`
	}
	toChangedTagged struct {
		toTagged
		_ ecs.Changed[Value]
	}
	toChangedAiming struct {
		toAiming
		_ ecs.Changed[Value]
	}
)

type joiner interface {
	Target(ecs.Chunk, int) ecs.Entity
	Only(ecs.Entity)
	Any()
}

// A join with each set of tags.
type (
	via[L, Q any]   struct{ J ecs.Join[L, Q] }
	viaUp[L, Q any] struct {
		J ecs.Join[L, Q] `ecs:"up"`
	}
	viaMaybe[L, Q any] struct {
		J ecs.Join[L, Q] `ecs:"optional"`
	}
	viaMaybeUp[L, Q any] struct {
		J ecs.Join[L, Q] `ecs:"optional,up"`
	}
	viaNone[L, Q any] struct {
		J ecs.Join[L, Q] `ecs:"without"`
	}
	viaNoneUp[L, Q any] struct {
		J ecs.Join[L, Q] `ecs:"without,up"`
	}
	viaLink[T any] struct{ _ T }
)

func (v *via[L, Q]) join() joiner        { return &v.J }
func (v *viaUp[L, Q]) join() joiner      { return &v.J }
func (v *viaMaybe[L, Q]) join() joiner   { return &v.J }
func (v *viaMaybeUp[L, Q]) join() joiner { return &v.J }
func (v *viaNone[L, Q]) join() joiner    { return &v.J }
func (v *viaNoneUp[L, Q]) join() joiner  { return &v.J }
func (*viaLink[T]) join() joiner         { return nil }

type viaPointer[V any] interface {
	*V
	join() joiner
}

// joinProbe checks a query outside systems.
func joinProbe[V any, P viaPointer[V]](f joinFacts, rule joinRule) func(*testing.T, *upheaval) {
	q := ecs.NewQuery[struct {
		ecs.Query
		Value ecs.Read[Value]
		Via   V
	}](f.w)
	join := P(&q.Via).join()
	return func(t *testing.T, u *upheaval) {
		t.Helper()
		var only ecs.Entity
		if join != nil {
			join.Any()
			if near := rule.links(u.pick()); len(near) > 0 && u.dice.IntN(3) == 0 {
				only = near[0]
				join.Only(only)
			}
		}
		got, want := map[ecs.Entity]ecs.Entity{}, map[ecs.Entity]ecs.Entity{}
		for _, e := range u.all.AppendEntities(nil) {
			target := rule.target(e, only)
			if f.valued(e) && rule.passes(target) {
				want[e] = target
			}
			_, wanted := want[e]
			c, row, found := q.Locate(e)
			if _, read := q.Value.Get(e); q.Contains(e) != wanted || found != wanted || read != wanted || found && join != nil && join.Target(c, row) != target {
				t.Fatalf("%T, by entity: %v should match: %v, with the target %v", q.Via, e, wanted, target)
			}
		}
		for c := range q.Chunks() {
			for i, e := range c.Entities() {
				got[e] = want[e]
				if join != nil {
					got[e] = join.Target(c, i)
				}
			}
		}
		if !maps.Equal(got, want) || q.Count() != len(want) {
			t.Fatalf("%T with only %v: got %v, want %v", q.Via, only, got, want)
		}
	}
}

func joinProbes(f joinFacts) []func(*testing.T, *upheaval) {
	return []func(*testing.T, *upheaval){
		joinProbe[via[Likes, toTagged]](f, joinRule{links: f.liked, accepts: f.tagged}),
		joinProbe[via[Likes, ecs.Query]](f, joinRule{links: f.liked, accepts: f.ordinary}),
		joinProbe[via[Under, toShielded]](f, joinRule{links: f.above, accepts: f.shielded}),
		joinProbe[via[Aim, toTagged]](f, joinRule{links: f.aimed, accepts: f.tagged}),
		joinProbe[via[Aim, ecs.Query]](f, joinRule{links: f.aimed, accepts: f.ordinary}),
		joinProbe[via[Tether, toAiming]](f, joinRule{links: f.tied, accepts: f.aimsAtTagged}),
		joinProbe[via[Likes, toUnshielded]](f, joinRule{links: f.liked, accepts: f.underNoShield}),
		joinProbe[viaUp[Under, toTagged]](f, joinRule{links: f.above, accepts: f.tagged, up: true}),
		joinProbe[viaUp[Aim, toAiming]](f, joinRule{links: f.aimed, accepts: f.aimsAtTagged, up: true}),
		joinProbe[viaMaybe[Likes, toShielded]](f, joinRule{links: f.liked, accepts: f.shielded, anyway: true}),
		joinProbe[viaMaybeUp[Tether, toTagged]](f, joinRule{links: f.tied, accepts: f.tagged, up: true, anyway: true}),
		joinProbe[viaNone[Aim, toTagged]](f, joinRule{links: f.aimed, accepts: f.tagged, without: true}),
		joinProbe[viaNoneUp[Under, toTagged]](f, joinRule{links: f.above, accepts: f.tagged, up: true, without: true}),
		joinProbe[viaLink[ecs.With[Likes]]](f, joinRule{links: f.liked, accepts: f.exists}),
		joinProbe[viaLink[ecs.Without[Under]]](f, joinRule{links: f.above, accepts: f.exists, without: true}),
	}
}

func TestJoinsAgreeWithBruteForce(t *testing.T) {
	for seed := range effort.Cases(2) {
		w := ecstest.NewWorld(t, ecs.Workers(1))
		u, probes := newUpheaval(w), joinProbes(factsOf(w))
		u.seed(seed, 0)
		u.spawn(20)
		var saved ecs.Snapshot
		for i := range 50 {
			u.change(t)
			switch i % 20 {
			case 5:
				saved, _ = w.Snapshot()
			case 15:
				w.Restore(saved)
			}
			for _, probe := range probes {
				if u.dice.IntN(3) > 0 {
					probe(t, u)
				}
			}
		}
	}
}

// Heard is what a listener has last made of an entity's target. It has a place for each listener.
type Heard struct {
	By [13]struct {
		Target ecs.Entity
		Tick   uint64
	}
}

// listener is a parallel job that visits the entities which pass the change filter F, or one in the join.
type listener[F, V any, P viaPointer[V]] struct {
	ecs.Query
	Heard  ecs.Write[Heard]
	Filter F
	Via    V
	Time   ecs.Time
	place  int
}

func (l *listener[F, V, P]) UpdateParallel(c ecs.Chunk) {
	for i := range c.Len() {
		heard := &l.Heard.At(c, i).By[l.place]
		heard.Tick = l.Time.Tick() + 1
		if join := P(&l.Via).join(); join != nil {
			heard.Target = join.Target(c, i)
		}
	}
}

// hearing is a world with listeners, and what each should have heard of.
type hearing struct {
	joinFacts
	upheaval *upheaval
	rules    []hearingRule
	known    map[heardBy]heardOf
}

type hearingRule struct {
	joinRule
	values bool // it hears of the target's value
	scores bool // it hears only of the entity's own score, once for each
}

type heardBy struct {
	place  int
	entity ecs.Entity
}

type heardOf struct {
	target ecs.Entity
	value  int
}

func addListener[F, V any, P viaPointer[V]](h *hearing, rule hearingRule) {
	h.w.AddSystem(fmt.Sprint("listener ", len(h.rules)), &listener[F, V, P]{place: len(h.rules)})
	h.rules = append(h.rules, rule)
}

func newHearing(t *testing.T, workers int) *hearing {
	w := ecstest.NewWorld(t, ecs.Workers(workers))
	h := &hearing{joinFacts: factsOf(w), upheaval: newUpheaval(w, Heard{}, Still{}), known: map[heardBy]heardOf{}}
	type none struct{}
	addListener[still, viaNone[Aim, toTagged]](h, hearingRule{joinRule: joinRule{links: h.aimed, accepts: h.tagged, without: true}})
	addListener[none, via[Likes, toChangedTagged]](h, hearingRule{joinRule: joinRule{links: h.liked, accepts: h.tagged}, values: true})
	addListener[none, via[Tether, toChangedAiming]](h, hearingRule{joinRule: joinRule{links: h.tied, accepts: h.aimsAtTagged}, values: true})
	addListener[none, viaUp[Under, toChangedTagged]](h, hearingRule{joinRule: joinRule{links: h.above, accepts: h.tagged, up: true}, values: true})
	addListener[none, viaMaybeUp[Aim, toChangedTagged]](h, hearingRule{joinRule: joinRule{links: h.aimed, accepts: h.tagged, up: true, anyway: true}, values: true})
	addListener[none, viaLink[ecs.Changed[Under]]](h, hearingRule{joinRule: joinRule{links: h.above, accepts: h.exists}})
	addListener[still, viaMaybe[Likes, toShielded]](h, hearingRule{joinRule: joinRule{links: h.liked, accepts: h.shielded, anyway: true}})
	addListener[still, via[Aim, toUnshielded]](h, hearingRule{joinRule: joinRule{links: h.aimed, accepts: h.underNoShield}})
	addListener[still, viaNoneUp[Tether, toTagged]](h, hearingRule{joinRule: joinRule{links: h.tied, accepts: h.tagged, up: true, without: true}})
	addListener[ecs.ChangedEntity[Score], via[Under, toShielded]](h, hearingRule{joinRule: joinRule{links: h.above, accepts: h.shielded}, scores: true})
	addListener[still, viaNone[Under, toAiming]](h, hearingRule{joinRule: joinRule{links: h.above, accepts: h.aimsAtTagged, without: true}})
	addListener[still, via[Likes, toAiming]](h, hearingRule{joinRule: joinRule{links: h.liked, accepts: h.aimsAtTagged}})
	addListener[still, viaUp[Tether, toUnshielded]](h, hearingRule{joinRule: joinRule{links: h.tied, accepts: h.underNoShield, up: true}})
	return h
}

// Still is a component that nothing writes.
type Still struct{}

type still = ecs.Changed[Still]

// frame changes the world, updates it, and checks that each listener has visited what is news to it.
func (h *hearing) frame(t *testing.T, seed int) uint64 {
	t.Helper()
	u, tick := h.upheaval, h.w.Tick()
	u.seed(seed, int(tick))
	for range u.dice.IntN(3) {
		u.change(t)
	}
	step(t, h.w)
	known := map[heardBy]heardOf{}
	for _, e := range u.all.AppendEntities(nil) {
		heard := get[Heard](t, h.w, e)
		for place, rule := range h.rules {
			by, now := heardBy{place, e}, heardOf{target: rule.target(e, 0)}
			was, knew := h.known[by]
			score, scored := ecs.Get[Score](h.w, e)
			visited := heard.By[place].Tick == tick+1
			if !h.ordinary(e) || !rule.passes(now.target) || rule.scores && !scored {
				if rule.scores && knew {
					known[by] = was
				}
				if visited {
					t.Fatalf("seed %d, tick %d: listener %d has visited %v, which does not match", seed, tick, place, e)
				}
				continue
			}
			if value, _ := ecs.Get[Value](h.w, now.target); rule.values {
				now.value = value.N
			} else if rule.scores {
				now = heardOf{value: score.N}
			}
			if news := !knew || was != now; news && !visited || rule.scores && visited && !news {
				t.Fatalf("seed %d, tick %d: listener %d has visited %v: %v; it was %v and is %v", seed, tick, place, e, visited, was, now)
			}
			known[by] = now
		}
	}
	h.known = known
	return h.w.Hash()
}

func TestChangeFiltersSeeLinksAndTargetsAlikeInEveryRun(t *testing.T) {
	const frames = 60
	types := scene.Types{
		"heard": Heard{}, "still": Still{}, "value": Value{}, "tag": Tag{}, "shield": Shield{}, "team": Team{}, "score": Score{},
		"aim": Aim{}, "tether": Tether{}, "handle": Handle{}, "likes": Likes{}, "under": Under{},
	}
	for seed := range effort.Cases(2) {
		h, parallel, resumed := newHearing(t, 1), newHearing(t, 4), newHearing(t, 2)
		for _, each := range []*hearing{h, parallel} {
			each.upheaval.seed(seed, -1)
			each.upheaval.spawn(30)
		}
		var hashes []uint64
		var saved ecs.Snapshot
		var known map[heardBy]heardOf
		var file bytes.Buffer
		for i := range frames {
			if i == frames/2 {
				for _, each := range []*hearing{h, parallel} { // links that no job has seen yet
					each.upheaval.seed(seed, -2)
					each.upheaval.record(each.w)
				}
				checkpoint, err := scene.CaptureCheckpoint(h.w, types)
				must(t, err)
				_, err = checkpoint.WriteTo(&file)
				must(t, err)
				saved, _ = h.w.Snapshot()
				known = h.known
			}
			hashes = append(hashes, h.frame(t, seed))
			same(t, parallel.frame(t, seed), hashes[i])
		}
		checkpoint, err := scene.ReadCheckpoint(&file)
		must(t, err)
		_, err = checkpoint.Load(resumed.w, types)
		must(t, err)
		h.w.Restore(saved)
		h.known, resumed.known = known, known
		for _, want := range hashes[frames/2:] {
			same(t, h.frame(t, seed), want)
			same(t, resumed.frame(t, seed), want)
		}
	}
}
