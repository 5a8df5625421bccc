package anim_test

import (
	"testing"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// released is a scene that the first release saved: three players of random clips, one of
// them half way through a fade. The hashes are those that it gave on playing on.
const released = "testdata/released.weft"

func TestAReleasedScenePlaysOnBitForBit(t *testing.T) {
	w := newWorld(t)
	must(scene.Load(released, w, scene.Types{"anim.Player": anim.Player{}, "anim.Target": anim.Target{}, "transform.Local": transform.Local{}}))
	for frame, want := range []uint64{0x64f9b7f5b32b79fa, 0xc03b8940ef6a2c6e, 0x99e96a8992651b9d, 0x144eb9f04b39c608, 0xc50ba448b98d3909, 0xc4fe40bfc345f392} {
		if err := w.Update(400 * time.Millisecond); err != nil {
			t.Fatal(err)
		}
		if got := w.Hash(); got != want {
			t.Fatalf("frame %d: the hash is %#x, want %#x", frame, got, want)
		}
	}
}
