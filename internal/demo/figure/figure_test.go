package figure_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
)

func TestFigureHasTheSameBitsEverywhere(t *testing.T) {
	var file bytes.Buffer
	if err := gltf.WriteGLB(&file, figure.New()); err != nil {
		t.Fatal(err)
	}
	if got, want := xxh3.Hash(file.Bytes()), uint64(0x92a3e4f26b92ba4a); got != want {
		t.Errorf("hash %#x, want %#x; if the figure was changed on purpose, record the new one", got, want)
	}
}

func TestBodyIsClosedAndFacesOutwards(t *testing.T) {
	body := figure.New().Nodes[figure.Bones].Mesh.Primitives[0]
	edges := map[[2]geom.Vec3]int{}
	var litres float32
	for tri := range slices.Chunk(body.Indices, 3) {
		a, b, c := body.Positions[tri[0]], body.Positions[tri[1]], body.Positions[tri[2]]
		for _, e := range [][2]geom.Vec3{{a, b}, {b, c}, {c, a}} {
			edges[e]++
		}
		litres += a.Dot(b.Cross(c)) * 1000 / 6
	}
	for e, n := range edges {
		if back := edges[[2]geom.Vec3{e[1], e[0]}]; n != 1 || back != 1 {
			t.Fatalf("edge %v is used %d times one way and %d the other", e, n, back)
		}
	}
	if n := len(body.Indices) / 3; litres < 55 || litres > 90 || n < 4500 || n > 5500 {
		t.Errorf("%d triangles hold %v litres", n, litres)
	}
}

func TestAFootStaysPutWhileItBearsWeight(t *testing.T) {
	for _, c := range []struct {
		gait     anim.ClipData
		speed    float32
		from, to int // percent of the cycle
	}{{figure.New().Animations[0], figure.Speed, 10, 50}, {figure.Run(), figure.RunSpeed, 10, 27}, {figure.Idle(), 0, 0, 100}} {
		m := figure.New()
		clip, err := anim.NewClip(c.gait)
		if err != nil {
			t.Fatal(err)
		}
		pose := make([]geom.TRS, figure.Bones)
		for b := range pose {
			pose[b] = m.Nodes[b].Local
		}
		track := geom.EmptyBox()
		for percent := c.from; percent <= c.to; percent++ {
			now := clip.Get().Duration * float32(percent) / 100
			anim.Sample(pose, clip, now, nil)
			for b := range pose {
				m.Nodes[b].Local = pose[b]
			}
			track = track.Extend(m.RestPose()[figure.LeftToes].Translation().Add(geom.V3(0, 0, c.speed*now)))
		}
		if size := track.Size(); size.Y > 0.01 || size.Len() > 0.04 {
			t.Errorf("%s: the ball of the foot wanders by %v", c.gait.Name, size)
		}
	}
}
