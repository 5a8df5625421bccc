package weft_test

import (
	"testing"

	"github.com/weft/weft/scene"
)

// The first release wrote these files, of what sample.populate makes. They have each
// component that it could store. Every later release must open them: never write them again.
func TestTheScenesOfTheFirstReleaseOpenWhole(t *testing.T) {
	const hashAtLoad uint64 = 0x85e99571d296f7a7 // in that release
	for _, path := range []string{"testdata/release.weft", "testdata/release.json"} {
		t.Run(path, func(t *testing.T) {
			s := newSample(t)
			level := must(scene.Load(path, s.World, sampleTypes))
			if losses, hash := level.Losses(), s.Hash(); len(losses) > 0 || hash != hashAtLoad {
				t.Errorf("it has lost %q, and its hash is %#x, want %#x", losses, hash, hashAtLoad)
			}
			s.goesOn()
		})
	}
}
