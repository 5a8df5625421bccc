package scene_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

func TestAnInstanceOfAnEmptiedWorldHasNothing(t *testing.T) {
	s := level(t)
	for name, empty := range map[string]func(*ecs.World, ecs.Snapshot){
		"Reset":   func(w *ecs.World, _ ecs.Snapshot) { w.Reset(1) },
		"Restore": func(w *ecs.World, before ecs.Snapshot) { w.Restore(before) },
		"Merge":   func(w *ecs.World, _ ecs.Snapshot) { must(newWorld(t).Merge(w)) },
	} {
		for again, load := range map[string]func(*scene.Instance) error{
			"Load":   func(in *scene.Instance) error { return in.Load() },
			"Reload": func(in *scene.Instance) error { return in.Reload(s) },
		} {
			t.Run(name+again, func(t *testing.T) {
				w := newWorld(t)
				before := must(w.Snapshot())
				in := must(s.Load(w, types))
				empty(w, before)
				strangers := w.SpawnN(4, Position{X: 7})
				_, found := in.Find("door")
				equal(t, "whether it finds the door", found, false)
				equal(t, "its entities and sections", len(in.Entities())+len(in.Sections()), 0)
				in.Unload()
				succeed(t, load(in))
				wantWired(t, w, in)
				in.Unload()
				equal(t, "the number of entities", w.Len(), len(strangers))
				for _, e := range strangers {
					equal(t, "a stranger's position", get[Position](t, w, e).X, 7)
				}
			})
		}
	}
}

func TestAnInstanceRestoredHalfwayRefuses(t *testing.T) {
	s, w := level(t), newWorld(t)
	empty := must(w.Snapshot())
	in := must(s.Load(w, types, scene.Sections(1)))
	halfway, staged := must(w.Snapshot()), must(in.Stage(0))
	succeed(t, in.Load(0))
	latest := must(w.Snapshot())

	w.Restore(halfway)
	w.SpawnN(3)
	must(s.Load(w, types))
	hash := w.Hash()
	_, joining := staged.Join(w)
	for _, err := range []error{
		joining, in.Load(), in.Reload(s),
		panicOf(func() { in.Unload() }), panicOf(func() { in.Entities() }), panicOf(func() { in.Find("door") }),
	} {
		wantError(t, err, "restored to a snapshot from before this instance last loaded")
	}
	equal(t, "the hash after the refusals", w.Hash(), hash)

	w.Restore(empty)
	w.Restore(latest)
	in.Unload(0)
	succeed(t, in.Load())
	wantWired(t, w, in)
}
