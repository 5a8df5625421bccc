package ecs_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/effort"
)

// Spot is a position in space, and Hidden takes an entity out of spotters' sight while it is on.
type (
	Spot   [3]float64
	Hidden struct{ ecs.Enableable }
)

type spotter struct {
	ecs.Query
	Spot ecs.Write[Spot]
	_    ecs.Without[Hidden]
	Team ecs.ReadShared[Team]
	Near ecs.Neighbours[Spot]
}

// survey is what a spotter's query has, for answering searches by brute force.
type survey struct {
	entities []ecs.Entity
	spots    []Spot
	wrap     Spot
}

func (q *spotter) survey() survey {
	return survey{q.AppendEntities(nil), q.Spot.AppendTo(nil), q.Near.Wrap}
}

// around returns the entities whose offsets from the centre pass a test. The numbers are such that nothing is rounded.
func (s survey) around(centre Spot, passes func(offset Spot, square float64) bool) (found []ecs.Neighbour) {
	for i, spot := range s.spots {
		var d Spot
		for k := range d {
			d[k] = spot[k] - centre[k]
			if s.wrap[k] > 0 {
				d[k] = math.Remainder(d[k], s.wrap[k])
			}
		}
		if square := d[0]*d[0] + d[1]*d[1] + d[2]*d[2]; square < math.Inf(1) && passes(d, square) {
			n := ecs.Neighbour{Entity: s.entities[i], Index: i, DistanceSquared: square}
			n.Offset.X, n.Offset.Y, n.Offset.Z = d[0], d[1], d[2]
			found = append(found, n)
		}
	}
	return found
}

// check makes a search of each kind, compares it with brute force, and returns the results in their order.
func (s survey) check(near *ecs.Neighbours[Spot], r *rand.Rand) (all []ecs.Neighbour, err error) {
	centre, radius, k := randomSpot(r), float64(r.IntN(1<<r.IntN(9)))/4, r.IntN(1<<r.IntN(6))
	var lo, hi, half Spot
	for i := range half {
		half[i] = float64(r.IntN(1<<r.IntN(8))) / 4
		lo[i], hi[i] = centre[i]-half[i], centre[i]+half[i]
	}
	compare := func(search string, got, want []ecs.Neighbour) {
		if !slices.EqualFunc(got, want, s.agree) {
			err = fmt.Errorf("%s around %v with cell %v and wrap %v:\n got %v\nwant %v", search, centre, near.Cell, s.wrap, got, want)
		}
	}
	byIndex := func(a, b ecs.Neighbour) int { return a.Index - b.Index }
	within, inBox, nearest := slices.Collect(near.Within(centre, radius)), slices.Collect(near.InBox(lo, hi)), near.Nearest(nil, centre, k)
	all = slices.Concat(within, inBox, nearest)

	slices.SortFunc(within, byIndex)
	compare(fmt.Sprint("Within ", radius), within, s.around(centre, func(_ Spot, square float64) bool { return square <= radius*radius }))
	slices.SortFunc(inBox, byIndex)
	compare(fmt.Sprint("InBox ", half), inBox, s.around(centre, func(d Spot, _ float64) bool {
		return math.Abs(d[0]) <= half[0] && math.Abs(d[1]) <= half[1] && math.Abs(d[2]) <= half[2]
	}))
	everyone := s.around(centre, func(Spot, float64) bool { return true })
	slices.SortStableFunc(everyone, func(a, b ecs.Neighbour) int { return cmp.Compare(a.DistanceSquared, b.DistanceSquared) })
	compare(fmt.Sprint("Nearest ", k), nearest, everyone[:min(k, len(everyone))])
	return all, err
}

// agree allows either way round to what is exactly opposite.
func (s survey) agree(a, b ecs.Neighbour) bool {
	axis := func(a, b, wrap float64) bool { return a == b || a == -b && 2*math.Abs(a) == wrap }
	return a.Entity == b.Entity && a.Index == b.Index && a.DistanceSquared == b.DistanceSquared &&
		axis(a.Offset.X, b.Offset.X, s.wrap[0]) && axis(a.Offset.Y, b.Offset.Y, s.wrap[1]) && axis(a.Offset.Z, b.Offset.Z, s.wrap[2])
}

// randomSpot is on a lattice, so that many distances tie. Most are in one plane, and a few far out.
func randomSpot(r *rand.Rand) Spot {
	spot := Spot{float64(r.IntN(80)-20) / 4, float64(r.IntN(80)-20) / 4, float64(r.IntN(4)/3*r.IntN(20)) / 4}
	if r.IntN(30) == 0 {
		spot[r.IntN(3)] += float64(r.IntN(3)-1) * (1 << 20)
	}
	return spot
}

func randomSpace(r *rand.Rand, near *ecs.Neighbours[Spot]) {
	near.Cell = []float64{0, 0, 0.25, 1, 1.7, 30, 1e-300, 1e300}[r.IntN(8)]
	for i := range near.Wrap {
		near.Wrap[i] = []float64{0, 0, 0, 0.5, 7.25, 16}[r.IntN(6)]
	}
}

// disturbSpots changes positions, or who has one, by one of the routes.
func disturbSpots(t *testing.T, r *rand.Rand, w *ecs.World, q *spotter, all *writing[Spot], snapshots *[]ecs.Snapshot) {
	if all.IsEmpty() {
		w.Spawn(Spot{}, Team{})
	}
	e, _ := all.Nth(r.IntN(all.Count()))
	switch r.IntN(16) {
	case 0:
		for range r.IntN(200) {
			w.Spawn(randomSpot(r), Team{N: r.IntN(2)})
		}
	case 1:
		w.SpawnN(r.IntN(40), randomSpot(r), Team{}, ecs.Off(Hidden{}))
	case 2:
		w.Destroy(e)
	case 3:
		ecs.Set(w, e, randomSpot(r))
	case 4:
		ecs.Set(w, e, Spot{0, []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[r.IntN(3)]})
	case 5:
		for spot := range ecs.Each(all.W) {
			spot[0] += 0.25
		}
	case 6:
		spot := all.W.Ref(e)
		q.Near.Nearest(nil, Spot{}, 1)
		*spot = randomSpot(r)
	case 7:
		ecs.Add(w, e, Hidden{})
	case 8:
		ecs.SetEnabledAll[Hidden](w, all, r.IntN(2) == 0)
	case 9:
		ecs.SetActive(w, false, e)
	case 10:
		q.Team.Only(Team{N: r.IntN(2)})
	case 11:
		q.Team.Any()
	case 12:
		randomSpace(r, &q.Near)
	case 13:
		*snapshots = append(*snapshots, snapshot(t, w))
	case 14:
		w.Restore((*snapshots)[r.IntN(len(*snapshots))])
	default:
		step(t, w)
	}
}

func TestNeighboursAgreeWithBruteForceAfterAnyChange(t *testing.T) {
	for seed := range uint64(effort.Cases(4)) {
		r, w := rand.New(rand.NewPCG(seed, 0)), newWorld(t)
		q, all, snapshots := ecs.NewQuery[spotter](w), ecs.NewQuery[writing[Spot]](w), []ecs.Snapshot{snapshot(t, w)}
		w.AddSystem("look", job(func(q *spotter) {
			_, err := q.survey().check(&q.Near, r)
			must(t, err)
		}))
		for range 150 {
			disturbSpots(t, r, w, q, all, &snapshots)
			for range 2 {
				_, err := q.survey().check(&q.Near, r)
				must(t, err)
			}
		}
	}
}

// jostle checks its searches while all workers move the entities.
type jostle struct {
	spotter
	Rand   ecs.Rand
	Errors ecs.Reduce[error]
	before survey `ecs:"read"`
}

func (j *jostle) BeginParallel() {
	j.Near.Nearest(nil, Spot{}, 1)
	for spot := range ecs.Each(j.Spot) {
		spot[1] += 0.25
	}
	j.before = j.survey()
}

func (j *jostle) UpdateParallel(c ecs.Chunk) {
	spots, r := j.Spot.Write(c), rand.New(rand.NewPCG(j.Rand.For(c.Entities()[0]).Uint64(), 0))
	for i := range spots {
		spots[i] = randomSpot(r)
	}
	found, err := j.before.check(&j.Near, r)
	*j.Errors.For(c) = err
	for i, n := range found { // so that the order shows in the world's hash
		spots[i%len(spots)][2] += float64(n.Index%3) / 4
	}
}

func (j *jostle) EndParallel() error {
	return j.Errors.Fold(func(first, next error) error { return cmp.Or(first, next) })
}

func TestNeighboursGiveOneResultForAnyWorkersAndAfterRollback(t *testing.T) {
	for seed := range uint64(4) {
		var hashes []uint64
		for _, workers := range []int{1, 2, 5} {
			r, w, j := rand.New(rand.NewPCG(seed, 1)), newWorld(t, ecs.Workers(workers)), &jostle{}
			randomSpace(r, &j.Near)
			w.AddSystem("jostle", j)
			for range 900 {
				w.Spawn(randomSpot(r), Team{N: r.IntN(3)})
			}
			step(t, w)
			start := snapshot(t, w)
			for range 2 {
				w.Restore(start)
				for range 3 {
					step(t, w)
				}
				hashes = append(hashes, w.Hash())
			}
		}
		same(t, len(slices.Compact(hashes)), 1)
	}
}

type nearby[T any] struct {
	ecs.Query
	Near ecs.Neighbours[T]
}

func indices(found []ecs.Neighbour) (list []int) {
	for _, n := range found {
		list = append(list, n.Index)
	}
	return list
}

func indicesIn(found func(func(ecs.Neighbour) bool)) []int {
	return slices.Sorted(slices.Values(indices(slices.Collect(found))))
}

func TestNeighboursAtExtremeDistances(t *testing.T) {
	inf, most := math.Inf(1), math.MaxFloat64
	for _, cell := range []float64{0, 5e-324, 1, most} {
		w := newWorld(t)
		for _, x := range []float64{1e250, -most, 1e200, 1e-200, 1e-250, 0, inf, math.NaN(), most} {
			w.Spawn(Position{x, 0})
		}
		near := &ecs.NewQuery[nearby[Position]](w).Near
		near.Cell = cell
		same(t, indicesIn(near.Within(Position{}, 0)), []int{5})
		same(t, indicesIn(near.Within(Position{}, 1e-220)), []int{4, 5})
		same(t, indicesIn(near.Within(Position{}, 1e220)), []int{2, 3, 4, 5})
		same(t, indicesIn(near.Within(Position{most, 0}, 1)), []int{8})
		same(t, indicesIn(near.Within(Position{most, 0}, inf)), []int{0, 1, 2, 3, 4, 5, 8})
		same(t, indicesIn(near.InBox(Position{1, -inf}, Position{inf, inf})), []int{0, 2, 8})
		same(t, indices(near.Nearest(nil, Position{}, math.MaxInt)), []int{5, 4, 3, 2, 0, 1, 8})

		same(t, indicesIn(near.Within(Position{}, -1)), nil)
		same(t, indicesIn(near.Within(Position{}, math.NaN())), nil)
		same(t, indicesIn(near.Within(Position{inf, 0}, inf)), nil)
		same(t, indicesIn(near.InBox(Position{1, 0}, Position{-1, 0})), nil)
		same(t, near.Nearest(nil, Position{math.NaN(), 0}, 1), nil)
		same(t, near.Nearest(nil, Position{}, -1), nil)
	}
}

func findsAt[T any](t *testing.T, position T, want float64) {
	t.Helper()
	w := newWorld(t)
	w.Spawn(position)
	var origin T
	found := ecs.NewQuery[nearby[T]](w).Near.Nearest(nil, origin, 1)[0].Offset
	same(t, 100*found.X+10*found.Y+found.Z, want)
}

func TestTheShapesOfAPosition(t *testing.T) {
	type (
		wrapped struct {
			ecs.Tracked
			geom.Vec3
		}
		listed struct{ At [2]float32 }
		mixed  struct {
			Label string
			Y, X  int32
		}
		wide   struct{ X, Y int64 }
		uneven struct {
			X, Y float32
			Z    float64
		}
		twofold struct{ From, To geom.Vec2 }
		long    [4]float32
	)
	findsAt(t, wrapped{Vec3: geom.V3(1, 2, 3)}, 123)
	findsAt(t, listed{[2]float32{1, 2}}, 120)
	findsAt(t, mixed{"a", 2, -1}, -80)

	w := newWorld(t)
	panics(t, func() { ecs.NewQuery[nearby[wide]](w) }, "wide is not a position", ".Near")
	panics(t, func() { ecs.NewQuery[nearby[uneven]](w) }, "uneven is not a position")
	panics(t, func() { ecs.NewQuery[nearby[twofold]](w) }, "twofold is not a position")
	panics(t, func() { ecs.NewQuery[nearby[long]](w) }, "long is not a position")
}

func TestMisusesOfNeighbours(t *testing.T) {
	w := newWorld(t)
	panics(t, func() { new(ecs.Neighbours[Spot]).Nearest(nil, Spot{}, 1) }, "not bound")
	panics(t, func() { w.AddSystem("s", job(func(*ecs.Neighbours[Spot]) {})) }, "embed ecs.Query")
	panics(t, func() {
		ecs.NewQuery[struct {
			ecs.Query
			Near ecs.Neighbours[Spot] `ecs:"optional"`
		}](w)
	}, "drop the tag")
	bad := job(func(*nearby[Spot]) {})
	bad.f.Near.Cell = -1
	panics(t, func() { w.AddSystem("s", bad) }, "Cell is -1")

	q := ecs.NewQuery[nearby[Spot]](w)
	q.Near.Wrap[1] = math.Inf(1)
	panics(t, func() { q.Near.Nearest(nil, Spot{}, 1) }, "Wrap is [0 +Inf 0]")
	w.AddSystem("stranger", job(func(*struct{}) { q.Near.Nearest(nil, Spot{}, 1) }))
	panics(t, func() { step(t, w) }, "make it a field of the job")
}

func TestARunSeesThePositionsOfItsFirstSearch(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Spot{}, Team{})
	var seen []float64
	w.AddSystem("move", job(func(q *spotter) {
		for spot := range ecs.Each(q.Spot) {
			for range 2 {
				spot[0]++
				seen = append(seen, q.Near.Nearest(nil, Spot{}, 1)[0].Offset.X)
			}
		}
	}))
	step(t, w)
	step(t, w)
	same(t, seen, []float64{1, 1, 3, 3})
}

func TestASearchGoesOnWhileAnotherInsideItSeesAChange(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(200, Spot{})
	near, moved := &ecs.NewQuery[nearby[Spot]](w).Near, 0
	for n := range near.Within(Spot{}, 1) {
		ecs.Set(w, n.Entity, Spot{9})
		moved++
		same(t, len(indicesIn(near.Within(Spot{9}, 0))), moved)
	}
	same(t, moved, 200)
}

func TestAnObserverSearchesTheWorldAsItIs(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		var counts []int
		w.AddObserver("blast", ecs.OnRemove[Tag](), observer(func(q *nearby[Spot], _ ecs.Chunk) {
			counts = append(counts, len(indicesIn(q.Near.Within(Spot{}, 1))))
		}))
		bombs := w.SpawnN(2, Spot{}, Tag{})
		for _, bomb := range bombs {
			ecs.Set(to, bomb, Spot{5})
			ecs.Remove[Tag](to, bomb)
			flush()
		}
		same(t, counts, []int{1, 0})
	})
}

func TestSearchesAndRebuildsAllocateNothing(t *testing.T) {
	w := newWorld(t)
	e := w.SpawnN(300, Position{})[0]
	near, x, found := &ecs.NewQuery[nearby[Position]](w).Near, 0.0, 0
	same(t, testing.AllocsPerRun(10, func() {
		x++
		ecs.Set(w, e, Position{x, 0})
		for range near.Within(Position{x, 0}, 0.5) {
			found++
		}
		for range near.InBox(Position{x, 0}, Position{x, 0}) {
			found++
		}
		var room [4]ecs.Neighbour
		found += len(near.Nearest(room[:0], Position{}, len(room)))
	}), 0)
	same(t, found, 11*6)
}

func TestNeighboursFollowAJoinThoughNoPositionChanges(t *testing.T) {
	type admirers struct {
		ecs.Query
		Near ecs.Neighbours[Spot]
		Idol ecs.Join[Likes, struct {
			ecs.Query
			ecs.With[Shield]
		}]
	}
	r, w := rand.New(rand.NewPCG(1, 2)), newWorld(t)
	q, fans, idols := ecs.NewQuery[admirers](w), w.SpawnN(20, Spot{}), w.SpawnN(3, Shield{})
	check := func(q *admirers) {
		var found []ecs.Entity
		for n := range q.Near.Within(Spot{}, 1) {
			found = append(found, n.Entity)
		}
		same(t, found, q.AppendEntities(nil))
	}
	w.AddSystem("check", job(check))
	for range 200 {
		switch fan, idol := fans[r.IntN(len(fans))], idols[r.IntN(len(idols))]; r.IntN(6) {
		case 0:
			ecs.Unrelate[Likes](w, fan, idol)
		case 1:
			ecs.SetEnabled[Shield](w, idol, r.IntN(2) == 0)
		case 2:
			q.Idol.Only(idol)
		case 3:
			q.Idol.Any()
		default:
			ecs.Relate(w, fan, idol, Likes{})
		}
		check(q)
		step(t, w)
	}
}
