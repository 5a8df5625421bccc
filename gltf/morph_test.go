package gltf_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
)

// morphing gives triangle two targets, which move its last vertex along z and its first along x.
// Their weights rest at 0.5 and 0, and an animation takes them from 0 and 1 to 1 and 0 in 2 s.
func morphing() *fixture {
	f := triangle().set("meshes.0.weights", array{.5, 0}).set("meshes.0.extras.targetNames", array{"nod", "lean"})
	f.set(primitive+"targets.0.POSITION", f.accessor("VEC3", f32, 3, []float32{8: 4}))
	f.set(primitive+"targets.1.POSITION", f.add("accessors", object{"type": "VEC3", "componentType": f32, "count": 3, "sparse": object{
		"count": 1, "indices": object{"bufferView": f.view([]uint8{0}), "componentType": u8}, "values": object{"bufferView": f.view([]float32{-8, 0, 0})},
	}}))
	f.set("animations.0.channels.0", object{"sampler": 0, "target": object{"node": 0, "path": "weights"}})
	f.set("animations.0.samplers.0.input", f.accessor("SCALAR", f32, 2, []float32{0, 2}))
	return f.set("animations.0.samplers.0.output", f.normalized("SCALAR", u8, 4, []uint8{0, 255, 255, 0}))
}

// instanced shows the first node twice: as it is, and twice the size, half turned about z, at y = 10.
func instanced(f *fixture) *fixture {
	return f.set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes", object{
		"TRANSLATION": f.accessor("VEC3", f32, 2, []float32{4: 10, 5: 0}),
		"ROTATION":    f.normalized("VEC4", i16, 2, []int16{0, 0, 0, 32767, 0, 0, 32767, 0}),
		"SCALE":       f.accessor("VEC3", f32, 2, []float32{1, 1, 1, 2, 2, 2}),
	})
}

func vertices(t *testing.T, m *gltf.Model, seconds float64) []geom.Vec3 {
	t.Helper()
	got, err := posed(ecstest.NewWorld(t), m, seconds)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// shape returns the vertices of morphing at some weights.
func shape(nod, lean float32) []geom.Vec3 {
	return []geom.Vec3{{X: -8 * lean}, {X: 1}, {Y: 1, Z: 4 * nod}}
}

func TestMorphTargetsMoveAsTheFileSays(t *testing.T) {
	spline := morphing().set("animations.0.samplers.0.interpolation", "CUBICSPLINE")
	spline.set("animations.0.samplers.0.output", spline.accessor("SCALAR", f32, 12, []float32{0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0}))
	twice := morphing()
	twice.set("meshes.0.primitives.1", object{"attributes": object{"POSITION": 0}, "targets": array{object{"POSITION": 2}, object{}}})
	twice.set("meshes.0.primitives.2.attributes.POSITION", 0)
	skinned := morphing().set("nodes.0.skin", 0).set("skins.0.joints", array{1}).set("nodes.1.scale", array{1, 1, 3})
	skinned.set(attributes+"JOINTS_0", skinned.accessor("VEC4", u8, 3, make([]uint8, 12)))
	skinned.set(attributes+"WEIGHTS_0", skinned.accessor("VEC4", f32, 3, make([]float32, 12)))
	pointer := object{"path": "pointer", "extensions": object{"KHR_animation_pointer": object{"pointer": "/nodes/0/weights"}}}

	for name, c := range map[string]struct {
		file *fixture
		want []geom.Vec3
	}{
		"the mesh's weights": {morphing().set("animations", nil), shape(.5, 0)},
		"the node's weights": {morphing().set("animations", nil).set("nodes.0.weights", array{-1, 2}), shape(-1, 2)},
		"no weights":         {morphing().set("animations", nil).set("meshes.0.weights", nil), shape(0, 0)},
		"linear":             {morphing(), shape(.25, .75)},
		"step":               {morphing().set("animations.0.samplers.0.interpolation", "STEP"), shape(0, 1)},
		"spline":             {spline, shape(.15625, .84375)},
		"pointer":            {morphing().set("animations.0.channels.0.target", pointer), shape(.25, .75)},
		"three primitives":   {twice, slices.Concat(shape(.25, .75), shape(0, .25), shape(0, 0))},
		"a second node":      {morphing().set("nodes.1.mesh", 0).set("scenes.0.nodes.1", 1), slices.Concat(shape(.25, .75), shape(.5, 0))},
		"skinned":            {skinned, shape(.75, .75)},
		"instanced":          {instanced(morphing()), append(shape(.25, .75), geom.V3(12, 10, 0), geom.V3(-2, 10, 0), geom.V3(0, 8, 2))},
	} {
		t.Run(name, func(t *testing.T) {
			m := decode(t, c.file.glb())
			equal(t, vertices(t, m, .5), c.want)
			equal(t, vertices(t, decode(t, encode(t, m)), .5), c.want)
		})
	}
}

func TestMorphTargetsAreSparseAndNamed(t *testing.T) {
	f := morphing()
	equal(t, f.primitive(t).Targets, []skin.MorphTarget{
		{Name: "nod", Positions: []skin.Offset{{Vertex: 2, By: geom.V3(0, 0, 4)}}},
		{Name: "lean", Positions: []skin.Offset{{Vertex: 0, By: geom.V3(-8, 0, 0)}}},
	})
	// Sparse values, out of order, over dense ones.
	f.set("accessors.1.sparse", object{
		"count": 2, "indices": object{"bufferView": f.view([]uint8{2, 1}), "componentType": u8}, "values": object{"bufferView": f.view([]float32{5: 7})},
	})
	equal(t, f.primitive(t).Targets[0].Positions, []skin.Offset{{Vertex: 1, By: geom.V3(0, 0, 7)}})

	_, err := gltf.Decode(morphing().set("accessors.4.count", 2).glb(), nil)
	refused(t, err, "animations[0].channels[0]: output: it has 2 weights, where 2 keys of 2 morph targets need 4")

	// Dense, these would take 240 MB.
	f = triangle().set("accessors.0.bufferView", nil).set("accessors.0.count", 20_000)
	equal(t, len(f.set(primitive+"targets", slices.Repeat(array{object{"POSITION": 0}}, 1000)).primitive(t).Targets), 1000)
}

func TestInstancesLeaveTheirNodesChildrenAlone(t *testing.T) {
	f := instanced(triangle()).set("nodes.0.translation", array{0, 0, 1}).set("nodes.0.children", array{1}).set("nodes.1.mesh", 0)
	m := decode(t, f.glb())
	equal(t, m.Warnings, nil)
	got := vertices(t, m, 0)
	equal(t, len(got), 9)
	equal(t, got[6:], []geom.Vec3{{Y: 10, Z: 1}, {X: -2, Y: 10, Z: 1}, {Y: 8, Z: 1}})

	_, err := gltf.Decode(f.set("accessors.3.count", 1).glb(), nil)
	refused(t, err, "nodes[0]: instances: SCALE has 1 values")

	// The instances of an animated morph each need its keys.
	f = morphing()
	f.set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE", f.add("accessors", object{"type": "VEC3", "componentType": f32, "count": 1000}))
	f.set("accessors.3.bufferView", nil).set("accessors.3.count", 10_000).set("accessors.4.bufferView", nil).set("accessors.4.count", 20_000)
	_, err = gltf.Decode(f.glb(), nil)
	refused(t, err, "animations[0].channels[0]", "memory limit")
}

func TestMorphsAreEachInstancesOwnAndRollBack(t *testing.T) {
	w, prefab := stored(t, decode(t, morphing().glb()))
	a, b := w.Instantiate(prefab), w.Instantiate(prefab)
	play := func(seconds float64) {
		ecs.Set(w, a, anim.Player{Playback: anim.Playback{Clip: ecs.Elements[gltf.Clip](w, a)[0].Clip, Time: seconds}})
		must(w.Update(0))
	}
	play(.5)
	snapshot, err := w.Snapshot()
	must(err)
	play(2)
	equal(t, verticesOf(w, a), shape(1, 0))
	equal(t, verticesOf(w, b), shape(.5, 0))
	w.Restore(snapshot)
	equal(t, verticesOf(w, a), shape(.25, .75))

	ecs.Set(w, a, anim.Player{})
	must(w.Update(0))
	equal(t, verticesOf(w, a), shape(.5, 0)) // at rest again
}

func TestWritingMorphsThatTheFormatHasNoRoomFor(t *testing.T) {
	m := puppet()
	mesh := m.Nodes[puppetBody].Mesh
	rigid, plain := mesh.Primitives[0], mesh.Primitives[0]
	rigid.Influences, rigid.Targets, rigid.Flat = nil, rigid.Targets[:1], true
	plain.Targets = nil
	mesh.Primitives = append(mesh.Primitives, plain, rigid)
	m.Nodes[puppetBody].Weights = []float32{1, 2, 3}
	m.Animations[0].Channels = append(m.Animations[0].Channels, anim.Channel{Target: 0, Path: anim.Weights, Times: []float32{0}, Values: []float32{1}})
	equal(t, vertices(t, decode(t, export(t, "mixed", m)), .3), vertices(t, m, .3))

	mesh.Primitives[0].Targets[0].Positions[0].Vertex = 999
	refused(t, m.Validate(), "primitives[0]: targets[0] moves vertex 999")
}
