package gltf_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
)

func encode(t testing.TB, m *gltf.Model) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := gltf.WriteGLB(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// export is encode for a file that go test -artifacts keeps, for Khronos' validator.
func export(t *testing.T, name string, m *gltf.Model) []byte {
	t.Helper()
	file := encode(t, m)
	must(os.WriteFile(filepath.Join(t.ArtifactDir(), name+".glb"), file, 0o600))
	return file
}

func TestWritingAndReadingGivesTheSameModel(t *testing.T) {
	for name, file := range map[string][]byte{
		"triangle":   triangle().glb(),
		"character":  character().set("nodes.1.extras", object{"hp": array{1, nil}}).glb(),
		"influences": manyInfluences().set("nodes.1.mesh", 0).set("nodes.1.skin", 0).glb(),
		"morphing":   morphing().glb(),
		"instanced":  instanced(morphing()).glb(),
		"mapped":     mapped().glb(),
		"puppet":     encode(t, puppet()),
	} {
		m := decode(t, file)
		file := export(t, name, m)
		again := decode(t, file)
		equal(t, again, m)
		if !bytes.Equal(encode(t, again), file) {
			t.Error("writing again gave other bytes")
		}
	}
}

func TestWriterMeetsWhatTheFormatDemands(t *testing.T) {
	m := decode(t, character().set("nodes.1.children", nil).set("scenes.0.nodes", array{0, 1, 2}).glb())
	mesh := m.Nodes[0].Mesh
	skinned := &mesh.Primitives[0]
	skinned.Material.Texture.File, skinned.UVs, skinned.Normals = nil, nil, []geom.Vec3{{}, {X: 3}, {Z: 1}}
	rigid, empty := *skinned, *skinned
	rigid.Influences, empty.Indices = nil, nil
	mesh.Primitives = append(mesh.Primitives, rigid, empty)
	m.Animations = append(m.Animations, anim.ClipData{Name: "still"})

	got := decode(t, encode(t, m))
	equal(t, got.Roots, []int{4})
	equal(t, got.Nodes[4].Children, m.Roots)
	equal(t, got.Nodes[0].Children, []int{3})
	equal(t, len(got.Nodes[0].Mesh.Primitives), 1)
	equal(t, len(got.Animations), 1)
	p := got.Nodes[3].Mesh.Primitives[0]
	equal(t, p.Normals, []geom.Vec3{{Y: 1}, {X: 1}, {Z: 1}})
	equal(t, p.UVs, make([]geom.Vec2, 3))
	equal(t, p.Material.Texture.Image, rigid.Material.Texture.Image)
}

func TestWriterRefusesABrokenModel(t *testing.T) {
	for want, damage := range map[string]func(*gltf.Model){
		"IdentityTRS":      func(m *gltf.Model) { m.Nodes[1].Local = geom.TRS{} },
		"index 9":          func(m *gltf.Model) { m.Nodes[0].Mesh.Primitives[0].Indices[1] = 9 },
		"not in the scene": func(m *gltf.Model) { m.Roots = m.Roots[:1] },
		"cycle":            func(m *gltf.Model) { m.Nodes[2].Children = []int{1} },
		"times must":       func(m *gltf.Model) { m.Animations[0].Channels[0].Times[0] = 3 },
	} {
		m := decode(t, character().glb())
		damage(m)
		refused(t, gltf.WriteGLB(io.Discard, m), want)
	}
}
