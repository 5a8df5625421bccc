package ecs_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/effort"
)

// Serves is exclusive, and does not cascade.
type Serves struct {
	ecs.Relation `ecs:"exclusive"`
	N            int
}

type linkEnds struct{ Source, Target ecs.Entity }

// linkLedger keeps the links of a type by listening alone, and complains if the calls do not pair up.
type linkLedger[R comparable] struct {
	open    map[linkEnds]bool
	related ecs.Related[R]
	calls   []string
}

func newLinkLedger[R comparable](t *testing.T, w *ecs.World) *linkLedger[R] {
	l := &linkLedger[R]{open: map[linkEnds]bool{}, related: ecs.NewRelated[R](w)}
	for i, trigger := range []ecs.Trigger{ecs.OnUnrelate[R](), ecs.OnRelate[R]()} {
		made := i == 1
		w.AddObserver("ledger", trigger, observer(func(f *ecs.ObservedLink[R], c ecs.Chunk) {
			target, data := f.Get()
			link := linkEnds{c.Entities()[0], target}
			stored, there := l.related.Get(link.Source, target)
			if c.Len() != 1 || l.open[link] == made || !there || stored != data {
				t.Errorf("%T %v, made: %v; known: %v; in the world: %v, with %v for %v", data, link, made, l.open[link], there, stored, data)
			}
			l.open[link], l.calls = made, append(l.calls, fmt.Sprint(made, link, data))
		})).SetPresentation(true)
	}
	return l
}

// check compares the ledger with the links of all entities but prefabs.
func (l *linkLedger[R]) check(t *testing.T, all *notPrefabs) {
	t.Helper()
	want := map[linkEnds]bool{}
	for _, source := range all.AppendEntities(nil) {
		for target := range l.related.Targets(source) {
			want[linkEnds{source, target}] = true
		}
	}
	maps.DeleteFunc(l.open, func(_ linkEnds, open bool) bool { return !open })
	if !maps.Equal(l.open, want) {
		same(t, l.open, want)
	}
}

type notPrefabs struct {
	ecs.Query
	_ ecs.With[ecs.Inactive] `ecs:"optional"`
	_ ecs.Without[ecs.Destroyed]
}

type mortals struct {
	ecs.Query
	_ ecs.With[ecs.Inactive] `ecs:"optional"`
	_ ecs.With[ecs.Prefab]   `ecs:"optional"`
	_ ecs.Without[ecs.Destroyed]
}

// mingle links and unlinks from all workers.
type mingle struct {
	ecs.Query
	_    ecs.With[Value]
	Cmd  ecs.Commands
	Rand ecs.Rand
}

func (j *mingle) UpdateParallel(c ecs.Chunk) {
	for _, e := range c.Entities() {
		random := j.Rand.For(e)
		other := c.Entities()[random.IntN(c.Len())]
		ecs.Unrelate[Likes](j.Cmd.For(c), other, e)
		if random.IntN(4) == 0 {
			ecs.Relate(j.Cmd.For(c), e, other, Serves{N: 1})
		}
	}
}

// disturbLinks does one random thing to some of the entities.
func disturbLinks(r *rand.Rand, w *ecs.World, to ecs.Target, living *mortals, some []ecs.Entity) {
	a, b := some[r.IntN(len(some))], some[r.IntN(len(some))]
	cmd, deferred := to.(ecs.Commands)
	switch op := r.IntN(20); {
	case !living.Contains(a) || !living.Contains(b):
	case op < 5:
		ecs.Relate(to, a, b, Likes{N: r.IntN(9)})
	case op < 7:
		ecs.Relate(to, a, b, Serves{N: r.IntN(9)})
	case op < 8:
		ecs.Relate(to, a, b, ChildOf{})
	case op < 11:
		ecs.Unrelate[Likes](to, a, b)
	case op < 12:
		ecs.Add(to, a, ecs.Prefab{})
	case op < 14:
		ecs.Remove[ecs.Prefab](to, a)
	case op < 15:
		ecs.InstantiateN(to, a, 1)
	case op < 16:
		ecs.Add(to, a, Value{r.IntN(9)})
	case op < 17:
		ecs.Remove[Value](to, a)
	case op < 18:
		ecs.Apply(to, ecs.Change{Remove: []any{ecs.Prefab{}}, Add: []any{Handle{}}}, a, b)
	case op < 19 && deferred:
		ecs.Relate(cmd, cmd.Spawn(Value{}), b, Likes{})
	case deferred:
		cmd.Destroy(a)
	default:
		w.Destroy(a)
	}
}

// linkHistory runs a random history, and returns the hash after each step and what the observers heard.
func linkHistory(t *testing.T, seed uint64, workers int, watched bool) (hashes []uint64, calls []string) {
	r, w, abroad := rand.New(rand.NewPCG(seed, 0)), newWorld(t, ecs.Workers(workers)), newWorld(t, ecs.Workers(1))
	w.AddSystem("mingle", &mingle{})
	var checks []func()
	for _, w := range []*ecs.World{w, abroad} {
		if all := ecs.NewQuery[notPrefabs](w); watched {
			likes, serves, children := newLinkLedger[Likes](t, w), newLinkLedger[Serves](t, w), newLinkLedger[ChildOf](t, w)
			checks = append(checks, func() {
				likes.check(t, all)
				serves.check(t, all)
				children.check(t, all)
				calls = slices.Concat(calls, likes.calls, serves.calls, children.calls)
				likes.calls, serves.calls, children.calls = nil, nil, nil
			})
		}
	}
	living, cmd, snapshots := ecs.NewQuery[mortals](w), ecs.NewCommands(w), []ecs.Snapshot{snapshot(t, w)}
	for range 120 {
		w.SpawnN(max(0, 8-living.Count()), Value{})
		some := living.AppendEntities(nil)
		r.Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
		some = some[:5]
		var err error
		switch op := r.IntN(40); {
		case op < 12:
			for range 6 {
				disturbLinks(r, w, w, living, some)
			}
		case op < 26:
			for range 16 {
				disturbLinks(r, w, cmd, living, some)
			}
			err = cmd.Playback()
		case op < 29:
			step(t, w)
		case op < 32:
			snapshots = append(snapshots, snapshot(t, w))
		case op < 36:
			w.Restore(snapshots[r.IntN(len(snapshots))])
		case op < 38:
			_, err = abroad.Import(w, some[:3]...)
		case op < 39:
			_, err = w.Merge(abroad)
		default:
			w.Reset(seed)
		}
		must(t, err)
		for _, check := range checks {
			check()
		}
		hashes = append(hashes, w.Hash())
	}
	return hashes, calls
}

func TestLinkObserversPairUpAndChangeNothing(t *testing.T) {
	for seed := range uint64(effort.Cases(8)) {
		want, _ := linkHistory(t, seed, 1, false)
		hashes, calls := linkHistory(t, seed, 1, true)
		_, again := linkHistory(t, seed, 3, true)
		if t.Failed() || !slices.Equal(hashes, want) || !slices.Equal(calls, again) || len(calls) < 100 {
			t.Fatalf("seed %d: same hashes: %v; same calls on three workers: %v; calls: %d",
				seed, slices.Equal(hashes, want), slices.Equal(calls, again), len(calls))
		}
	}
}

// servesLogger logs its sign, the source's value and the link's.
type servesLogger struct {
	ecs.Query
	Value ecs.Read[Value]
	Link  ecs.ObservedLink[Serves]
	sign  string
	log   *[]string
}

func (o *servesLogger) Observe(c ecs.Chunk) {
	_, link := o.Link.Get()
	*o.log = append(*o.log, fmt.Sprintf("%s%d:%d", o.sign, o.Value.Read(c)[0].N, link.N))
}

func logServes(w *ecs.World) (drain func() []string) {
	var log []string
	w.AddObserver("made", ecs.OnRelate[Serves](), &servesLogger{sign: "+", log: &log})
	w.AddObserver("gone", ecs.OnUnrelate[Serves](), &servesLogger{sign: "-", log: &log})
	return func() []string {
		defer func() { log = nil }()
		return log
	}
}

func TestWhatLinkObserversRead(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		drain := logServes(w)
		heard := func(want ...string) {
			t.Helper()
			flush()
			same(t, drain(), want)
		}
		page, bare, king, queen := w.Spawn(Value{1}), w.Spawn(), w.Spawn(), w.Spawn()
		ecs.Relate(to, page, king, Serves{N: 1})
		ecs.Relate(to, bare, king, Serves{N: 9})
		heard("+1:1")
		ecs.Relate(to, page, king, Serves{N: 2})
		heard()

		ecs.Add(to, page, Tag{})
		ecs.Set(to, page, Value{2})
		ecs.Relate(to, page, queen, Serves{N: 3})
		ecs.Set(to, page, Value{2})
		heard("-2:2", "+2:3")

		ecs.Remove[Tag](to, page)
		ecs.Set(to, page, Value{4})
		ecs.Unrelate[Serves](to, page, queen)
		ecs.Add(to, bare, Value{5})
		ecs.Unrelate[Serves](to, bare, king)
		ecs.Set(to, page, Value{6})
		heard("-4:3", "-5:9")

		ecs.Relate(to, page, page, Serves{N: 7})
		ecs.Relate(to, bare, page, Serves{N: 8})
		heard("+6:7", "+5:8")
		w.Destroy(page)
		heard("-6:7", "-5:8")
	})
}

type (
	// Errand is a buffer with room for one in its row, and Wage a value that can be switched off.
	Errand struct {
		ecs.Element `ecs:"inline=1"`
		N           int
	}
	Wage struct {
		ecs.Enableable
		Paid []int
	}
)

// pageLogger logs all that its entities have, by call.
type pageLogger struct {
	ecs.Query
	Value   ecs.Read[Value]
	Wage    ecs.Lookup[Wage]
	Errands ecs.ReadBuffer[Errand]
	calls   []string
}

func (o *pageLogger) Observe(c ecs.Chunk) {
	var run []string
	for i, e := range c.Entities() {
		wage, _ := o.Wage.Get(e)
		run = append(run, fmt.Sprint(o.Value.Read(c)[i].N, wage.Paid, o.Wage.IsEnabled(e), o.Errands.Read(c).At(i)))
	}
	o.calls = append(o.calls, fmt.Sprint(run))
}

func TestALinkCommandEndsNoRunOfRemovals(t *testing.T) {
	for _, watched := range []bool{false, true} {
		w := newWorld(t)
		cmd, removed, parted := ecs.NewCommands(w), &pageLogger{}, &pageLogger{}
		pages, king, queen := w.SpawnN(2, Tag{}, Value{1}, Wage{Paid: []int{1}}, []Errand{{N: 1}}), w.Spawn(), w.Spawn()
		ecs.Relate(w, pages[1], king, Likes{})
		ecs.Relate(w, pages[1], king, Serves{})
		w.AddObserver("removed", ecs.OnRemove[Tag](), removed)
		if watched {
			w.AddObserver("serves", ecs.OnUnrelate[Serves](), parted)
			w.AddObserver("likes", ecs.OnUnrelate[Likes](), &pageLogger{})
		}
		raises := 0
		ecs.Remove[Tag](cmd, pages[1])
		ecs.Set(cmd, pages[1], Value{2})
		ecs.Modify(cmd, pages[1], &raises, func(wage *Wage, raises *int) {
			wage.Paid[0]++
			*raises++
		})
		ecs.Append(cmd, pages[1], Errand{N: 2})
		ecs.SetEnabled[Wage](cmd, pages[1], false)
		ecs.Relate(cmd, pages[1], queen, Serves{})
		ecs.Unrelate[Likes](cmd, pages[1], king)
		ecs.Remove[Tag](cmd, pages[0])
		ecs.Remove[Value](cmd, pages[1]) // announces, so that the writes are previewed for good
		w.AddObserver("valueless", ecs.OnRemove[Value](), observer(func(*struct{}, ecs.Chunk) {}))
		must(t, cmd.Playback())

		same(t, removed.calls, []string{"[1 [1] true [{{} 1}] 1 [1] true [{{} 1}]]"})
		if watched {
			same(t, parted.calls, []string{"[2 [2] false [{{} 1} {{} 2}]]"})
		}
		wage, _ := ecs.Get[Wage](w, pages[1])
		same(t, fmt.Sprint(raises, wage.Paid, ecs.IsEnabled[Wage](w, pages[1]), ecs.Elements[Errand](w, pages[1])), "1 [2] false [{{} 1} {{} 2}]")
	}
}

func TestALinkThatComesAndGoesInAPlaybackFiresNothing(t *testing.T) {
	w := newWorld(t)
	drain, cmd, page, king := logServes(w), ecs.NewCommands(w), w.Spawn(Value{1}), w.Spawn()
	ecs.Relate(cmd, page, king, Serves{N: 1})
	ecs.Unrelate[Serves](cmd, page, king)
	must(t, cmd.Playback())
	same(t, drain(), nil)

	ecs.Relate(w, page, king, Serves{N: 1})
	ecs.Unrelate[Serves](cmd, page, king)
	ecs.Relate(cmd, page, king, Serves{N: 2})
	must(t, cmd.Playback())
	same(t, drain(), []string{"+1:1", "-1:1", "+1:2"})
}

func TestLinkObserversAnswerDirectCallsWithCommands(t *testing.T) {
	w := newWorld(t)
	tag := w.AddObserver("tag", ecs.OnRelate[Likes](), observer(func(cmd *ecs.Commands, c ecs.Chunk) { ecs.Add(*cmd, c.Entities()[0], Tag{}) }))
	w.AddObserver("untag", ecs.OnUnrelate[Likes](), observer(func(cmd *ecs.Commands, c ecs.Chunk) { ecs.Remove[Tag](*cmd, c.Entities()[0]) }))
	a, b := w.Spawn(), w.Spawn()
	ecs.Relate(w, a, b, Likes{})
	same(t, ecs.Has[Tag](w, a), true)
	ecs.Unrelate[Likes](w, a, b)
	same(t, ecs.Has[Tag](w, a), false)
	tag.Remove()
	ecs.Relate(w, a, b, Likes{})
	same(t, ecs.Has[Tag](w, a), false)
}

func TestAPanickingLinkObserverLetsTheChangeComplete(t *testing.T) {
	w := newWorld(t)
	page, king, queen := w.Spawn(), w.Spawn(), w.Spawn()
	ecs.Relate(w, page, king, Serves{})
	w.AddObserver("loyal", ecs.OnUnrelate[Serves](), observer(func(*struct{}, ecs.Chunk) { w.Destroy(page) }))
	panics(t, func() { ecs.Relate(w, page, queen, Serves{}) }, `observer "loyal"`, "ecs.Commands")
	master, _ := ecs.NewRelated[Serves](w).Target(page)
	same(t, master, queen)
}

func TestMisusesOfLinkObservers(t *testing.T) {
	w := newWorld(t)
	likes := func() *see[ecs.ObservedLink[Likes]] { return observer(func(*ecs.ObservedLink[Likes], ecs.Chunk) {}) }
	panics(t, func() { w.AddObserver("o", ecs.OnRelate[Value](), likes()) }, "Value does not embed ecs.Relation")
	panics(t, func() { w.AddObserver("o", ecs.OnRelate[Serves](), likes()) }, "ecs.OnRelate[", "Likes")
	panics(t, func() { w.AddObserver("o", ecs.OnSpawn(), likes()) }, "ecs.OnRelate[", "Likes")
	panics(t, func() { w.AddSystem("s", job(func(*ecs.ObservedLink[Likes]) {})) }, "ecs.Related")
	o := likes()
	panics(t, func() { o.f.Get() }, "not bound")
	w.AddObserver("o", ecs.OnRelate[Likes](), o)
	panics(t, func() { o.f.Get() }, "outside Observe")
}
