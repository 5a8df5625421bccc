package gltf_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
)

func TestEverySpellingOfAFileGivesOneModel(t *testing.T) {
	want := decode(t, character().glb())
	equal(t, want.Warnings, nil)
	text := character().embedded()
	for name, file := range map[string][]byte{
		"data URI":          text,
		"BOM":               append([]byte("\ufeff"), text...),
		"CRLF":              bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")),
		"escaped key":       bytes.ReplaceAll(text, []byte(`"nodes"`), []byte(`"\u006eodes"`)),
		"repeated key":      bytes.Replace(text, []byte("{"), []byte(`{"nodes":[{"name":"lost"}],`), 1),
		"real indices":      character().set("nodes.0.mesh", json.Number("0.0")).set("accessors.0.count", json.Number("0.3e1")).glb(),
		"later minor":       character().set("asset.version", "2.7").set("novelty", 1).glb(),
		"extras":            character().set("asset.extras", array{"x", nil, object{}}).glb(),
		"no scenes":         character().set("scenes", nil).glb(),
		"bytes after a GLB": append(character().glb(), "\r\n"...),
	} {
		t.Run(name, func(t *testing.T) { equal(t, decode(t, file), want) })
	}
}

func TestKeysAreCaseSensitive(t *testing.T) {
	text := character().set("nodes.2.scale", array{2, 2, 2}).embedded()
	want := decode(t, text)
	for _, c := range [][3]string{
		{`"translation": [`, `"Scale": [9, 9, 9], `, "nodes[2].Scale"},
		{`"translation": [`, `"\u017fcale": "folds to scale", `, "nodes[2].ſcale"},
		{`"scenes": [`, `"NODES": [], `, "NODES"},
		{`"index": 0`, `"texcoord": 1, `, "materials[0].pbrMetallicRoughness.baseColorTexture.texcoord"},
	} {
		got := decode(t, bytes.Replace(text, []byte(c[0]), []byte(c[1]+c[0]), 1))
		mentions(t, strings.Join(got.Warnings, "\n"), c[2]+": ", "case-sensitive")
		got.Warnings = nil
		equal(t, got, want)
	}
}

func TestPunctuationInStringsIsNotStructure(t *testing.T) {
	m := decode(t, []byte(`{"asset":{"version":"2.0"},"unknown":[{"]":"\\"},"}\",",[]],"nodes":[
		{"n\u0061me":"a\"]\\","extras":{"null":null,"[":"{"},"scale":[2e0,-0.5,1E1],"children":[]},{"name":"extras","mesh":null}]}`))
	equal(t, m.Nodes[0].Name, `a"]\`)
	equal(t, string(m.Nodes[0].Extras), `{"null":null,"[":"{"}`)
	equal(t, m.Nodes[0].Local.Scale, geom.V3(2, -.5, 10))
	equal(t, m.Warnings, []string{"line 2, column 118: null is not valid here, and is read as absent or zero"})
}

func TestARootThatHasAParent(t *testing.T) {
	f := triangle().set("nodes.1", object{"children": array{0}, "translation": array{5, 0, 0}})
	f.set("nodes.0.children", array{2}).set("nodes.2", object{"mesh": 0, "translation": array{0, 0, 1}})
	alone := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}, {X: 1, Z: 1}, {Y: 1, Z: 1}}
	m := decode(t, f.glb())
	mentions(t, m.Warnings[0], "nodes[0]: a root of the scene has a parent")
	equal(t, vertices(t, m, 0), alone)

	m = decode(t, f.set("scenes.0.nodes", array{0, 1}).glb())
	mentions(t, m.Warnings[0], "again as a copy")
	got := vertices(t, m, 0)
	equal(t, got[:6], alone)
	equal(t, geom.BoxOf(got[6:]...), geom.Box{Min: geom.V3(5, 0, 0), Max: geom.V3(6, 1, 1)})
}

func TestDracoIsRefusedEvenIfTheFileDoesNotRequireIt(t *testing.T) {
	f := triangle().set(primitive+"extensions.KHR_draco_mesh_compression", object{})
	equal(t, len(f.primitive(t).Positions), 3) // it has the plain data too
	t.Chdir(t.TempDir())
	for name, want := range map[string]string{"hero.glb": "copy hero.glb hero.plain.glb`", "a;b.glb": "copy IN.glb OUT.glb`"} {
		must(os.WriteFile(name, f.set("accessors.0.bufferView", nil).glb(), 0o600))
		_, err := gltf.Load(name)
		refused(t, err, want)
	}
}

func TestAccessorForms(t *testing.T) {
	want := triangle().primitive(t).Positions
	t.Run("stride and offset", func(t *testing.T) {
		f := triangle()
		f.set(attributes+"POSITION", f.accessor("VEC3", f32, 3, []float32{9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0}))
		equal(t, f.set("bufferViews.1.byteStride", 16).set("accessors.1.byteOffset", 4).primitive(t).Positions, want)
	})
	t.Run("quantized", func(t *testing.T) {
		f := triangle().set("extensionsRequired", array{"KHR_mesh_quantization"})
		equal(t, f.set(attributes+"POSITION", f.accessor("VEC3", i16, 3, []int16{0, 0, 0, 1, 0, 0, 0, 1, 0})).primitive(t).Positions, want)
	})
	t.Run("sparse", func(t *testing.T) {
		f := triangle()
		f.set("accessors.0.sparse", object{
			"count":   1,
			"indices": object{"bufferView": f.view([]uint8{2}), "componentType": u8},
			"values":  object{"bufferView": f.view([]float32{7, 8, 9})},
		})
		equal(t, f.primitive(t).Positions, []geom.Vec3{{}, {X: 1}, geom.V3(7, 8, 9)})
		equal(t, f.set("accessors.0.bufferView", nil).primitive(t).Positions, []geom.Vec3{{}, {}, geom.V3(7, 8, 9)})
		_, err := gltf.Decode(f.set("accessors.0.count", 2).glb(), nil)
		refused(t, err, "accessors[0]: sparse: indices[0]", "out of range")
	})
	t.Run("normalized", func(t *testing.T) {
		f := triangle()
		f.set(attributes+"NORMAL", f.normalized("VEC3", i8, 3, []int8{-128, 0, 0, 0, -127, 0, 0, 0, 127}))
		f.set(attributes+"TEXCOORD_0", f.normalized("VEC2", u16, 3, []uint16{0, 0, 65535, 0, 0, 13107}))
		f.set(attributes+"COLOR_0", f.normalized("VEC3", u8, 3, []uint8{255, 0, 0, 0, 51, 0, 0, 0, 0}))
		p := f.primitive(t)
		equal(t, p.Normals, []geom.Vec3{{X: -1}, {Y: -1}, {Z: 1}})
		equal(t, p.UVs, []geom.Vec2{{}, {X: 1}, {Y: .2}})
		equal(t, p.Colors, []geom.Vec4{{X: 1, W: 1}, {Y: .2, W: 1}, {W: 1}})
	})
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, want := range map[int][]uint32{0: nil, 3: nil, 4: {0, 1, 2}, 5: {0, 1, 2, 1, 3, 2, 2, 3, 4}, 6: {1, 2, 0, 2, 3, 0, 3, 4, 0}} {
		f := triangle().set(primitive+"mode", mode)
		p := f.set(attributes+"POSITION", f.accessor("VEC3", f32, 5, make([]float32, 15))).primitive(t)
		equal(t, p.Indices, want)
		equal(t, len(p.Positions), 5)
	}
}

func TestWeightsAreNormalisedAndNoneMeansTheFirstJoint(t *testing.T) {
	joints, weights := influences(character().primitive(t), 4)
	equal(t, joints, [][8]uint32{{0, 1}, {0, 1}, {1}})
	equal(t, weights, [][8]float32{{.5, .5}, {.5, .5}, {1}})
}

func influences(p gltf.Primitive, perVertex int) (joints [][8]uint32, weights [][8]float32) {
	for vertex := range slices.Chunk(p.Influences, perVertex) {
		var j [8]uint32
		var w [8]float32
		for k, x := range vertex {
			j[k], w[k] = x.Joint, x.Weight
		}
		joints, weights = append(joints, j), append(weights, w)
	}
	return joints, weights
}

// manyInfluences has six joints on its first vertex, one of them twice.
func manyInfluences() *fixture {
	f := character().set("skins.0.joints", array{1, 2, 3, 4, 5, 6}).set("nodes.2.children", array{3, 4, 5, 6})
	for i := range 4 {
		f.add("nodes", object{"translation": array{0, 0, 10 * (i + 1)}})
	}
	f.set(attributes+"JOINTS_1", f.accessor("VEC4", u16, 3, []uint16{2, 3, 4, 5, 1, 999, 0, 0, 0, 0, 0, 0}))
	return f.set(attributes+"WEIGHTS_1", f.accessor("VEC4", f32, 3, []float32{.1, .6, .1, .2, .98, 0, 0, 0, 0, 0, 0, 0}))
}

func TestMoreThanFourInfluencesAreAllKept(t *testing.T) {
	joints, weights := influences(manyInfluences().primitive(t), 8)
	equal(t, joints, [][8]uint32{{3, 0, 1, 5, 2, 4}, {1, 0}, {1}})
	equal(t, weights, [][8]float32{{.3, .25, .25, .1, .05, .05}, {.75, .25}, {1}})
}

func TestMatrixNodesAndWalkOrder(t *testing.T) {
	mirror := geom.Mat4{X: geom.Vec4{Y: 2}, Y: geom.Vec4{X: 1}, Z: geom.Vec4{Z: 1}, W: geom.Vec4{X: 5, W: 1}}
	m := decode(t, character().set("nodes.1.matrix", mirror.Array()).set("scenes.0.nodes", array{1, 0}).glb())
	equal(t, m.RestPose()[2], mirror.Mul(geom.Translate(geom.V3(0, 1, 0))))
	equal(t, m.Warnings, nil)
	var order [][2]int
	for n, parent := range m.Walk() {
		order = append(order, [2]int{n, parent})
	}
	equal(t, order, [][2]int{{1, -1}, {2, 1}, {0, -1}})
}

func TestMaterials(t *testing.T) {
	const use = "materials.0.pbrMetallicRoughness.baseColorTexture."
	f := character().set("materials.0.alphaMode", "MASK").set("textures.0.sampler", 0)
	f.set("samplers.0", object{"magFilter": 9728, "wrapT": 33648})
	f.set(attributes+"TEXCOORD_1", f.accessor("VEC2", f32, 3, []float32{0, 0, 1, 0, 0, 2}))
	f.set(use+"extensions.KHR_texture_transform", object{"texCoord": 1, "offset": array{0, 1}, "rotation": math.Pi / 2, "scale": array{.5, .5}})
	p := f.primitive(t)
	equal(t, p.UVs, []geom.Vec2{{Y: 1}, {Y: .5}, {X: 1, Y: 1}})
	img := p.Material.Texture.Image
	equal(t, color.NRGBAModel.Convert(img.At(0, 0)), color.Color(color.NRGBA{R: 255, A: 255}))
	equal(t, *p.Material, gltf.Material{
		MaterialData: skin.MaterialData{BaseColor: geom.Vec4{X: 1, Y: 1, Z: 1, W: 1}, Alpha: skin.Mask, AlphaCutoff: .5},
		Texture:      &gltf.Texture{TextureData: skin.TextureData{Image: img, WrapV: skin.MirroredRepeat, Nearest: true}, File: redPixel()},
		Metallic:     1, Roughness: 1,
	})
}

func TestARepeatedKeyTimeStaysAJump(t *testing.T) {
	f := character()
	m := decode(t, f.set("animations.0.samplers.0.input", f.accessor("SCALAR", f32, 2, []float32{1, 1})).glb())
	equal(t, m.Animations[0].Channels[0].Times, []float32{1, 1})
	a := decode(t, encode(t, m)).Animations[0]
	if times := a.Channels[0].Times; times[1] <= times[0] || a.Duration != times[1] || times[1] > 1.000001 {
		t.Errorf("times %v, duration %v", times, a.Duration)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	for _, c := range []struct {
		path  string
		value any
		want  string
	}{
		{primitive + "targets.0.COLOR_0", 0, `meshes[0].primitives[0]: morphing of "COLOR_0"`},
		{"meshes.0.weights", array{1}, "1 morph weights for 0 targets"},
		{"meshes.0.extras", object{"hp": 1}, "meshes[0]: extras"},
		{"materials.0.extras", 7, "materials[0]: extras"},
		{"nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE", 0, "instances of a skinned mesh"},
		{"extensionsRequired", array{"KHR_lights_punctual"}, "KHR_lights_punctual"},
		{"extensionsRequired", array{"KHR_materials_unlit"}, "KHR_materials_unlit"},
		{"extensionsRequired", array{"VRMC_vrm"}, "VRMC_vrm"},
		{"extensionsRequired", array{"EXT_mesh_manifold"}, "EXT_mesh_manifold"},
		{"materials.0.occlusionTexture", object{"index": 0, "texCoord": 1}, "occlusionTexture uses TEXCOORD_1, which is missing"},
		{"scenes.0.nodes", array{0, 1, 0}, "lists twice"},
		{"animations.0.channels.0.target.path", "weights", "morph target weights"},
		{"animations.0.channels.0.target.node", nil, "no node"},
		{"animations.0.channels.1", object{"sampler": 0, "target": object{"node": 2, "path": "translation"}}, "same target"},
		{"extensionsUsed", array{"ACME_sparkle"}, "ACME_sparkle"},
		{attributes + "TANGENT", 0, "TANGENT"},
		{attributes + "POSITION", nil, "no POSITION"},
		{primitive + "mode", 1, "points and lines"},
		{"images.0", object{"uri": "gone.png"}, "gone.png"},
		{"images.0.bufferView", 0, "neither PNG nor JPEG"},
		{"bufferViews.5.byteLength", 40, "images[0]"},
		{"accessors.0.bufferView", json.RawMessage("null"), "line 4, column 18: null"},
		{"scenes.1", object{}, "scenes[1]"},
		{"scenes.0.nodes", array{0}, `nodes[1] "hip": a skeleton outside the scene`},
		{"nodes.1.matrix", array{1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, "shear"},
	} {
		t.Run(c.want, func(t *testing.T) {
			mentions(t, strings.Join(decode(t, character().set(c.path, c.value).glb()).Warnings, "\n"), c.want)
		})
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for _, c := range []struct {
		path  string
		value any
		want  string
	}{
		{"asset", nil, "asset.version is missing"},
		{"asset.version", "1.0", "as glTF 2.0"},
		{"asset.minVersion", "2.1", "minVersion"},
		{"extensionsRequired", array{"KHR_draco_mesh_compression"}, "KHR_draco_mesh_compression, which Weft cannot decode; convert it by `npx @gltf-transform/cli copy"},
		{"scene", 1, "scene: index 1 is out of range"},
		{"extensionsRequired", array{"KHR_texture_basisu"}, "`npx @gltf-transform/cli ktxdecompress IN.glb OUT.glb`"},
		{"extensionsRequired", array{"KHR_lights_punctual", "ACME_bend"}, `"ACME_bend"`},
		{primitive + "targets.0.POSITION", 6, "targets[0]: POSITION: accessors[6]: it has 2 values for 3 vertices"},
		{primitive + "targets.0.POSITION", 99, `targets[0]["POSITION"]: index 99`},
		{"nodes.2.extensions.EXT_mesh_gpu_instancing.attributes.SCALE", 99, `nodes[2]: instances["SCALE"]`},
		{"bufferViews.0.extensions.KHR_meshopt_compression", object{}, "bufferViews[0]: meshopt: buffer is missing"},
		{"bufferViews.0.extensions.EXT_meshopt_compression", object{"buffer": 0, "mode": "ZIP"}, `bufferViews[0]: meshopt: mode "ZIP"`},
		{"textures.0.extensions.EXT_texture_webp.source", 3, "textures[0]: the WebP source"},
		{"nodes", object{}, "nodes: expected an array"},
		{"nodes.2.children", array{1}, "cycle"},
		{"nodes.0.children", array{0}, "nodes[0]: it is its own ancestor"},
		{"nodes.0.children", array{2}, `nodes[2] "knee": it is a child of node 0 and again of node 1`},
		{"nodes.1.children", array{2, 7}, "nodes[1].children[1]: index 7"},
		{"nodes.2.mesh", -1, "nodes[2].mesh: expected a whole number"},
		{"nodes.2.mesh", 0.5, "found 0.5"},
		{"nodes.2.scale", array{1, 1}, "scale has 2 numbers"},
		{"nodes.2.scale", array{1, 1e39, 1}, "nodes[2].scale"},
		{primitive + "mode", "4", "meshes[0].primitives[0].mode"},
		{primitive + "mode", 7, "mode 7"},
		{primitive + "material", 1, "meshes[0].primitives[0].material"},
		{primitive + "indices", 6, "indices: accessors[6]: its type"},
		{primitive + "indices", 5, "unsigned integers"},
		{attributes + "NORMAL", 6, "NORMAL has 2 values for 3 vertices"},
		{attributes + "WEIGHTS_0", nil, "WEIGHTS_0"},
		{attributes + "_MINE", 99, "_MINE"},
		{"skins.0.joints", array{1}, "index 1 is out of range: there are 1 joints"},
		{"skins.0.joints", array{1, 1}, "joints[1]: node 1 is listed twice"},
		{"skins.0.inverseBindMatrices", 0, "skins[0]: inverseBindMatrices"},
		{"accessors.4.bufferView", 2, "accessors[4]: indices[1]: index 16128 is out of range: there are 3 vertices"},
		{"accessors.0.count", 0, "accessors[0]: its count"},
		{"accessors.0.count", int64(1) << 53, "accessors[0]: its 9007199254740992 elements"},
		{"accessors.0.byteOffset", 4, "POSITION: accessors[0]: its 3 elements end at byte 40"},
		{"accessors.0.componentType", 5124, "componentType 5124"},
		{"bufferViews.0.byteStride", 4, "bufferViews[0].byteStride"},
		{"bufferViews.0.byteLength", 1 << 20, "bufferViews[0] ends at"},
		{"bufferViews.0.buffer", nil, "bufferViews[0].buffer is missing"},
		{"buffers.0.byteLength", int64(1) << 40, "buffers[0]: its byteLength"},
		{"buffers.0.uri", "data:;base64,!!", "buffers[0]: its data URI"},
		{"textures.0.source", 3, "textures[0].source"},
		{"materials.0.alphaMode", "GLASS", "materials[0]: alphaMode"},
		{"animations.0.channels.0.sampler", 1, "animations[0].channels[0].sampler"},
		{"animations.0.samplers.0.interpolation", "CUBICSPLINE", "animations[0].channels[0]: it has 2 key times and 2 values"},
	} {
		t.Run(fmt.Sprint(c.path, "=", c.value), func(t *testing.T) {
			_, err := gltf.Decode(character().set(c.path, c.value).glb(), nil)
			refused(t, err, c.want)
		})
	}
}

func TestBadNumbersAreRefused(t *testing.T) {
	for _, c := range []struct {
		path, kind string
		count      int
		values     []float32
		want       string
	}{
		{attributes + "POSITION", "VEC3", 3, []float32{8: float32(math.NaN())}, "element 2: NaN"},
		{attributes + "WEIGHTS_0", "VEC4", 3, []float32{4: -1, 11: 0}, "WEIGHTS of vertex 1"},
		{"animations.0.samplers.0.input", "SCALAR", 2, []float32{2, 1}, "times must increase"},
	} {
		f := character()
		_, err := gltf.Decode(f.set(c.path, f.accessor(c.kind, f32, c.count, c.values)).glb(), nil)
		refused(t, err, c.want)
	}
}

func TestOtherFilesAreRecognised(t *testing.T) {
	for file, want := range map[string]string{
		"":                                       "empty",
		"\xff\xfe{\x00":                          "UTF-16",
		"version https://git-lfs":                "Git LFS",
		"solid cube":                             "not a .gltf or .glb",
		"{\n \"asset\": x}":                      "line 2, column 11",
		"glTF\x01\x00\x00\x00....":               "GLB version is 1",
		`{"nodes":{},"asset":{"version":"1.0"}}`: "as glTF 2.0",
		`{"extras":` + strings.Repeat("[", 20_000): "depth",
	} {
		_, err := gltf.Decode([]byte(file), nil)
		refused(t, err, want)
	}
	file := character().glb()
	for n := range file {
		if _, err := gltf.Decode(file[:n], nil); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", n, len(file))
		}
	}
}

func TestASmallFileCannotClaimGigabytes(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)

	_, err := gltf.Decode(triangle().set("accessors.0.bufferView", nil).set("accessors.0.count", 1<<30).glb(), nil)
	refused(t, err, "accessors[0]", "memory limit")

	f := character()
	bomb := []byte("\xff\xd8\xff\xe0\x00\x07JFIF\x00\xff\xc0\x00\x0b\x08\x3f\xff\x3f\xff\x01\x01\x11\x00")
	mentions(t, decode(t, f.set("images.0.bufferView", f.view(bomb)).glb()).Warnings[0], "16383 by 16383")

	f = triangle()
	f.set("bufferViews.0.extensions.EXT_meshopt_compression",
		object{"buffer": 0, "byteOffset": len(f.bin), "byteLength": 1, "mode": "ATTRIBUTES", "byteStride": 256, "count": 1 << 22})
	f.view([]byte{0xa1})
	_, err = gltf.Decode(f.glb(), nil)
	refused(t, err, "bufferViews[0]: meshopt", "memory limit")

	for _, name := range []string{"TRANSLATION", "_ID"} {
		f = triangle()
		f.set("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes."+name, f.add("accessors", object{"type": "VEC3", "componentType": f32, "count": int64(1) << 40}))
		_, err = gltf.Decode(f.glb(), nil)
		refused(t, err, "nodes[0]: instances", "memory limit")
	}

	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
		t.Errorf("refusing took %d bytes", used)
	}

	f = triangle().set("nodes", slices.Repeat(array{object{"mesh": 0}}, 1100))
	f.set("meshes.0.primitives", slices.Repeat(array{object{"attributes": object{"POSITION": 0}}}, 1000))
	_, err = gltf.Decode(f.glb(), nil)
	refused(t, err, "nodes[1048]", "limit")

	_, err = gltf.Decode(triangle().glb(), nil, gltf.MemoryLimit(35))
	refused(t, err, "needs 36 bytes")
}

func FuzzDecode(f *testing.F) {
	rich := manyInfluences().set(primitive+"mode", 5).set("nodes.1.matrix", geom.Translate(geom.V3(1, 2, 3)).Array())
	rich.set("accessors.0.sparse", object{"count": 1, "indices": object{"bufferView": 1, "componentType": u8}, "values": object{"bufferView": 0}})
	rich.set("animations.0.channels.1", object{"sampler": 1, "target": object{"node": 1, "path": "rotation"}})
	rich.set("animations.0.samplers.1", object{"input": 5, "output": rich.normalized("VEC4", i8, 6, []int8{7: 127, 16: 90, 23: 0}), "interpolation": "CUBICSPLINE"})
	for _, seed := range []*fixture{triangle(), character(), rich, morphing(), instanced(morphing()), mapped()} {
		text, err := json.Marshal(seed.doc)
		must(err)
		f.Add(text, seed.bin)
	}
	text, bin := chunks(readFile(f, "puppet.khr.glb"))
	f.Add(text, bin)
	f.Add(triangle().glb(), []byte{})
	f.Add(triangle().embedded(), []byte{})

	// The JSON and the buffer mutate apart, or nearly every input would fail at the GLB lengths.
	f.Fuzz(func(t *testing.T, text, bin []byte) {
		file := text
		if len(bin) > 0 {
			file = container(text, bin)
		}
		survives(t, file)
	})
}

// survives checks that whatever is read can be posed, written, and read again.
func survives(t *testing.T, file []byte) {
	m, err := gltf.Decode(file, nil, gltf.MemoryLimit(1<<18))
	if err != nil {
		return
	}
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	if _, err := posed(w, m, 0.5); err != nil {
		t.Error(err)
	}
	if again := decode(t, encode(t, m)); len(again.Nodes) < len(m.Nodes) {
		t.Errorf("%d nodes became %d", len(m.Nodes), len(again.Nodes))
	}
}

// Mutating bytes seldom leaves valid JSON, so this mutates values.
func TestFilesWithWrongValuesAreRefusedOrSurvive(t *testing.T) {
	packed := new(fixture)
	text, bin := chunks(readFile(t, "puppet.khr.glb"))
	must(json.Unmarshal(text, &packed.doc))
	packed.bin = bin
	values := func() array {
		return array{nil, 0, 1, 2, 3, 4, 5, 8, 12, 255, 1e-30, 3e38, int64(1) << 40, f32, u8, "VEC4", "weights", object{}, array{}, array{0, 1}}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, seed := range []*fixture{packed, instanced(morphing()), mapped()} {
		for range 200 {
			f := &fixture{bin: seed.bin}
			must(json.Unmarshal(seed.json(), &f.doc))
			for range 1 + r.IntN(2) {
				paths := pathsIn(f.doc, "")
				f.set(paths[r.IntN(len(paths))][1:], values()[r.IntN(len(values()))])
			}
			survives(t, f.glb())
		}
	}
}

// pathsIn returns the path of every value below v, each with a leading dot.
func pathsIn(v any, path string) (paths []string) {
	add := func(key, child any) {
		below := fmt.Sprint(path, ".", key)
		paths = append(append(paths, below), pathsIn(child, below)...)
	}
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			add(key, v[key])
		}
	case array:
		for i, element := range v {
			add(i, element)
		}
	}
	return paths
}

// chunks returns the JSON and the buffer of a sound GLB file.
func chunks(file []byte) (text, bin []byte) {
	end := 20 + binary.LittleEndian.Uint32(file[12:])
	return file[20:end], file[end+8:]
}
