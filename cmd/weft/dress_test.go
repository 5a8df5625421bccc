package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/skin"
)

// fence returns a row of n unit squares that face +z, without normals.
func fence(n uint32) *gltf.Mesh {
	var d skin.MeshData
	for i := range n + 1 {
		d.Positions = append(d.Positions, geom.V3(float32(i), 0, 0), geom.V3(float32(i), 1, 0))
		if i < n {
			d.Indices = append(d.Indices, 2*i, 2*i+2, 2*i+1, 2*i+1, 2*i+2, 2*i+3)
		}
	}
	return &gltf.Mesh{Primitives: []gltf.Primitive{{MeshData: d}}}
}

// inflated returns a model with its surface moved outwards, and with no animation.
func inflated(m *gltf.Model, by float32) *gltf.Model {
	for _, node := range m.Nodes {
		for i := 0; node.Mesh != nil && i < len(node.Mesh.Primitives); i++ {
			p := node.Mesh.Primitives[i]
			for v, normal := range p.Normals {
				p.Positions[v] = p.Positions[v].AddScaled(normal, by)
			}
		}
	}
	m.Animations = nil
	return m
}

// dressedFile returns a path for output that go test -artifacts keeps, for Khronos' validator.
func dressedFile(t *testing.T) string { return filepath.Join(t.ArtifactDir(), "dressed.glb") }

func loadModel(t *testing.T, path string) *gltf.Model {
	t.Helper()
	m, err := gltf.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDressHidesByRuleAndDistance(t *testing.T) {
	// Two nodes share a mesh, and the outfit is over x = 1.5 to 5.5 of the first.
	shared, cover := fence(8), geom.At(geom.V3(1.5, -1, 0.1))
	cover.Scale = geom.V3(4, 3, 1)
	body := modelFile(t, &gltf.Model{Roots: []int{0, 1}, Nodes: []gltf.Node{
		{Name: "Cube", Local: geom.IdentityTRS(), Mesh: shared},
		{Local: geom.At(geom.V3(0, 5, 0)), Mesh: shared},
	}})
	clothes := modelFile(t, &gltf.Model{Roots: []int{0}, Nodes: []gltf.Node{{Name: "Cube", Local: cover, Mesh: fence(1)}}})
	out, all := dressedFile(t), shared.Primitives[0].Indices

	for flags, hidden := range map[string][2]int{"": {4, 10}, "--rule any": {2, 12}, "--distance 0.11": {4, 10}, "--distance 0.09": {0, 0}} {
		r := weftJSON[dressReport](t, append([]string{"dress", body, clothes, "-o", out}, strings.Fields(flags)...)...)
		if r.Triangles != 32 || r.OutfitTriangles != 2 || r.Hidden != hidden[1]-hidden[0] {
			t.Errorf("%q: %+v", flags, r)
		}
		m := loadModel(t, out)
		want := slices.Concat(all[:3*hidden[0]], all[3*hidden[1]:])
		if got := m.Nodes[0].Mesh.Primitives[0].Indices; !slices.Equal(got, want) || countTriangles(m) != 34-r.Hidden {
			t.Errorf("%q: the file has %d triangles, with the indices %v", flags, countTriangles(m), got)
		}
	}
	if r := weft(t, "dress", body, clothes, "--distance", "0.01"); !strings.Contains(r.stderr, "nothing is hidden") || !strings.Contains(r.stdout, "hidden      0\n") {
		t.Errorf("%+v", r)
	}
}

func TestDressBindsTheOutfitByBoneName(t *testing.T) {
	// The outfit's file has its skeleton elsewhere, and a hat on the head.
	suit := inflated(figure.New(), 0.005)
	suit.Nodes[figure.Hips].Local.Translation.X = 7
	suit.Nodes[figure.Head].Children = []int{len(suit.Nodes)}
	suit.Nodes = append(suit.Nodes, gltf.Node{Name: "hat", Local: geom.At(geom.V3(0, 0.3, 0)), Mesh: fence(1)})

	out := dressedFile(t)
	r := weftJSON[dressReport](t, "dress", modelFile(t, figure.New()), modelFile(t, suit), "--output", out)
	if r.Triangles != countTriangles(figure.New()) || r.Hidden < r.Triangles*99/100 {
		t.Errorf("%+v", r)
	}
	m := loadModel(t, out)
	hat := slices.IndexFunc(m.Nodes, func(n gltf.Node) bool { return n.Name == "hat" })
	if at := m.RestPose()[hat].Translation(); at.Sub(figure.Head.Rest().Add(geom.V3(0, 0.3, 0))).Len() > 1e-5 {
		t.Errorf("the hat is at %v", at)
	}
	if worn := m.Nodes[len(m.Nodes)-1]; len(m.Animations) != 1 || worn.Skin == nil || worn.Skin.Joints[figure.Head] != int(figure.Head) {
		t.Errorf("%d animations, and the outfit's node is %+v", len(m.Animations), worn)
	}
}

func TestDressRefusesBadInputAndKeepsTheOutput(t *testing.T) {
	tailed := figure.New()
	tailed.Nodes[figure.LeftToes].Name = "Tail"
	body, out := modelFile(t, figure.New()), textFile(t, "out.glb", "precious")
	for want, c := range map[string]struct {
		code int
		args []string
	}{
		`no bone "Tail"`: {exitFailure, []string{modelFile(t, tailed)}},
		"absent.glb":     {exitFailure, []string{"absent.glb"}},
		"2 arg(s)":       {exitUsage, nil},
		"all or any":     {exitUsage, []string{body, "--rule", "most"}},
		"is 0":           {exitUsage, []string{body, "--distance", "0"}},
		"is NaN":         {exitUsage, []string{body, "--distance", "nan"}},
		"name it a.glb":  {exitUsage, []string{body, "-o", "a.gltf"}},
	} {
		if r := weft(t, append([]string{"dress", "-o", out, body}, c.args...)...); r.code != c.code || !strings.Contains(r.stderr, want) {
			t.Errorf("%+v, want code %d and %q", r, c.code, want)
		}
	}
	if data, _ := os.ReadFile(out); string(data) != "precious" {
		t.Errorf("the output is now %q", data)
	}
}

func TestDressTakesThirdPartyModels(t *testing.T) {
	for _, name := range []string{"Fox.glb", "RiggedFigure.glb", "character.glb"} {
		t.Run(name, func(t *testing.T) {
			path := sample(t, name)
			if r := weftJSON[dressReport](t, "dress", path, path, "--rule", "any", "-o", dressedFile(t)); r.Triangles == 0 || r.Hidden < r.Triangles*9/10 {
				t.Errorf("dressed in itself: %+v", r)
			}
		})
	}
}

func TestDressKeepsMorphTargets(t *testing.T) {
	// rising gives a model's first node a target that lifts its first vertex.
	rising := func(m *gltf.Model, weight float32) *gltf.Model {
		m.Nodes[0].Weights = []float32{weight}
		m.Nodes[0].Mesh.Primitives[0].Targets = []skin.MorphTarget{{Name: "rise", Positions: []skin.Offset{{By: geom.V3(0, 0.5, 0)}}}}
		return m
	}
	cover := geom.At(geom.V3(1.5, -1, 0.1))
	cover.Scale = geom.V3(4, 3, 1)
	body := rising(&gltf.Model{Roots: []int{0}, Nodes: []gltf.Node{{Name: "Cube", Local: geom.IdentityTRS(), Mesh: fence(8)}}}, 0.5)
	body.Animations = []anim.ClipData{{Channels: []anim.Channel{{Path: anim.Weights, Times: []float32{0, 1}, Values: []float32{0, 1}}}}}
	clothes := rising(&gltf.Model{Roots: []int{0}, Nodes: []gltf.Node{{Name: "Cube", Local: cover, Mesh: fence(1)}}}, 0.25)

	out := dressedFile(t)
	if r := weftJSON[dressReport](t, "dress", modelFile(t, body), modelFile(t, clothes), "-o", out); r.Hidden != 6 {
		t.Errorf("%+v", r)
	}
	type posed struct {
		Primitives []struct{ Positions [][3]float32 }
	}
	got := weftJSON[posed](t, "pose", out, "--animation", "0", "--time", "1").Primitives
	if got[0].Positions[0] != [3]float32{0, 0.5, 0} || got[1].Positions[0] != [3]float32{1.5, -0.625, 0.1} {
		t.Errorf("the first vertices are at %v and %v", got[0].Positions[0], got[1].Positions[0])
	}
}
