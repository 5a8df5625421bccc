package broad

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/geom"
)

func TestQueriesMatchBruteForceUnderChurn(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	point := func(size float32) geom.Vec3 { return geom.V3(r.Float32(), r.Float32(), r.Float32()).Scale(size) }
	around := func(p geom.Vec3) geom.Box { return geom.Box{Min: p.Sub(point(2)), Max: p.Add(point(2))} }
	var tree Tree
	boxes := map[int32]geom.Box{}
	for round := range 600 {
		for _, i := range r.Perm(300)[:r.IntN(1+round%7*round%60)] {
			item := int32(i)
			old, known := boxes[item]
			switch {
			case r.IntN(100) < round%100:
				delete(boxes, item)
				tree.Remove(item)
				continue
			case known && r.IntN(4) > 0:
				boxes[item] = around(old.Center())
			default:
				boxes[item] = around(point(20))
			}
			tree.Set(item, boxes[item])
		}
		tree.Commit()

		query := around(point(20)).Grow(3)
		var want []int32
		for item, box := range boxes {
			if box.Overlaps(query) {
				want = append(want, item)
			}
		}
		got := tree.AppendOverlaps(nil, query)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestBoxesAddedInALineOrOnOneSpotAreAllFound(t *testing.T) {
	for _, step := range []float32{0, 1} {
		var tree Tree
		for i := range int32(2000) {
			tree.Set(i, geom.BoxOf(geom.V3(step*float32(i), 0, 0)).Grow(1))
			tree.Commit()
			if n := len(tree.AppendOverlaps(nil, geom.Box{}.Grow(1e4))); n != int(i)+1 {
				t.Fatalf("found %d of %d boxes", n, i+1)
			}
		}
	}
}
