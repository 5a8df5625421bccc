package gltf_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
)

// greenWebP is a lossless WebP of one green pixel.
const greenWebP = "RIFF\x1c\x00\x00\x00WEBPVP8L\x0f\x00\x00\x00\x2f\x00\x00\x00\x00\x07\xd0\xff\x88\xfe\x07\x22\xa2\xff\x01\x00"

// mapped gives character tangents and every kind of map. Occlusion is a WebP, with coordinates of its own.
func mapped() *fixture {
	f := character().set("textures.1.extensions.EXT_texture_webp.source", 1).set("extensionsRequired", array{"EXT_texture_webp"})
	f.set("images.1.bufferView", f.view([]byte(greenWebP)))
	f.set(attributes+"NORMAL", f.accessor("VEC3", f32, 3, []float32{2: 1, 5: 1, 8: 1}))
	f.set(attributes+"TANGENT", f.accessor("VEC4", f32, 3, []float32{1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, -1}))
	f.set(attributes+"TEXCOORD_1", f.accessor("VEC2", f32, 3, []float32{0, 0, .5, 0, 0, .5}))
	f.set("materials.0.normalTexture", object{"index": 0, "scale": 2}).set("materials.0.emissiveTexture.index", 0)
	f.set("materials.0.emissiveFactor", array{1, .5, 0}).set("materials.0.pbrMetallicRoughness.metallicRoughnessTexture.index", 0)
	f.set("materials.0.occlusionTexture", object{"index": 1, "texCoord": 1, "strength": .25})
	return f.set("materials.0.occlusionTexture.extensions.KHR_texture_transform.offset", array{1, 0})
}

// stored bakes m, and returns the prefab as another world loads it from a scene.
func stored(t *testing.T, m *gltf.Model) (*ecs.World, ecs.Entity) {
	t.Helper()
	w := ecstest.NewWorld(t)
	prefab, err := gltf.Bake(w, m)
	must(err)
	s, _, err := scene.Capture(w, gltf.Types(), scene.Only(prefab))
	must(err)
	return opened(t, s.Bytes())
}

// opened returns a world with the systems of characters, and the baked model that a scene holds.
func opened(t *testing.T, file []byte) (*ecs.World, ecs.Entity) {
	t.Helper()
	s, err := scene.Parse(file)
	must(err)
	w := ecstest.NewWorld(t)
	addSystems(w)
	in, err := s.Load(w, gltf.Types())
	must(err)
	equal(t, len(in.Losses()), 0)
	entities := in.Entities()
	return w, entities[slices.IndexFunc(entities, func(e ecs.Entity) bool { return ecs.Has[gltf.Clip](w, e) })]
}

// components returns each T in a linked group.
func components[T any](w *ecs.World, root ecs.Entity) (all []T) {
	for _, member := range ecs.Elements[ecs.Linked](w, root) {
		if v, ok := ecs.Get[T](w, member.Entity); ok {
			all = append(all, v)
		}
	}
	return all
}

func TestMapsAndTangentsReachTheRenderer(t *testing.T) {
	m := decode(t, mapped().glb())
	equal(t, m.Warnings, nil)
	w, prefab := stored(t, m)
	s := components[skin.Surface](w, w.Instantiate(prefab))[0]
	equal(t, blob.Slice(s.Tangents, *s.Tangents.Get())[2], geom.Vec4{Y: 1, W: -1})
	equal(t, []float32{s.NormalScale, s.OcclusionStrength, s.Metallic, s.Roughness, s.Emissive.Y}, []float32{2, .25, 1, 1, .5})
	for kind, m := range s.Maps {
		want, uvs := color.NRGBA{R: 255, A: 255}, []geom.Vec2(nil)
		if skin.MapKind(kind) == skin.OcclusionMap {
			want = color.NRGBA{G: 255, A: 255}
			uvs = []geom.Vec2{{X: 1}, {X: 1.5}, {X: 1, Y: .5}}
			equal(t, blob.Slice(m.UVs, *m.UVs.Get()), uvs)
		}
		equal(t, m.UVs.IsZero(), uvs == nil)
		texture, err := skin.DecodeTexture(m.Texture)
		must(err)
		equal(t, skin.Image(texture).NRGBAAt(0, 0), want)
	}

	w, prefab = stored(t, decode(t, character().glb()))
	equal(t, len(components[skin.Surface](w, prefab)), 0)
}

func TestBadTangentsCostOnlyThemselves(t *testing.T) {
	f := mapped()
	m := decode(t, f.set(attributes+"TANGENT", f.accessor("VEC4", f32, 3, []float32{11: float32(math.NaN())})).glb())
	mentions(t, strings.Join(m.Warnings, "\n"), "TANGENT", "NaN")
	equal(t, m.Nodes[0].Mesh.Primitives[0].Tangents, nil)

	for _, broken := range []func(*fixture) int{
		func(f *fixture) int { return f.accessor("VEC3", f32, 3, []float32{0: 1, 8: float32(math.NaN())}) },
		func(f *fixture) int { return f.accessor("VEC4", f32, 3, make([]float32, 12)) },
	} {
		f = mapped()
		m = decode(t, f.set(primitive+"targets.0", object{"POSITION": 0, "TANGENT": broken(f)}).glb())
		mentions(t, strings.Join(m.Warnings, "\n"), `morphing of "TANGENT" is left out`)
		target := m.Nodes[0].Mesh.Primitives[0].Targets[0]
		equal(t, []int{len(target.Positions), len(target.Tangents)}, []int{2, 0})
	}

	// A program that knows only of MeshData may replace it.
	m = decode(t, mapped().glb())
	m.Nodes[0].Mesh.Primitives[0].MeshData = skin.MeshData{Positions: make([]geom.Vec3, 6), Indices: []uint32{3, 4, 5}}
	w, prefab := stored(t, decode(t, encode(t, m)))
	equal(t, components[skin.Surface](w, prefab)[0].Tangents.IsZero(), true)
	w, prefab = stored(t, m)
	equal(t, components[skin.Surface](w, prefab)[0].Tangents.IsZero(), true)
}

func TestAMapThatIsCutShortIsLeftOut(t *testing.T) {
	var photo bytes.Buffer
	must(jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 64, 64)), nil))
	for _, file := range [][]byte{redPixel(), photo.Bytes(), []byte(greenWebP)} {
		f := mapped()
		m := decode(t, f.set("images.1.bufferView", f.view(file[:len(file)-4])).glb())
		mentions(t, strings.Join(m.Warnings, "\n"), "images[1]", "cut short")
		equal(t, m.Nodes[0].Mesh.Primitives[0].Material.Maps[skin.OcclusionMap], nil)
	}
}

func TestAWebPServesIfItsFallbackIsMissing(t *testing.T) {
	f := mapped().set("images.0", object{"uri": "gone.png"}).set("textures.0.extensions.EXT_texture_webp.source", 1)
	equal(t, string(f.primitive(t).Material.Texture.File), greenWebP)
}

// atlas returns a file in which n textures of one image, of 1 MiB, each serve a primitive.
func atlas(n int) *fixture {
	var file bytes.Buffer
	must(png.Encode(&file, image.NewGray(image.Rect(0, 0, 512, 512))))
	f := triangle()
	f.set("images.0.bufferView", f.view(file.Bytes())).set("samplers.0.wrapS", 33071)
	for i := range n {
		texture := object{"index": f.add("textures", object{"source": 0})}
		material := f.add("materials", object{"pbrMetallicRoughness": object{"baseColorTexture": texture}})
		f.set(fmt.Sprint("meshes.0.primitives.", i), object{"attributes": object{"POSITION": 0}, "material": material})
	}
	return f
}

func TestAnImageCostsOnceForEachWayToSampleIt(t *testing.T) {
	m, err := gltf.Decode(atlas(100).set("textures.99.sampler", 0).glb(), nil, gltf.MemoryLimit(3<<19))
	must(err)
	equal(t, len(m.Warnings), 1)
	mentions(t, m.Warnings[0], "textures[99]", "memory limit")

	var before, after runtime.MemStats
	w := ecstest.NewWorld(t)
	runtime.ReadMemStats(&before)
	_, err = gltf.Bake(w, m)
	must(err)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 30<<20 {
		t.Errorf("baking took %d bytes", used)
	}
}

func TestAnImageNeedNotBeComparable(t *testing.T) {
	type tagged struct {
		image.Image
		tags []string
	}
	m := decode(t, character().glb())
	texture := m.Nodes[0].Mesh.Primitives[0].Material.Texture
	texture.Image = tagged{texture.Image, []string{"skin"}}
	w, prefab := stored(t, m)
	equal(t, skin.Image(components[skin.Model](w, prefab)[0].Texture).NRGBAAt(0, 0), color.NRGBA{R: 255, A: 255})
}

func TestExtrasReachTheGame(t *testing.T) {
	f := character().set("nodes.2.extras", object{"Scale": "big", "loot": array{1, nil}})
	w, prefab := stored(t, decode(t, f.glb()))
	equal(t, components[gltf.Extras](w, w.Instantiate(prefab)), []gltf.Extras{{JSON: `{"Scale":"big","loot":[1,null]}`}})
}

func TestScenesKeepImagesEncoded(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 512, 512))
	draw.Draw(picture, image.Rect(0, 0, 512, 100), image.NewUniform(color.NRGBA{B: 200, A: 255}), image.Point{}, draw.Src)
	m := decode(t, character().glb())
	*m.Nodes[0].Mesh.Primitives[0].Material.Texture = gltf.Texture{TextureData: skin.TextureData{Image: picture, WrapU: skin.ClampToEdge}}
	file := encode(t, m)
	m = decode(t, file)

	save := func() []byte {
		w := ecstest.NewWorld(t)
		_, err := gltf.Bake(w, m)
		must(err)
		s, _, err := scene.Capture(w, gltf.Types())
		must(err)
		loaded, prefab := opened(t, s.Bytes())
		texture := components[skin.Model](loaded, prefab)[0].Texture
		if !bytes.Equal(blob.Slice(texture, texture.Get().Pixels), picture.Pix) || texture.Get().WrapU != skin.ClampToEdge {
			t.Error("the texture has changed")
		}
		return s.Bytes()
	}
	if size := len(save()); size > len(file)+8<<10 {
		t.Errorf("a model of %d bytes became a scene of %d", len(file), size)
	}

	// What a program paints on the image is not in the file.
	picture = m.Nodes[0].Mesh.Primitives[0].Material.Texture.Image.(*image.NRGBA)
	picture.Pix[0] = 77
	save()
}

// The scene is the fixture character, as the first release bakes it.
func TestASceneOfTheFirstReleaseOpensWhole(t *testing.T) {
	w, prefab := opened(t, readFile(t, "release.weft"))
	baked, err := gltf.Bake(w, decode(t, character().glb()))
	must(err)
	old, now := components[skin.Model](w, prefab)[0], components[skin.Model](w, baked)[0]
	equal(t, []blob.Hash{old.Mesh.Hash(), old.Material.Hash(), old.Texture.Hash()}, []blob.Hash{now.Mesh.Hash(), now.Material.Hash(), now.Texture.Hash()})
	equal(t, skin.Image(old.Texture).NRGBAAt(0, 0), color.NRGBA{R: 255, A: 255})

	root := w.Instantiate(prefab)
	ecs.Set(w, root, anim.Player{Playback: anim.Playback{Clip: ecs.Elements[gltf.Clip](w, root)[0].Clip, Time: 1}})
	must(w.Update(0))
	equal(t, verticesOf(w, root), []geom.Vec3{{X: 1, Y: .5}, {X: 2, Y: .5}, {X: 2, Y: 2}})
}
