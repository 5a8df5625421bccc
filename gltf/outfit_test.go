package gltf_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// speck returns a mesh of one triangle whose first corner is at x.
func speck(x float32, influences ...geom.Influence) *gltf.Mesh {
	return &gltf.Mesh{Primitives: []gltf.Primitive{{MeshData: skin.MeshData{
		Positions:  []geom.Vec3{{X: x}, {X: x + 1}, {X: x, Y: 1}},
		Indices:    []uint32{0, 1, 2},
		Influences: slices.Repeat(influences, 3),
	}}}}
}

// limbed returns a model whose one bone is at a height, and moves a speck at x.
func limbed(bone string, height, x float32) *gltf.Model {
	binding := &gltf.Skin{Joints: []int{1}, InverseBind: []geom.Mat4{geom.Identity()}}
	return &gltf.Model{Roots: []int{0, 1}, Nodes: []gltf.Node{
		{Name: bone, Local: geom.At(geom.V3(0, 0, 9)), Mesh: speck(x, geom.Influence{Weight: 1}), Skin: binding}, // a namesake
		{Name: bone, Local: geom.At(geom.V3(0, height, 0))},
	}}
}

// firstCorners returns where the first vertex of each mesh is, in order of x.
func firstCorners(t *testing.T, w *ecs.World) (corners []geom.Vec3) {
	t.Helper()
	if err := w.Update(0); err != nil {
		t.Fatal(err)
	}
	for _, e := range ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[skin.Model]
	}](w).AppendEntities(nil) {
		positions, _ := skin.Pose(w, e, nil, nil)
		corners = append(corners, positions[0])
	}
	slices.SortFunc(corners, func(a, b geom.Vec3) int { return int(a.X - b.X) })
	return corners
}

func fittingRoom(t *testing.T, m *gltf.Model) (w *ecs.World, prefab ecs.Entity) {
	t.Helper()
	w = ecstest.NewWorld(t)
	outfit.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())
	prefab, err := gltf.Bake(w, m)
	if err == nil {
		err = outfit.Prepare(w, prefab)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w, prefab
}

func TestBakedAndMergedOutfitsSitAlike(t *testing.T) {
	body, clothes := limbed("Arm", 2, 0), limbed("Arm", 50, 10)
	clothes.Nodes[1].Children, clothes.Roots = []int{2}, []int{0, 1, 4}
	clothes.Nodes = append(clothes.Nodes,
		gltf.Node{Name: "strap", Local: geom.At(geom.V3(0, 1, 0)), Children: []int{3}},
		gltf.Node{Name: "watch", Local: geom.At(geom.V3(0, 0, 1)), Mesh: speck(20)},
		gltf.Node{Name: "plinth", Local: geom.At(geom.V3(0, -1, 0)), Mesh: speck(30)})
	want := []geom.Vec3{{Y: 2}, {X: 10, Y: 2}, {X: 20, Y: 3, Z: 1}, {X: 30, Y: -1}}

	w, prefab := fittingRoom(t, body)
	baked, err := gltf.BakeOutfit(w, prefab, clothes, outfit.Design{}, outfit.Cover{})
	if err != nil {
		t.Fatal(err)
	}
	ecs.NewSend[outfit.Request](w).Send(outfit.Request{Character: w.Instantiate(prefab), On: baked})
	if got := firstCorners(t, w); !slices.Equal(got, want) {
		t.Errorf("baked, the meshes are at %v, want %v", got, want)
	}

	merged, err := body.Wearing(clothes)
	if err != nil {
		t.Fatal(err)
	}
	w, prefab = fittingRoom(t, merged)
	w.Instantiate(prefab)
	if got := firstCorners(t, w); !slices.Equal(got, want) || len(body.Nodes[1].Children) > 0 {
		t.Errorf("merged, the meshes are at %v, want %v; the body's own bone has the children %v", got, want, body.Nodes[1].Children)
	}
}

func TestOutfitNeedsItsBonesOfTheBodyOrOfAnEarlierPart(t *testing.T) {
	w, prefab := fittingRoom(t, limbed("Arm", 2, 0))
	entities, clothes := w.Len(), limbed("Tail", 0, 10)
	if _, err := gltf.BakeOutfit(w, prefab, clothes, outfit.Design{}, outfit.Cover{}); err == nil || !strings.Contains(err.Error(), `no bone "Tail"`) || w.Len() != entities {
		t.Errorf("error %v, and %d entities are left over", err, w.Len()-entities)
	}
	tail := outfit.Part{Prefab: w.Spawn(ecs.Prefab{}, ecs.Name("Tail"), transform.At(0, 5, 0)), Attach: outfit.Parent{Bone: "Arm"}}
	baked, err := gltf.BakeOutfit(w, prefab, clothes, outfit.Design{Parts: []outfit.Part{tail}}, outfit.Cover{})
	if err != nil {
		t.Fatal(err)
	}
	ecs.NewSend[outfit.Request](w).Send(outfit.Request{Character: w.Instantiate(prefab), On: baked})
	if got := firstCorners(t, w); !slices.Equal(got, []geom.Vec3{{Y: 2}, {X: 10, Y: 7}}) {
		t.Errorf("the meshes are at %v", got)
	}
}
