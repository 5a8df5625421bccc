package skin_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func triangle() skin.MeshData {
	return skin.MeshData{
		Positions:  []geom.Vec3{{}, {X: 1}, {Y: 1}},
		Indices:    []uint32{0, 1, 2},
		Influences: []geom.Influence{{Joint: 0, Weight: 1}, {Joint: 1, Weight: 1}, {Joint: 1, Weight: 1}},
	}
}

func TestNewMeshComputesMissingNormalsAtAnySize(t *testing.T) {
	for _, size := range []float32{1e-20, 1, 1e30} {
		data := triangle()
		data.Positions = []geom.Vec3{{}, {X: size}, {Y: size}}
		equal(t, skin.Data(must(skin.NewMesh(data))).Normals, []geom.Vec3{{Z: 1}, {Z: 1}, {Z: 1}})
	}
}

func TestNewMeshSortsNormalisesAndTrimsInfluences(t *testing.T) {
	type in = geom.Influence
	data := skin.MeshData{
		Positions: []geom.Vec3{{X: 1}, {X: 2}},
		Influences: []in{
			{Joint: 0, Weight: 1}, {Joint: 99}, {Joint: 2, Weight: 3},
			{Joint: 2}, {Joint: 1}, {Joint: 0},
		},
	}
	given := slices.Clone(data.Influences)
	mesh := must(skin.NewMesh(data))
	equal(t, data.Influences, given)
	equal(t, skin.Data(mesh).Influences, []in{{Joint: 2, Weight: 0.75}, {Joint: 0, Weight: 0.25}, {Joint: 2, Weight: 1}, {}})
	equal(t, mesh.Get().InfluencesPerVertex(), 2)
	equal(t, blob.Slice(mesh, mesh.Get().JointBounds),
		[]geom.Box{geom.BoxOf(data.Positions[0]), geom.EmptyBox(), geom.BoxOf(data.Positions...)})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}

func TestBadAssetsAreRefusedWithTheReason(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*skin.MeshData){
		"vertex 1 has the position":   func(d *skin.MeshData) { d.Positions[1].Y = nan },
		"2 normals for 3 vertices":    func(d *skin.MeshData) { d.Normals = d.Positions[:2] },
		"whole triangles":             func(d *skin.MeshData) { d.Indices = d.Indices[:2] },
		"triangle 0 uses vertex 3":    func(d *skin.MeshData) { d.Indices[2] = 3 },
		"2 influences for 3 vertices": func(d *skin.MeshData) { d.Influences = d.Influences[:2] },
		"vertex 2 has a weight of -1": func(d *skin.MeshData) { d.Influences[2].Weight = -1 },
		"names joint 4294967295":      func(d *skin.MeshData) { d.Influences[0].Joint = math.MaxUint32 },
	} {
		data := triangle()
		spoil(&data)
		_, err := skin.NewMesh(data)
		wantError(t, err, want)
	}
	for want, data := range map[string]skin.SkinData{
		"0 joints":              {},
		"1 names for 2 joints":  {InverseBind: make([]geom.Mat4, 2), Names: []string{"hip"}},
		"joint 0 is not finite": {InverseBind: []geom.Mat4{geom.Translate(geom.Vec3{X: nan})}},
	} {
		_, err := skin.NewSkin(data)
		wantError(t, err, want)
	}
	_, err := skin.NewMaterial(skin.MaterialData{Alpha: 3})
	wantError(t, err, "alpha mode 3")
	_, err = skin.NewTexture(skin.TextureData{})
	wantError(t, err, "empty")
	_, err = skin.NewTexture(skin.TextureData{Image: image.NewGray(image.Rect(0, 0, 1, 1)), WrapV: 3})
	wantError(t, err, "wrap mode 3")
}

func TestCorruptMeshesAreRefusedOrSafeToSkin(t *testing.T) {
	good, refused := must(skin.NewMesh(triangle())).Bytes(), 0
	for i := range 2 * len(good) {
		data := slices.Clone(good)
		data[i/2] ^= []byte{1, 0x7e}[i%2]
		mesh, err := blob.Load[skin.Mesh](data)
		if err != nil {
			refused++
			continue
		}
		d, joints := skin.Data(mesh), make([]geom.Mat4, mesh.Get().JointBounds.Len())
		out := make([]geom.Vec3, len(d.Positions))
		if len(d.Influences) > 0 {
			geom.SkinPoints(out, d.Positions, d.Influences, joints)
			geom.SkinNormals(out, d.Normals, d.Influences, joints)
		}
		if len(d.Indices) > 0 && int(slices.Max(d.Indices)) >= len(out) {
			t.Fatalf("byte %d: indices %v for %d vertices were accepted", i/2, d.Indices, len(out))
		}
	}
	if refused == 0 {
		t.Error("no corruption was noticed")
	}
}

func TestTextureKeepsThePixelsOfASubImage(t *testing.T) {
	whole, teal := image.NewNRGBA(image.Rect(0, 0, 4, 4)), color.NRGBA{G: 128, B: 128, A: 7}
	whole.SetNRGBA(2, 3, teal)
	got := skin.Image(must(skin.NewTexture(skin.TextureData{Image: whole.SubImage(image.Rect(1, 1, 3, 4))})))
	equal(t, got.Bounds(), image.Rect(0, 0, 2, 3))
	equal(t, got.NRGBAAt(1, 2), teal)
}

func TestEveryKindOfImageGivesThePixelsThatDrawDoes(t *testing.T) {
	r, random := image.Rect(1, 2, 33, 34), rand.New(rand.NewPCG(1, 2))
	fill := func(planes ...[]uint8) {
		for _, plane := range planes {
			for i := range plane {
				plane[i] = uint8(random.Uint32())
			}
		}
	}
	photo, grey, ink, glass, solid := image.NewYCbCr(r, image.YCbCrSubsampleRatio420), image.NewGray(r), image.NewCMYK(r), image.NewRGBA(r), image.NewRGBA(r)
	fill(photo.Y, photo.Cb, photo.Cr, grey.Pix, ink.Pix, glass.Pix)
	draw.Draw(solid, r, photo, r.Min, draw.Src)
	for _, m := range []image.Image{photo, grey, ink, glass, solid, solid.SubImage(r.Inset(3))} {
		want := image.NewNRGBA(m.Bounds())
		draw.Draw(want, want.Rect, m, want.Rect.Min, draw.Src)
		texture, err := skin.NewTexture(skin.TextureData{Image: m})
		if err != nil || !bytes.Equal(skin.Image(texture).Pix, want.Pix) {
			t.Errorf("%T has other pixels: %v", m, err)
		}
	}
}

func TestDeformRefusesASliceOfAnotherLengthEvenInTheBindPose(t *testing.T) {
	mesh, err := skin.NewMesh(skin.MeshData{Positions: make([]geom.Vec3, 3)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "3 vertices into a slice of 1") {
			t.Errorf("the panic is %q", message)
		}
	}()
	skin.Deform(make([]geom.Vec3, 1), nil, mesh, nil)
}
