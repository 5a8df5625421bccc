package collide_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

func TestLoadedMeshGivesTheSameHits(t *testing.T) {
	r := seeded(9)
	baked := r.soup(500).bake(t)
	ref, err := blob.Load[collide.BakedMesh](bytes.Clone(baked.Mesh.Bytes()))
	must(t, err)
	before, after := worldOf(t, at(baked, 0, 0, 0)), worldOf(t, at(collide.Collider{Kind: collide.KindMesh, Mesh: ref}, 0, 0, 0))
	for range 100 {
		if ray := r.ray(1); !slices.Equal(allHits(t, before, ray), allHits(t, after, ray)) {
			t.Fatalf("%+v gives other hits after loading", ray)
		}
	}
}

// loadAndQuery checks that data is either refused or a mesh whose tree leads
// to each of its triangles.
func loadAndQuery(t *testing.T, data []byte) (loaded bool) {
	ref, err := blob.Load[collide.BakedMesh](data)
	if err != nil {
		return false
	}
	c := collide.Collider{Kind: collide.KindMesh, Mesh: ref}
	all, err := c.AppendTriangles(nil, geom.Box{}.Grow(math.MaxFloat32))
	must(t, err)
	if len(all) != ref.Get().Len() {
		t.Fatalf("found %d of %d triangles", len(all), ref.Get().Len())
	}
	w := worldOf(t, at(c, 0, 0, 0))
	for _, triangle := range all[:min(len(all), 10)] {
		near, err := c.AppendTriangles(nil, geom.BoxOf(triangle.B))
		if must(t, err); !slices.Contains(near, triangle) {
			t.Fatalf("%+v is not found at its own corner", triangle)
		}
		allHits(t, w, down(triangle.A.X, 2e9, triangle.A.Z))
	}
	return true
}

func TestDamagedMeshIsRefusedOrHarmless(t *testing.T) {
	good := seeded(10).soup(80).bake(t).Mesh.Bytes()
	refused := 0
	for at := 0; at+4 <= len(good); at += 4 {
		was := binary.LittleEndian.Uint32(good[at:])
		for _, word := range []uint32{0, 2, was ^ 1, was + 2, was ^ 1<<31, math.MaxUint32} {
			data := bytes.Clone(good)
			binary.LittleEndian.PutUint32(data[at:], word)
			if !loadAndQuery(t, data) {
				refused++
			}
		}
	}
	if refused < len(good)/4 {
		t.Errorf("only %d damaged copies of %d bytes were refused", refused, len(good))
	}
}

func FuzzLoadMesh(f *testing.F) {
	for _, n := range []int{0, 1, 20, 80} {
		f.Add(seeded(n).soup(n).bake(f).Mesh.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) { loadAndQuery(t, bytes.Clone(data)) })
}
