package raster

import (
	"image"
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// Colours are linear RGB.
var (
	toSun      = geom.V3(-0.25, 0.85, 0.6).Normalize()
	sunlight   = geom.V3(0.80, 0.76, 0.68)
	skylight   = geom.V3(0.42, 0.45, 0.52)
	bounce     = geom.V3(0.22, 0.21, 0.20)
	floorColor = geom.V3(0.40, 0.43, 0.42)
	haze       = geom.V3(0.62, 0.70, 0.80)
)

func light(normal geom.Vec3) geom.Vec3 {
	return bounce.Lerp(skylight, (normal.Y+1)/2).AddScaled(sunlight, max(normal.Dot(toSun), 0))
}

// A surface is what gives a model's triangles their colour.
type surface struct {
	mesh     skin.MeshData
	material skin.Material
	texture  *skin.Texture
	image    *image.NRGBA
}

func newSurface(m skin.Model) *surface {
	s := &surface{mesh: skin.Data(m.Mesh), texture: m.Texture.Get(), image: skin.Image(m.Texture)}
	s.material.BaseColor = geom.V3(1, 1, 1).Vec4(1)
	if !m.Material.IsZero() {
		s.material = *m.Material.Get()
	}
	return s
}

// albedo returns the colour and alpha at a point of a triangle.
func (s *surface) albedo(t [3]uint32, weights geom.Vec3) geom.Vec4 {
	c := s.material.BaseColor
	if len(s.mesh.Colors) > 0 {
		c = product(c, blend(s.mesh.Colors, t, weights))
	}
	if s.texture != nil && len(s.mesh.UVs) > 0 {
		c = product(c, s.sample(blend(s.mesh.UVs, t, weights)))
	}
	return c
}

// covers reports whether a surface shows in one of a pixel's samples. A blended one
// shows in a share of them, which needs no sorting.
func (s *surface) covers(alpha float32, x, y int) bool {
	switch s.material.Alpha {
	case skin.Mask:
		return alpha >= s.material.AlphaCutoff
	case skin.Blend:
		return alpha > [2][2]float32{{0.125, 0.625}, {0.875, 0.375}}[x][y]
	}
	return true
}

func (s *surface) sample(uv geom.Vec2) geom.Vec4 {
	x, y := float64(uv.X)*float64(s.texture.Width), float64(uv.Y)*float64(s.texture.Height)
	if s.texture.Nearest {
		return s.texel(x, y)
	}
	x, y = x-0.5, y-0.5
	across, down := float32(x-math.Floor(x)), float32(y-math.Floor(y))
	return s.texel(x, y).Lerp(s.texel(x+1, y), across).Lerp(s.texel(x, y+1).Lerp(s.texel(x+1, y+1), across), down)
}

func (s *surface) texel(x, y float64) geom.Vec4 {
	c := s.image.NRGBAAt(wrap(x, s.texture.Width, s.texture.WrapU), wrap(y, s.texture.Height, s.texture.WrapV))
	return geom.V3(linear[c.R], linear[c.G], linear[c.B]).Vec4(float32(c.A) / 255)
}

func wrap(x float64, size uint32, mode skin.Wrap) int {
	n := float64(size)
	x = math.Floor(x)
	switch mode {
	case skin.Repeat:
		x -= n * math.Floor(x/n)
	case skin.MirroredRepeat:
		x -= 2 * n * math.Floor(x/(2*n))
		x = min(x, 2*n-1-x)
	}
	return int(min(max(x, 0), n-1))
}

func blend[V interface {
	Add(V) V
	Scale(float32) V
}](values []V, t [3]uint32, w geom.Vec3) V {
	return values[t[0]].Scale(w.X).Add(values[t[1]].Scale(w.Y)).Add(values[t[2]].Scale(w.Z))
}

func product(a, b geom.Vec4) geom.Vec4 { return a.Vec3().Mul(b.Vec3()).Vec4(a.W * b.W) }

// linear decodes sRGB.
var linear = func() (table [256]float32) {
	for i := range table {
		c := float64(i) / 255
		table[i] = float32(c / 12.92)
		if c > 0.04045 {
			table[i] = float32(math.Pow((c+0.055)/1.055, 2.4))
		}
	}
	return table
}()

// encode returns the sRGB code whose linear value is nearest to c.
func encode(c float32) (code uint8) {
	for step := uint8(128); step > 0; step /= 2 {
		if next := code + step; 2*c >= linear[next-1]+linear[next] {
			code = next
		}
	}
	return code
}
