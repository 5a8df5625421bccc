package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/gltf"
)

type (
	object = map[string]any
	array  = []any
)

const (
	i8, u8, i16, u16, u32, f32 = 5120, 5121, 5122, 5123, 5125, 5126

	primitive  = "meshes.0.primitives.0."
	attributes = primitive + "attributes."
)

// A fixture is a glTF file that a test assembles.
type fixture struct {
	doc object
	bin []byte
}

// triangle returns a file with one node, which shows one triangle.
func triangle() *fixture {
	f := &fixture{doc: object{"asset": object{"version": "2.0"}}}
	f.set("scenes.0.nodes", array{0}).set("nodes.0.mesh", 0)
	return f.set(attributes+"POSITION", f.accessor("VEC3", f32, 3, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}))
}

// character adds to triangle two joints, a textured material and an animation.
func character() *fixture {
	f := triangle()
	f.set("scenes.0.nodes", array{0, 1}).set("nodes.0.skin", 0).set("skins.0.joints", array{1, 2})
	f.set("nodes.1", object{"name": "hip", "children": array{2}}).set("nodes.2", object{"name": "knee", "translation": array{0, 1, 0}})
	f.set(attributes+"JOINTS_0", f.accessor("VEC4", u8, 3, []uint8{0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}))
	f.set(attributes+"WEIGHTS_0", f.accessor("VEC4", f32, 3, []float32{.5, .5, 0, 0, .49, .49, 0, 0, 0, 0, 0, 0}))
	f.set(attributes+"TEXCOORD_0", f.accessor("VEC2", f32, 3, []float32{0, 0, 1, 0, 0, 1}))
	f.set(primitive+"indices", f.accessor("SCALAR", u16, 3, []uint16{0, 1, 2})).set(primitive+"material", 0)
	f.set("materials.0.pbrMetallicRoughness.baseColorTexture.index", 0).set("textures.0.source", 0)
	f.set("images.0.bufferView", f.view(redPixel()))
	f.set("animations.0", object{"name": "kick"}).set("animations.0.channels.0", object{"sampler": 0, "target": object{"node": 2, "path": "translation"}})
	f.set("animations.0.samplers.0.input", f.accessor("SCALAR", f32, 2, []float32{0, 2}))
	return f.set("animations.0.samplers.0.output", f.accessor("VEC3", f32, 2, []float32{0, 1, 0, 4, 1, 0}))
}

func redPixel() []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.Set(0, 0, color.NRGBA{R: 255, A: 255})
	var b bytes.Buffer
	must(png.Encode(&b, img))
	return b.Bytes()
}

// set assigns to a dotted path, making what is missing on the way. Nil deletes.
func (f *fixture) set(path string, value any) *fixture {
	assign(f.doc, strings.Split(path, "."), value)
	return f
}

func assign(into any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if i, err := strconv.Atoi(path[0]); err == nil {
		a, _ := into.(array)
		if i == len(a) {
			a = append(a, nil)
		}
		a[i] = assign(a[i], path[1:], value)
		return a
	}
	o, ok := into.(object)
	if !ok {
		o = object{}
	}
	if o[path[0]] = assign(o[path[0]], path[1:], value); o[path[0]] == nil {
		delete(o, path[0])
	}
	return o
}

func (f *fixture) add(list string, element object) int {
	a, _ := f.doc[list].(array)
	f.doc[list] = append(a, element)
	return len(a)
}

func (f *fixture) view(values any) int {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	must(err)
	i := f.add("bufferViews", object{"buffer": 0, "byteOffset": len(f.bin), "byteLength": len(data)})
	f.bin = append(append(f.bin, data...), make([]byte, -len(data)&3)...)
	f.set("buffers.0.byteLength", len(f.bin))
	return i
}

func (f *fixture) accessor(kind string, component, count int, values any) int {
	return f.add("accessors", object{"bufferView": f.view(values), "type": kind, "componentType": component, "count": count})
}

func (f *fixture) normalized(kind string, component, count int, values any) int {
	i := f.accessor(kind, component, count, values)
	f.set("accessors."+strconv.Itoa(i)+".normalized", true)
	return i
}

func (f *fixture) json() []byte {
	text, err := json.MarshalIndent(f.doc, "", " ")
	must(err)
	return text
}

// embedded returns a .gltf file with the buffer in a data URI.
func (f *fixture) embedded() []byte {
	return f.set("buffers.0.uri", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(f.bin)).json()
}

func (f *fixture) glb() []byte { return container(f.json(), f.bin) }

// container returns a .glb file that ends with a chunk of an unknown type.
func container(text, bin []byte) []byte {
	file := []byte("glTF\x02\x00\x00\x00????")
	for i, data := range [][]byte{text, bin, []byte("what")} {
		data = append(bytes.Clone(data), "   "[:-len(data)&3]...)
		file = binary.LittleEndian.AppendUint32(file, uint32(len(data)))
		file = append(append(file, []string{"JSON", "BIN\x00", "XTRA"}[i]...), data...)
	}
	binary.LittleEndian.PutUint32(file[8:], uint32(len(file)))
	return file
}

func decode(t testing.TB, file []byte) *gltf.Model {
	t.Helper()
	m, err := gltf.Decode(file, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (f *fixture) primitive(t *testing.T) gltf.Primitive {
	t.Helper()
	return decode(t, f.glb()).Nodes[0].Mesh.Primitives[0]
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in: %s", part, text)
		}
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	mentions(t, err.Error(), parts...)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
