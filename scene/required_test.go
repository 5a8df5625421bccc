package scene_test

import (
	"path/filepath"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type (
	OldLantern struct{ N int32 }
	Lantern    struct{ N int32 }
	Oil        struct{ Left []int32 }
	Flame      struct{ ecs.Enableable }
	Maker      struct {
		ecs.Shared
		N int32
	}
	Lighthouse struct{}
	Lens       struct{ Glass [1 << 16]byte }
)

func (Lantern) RequiredComponents() []any {
	return []any{Oil{[]int32{7}}, ecs.Off(Flame{}), Maker{N: 2}}
}
func (Lighthouse) RequiredComponents() []any { return []any{Lens{}} }

var lanternTypes = scene.Types{"Lantern": Lantern{}, "Oil": Oil{}, "Flame": Flame{}, "Maker": Maker{}}

// oldLanterns returns a scene from before lanterns required anything.
func oldLanterns(t *testing.T, entities ...[]any) *scene.Scene {
	t.Helper()
	w := newWorld(t)
	for _, components := range entities {
		w.Spawn(components...)
	}
	return capture(t, w, scene.Types{"Lantern": OldLantern{}, "Oil": Oil{}, "Flame": Flame{}})
}

func TestLoadingSuppliesWhatIsRequired(t *testing.T) {
	s := oldLanterns(t, []any{ecs.Name("a"), OldLantern{}}, []any{ecs.Name("b"), OldLantern{}}, []any{ecs.Name("full"), OldLantern{}, Oil{[]int32{9}}, Flame{}})
	w := newWorld(t)
	in := must(s.Load(w, lanternTypes))
	a, b, full := find(t, in, "a"), find(t, in, "b"), find(t, in, "full")
	ecs.Modify(w, a, 0, func(o *Oil, _ int) { o.Left[0]-- })
	equal(t, "the oil", [3]int32{get[Oil](t, w, a).Left[0], get[Oil](t, w, b).Left[0], get[Oil](t, w, full).Left[0]}, [3]int32{6, 7, 9})
	equal(t, "the flames", [3]bool{ecs.Has[Flame](w, a), ecs.IsEnabled[Flame](w, a), ecs.IsEnabled[Flame](w, full)}, [3]bool{true, false, true})
	equal(t, "the maker", get[Maker](t, w, full).N, 2)

	// An entity keeps what neither version gives it. What only the old one gave goes back to the default.
	ecs.Set(w, a, Maker{N: 5})
	next := oldLanterns(t, []any{ecs.Name("a"), OldLantern{1}}, []any{ecs.Name("new"), OldLantern{}}, []any{ecs.Name("full"), OldLantern{}})
	equal(t, "reloading", in.Reload(next), nil)
	equal(t, "the oil", [3]int32{get[Oil](t, w, a).Left[0], get[Oil](t, w, find(t, in, "new")).Left[0], get[Oil](t, w, full).Left[0]}, [3]int32{6, 7, 7})
	equal(t, "the flame", ecs.IsEnabled[Flame](w, full), false)
	equal(t, "the maker", get[Maker](t, w, a).N, 5)
}

func TestACheckpointSuppliesNothing(t *testing.T) {
	w, later, path := newWorld(t), newWorld(t), filepath.Join(t.TempDir(), "run")
	e := w.Spawn(Lantern{})
	ecs.Remove[Oil](w, e)
	equal(t, "saving", scene.SaveCheckpoint(path, w, lanternTypes), nil)
	equal(t, "loading", scene.LoadCheckpoint(path, later, lanternTypes), nil)
	equal(t, "having oil", ecs.Has[Oil](later, e), false)
	equal(t, "the hash", later.Hash(), w.Hash())
}

func TestDefaultsCountAgainstTheMemoryLimit(t *testing.T) {
	type Tower struct{}
	w := newWorld(t)
	w.SpawnN(1000, Tower{})
	_, err := capture(t, w, scene.Types{"Tower": Tower{}}).Load(w, scene.Types{"Tower": Lighthouse{}}, scene.MaxMemory(1<<20))
	wantError(t, err, "MaxMemory")
}
