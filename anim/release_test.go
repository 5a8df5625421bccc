package anim_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// released is a scene that the first release saved: three players of random clips, one of
// them half way through a fade. The hashes are those that it gave on playing on.
const released = "testdata/released.weft"

var releasedTypes = scene.Types{"anim.Player": anim.Player{}, "anim.Target": anim.Target{}, "transform.Local": transform.Local{}}

func TestAReleasedScenePlaysOnBitForBit(t *testing.T) {
	w := newWorld(t)
	must(scene.Load(released, w, releasedTypes))
	for frame, want := range []uint64{0x64f9b7f5b32b79fa, 0xc03b8940ef6a2c6e, 0x99e96a8992651b9d, 0x144eb9f04b39c608, 0xc50ba448b98d3909, 0xc4fe40bfc345f392} {
		if err := w.Update(400 * time.Millisecond); err != nil {
			t.Fatal(err)
		}
		if got := w.Hash(); got != want {
			t.Fatalf("frame %d: the hash is %#x, want %#x", frame, got, want)
		}
	}
}

func TestAReleasedSceneIsSavedAsItWas(t *testing.T) {
	a := actor{puppet: puppet{t: t, w: newWorld(t)}}
	s := must(scene.Open(released))
	must(s.Load(a.w, releasedTypes))
	if !bytes.Equal(a.captured(releasedTypes).Bytes(), s.Bytes()) {
		t.Error("loading and saving changes the scene")
	}
}

func TestAReleasedSceneLeavesNoPoseBehind(t *testing.T) {
	a := actor{puppet: puppet{t: t, w: newWorld(t)}}
	must(scene.Load(released, a.w, releasedTypes))
	characters := ecs.NewQuery[players](a.w).AppendEntities(nil)
	posed := func() (bones int) {
		for _, e := range characters {
			for _, target := range ecs.Elements[anim.Target](a.w, e) {
				if local, _ := ecs.Get[transform.Local](a.w, target.Entity); local.TRS != target.Rest {
					bones++
				}
			}
		}
		return bones
	}
	before := posed()
	for _, e := range characters {
		ecs.Set(a.w, e, anim.Player{})
	}
	a.after(0)
	if after := posed(); before == 0 || after != 0 {
		t.Errorf("of %d posed bones, %d are not back at rest", before, after)
	}
}
