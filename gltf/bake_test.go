package gltf_test

import (
	"errors"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// posed bakes m, holds its first animation, if it has one, at a time, and returns
// the world-space vertices of its primitives.
func posed(w *ecs.World, m *gltf.Model, seconds float64) (vertices []geom.Vec3, err error) {
	prefab, err := gltf.Bake(w, m)
	if err != nil {
		return nil, err
	}
	addSystems(w)
	root := w.Instantiate(prefab)
	if clips := ecs.Elements[gltf.Clip](w, root); len(clips) > 0 {
		ecs.Set(w, root, anim.Player{Playback: anim.Playback{Clip: clips[0].Clip, Time: seconds}})
	}
	err = w.Update(0)
	return verticesOf(w, root), errors.Join(err, w.Check())
}

func addSystems(w *ecs.World) {
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())
}

func verticesOf(w *ecs.World, root ecs.Entity) (vertices []geom.Vec3) {
	for _, member := range ecs.Elements[ecs.Linked](w, root) {
		vertices, _ = skin.Pose(w, member.Entity, vertices, nil)
	}
	return vertices
}

func TestBakedModelsMoveAsTheFileSays(t *testing.T) {
	// At 1 s the knee, which binds at the origin, is at (2, 1, 0).
	kicking := []geom.Vec3{{X: 1, Y: .5}, {X: 2, Y: .5}, {X: 2, Y: 2}}
	for name, c := range map[string]struct {
		file *fixture
		want []geom.Vec3
	}{
		"skinned":                   {character(), kicking},
		"mesh node ignored":         {character().set("nodes.0.scale", array{0, 0, 0}).set("nodes.0.translation", array{9, 9, 9}), kicking},
		"six influences":            {manyInfluences(), []geom.Vec3{geom.V3(1.5, .75, 12), {X: 2.5, Y: .75}, {X: 2, Y: 2}}},
		"weights but no skin":       {character().set("nodes.0.skin", nil).set("nodes.0.scale", array{2, 2, 2}), []geom.Vec3{{}, {X: 2}, {Y: 2}}},
		"skin but no weights":       {triangle().set("nodes.0.skin", 0).set("skins.0.joints", array{0}), []geom.Vec3{{}, {X: 1}, {Y: 1}}},
		"rigid on an animated node": {character().set("nodes.0", object{}).set("nodes.2.mesh", 0), []geom.Vec3{{X: 2, Y: 1}, {X: 3, Y: 1}, {X: 2, Y: 2}}},
		"channel outside the scene": {character().set("nodes.0.skin", nil).set("scenes.0.nodes", array{0}), []geom.Vec3{{}, {X: 1}, {Y: 1}}},
		"no positions":              {character().set(attributes+"POSITION", nil), nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := posed(ecstest.NewWorld(t), decode(t, c.file.glb()), 1)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, got, c.want)
		})
	}
}

func TestAVeryDeepHierarchyIsNoTrouble(t *testing.T) {
	const depth = 5000
	m := decode(t, triangle().glb())
	for i := range depth {
		m.Nodes = append(m.Nodes, gltf.Node{Local: geom.At(geom.V3(0, 0, 1)), Children: []int{i}})
	}
	m.Roots = []int{depth}
	got, err := posed(ecstest.NewWorld(t), m, 0)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got[0], geom.V3(0, 0, depth))
}

func TestBakeStoresEqualBlobsOnceAndNamesNodes(t *testing.T) {
	f := character().set("nodes.1.mesh", 1)
	f.add("meshes", f.doc["meshes"].(array)[0].(object))
	w := ecstest.NewWorld(t)
	root, err := gltf.Bake(w, decode(t, f.glb()))
	if err != nil {
		t.Fatal(err)
	}
	var names []ecs.Name
	var sources []gltf.Source
	models := map[skin.Model]bool{}
	for _, member := range ecs.Elements[ecs.Linked](w, root) {
		if name, ok := ecs.Get[ecs.Name](w, member.Entity); ok {
			names = append(names, name)
		} else if source, ok := ecs.Get[gltf.Source](w, member.Entity); ok {
			model, _ := ecs.Get[skin.Model](w, member.Entity)
			sources, models[model] = append(sources, source), true
			equal(t, skin.Image(model.Texture).Pix, []byte{255, 0, 0, 255})
		}
	}
	equal(t, names, []ecs.Name{"node 0", "hip", "knee"})
	equal(t, sources, []gltf.Source{{Node: 0}, {Node: 1}})
	equal(t, len(models), 1)
}

func TestAFailedBakeLeavesTheWorldAlone(t *testing.T) {
	w, m := ecstest.NewWorld(t), decode(t, character().glb())
	m.Animations[0].Channels[0].Target = 7
	_, err := gltf.Bake(w, m)
	refused(t, err, `animations[0] "kick"`)
	equal(t, w.Len(), 0)
}

func TestAPrimitiveWithoutNormalsIsBakedFlat(t *testing.T) {
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}}
	for _, normals := range [][]geom.Vec3{nil, {{Z: 1}, {Z: 1}, {Z: 1}}} {
		mesh := &gltf.Mesh{Primitives: []gltf.Primitive{{MeshData: skin.MeshData{Positions: corners, Normals: normals, Indices: []uint32{0, 1, 2}}}}}
		w := ecs.NewWorld(ecs.Workers(1))
		t.Cleanup(w.Close)
		prefab, err := gltf.Bake(w, &gltf.Model{Nodes: []gltf.Node{{Local: geom.IdentityTRS(), Mesh: mesh}}, Roots: []int{0}})
		if err != nil {
			t.Fatal(err)
		}
		model, _ := ecs.Get[skin.Model](w, ecs.Elements[ecs.Linked](w, prefab)[1].Entity)
		equal(t, skin.Data(model.Mesh).Flat, normals == nil)
		equal(t, skin.Data(model.Mesh).Positions, corners)
	}
}
