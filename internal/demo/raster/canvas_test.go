package raster_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/raster"
	"github.com/weft/weft/skin"
)

const side = 64

var red, green, white = geom.Vec4{X: 1, W: 1}, geom.Vec4{Y: 1, W: 1}, geom.V3(1, 1, 1).Vec4(1)

// A wall is an upright square that faces +z.
type wall struct {
	z, size  float32
	material skin.MaterialData
	texture  image.Image
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func draw(walls ...wall) *image.RGBA {
	size := walls[0].size
	canvas := raster.NewCanvas(side, side, raster.Frame(geom.BoxOf(geom.V3(-size, -size, 0), geom.V3(size, size, 0)), 2*size, 1))
	for _, w := range walls {
		model := skin.Model{Material: must(skin.NewMaterial(w.material))}
		model.Mesh = must(skin.NewMesh(skin.MeshData{
			Positions: []geom.Vec3{geom.V3(-size, -size, w.z), geom.V3(size, -size, w.z), geom.V3(size, size, w.z), geom.V3(-size, size, w.z)},
			UVs:       []geom.Vec2{{Y: 1}, {X: 1, Y: 1}, {X: 1}, {}},
			Indices:   []uint32{0, 1, 2, 0, 2, 3},
		}))
		if w.texture != nil {
			model.Texture = must(skin.NewTexture(skin.TextureData{Image: w.texture, Nearest: true}))
		}
		mesh := skin.Data(model.Mesh)
		canvas.Draw(model, mesh.Indices, mesh.Positions, mesh.Normals)
	}
	return canvas.Image()
}

func isRed(c color.RGBA) bool   { return c.R > 100 && c.G == 0 }
func isGreen(c color.RGBA) bool { return c.G > 100 && c.R == 0 }

func TestTheNearerSurfaceShowsInAnyOrder(t *testing.T) {
	near, far := wall{z: 0.1, size: 1, material: skin.MaterialData{BaseColor: red}}, wall{size: 1, material: skin.MaterialData{BaseColor: green}}
	for _, img := range []*image.RGBA{draw(near, far), draw(far, near)} {
		if c := img.RGBAAt(side/2, side/2); !isRed(c) {
			t.Errorf("the middle is %v", c)
		}
	}
	near.material = skin.MaterialData{BaseColor: geom.Vec4{X: 1, W: 0.4}, Alpha: skin.Mask, AlphaCutoff: 0.5}
	if c := draw(near, far).RGBAAt(side/2, side/2); !isGreen(c) {
		t.Errorf("through a masked surface, the middle is %v", c)
	}
}

func TestTexturesAreTheRightWayUp(t *testing.T) {
	texture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	texture.Set(0, 0, color.NRGBA{R: 255, A: 255})
	texture.Set(1, 1, color.NRGBA{G: 255, A: 255})
	img := draw(wall{size: 1, material: skin.MaterialData{BaseColor: white}, texture: texture})
	if topLeft, bottomRight := img.RGBAAt(22, 20), img.RGBAAt(42, 44); !isRed(topLeft) || !isGreen(bottomRight) {
		t.Errorf("top left is %v and bottom right %v", topLeft, bottomRight)
	}
}

func TestCameraFitsAModelOfAnySize(t *testing.T) {
	for _, size := range []float32{1e-4, 1, 1e5} {
		img := draw(wall{size: size, material: skin.MaterialData{BaseColor: red}})
		var covered image.Rectangle
		for i := range side * side {
			if x, y := i%side, i/side; isRed(img.RGBAAt(x, y)) {
				covered = covered.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if !covered.In(img.Rect.Inset(1)) || covered.Dy() < side*2/3 {
			t.Errorf("size %v covers %v", size, covered)
		}
	}
}

func TestAFlatMeshIsLitByItsTriangles(t *testing.T) {
	lit := func(normal geom.Vec3, flat bool) color.RGBA {
		data := skin.MeshData{
			Positions: []geom.Vec3{{X: -1, Y: -1}, {X: 1, Y: -1}, {Y: 1}},
			Normals:   []geom.Vec3{normal, normal, normal},
			Indices:   []uint32{0, 1, 2},
			Flat:      flat,
		}
		canvas := raster.NewCanvas(side, side, raster.Frame(geom.BoxOf(data.Positions...), 2, 1))
		canvas.Draw(skin.Model{Mesh: must(skin.NewMesh(data))}, data.Indices, data.Positions, data.Normals)
		return canvas.Image().RGBAAt(side/2, side/2)
	}
	leaning := geom.V3(0.8, 0, 0.6)
	if want, smooth, flat := lit(geom.V3(0, 0, 1), false), lit(leaning, false), lit(leaning, true); flat != want || smooth == want {
		t.Errorf("flat is %v and smooth is %v; only the first should be %v", flat, smooth, want)
	}
}
