package demo_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/wardrobe"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/scene"
)

var (
	resumeSeeds = flag.Int("resume.seeds", 1, "how many runs to resume, in a quick test")
	resumeTo    = flag.String("resume.to", "", "a folder for the runs' checkpoints and traces")
	resumeFrom  = flag.String("resume.from", "", "such a folder, from another platform, to use in place of runs made here")
)

var allTypes = gltf.Types().With(outfit.Types(), menagerie.Types,
	scene.Types{"demo.Walker": demo.Walker{}, "demo.Faint": demo.Faint{}, "demo.Style": demo.Style{}, "wardrobe.Panel": wardrobe.Panel{}})

// newFair returns a world with every package at work in it.
func newFair(t *testing.T, seed uint64, workers, characters int) *demo.Crowd {
	w := ecstest.NewWorld(t, ecs.Seed(seed), ecs.Workers(workers))
	c := newCrowd(t, w, demo.Options{Characters: characters, Outfits: true, Ragdolls: demo.Mixed})
	menagerie.AddSystems(w, 30)
	menagerie.Populate(w, 30)
	return c
}

// trace runs on, and returns the hashes of the world and of the skinning matrices after each frame.
func trace(t *testing.T, c *demo.Crowd) []byte {
	var lines []byte
	for range 60 {
		step(t, c, 1)
		lines = fmt.Appendf(lines, "%d %016x %016x\n", c.World.Tick(), c.World.Hash(), c.Hash())
	}
	return lines
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestACheckpointOfEveryPackageGoesOnAlike(t *testing.T) {
	for seed := range uint64(effort.Cases(*resumeSeeds)) {
		dir := slices.Max([]string{*resumeTo, *resumeFrom})
		if dir == "" {
			dir = t.TempDir()
		}
		path := filepath.Join(dir, fmt.Sprint(seed))
		if *resumeFrom == "" {
			original := newFair(t, seed, 2, 3)
			step(t, original, ecs.NewRandom(seed).IntN(300))
			check(t, scene.SaveCheckpoint(path+".ckpt", original.World, allTypes))
			check(t, os.WriteFile(path+".trace", trace(t, original), 0o600))
		}
		want, err := os.ReadFile(path + ".trace")
		check(t, err)

		// The other world has another seed and crowd, and half of the time a past of its own.
		other := newFair(t, seed+1, 1+int(seed%3), 2)
		step(t, other, int(seed%2)*40)
		check(t, scene.LoadCheckpoint(path+".ckpt", other.World, allTypes))
		if got := trace(t, other); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: the run goes on as\n%s\nwant\n%s", seed, got, want)
		}
	}
}

// Scratch memory, which depends on the workers and on a world's past, must not show in any package's state.
func TestRunsThatAgreeHaveNoDifferences(t *testing.T) {
	original, other := newFair(t, 1, 2, 3), newFair(t, 2, 1, 2)
	step(t, original, 50)
	step(t, other, 90)
	checkpoint, err := scene.CaptureCheckpoint(original.World, allTypes)
	check(t, err)
	_, err = checkpoint.Load(other.World, allTypes)
	check(t, err)
	for frame := range 40 {
		differences, err := scene.Diff(original.World, other.World, allTypes)
		check(t, err)
		for d := range differences {
			t.Fatalf("%d frames on: %v", frame, d)
		}
		step(t, original, 1)
		step(t, other, 1)
	}
}
