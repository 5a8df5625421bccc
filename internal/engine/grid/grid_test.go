package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
)

func build(space Space, n int, place func(i int) Vec) *Grid {
	g := new(Grid)
	g.Reset(space, n)
	for i := range n {
		g.Add(entity.Entity(i), place(i))
	}
	g.Build()
	return g
}

func (s *Search) indices() (found []int) {
	for hits := s.Next(); len(hits) > 0; hits = s.Next() {
		for _, h := range hits {
			found = append(found, h.Index)
		}
	}
	return found
}

// The radius is the distance to some point, so that rounding decides whether that is inside.
func TestTheCellsOfASearchHaveAllThatItsShapeHas(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		unit, depth := []float64{1, 0.1, 1e-170, 1e170}[r.IntN(4)], float64(r.IntN(2))
		pick := func(values ...float64) float64 { return unit * values[r.IntN(len(values))] }
		far := pick(0, 0, -1e15, 1e17)
		place := func(int) Vec {
			return Vec{far + unit*float64(r.IntN(300)-100)/10, unit * float64(r.IntN(200)) / 10, unit * depth * r.Float64() * 3}
		}
		g := build(Space{pick(0, 0.1, 0.3, 1), Vec{pick(0, 19.9), pick(0, 0.7, 20), pick(0, 0, 3)}}, 1500, place)
		for range 100 {
			at := int32(r.IntN(g.Len()))
			centre := g.position(at)
			centre.X, centre.Y = centre.X+pick(0, 0.1, -0.3, 1.1), centre.Y+pick(0, 0, 0.7, -2)
			var ball, box Search
			ball.Within(g, centre, 0)
			radius := unit * math.Sqrt(square(scaled(ball.offset(g.position(at)), 1/unit)))
			ball = Search{}
			ball.Within(g, centre, radius)
			box.InBox(g, Vec{centre.X - radius, centre.Y - radius, centre.Z - radius}, Vec{centre.X + radius, centre.Y + radius, centre.Z})
			for _, s := range []*Search{&ball, &box} {
				var want []int
				for i, p := range g.points {
					if s.has(g.position(int32(i))) {
						want = append(want, int(p.index))
					}
				}
				got := s.indices()
				slices.Sort(got)
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d: shape %d of %v around %v has %v, want %v", seed, s.shape, radius, centre, got, want)
				}
			}
		}
	}
}

// These periods give the cells on both sides of an edge the same bucket, or the same key.
func TestASearchOverAnEdgeFindsEachPointOnce(t *testing.T) {
	const n = 1000
	for _, wrap := range []Vec{{1025, 9, 0}, {2050, 9, 9}, {9, maxRows + 1, 9}, {9, 9, maxRows + 1}, {9, 1<<32 + 1, 0}} {
		r := rand.New(rand.NewPCG(1, 0))
		g := build(Space{1, wrap}, n, func(int) Vec {
			return Vec{2*r.Float64() - 1, 2*r.Float64() - 1, min(wrap.Z, 1) * (2*r.Float64() - 1)}
		})
		var ball, box Search
		ball.Within(g, Vec{}, 1.9)
		box.InBox(g, Vec{-1, -1, -1}, Vec{1, 1, 1})
		for _, s := range []*Search{&ball, &box} {
			found := s.indices()
			slices.Sort(found)
			if all, distinct := len(found), len(slices.Compact(found)); all != n || distinct != n || s.everywhere {
				t.Errorf("wrap %v: shape %d has %d points, of which %d differ; want %d, found by cell", wrap, s.shape, all, distinct, n)
			}
		}
	}
}

// sifted returns how many points a search of one cell's width looks at.
func sifted(g *Grid, centre Vec) (n int) {
	var s Search
	s.Within(g, centre, g.Cell())
	for s.everywhere && n == 0 || s.listRuns() {
		for _, r := range s.runs[:s.listed] {
			n += int(r.end - r.at)
		}
	}
	return n
}

func TestASearchLooksAtFewPointsHoweverTheyLie(t *testing.T) {
	const n = 20_000
	r := rand.New(rand.NewPCG(1, 0))
	for name, place := range map[string]func(i int) Vec{
		"a square":            func(int) Vec { return Vec{r.Float64(), r.Float64(), 0} },
		"a cube":              func(int) Vec { return Vec{r.Float64(), r.Float64(), r.Float64()} },
		"a floor":             func(int) Vec { return Vec{r.Float64(), 7, r.Float64()} },
		"a diagonal":          func(i int) Vec { return Vec{float64(i), float64(i), float64(i)} },
		"two distant crowds":  func(i int) Vec { return Vec{r.Float64() + float64(i%2)*1e9, r.Float64(), 0} },
		"a crowd with strays": func(i int) Vec { return scaled(Vec{r.Float64(), r.Float64(), 0}, math.Pow(1e30, float64(i%10/9))) },
	} {
		g, total := build(Space{}, n, place), 0
		for i := range int32(n) {
			total += sifted(g, g.position(i))
		}
		if total > 100*n || len(g.starts) > 2*n {
			t.Errorf("%s: a search looks at %d points, in %d buckets of width %v", name, total/n, len(g.starts), g.Cell())
		}
	}
}

func TestNearestInAPileTakesTheFirstThatItMeets(t *testing.T) {
	g := build(Space{}, 10_000, func(int) Vec { return Vec{1, 2, 3} })
	var s Search
	s.Within(g, Vec{1, 2, 3}, 0)
	best := s.keepNearest(make([]Hit, 0, 3), true)
	if len(best) != 3 || best[0].Index != 2 || s.runs[0].at > batch {
		t.Errorf("found %v after %d points", best, s.runs[0].at)
	}
}
