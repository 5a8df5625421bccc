package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
)

// The recorded hashes hold the kernels and the platforms to one another: this test
// also runs with purego, and as 386 and arm64.
func TestDemoHasOneHashEverywhere(t *testing.T) {
	for name, want := range map[string]string{"figure": "205367778fede6a7", "Fox.glb": "b6da2bae384d4a99"} {
		t.Run(name, func(t *testing.T) {
			args := []string{"demo", "--outfits=false", "--characters", "300", "--frames", "5"}
			if name != "figure" {
				args = append(args, sample(t, name))
			}
			for _, workers := range []string{"1", "2", "8"} {
				r := weftJSON[demoReport](t, append(args, "--workers", workers)...)
				if r.Hash != want {
					t.Errorf("%s workers: hash %s, want %s; if the arithmetic was changed on purpose, record the new one", workers, r.Hash, want)
				}
				if r.Characters != 300 || r.Bones != 300*24 || r.Kernel != geom.Kernel() || len(r.Systems) < 3 {
					t.Errorf("report %+v", r)
				}
			}
		})
	}
}

// By its last frame the crowd has swapped clothes and weapons, and dragged capes and chains.
func TestDressedDemoHasOneHashEverywhere(t *testing.T) {
	const want = "fab9631884465b33"
	for _, workers := range []string{"1", "3"} {
		if r := weftJSON[demoReport](t, "demo", "--characters", "70", "--frames", "50", "--workers", workers); r.Hash != want {
			t.Errorf("%s workers: hash %s, want %s; if the arithmetic was changed on purpose, record the new one", workers, r.Hash, want)
		}
	}
}

func TestDemoDrawsTheFigure(t *testing.T) {
	if testing.Short() {
		t.Skip("draws a full-size picture")
	}
	path := filepath.Join(t.TempDir(), "crowd.png")
	weftJSON[demoReport](t, "demo", "--characters", "1", "--frames", "1", "--png", path)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	// Skin is the one thing in the picture that is much more red than blue.
	top, bottom := pictureHeight, 0
	for y := range pictureHeight {
		for x := 0; x < pictureWidth; x += 4 {
			if r, _, b, _ := img.At(x, y).RGBA(); r > b+0x2800 {
				top, bottom = min(top, y), y
			}
		}
	}
	if top == 0 || bottom == pictureHeight-1 || bottom-top < pictureHeight/2 {
		t.Errorf("the figure spans rows %d to %d", top, bottom)
	}
}

func TestDemoTakesAModelWithNothingInIt(t *testing.T) {
	if r := weftJSON[demoReport](t, "demo", modelFile(t, new(gltf.Model)), "--frames", "2"); r.Characters != 1000 || r.Bones != 0 {
		t.Errorf("report %+v", r)
	}
}
