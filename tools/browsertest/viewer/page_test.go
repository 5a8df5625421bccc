//go:build !js

// These tests drive the page of the demo's viewer.
package viewer_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/tools/browsertest"
)

const width, height = 640, 200

// lens looks along the z axis, without perspective, at 8 by 2.5 metres.
var lens = geom.Mat4{X: geom.Vec4{X: 0.25}, Y: geom.Vec4{Y: 0.8}, Z: geom.Vec4{Z: -0.1}, W: geom.Vec4{Y: -0.8, W: 1}}

// gpuSilhouette draws the next frame with the page's own renderer, and returns a digit for
// each pixel, from the bottom row up.
func gpuSilhouette(tab *browsertest.Tab, pass string) string {
	matrix, _ := json.Marshal(lens.Array())
	return browsertest.Eval[string](tab, fmt.Sprintf(`(async () => {
		const [{Renderer}, {fetchFrame}, {Pass}] = await Promise.all(["renderer", "data", "shaders"].map(m => import("/" + m + ".js")));
		const [width, height] = [%d, %d];
		const gl = new OffscreenCanvas(width, height).getContext("webgl2", {antialias: false});
		const renderer = new Renderer(gl), pixels = new Uint8Array(4 * width * height);
		await renderer.show(await fetchFrame());
		renderer.begin({viewProjection: %s, eye: [0, 1, 10]}, [0, 0, 0, 0]);
		renderer.drawPass(Pass.%s);
		gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
		if (gl.getError()) throw new Error("WebGL reports an error");
		return pixels.filter((_, i) => i %% 4 == 3).map(alpha => alpha > 0).join("");
	})()`, width, height, matrix, pass))
}

// cpuSilhouettes returns the same for the triangles that are kept and for those that are not.
func cpuSilhouettes(w *ecs.World) (kept, removed string) {
	masks := [2][]byte{slices.Repeat([]byte("0"), width*height), slices.Repeat([]byte("0"), width*height)}
	for _, e := range ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[skin.Model]
	}](w).AppendEntities(nil) {
		model, _ := ecs.Get[skin.Model](w, e)
		visible, _ := ecs.Get[outfit.Visible](w, e)
		positions, _ := skin.Pose(w, e, nil, nil)
		for i, p := range positions {
			positions[i] = lens.MulPoint(p).Add(geom.V3(1, 1, 0)).Mul(geom.V3(width/2, height/2, 0))
		}
		left := visible.Indices(model.Mesh)
		for t := range slices.Chunk(skin.Data(model.Mesh).Indices, 3) {
			mask := masks[1]
			if len(left) > 0 && slices.Equal(t, left[:3]) {
				mask, left = masks[0], left[3:]
			}
			fill(mask, positions[t[0]], positions[t[1]], positions[t[2]])
		}
	}
	return string(masks[0]), string(masks[1])
}

func fill(mask []byte, a, b, c geom.Vec3) {
	box := geom.BoxOf(a, b, c)
	for y := max(int(box.Min.Y), 0); y <= min(int(box.Max.Y), height-1); y++ {
		for x := max(int(box.Min.X), 0); x <= min(int(box.Max.X), width-1); x++ {
			p := geom.V3(float32(x)+0.5, float32(y)+0.5, 0)
			u, v, w := a.Sub(p).Cross(b.Sub(p)).Z, b.Sub(p).Cross(c.Sub(p)).Z, c.Sub(p).Cross(a.Sub(p)).Z
			if lo, hi := min(u, v, w), max(u, v, w); lo*hi >= 0 && lo != hi {
				mask[y*width+x] = '1'
			}
		}
	}
}

// mismatch returns the share of the pixels in either silhouette that are not in both.
func mismatch(a, b string) float64 {
	var either, one float64
	for i := range a {
		if a[i] == '1' || b[i] == '1' {
			either++
		}
		if a[i] != b[i] {
			one++
		}
	}
	return one / either
}

func TestGPUSilhouetteMatchesTheCPUs(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShow(t, figure.New(), 8) // with capes, a chain, hats and weapons
	for range 40 {
		must(t, s.Step())
	}
	earlier, _ := cpuSilhouettes(s.World)
	must(t, s.Step())
	s.pause(t)
	stop := s.run(t)
	tab.Open(s.url + "/crowd.css") // any page of the origin that draws nothing itself
	gpuKept, gpuRemoved := gpuSilhouette(tab, "surface"), gpuSilhouette(tab, "removed")
	stop()

	const tolerance = 0.01 // a GPU rounds vertices to a sixteenth of a pixel or finer
	kept, removed := cpuSilhouettes(s.World)
	a, b, stale := mismatch(gpuKept, kept), mismatch(gpuRemoved, removed), mismatch(gpuKept, earlier)
	t.Logf("mismatch: %.4f kept, %.4f removed, %.4f against the frame before", a, b, stale)
	if !(a <= tolerance && b <= tolerance) {
		t.Error("the silhouettes differ")
	}
	if !(stale > 3*tolerance) {
		t.Error("the comparison cannot tell one frame from the next")
	}
}

// morphing returns the figure with two morph targets: a large head, and long feet.
func morphing() *gltf.Model {
	m := figure.New()
	body := &m.Nodes[len(m.Nodes)-1].Mesh.Primitives[0]
	var head, feet skin.MorphTarget
	for v, p := range body.Positions {
		if p.Y > 1.56 {
			head.Positions = append(head.Positions, skin.Offset{Vertex: uint32(v), By: p.Sub(geom.V3(0, 1.56, 0)).Scale(1.5)})
			head.Normals = append(head.Normals, skin.Offset{Vertex: uint32(v), By: geom.V3(0, 0.3, 0)})
		}
		if p.Y < 0.12 {
			feet.Positions = append(feet.Positions, skin.Offset{Vertex: uint32(v), By: geom.V3(p.X, 0, 2*p.Z)})
		}
	}
	body.Targets = []skin.MorphTarget{head, feet}
	return m
}

func TestTheGPUMorphsEachCharacterAsTheCPUDoes(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShow(t, morphing(), 11) // more weights than one matrix holds
	must(t, s.Step())
	s.pause(t)
	must(t, s.view.Step())
	plain, _ := cpuSilhouettes(s.World)
	for i, e := range ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[skin.Morphed]
	}](s.World).AppendEntities(nil) {
		weights := []skin.MorphWeight{{Weight: float32(i%3) / 2}, {Weight: float32(i % 2)}}
		ecs.SetBuffer(s.World, e, weights[:2-i/10]...) // the last lacks one
	}
	stop := s.run(t)
	tab.Open(s.url + "/crowd.css")
	gpu := gpuSilhouette(tab, "surface")
	tab.Open(s.url)
	tab.Wait(`counts.textContent.startsWith("11 characters")`)
	tab.Screenshot("morphed")
	stop()

	cpu, _ := cpuSilhouettes(s.World)
	if same, unmorphed := mismatch(gpu, cpu), mismatch(gpu, plain); !(same <= 0.01 && unmorphed > 0.03) {
		t.Errorf("the silhouette differs by %.4f from the CPU's, and by %.4f from that without morphs", same, unmorphed)
	}
}

func TestPageControlsTheCrowd(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShow(t, figure.New(), 3)
	stop := s.run(t)
	tab.Open(s.url)
	tab.Wait(`counts.textContent.startsWith("3 characters")`)
	s.pause(t) // as another browser would
	tab.Wait(`document.getElementById("pause").textContent == "Resume"`)

	// picture sums up what the page draws after an action. The canvas keeps it for one refresh.
	picture := func(action string) (sum struct{ Hash, Pink int }) {
		return browsertest.Eval[struct{ Hash, Pink int }](tab, `(async () => {
			`+action+`;
			dispatchEvent(new Event("resize"));
			await new Promise(requestAnimationFrame);
			await null;
			const copy = new OffscreenCanvas(320, 200).getContext("2d"), sum = {Hash: 0, Pink: 0};
			copy.drawImage(view, 0, 0, 320, 200);
			for (const p of new Uint32Array(copy.getImageData(0, 0, 320, 200).data.buffer)) {
				sum.Hash = (sum.Hash * 31 + p) % 1000003;
				const [r, g, b] = [p & 255, p >> 8 & 255, p >> 16 & 255];
				sum.Pink += r > g + 60 && b > g + 45 && r > b;
			}
			return sum;
		})()`)
	}
	tab.AwaitAnswers("frame", 3) // a change of outfits that began before the pause takes a few updates
	still := picture("")
	tab.AwaitAnswers("frame", 2)
	if again := picture(""); again != still {
		t.Errorf("paused, the picture went from %v to %v", still, again)
	}
	tab.Press("+")
	near := picture("")
	if near == still {
		t.Error("the camera has not moved")
	}
	tab.Screenshot("crowd")
	if shown := picture("removed.click()"); shown.Pink < near.Pink+200 {
		t.Errorf("%d pink pixels with the removed triangles, and %d without", shown.Pink, near.Pink)
	}
	tab.Screenshot("removed")

	// Outfits also change with time, and a slow machine lets more of it pass before the pause.
	clothes := func() ecs.Entity { return ecs.Elements[outfit.Worn](s.World, s.Characters[0])[0].Outfit }
	stop()
	before := clothes()
	stop = s.run(t)
	browsertest.Eval[bool](tab, `window.before = counts.textContent, outfits.click(), true`)
	tab.Wait(`counts.textContent != before && problem.hidden`)
	stop()
	if clothes() == before {
		t.Error("the first character has not changed its clothes")
	}
}
