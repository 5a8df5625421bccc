package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/internal/demo/figure"
)

type point = [3]float64

type poseOutput struct {
	Primitives []struct {
		Node, Primitive int
		Positions       []point
	}
}

type vertexID struct{ Node, Primitive, Vertex int }

// A poseSummary is what the reference records of a pose.
type poseSummary struct {
	Min, Max, Centroid point
	Positions          []point
}

func (o poseOutput) summarize(samples []vertexID) (s poseSummary, vertices int) {
	at := map[vertexID]point{}
	s.Min, s.Max = point{math.MaxFloat64, math.MaxFloat64, math.MaxFloat64}, point{-math.MaxFloat64, -math.MaxFloat64, -math.MaxFloat64}
	for _, p := range o.Primitives {
		for i, v := range p.Positions {
			at[vertexID{p.Node, p.Primitive, i}] = v
			for k, x := range v {
				s.Min[k], s.Max[k], s.Centroid[k] = min(s.Min[k], x), max(s.Max[k], x), s.Centroid[k]+x
			}
		}
	}
	for k := range s.Centroid {
		s.Centroid[k] /= float64(len(at))
	}
	for _, id := range samples {
		s.Positions = append(s.Positions, at[id])
	}
	return s, len(at)
}

// The reference poses were computed with three.js.
func TestPosesMatchTheReference(t *testing.T) {
	var reference struct {
		Files []struct {
			File                 string
			Primitives, Vertices int
			Tolerance            float64
			Samples              []vertexID
			Poses                []struct {
				Animation int
				Time      float64
				poseSummary
			}
		}
	}
	text, err := os.ReadFile(sample(t, "expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &reference)
	}
	if err != nil || len(reference.Files) == 0 {
		t.Fatalf("%d files: %v", len(reference.Files), err)
	}
	for _, f := range reference.Files {
		for _, want := range f.Poses {
			t.Run(fmt.Sprint(f.File, "/", want.Animation, "@", want.Time), func(t *testing.T) {
				args := []string{"pose", sample(t, f.File)}
				if want.Animation >= 0 {
					args = append(args, "--animation", fmt.Sprint(want.Animation), "--time", fmt.Sprint(want.Time))
				}
				out := weftJSON[poseOutput](t, args...)
				got, vertices := out.summarize(f.Samples)
				if len(out.Primitives) != f.Primitives || vertices != f.Vertices {
					t.Errorf("%d primitives and %d vertices, want %d and %d", len(out.Primitives), vertices, f.Primitives, f.Vertices)
				}
				if diff := cmp.Diff(want.poseSummary, got, cmpopts.EquateApprox(0, f.Tolerance)); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
	}
}

func TestPoseClampsTimeAndTakesIndexOrName(t *testing.T) {
	m := figure.New()
	hips := m.Animations[0].Channels[figure.Bones].Values
	hips[len(hips)-1] += 1 // so that the end is not like the start
	path := modelFile(t, m)
	pose := func(args ...string) string {
		return weft(t, append([]string{"pose", path, "--json"}, args...)...).stdout
	}

	rest, first, last := pose(), pose("--animation", "0"), pose("--animation", "walk", "--time", "1.1001")
	if rest == first || first == last {
		t.Error("the rest pose, the first and the last are not all different")
	}
	if pose("--animation", "WALK", "--time", "-3") != first || pose("--animation", "0", "--time", "1e300") != last {
		t.Error("time does not clamp")
	}
}
