// Package raster draws meshes in software, for the pictures that the weft program
// writes: one sun, a floor that takes shadows, and four samples a pixel.
package raster

import (
	"image"
	"image/color"
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// A Canvas is a picture in the making. It has two by two samples for each pixel.
type Canvas struct {
	camera        Camera
	width, height int // in samples
	samples       []sample

	body, shadow []vertex // scratch for Draw
}

type sample struct {
	color    geom.Vec3 // linear
	nearness float32   // 1/depth, or 0 where nothing is drawn
	shadowed bool      // the floor here, if it shows
}

// A vertex is a point on the canvas. One with no nearness is behind the camera.
type vertex struct{ x, y, nearness float32 }

// NewCanvas returns an empty canvas of the given size in pixels.
func NewCanvas(width, height int, camera Camera) *Canvas {
	return &Canvas{camera: camera, width: 2 * width, height: 2 * height, samples: make([]sample, 4*width*height)}
}

// Draw draws triangles of a model whose vertices are at the given places in the world. It
// shows both sides of each triangle, so that no model is invisible from the camera's side.
func (c *Canvas) Draw(model skin.Model, indices []uint32, positions, normals []geom.Vec3) {
	c.body, c.shadow = c.body[:0], c.shadow[:0]
	for _, p := range positions {
		c.body = append(c.body, c.project(p))
		c.shadow = append(c.shadow, c.project(p.AddScaled(toSun, (c.camera.floor-p.Y)/toSun.Y)))
	}
	s := newSurface(model)
	for ; len(indices) > 0; indices = indices[3:] {
		t := [3]uint32(indices)
		c.fill(c.shadow, t, func(i int, _ geom.Vec3) { c.samples[i].shadowed = true })
		c.fill(c.body, t, func(i int, weights geom.Vec3) {
			nearness := weights.X + weights.Y + weights.Z
			if nearness <= c.samples[i].nearness {
				return
			}
			weights = weights.Scale(1 / nearness)
			albedo := s.albedo(t, weights)
			if !s.covers(albedo.W, i%2, i/c.width%2) {
				return
			}
			// The winding alone cannot tell the back, since a mirrored model reverses it.
			a := positions[t[0]]
			face := positions[t[1]].Sub(a).Cross(positions[t[2]].Sub(a))
			normal := blend(normals, t, weights).Normalize()
			if s.mesh.Flat {
				normal = face.Normalize()
			}
			if (face.Dot(c.camera.eye.Sub(a)) < 0) != (face.Dot(normal) < 0) {
				normal = normal.Neg()
			}
			c.samples[i].color, c.samples[i].nearness = albedo.Vec3().Mul(light(normal)), nearness
		})
	}
}

func (c *Canvas) project(p geom.Vec3) vertex {
	p = p.Sub(c.camera.eye)
	depth := p.Dot(c.camera.forward)
	if depth < c.camera.near || !p.IsFinite() {
		return vertex{}
	}
	scale := focal * float32(c.height) / 2 / depth
	return vertex{float32(c.width)/2 + p.Dot(c.camera.right)*scale, float32(c.height)/2 - p.Dot(c.camera.up)*scale, 1 / depth}
}

// fill calls plot for each sample in a triangle. It passes the corners' weights
// times their nearness, since that is what varies linearly across the canvas.
func (c *Canvas) fill(vertices []vertex, t [3]uint32, plot func(i int, weights geom.Vec3)) {
	p, q, r := vertices[t[0]], vertices[t[1]], vertices[t[2]]
	area := edge(p, q, r.x, r.y)
	if area == 0 || min(p.nearness, q.nearness, r.nearness) == 0 {
		return
	}
	left, right := span(min(p.x, q.x, r.x), max(p.x, q.x, r.x), c.width)
	top, bottom := span(min(p.y, q.y, r.y), max(p.y, q.y, r.y), c.height)
	for row := top; row < bottom; row++ {
		for column := left; column < right; column++ {
			x, y := float32(column)+0.5, float32(row)+0.5
			w := geom.V3(edge(q, r, x, y), edge(r, p, x, y), edge(p, q, x, y)).Scale(1 / area)
			if w.X >= 0 && w.Y >= 0 && w.Z >= 0 {
				plot(row*c.width+column, w.Mul(geom.V3(p.nearness, q.nearness, r.nearness)))
			}
		}
	}
}

// edge returns twice the signed area of a, b and (x, y). Exchanging a and b negates
// it exactly, so no sample falls between two triangles.
func edge(a, b vertex, x, y float32) float32 {
	return float32((a.x-x)*(b.y-y)) - float32((a.y-y)*(b.x-x))
}

// span returns the range of the n samples whose centres lie between low and high.
func span(low, high float32, n int) (first, end int) {
	index := func(x float32) int { return int(min(max(x+0.5, 0), float32(n))) }
	return index(low - 0.001), index(high)
}

// Image returns what has been drawn, in front of the floor and the sky.
func (c *Canvas) Image() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, c.width/2, c.height/2))
	for y := range c.height / 2 {
		for x := range c.width / 2 {
			var sum geom.Vec3
			for i := range 4 {
				sum = sum.AddScaled(c.resolve(2*x+i%2, 2*y+i/2), 0.25)
			}
			img.SetRGBA(x, y, color.RGBA{R: encode(sum.X), G: encode(sum.Y), B: encode(sum.Z), A: 255})
		}
	}
	return img
}

// resolve returns the colour of one sample. The floor hides nothing.
func (c *Canvas) resolve(column, row int) geom.Vec3 {
	s, cam := &c.samples[row*c.width+column], &c.camera
	if s.nearness > 0 {
		return s.color
	}
	perSample := 2 / (focal * float32(c.height))
	ray := cam.forward.
		AddScaled(cam.right, (float32(column-c.width/2)+0.5)*perSample).
		AddScaled(cam.up, (float32(c.height/2-row)-0.5)*perSample)
	if ray.Y >= 0 {
		return haze
	}
	hit := cam.eye.AddScaled(ray, (cam.floor-cam.eye.Y)/ray.Y).Scale(1 / cam.tile)
	floor := floorColor
	if math.Mod(math.Floor(float64(hit.X))+math.Floor(float64(hit.Z)), 2) == 0 {
		floor = floor.Scale(0.92)
	}
	if s.shadowed {
		floor = floor.Scale(0.55)
	}
	return haze.Lerp(floor, min(-6*ray.Y, 1))
}
