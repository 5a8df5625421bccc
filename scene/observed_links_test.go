package scene_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// gossip notes links by the names of their ends, after its sign.
type gossip struct {
	Link  ecs.ObservedLink[Likes]
	Name  ecs.Lookup[ecs.Name]
	sign  string
	heard *[]string
}

func (o *gossip) Observe(c ecs.Chunk) {
	target, _ := o.Link.Get()
	from, _ := o.Name.Get(c.Entities()[0])
	to, _ := o.Name.Get(target)
	*o.heard = append(*o.heard, fmt.Sprint(o.sign, from, to))
}

// eavesdrop returns a function that checks what has been heard since it was last called.
func eavesdrop(t *testing.T, w *ecs.World, presenting bool) func(want ...string) {
	var heard []string
	w.AddObserver("made", ecs.OnRelate[Likes](), &gossip{sign: "+", heard: &heard}).SetPresentation(presenting)
	w.AddObserver("gone", ecs.OnUnrelate[Likes](), &gossip{sign: "-", heard: &heard}).SetPresentation(presenting)
	return func(want ...string) {
		t.Helper()
		sameList(t, "the calls", heard, want...)
		heard = nil
	}
}

// befriend spawns a, b and c, and links each pair of letters.
func befriend(w *ecs.World, pairs ...string) *ecs.World {
	named := map[byte]ecs.Entity{'a': w.Spawn(ecs.Name("a")), 'b': w.Spawn(ecs.Name("b")), 'c': w.Spawn(ecs.Name("c"))}
	for i, pair := range pairs {
		ecs.Relate(w, named[pair[0]], named[pair[1]], Likes{Weight: 1 + float32(i)})
	}
	return w
}

func TestLinkObserversHearWhatAScenesVersionsGainAndLose(t *testing.T) {
	w := newWorld(t)
	heard := eavesdrop(t, w, false)
	in := must(capture(t, befriend(newWorld(t), "ab", "ac", "bc"), types).Load(w, types))
	heard("+ab", "+ac", "+bc")
	succeed(t, in.Reload(capture(t, befriend(newWorld(t), "ca", "ac", "ab"), types)))
	heard("-bc", "+ca")
	var order []ecs.Entity
	for target := range ecs.NewRelated[Likes](w).Targets(find(t, in, "a")) {
		order = append(order, target)
	}
	equal(t, "the new order", slices.Equal(order, []ecs.Entity{find(t, in, "c"), find(t, in, "b")}), true)
	in.Unload()
	heard("-ca", "-ac", "-ab")
}

func TestOnlyPresentingLinkObserversHearOfACheckpoint(t *testing.T) {
	path, w := filepath.Join(t.TempDir(), "run.ckpt"), newWorld(t)
	simulating := eavesdrop(t, w, false)
	succeed(t, scene.SaveCheckpoint(path, befriend(w, "ab", "bc"), types))
	w.Reset(0)
	befriend(w, "ca")
	simulating("+ab", "+bc", "+ca")
	presenting := eavesdrop(t, w, true)
	succeed(t, scene.LoadCheckpoint(path, w, types))
	presenting("-ca", "+ab", "+bc")
	simulating()
}
