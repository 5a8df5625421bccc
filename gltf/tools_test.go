package gltf_test

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
)

const puppetBody = 2

// puppet returns a textured tube that bends at a joint and has two morph targets, and a
// row of six posts that share a mesh.
func puppet() *gltf.Model {
	const rings, sides = 5, 6
	tube := gltf.Primitive{Targets: []skin.MorphTarget{{Name: "belly"}, {Name: "nod"}}}
	for v := range uint32(rings * sides) {
		ring, up := v/sides, float32(v/sides)/(rings-1)
		sin, cos := geom.SinCos(float32(v%sides) * 2 * math.Pi / sides)
		out := geom.V3(cos, 0, -sin)
		tube.Positions = append(tube.Positions, geom.V3(0, 2*up, 0).AddScaled(out, .2+.1*float32(ring%2)))
		tube.Normals, tube.UVs = append(tube.Normals, out), append(tube.UVs, geom.Vec2{X: float32(v%sides) / sides, Y: up})
		tube.Influences = append(tube.Influences, geom.Influence{Joint: 0, Weight: 1 - up}, geom.Influence{Joint: 1, Weight: up})
		if next := ring*sides + (v+1)%sides; ring < rings-1 {
			tube.Indices = append(tube.Indices, v, next, v+sides, next, next+sides, v+sides)
		}
		if t := &tube.Targets[0]; ring == 2 {
			t.Positions, t.Normals = append(t.Positions, skin.Offset{Vertex: v, By: out.Scale(.4)}), append(t.Normals, skin.Offset{Vertex: v, By: geom.V3(0, .1, 0)})
		}
		if t := &tube.Targets[1]; ring == 4 {
			t.Positions = append(t.Positions, skin.Offset{Vertex: v, By: geom.V3(0, 0, .5)})
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	for i := range 256 {
		picture.SetNRGBA(i%16, i/16, color.NRGBA{R: uint8(i % 16 * 16), G: uint8(i), A: 255})
	}
	tube.Material = &gltf.Material{Texture: &gltf.Texture{TextureData: skin.TextureData{Image: picture}}}
	tube.Material.BaseColor = geom.V3(1, 1, 1).Vec4(1)

	turn := geom.AxisAngle(geom.V3(0, 0, 1), 1)
	m := &gltf.Model{
		Roots: []int{0, puppetBody},
		Nodes: []gltf.Node{
			{Name: "hip", Local: geom.IdentityTRS(), Children: []int{1}},
			{Name: "chest", Local: geom.At(geom.V3(0, 1, 0))},
			puppetBody: {
				Name: "body", Local: geom.IdentityTRS(), Mesh: &gltf.Mesh{Primitives: []gltf.Primitive{tube}}, Weights: []float32{.5, 0},
				Skin: &gltf.Skin{Joints: []int{0, 1}, InverseBind: []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(0, -1, 0))}},
			},
		},
		Animations: []anim.ClipData{{Name: "bow", Duration: 1, Channels: []anim.Channel{
			{Target: 1, Path: anim.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, turn.X, turn.Y, turn.Z, turn.W}},
			{Target: puppetBody, Path: anim.Weights, Times: []float32{0, 1}, Values: []float32{1, 0, 0, 1}},
		}}},
	}
	post := &gltf.Mesh{Primitives: []gltf.Primitive{{MeshData: skin.MeshData{
		Positions: []geom.Vec3{{}, {X: .2}, {Y: 1}}, Indices: []uint32{0, 1, 2},
		Colors: []geom.Vec4{{X: 1, W: 1}, {Y: 1, W: 1}, {Z: 1, W: 1}},
	}}}}
	for i := range 6 {
		local := geom.At(geom.V3(float32(i)/2, 0, -1))
		local.Rotation = geom.AxisAngle(geom.V3(0, 1, 0), float32(i))
		m.Roots, m.Nodes = append(m.Roots, len(m.Nodes)), append(m.Nodes, gltf.Node{Local: local, Mesh: post})
	}
	return m
}

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// farthest returns how far a point of a can be from the nearest of b.
func farthest(a, b []geom.Vec3) (distance float32) {
	for _, p := range a {
		nearest := float32(math.MaxFloat32)
		for _, q := range b {
			nearest = min(nearest, p.Sub(q).Len())
		}
		distance = max(distance, nearest)
	}
	return distance
}

// The files are the puppet after gltfpack 1.3 and glTF Transform 4.5, which reorder its vertices.
func TestOptimisedFilesPoseAsTheOriginalDoes(t *testing.T) {
	for _, name := range []string{
		"puppet.ext.glb",      // gltfpack -cc -mi
		"puppet.khr.glb",      // gltfpack -cz -ce khr -mi -vpf
		"puppet.optimize.glb", // gltf-transform optimize --texture-compress webp
	} {
		m := decode(t, readFile(t, name))
		equal(t, m.Warnings, nil)
		for _, seconds := range []float64{0, .4, 1} {
			got, want := vertices(t, m, seconds), vertices(t, puppet(), seconds)
			if d := max(farthest(got, want), farthest(want, got)); d > .003 || len(got) != len(want) {
				t.Errorf("%s at %v s: %d of %d vertices, up to %v away", name, seconds, len(got), len(want), d)
			}
		}
	}
}
