package demo_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
)

// A running crowd has the components that systems add by themselves, which are the easiest to leave out of a package's Types.
func TestTheTypesOfOurPackagesCoverARunningCrowd(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w := ecstest.NewWorld(t)
	prefab, err := gltf.Bake(w, figure.New())
	must(err)
	crowd, err := demo.NewCrowd(w, prefab, demo.Options{Characters: 2, Ragdolls: demo.Mixed})
	must(err)
	for range 3 {
		must(crowd.Step())
	}
	types := gltf.Types().With(physics.Types(), scene.Types{"demo.Walker": demo.Walker{}, "demo.Faint": demo.Faint{}})
	s, dangling, err := scene.Capture(w, types)
	must(err)
	loaded := ecstest.NewWorld(t, ecs.Workers(1))
	_, err = s.Load(loaded, types)
	if must(err); loaded.Len() != w.Len() || len(dangling) > 0 {
		t.Errorf("%d of %d entities came back, and %v dangle", loaded.Len(), w.Len(), dangling)
	}
}
