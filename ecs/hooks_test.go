package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

// able is both a job and an observer. Each type that embeds it has one slip.
type able struct{ ecs.Query }

func (*able) Update()           {}
func (*able) Observe(ecs.Chunk) {}

type (
	badStart     struct{ able }
	badStop      struct{ able }
	badBegin     struct{ able }
	badEnd       struct{ able }
	badParallel  struct{ able }
	badSave      struct{ able }
	loneSave     struct{ able }
	loneRestore  struct{ able }
	badReset     struct{ able }
	badOnRestore struct{ able }
)

func (*badStart) OnStart()                     {}
func (*badStop) OnStop(*ecs.World) error       { return nil }
func (*badBegin) BeginParallel(ecs.Chunk)      {}
func (*badEnd) EndParallel() bool              { return false }
func (*badParallel) UpdateParallel(*ecs.Chunk) {}
func (*badSave) SaveState() int                { return 0 }
func (*badSave) RestoreState(int)              {}
func (*loneSave) SaveState() any               { return nil }
func (*loneRestore) RestoreState(any)          {}
func (*badReset) ResetState(uint64)            {}
func (*badOnRestore) OnRestore(*ecs.World)     {}

// startingObserver has a hook that is right for a job.
type startingObserver struct{}

func (*startingObserver) Observe(ecs.Chunk)  {}
func (*startingObserver) OnStart(*ecs.World) {}

func TestAMisdeclaredHookOfAJobOrAnObserverIsRefused(t *testing.T) {
	w := newWorld(t)
	for want, slip := range map[string]interface{ Observe(ecs.Chunk) }{
		"OnStart(*ecs.World)":                    &badStart{},
		"OnStop(*ecs.World)":                     &badStop{},
		"BeginParallel()":                        &badBegin{},
		"EndParallel()":                          &badEnd{},
		"UpdateParallel(ecs.Chunk)":              &badParallel{},
		"SaveState() any":                        &badSave{},
		"SaveState() any, beside RestoreState":   &loneSave{},
		"RestoreState(state any), beside SaveSt": &loneRestore{},
		"ResetState()":                           &badReset{},
		"OnRestore()":                            &badOnRestore{},
	} {
		panics(t, func() { w.AddSystem("s", slip) }, "would never be called; declare it as "+want)
		panics(t, func() { w.AddObserver("o", ecs.OnSpawn(), slip) }, "would never be called; declare it as "+want)
	}
	panics(t, func() { w.AddObserver("o", ecs.OnSpawn(), &startingObserver{}) }, "an observer neither starts nor stops")
}

func snapshotWith[T any](t *testing.T) error {
	t.Helper()
	w := newWorld(t)
	ecs.Resource[T](w)
	_, err := w.Snapshot()
	return err
}

func TestAMisdeclaredHookOfAResourceIsReportedByTheCallThatNeedsIt(t *testing.T) {
	says(t, snapshotWith[badSave](t), "badSave", "SaveState would never be called")
	says(t, snapshotWith[loneRestore](t), "loneRestore", "RestoreState would never be called")
	says(t, snapshotWith[badOnRestore](t), "badOnRestore", "OnRestore would never be called")

	w := newWorld(t)
	ecs.Resource[badReset](w)
	e := w.Spawn()
	panics(t, func() { w.Reset(0) }, "badReset", "ResetState would never be called")
	same(t, w.Alive(e), true)
}

type badRemapper struct{ Key uint64 }

func (*badRemapper) RemapEntities(map[ecs.Entity]ecs.Entity) {}

func TestAMisdeclaredHookOfAComponentIsRefused(t *testing.T) {
	type holder struct{ Parts []badRemapper }
	w := newWorld(t)
	for _, value := range []any{badRemapper{}, holder{}} {
		panics(t, func() { w.Spawn(value) }, "badRemapper has a RemapEntities method that is never called")
	}
}

// cache notes how many entities the world has when it hears of a restore.
type cache struct {
	able
	world *ecs.World `ecs:"unchecked"`
	seen  []int
}

func (c *cache) OnRestore() { c.seen = append(c.seen, c.world.Len()) }

func TestOnRestoreIsCalledOnceTheWorldIsBack(t *testing.T) {
	w := newWorld(t)
	w.Spawn()
	saved := snapshot(t, w)
	caches := []*cache{ecs.Resource[cache](w), {}, {}, {}}
	for _, c := range caches {
		c.world = w
	}
	w.AddSystem("simulating", caches[1])
	w.AddSystem("presenting", caches[2]).SetPresentation(true)
	w.AddObserver("observing", ecs.OnSpawn(), caches[3])
	w.Spawn()
	w.Restore(saved)
	for _, c := range caches {
		same(t, c.seen, []int{1})
	}
}
