package schedule_test

import (
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestConstraintsMoveOnlyWhatTheyMust(t *testing.T) {
	w, d := oneWorker(t)
	a, b := d.system(w.Root(), "a"), d.system(w.Root(), "b")
	group := w.AddGroup("group")
	c, e := d.system(group, "c"), d.system(w.Root(), "e")
	d.system(group, "d")
	update(t, w)
	d.expect(t, "a b c d e")

	must(t, e.Before(b))
	update(t, w)
	d.expect(t, "a e b c d")

	must(t, e.After(group)) // b must stay behind e
	must(t, a.Before(b))
	update(t, w)
	d.expect(t, "a c d e b")

	if err := b.Before(group); err == nil || !strings.Contains(err.Error(), `"group" -> "e" -> "b" -> "group"`) {
		t.Errorf("a cycle gave %v", err)
	}
	if err := a.Before(a); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("a system before itself gave %v", err)
	}
	if err := c.Before(a); err == nil || !strings.Contains(err.Error(), "same group") {
		t.Errorf("systems of two groups gave %v", err)
	}
	update(t, w)
	d.expect(t, "a c d e b")

	e.Remove() // and its constraints with it
	must(t, b.Before(group))
	update(t, w)
	d.expect(t, "a b c d")
}

func TestCommandsTakeEffectAtSyncPoints(t *testing.T) {
	w, d := oneWorker(t)
	spawn := func(g *ecs.Group) { g.AddSystem("spawn", serialJob(func(c *ecs.Commands) { c.Spawn(A{}) })) }
	count := func(g *ecs.Group) { g.AddSystem("count", serialJob(func(q *having[A]) { d.note(q.Count()) })) }
	root := w.Root()
	spawn(root)
	count(root) // 0
	w.AddSync()
	count(root) // 1
	group := w.AddGroup("group")
	spawn(group)
	count(group) // 1
	count(root)  // 2
	spawn(root)
	w.AddSystem("alone", func(w *ecs.World) { d.note(w.Len()); w.Spawn(A{}) }) // 3
	count(root)                                                                // 4
	spawn(root)
	update(t, w)
	d.note(w.Len())
	d.expect(t, "0 1 1 2 3 4 5")
}

type hooked struct {
	diary *diary
	name  string
}

func (h *hooked) OnStart(*ecs.World) { h.diary.note("+" + h.name) }
func (h *hooked) Update()            { h.diary.note(h.name) }
func (h *hooked) OnStop(*ecs.World)  { h.diary.note("-" + h.name) }

func TestHooksFollowEveryWayOfStartingAndStopping(t *testing.T) {
	w, d := oneWorker(t)
	group := w.AddGroup("group", ecs.FixedStep(frame, 1))
	s := group.AddSystem("s", &hooked{d, "s"})
	update(t, w, frame, frame)
	d.expect(t, "+s s s")

	for _, u := range []interface {
		SetEnabled(bool)
		Enabled() bool
	}{s, group} {
		if u.SetEnabled(false); u.Enabled() {
			t.Error("still enabled")
		}
		update(t, w, frame, frame)
		u.SetEnabled(true)
		update(t, w)
		d.expect(t, "-s +s s")
	}

	s.Require(ecs.NewQuery[having[A]](w))
	update(t, w)
	d.expect(t, "-s")
	e := w.Spawn(A{})
	update(t, w)
	w.Destroy(e)
	update(t, w)
	w.Spawn(A{}, B{})
	update(t, w)
	d.expect(t, "+s s -s +s s")

	group.Remove()
	s.Remove()
	update(t, w)
	d.expect(t, "-s")
	mustPanic(t, func() { update(t, s) }, "removed")

	w.AddSystem("t", &hooked{d, "t"})
	update(t, w)
	w.AddSystem("never started", &hooked{d, "u"})
	w.Close()
	d.expect(t, "+t t -t")
}

func TestSkippedSystemSeesWhatItMissed(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		e, seen := w.Spawn(A{}), 0
		type watcher struct {
			ecs.Query
			_ ecs.Changed[A]
		}
		s := w.AddSystem("watch", serialJob(func(q *watcher) { seen += q.Count() }))
		update(t, w, frame, frame)
		last := s.LastVersion()
		s.SetEnabled(false)
		ecs.Set(w, e, A{1})
		if update(t, w, frame, frame); s.LastVersion() != last {
			t.Error("a disabled system took a version")
		}
		s.SetEnabled(true)
		if update(t, w, frame, frame); seen != 2 {
			t.Errorf("saw %d changes, want 2", seen)
		}
	})
}

func TestExclusiveJobMayChangeTheSchedule(t *testing.T) {
	w, d := oneWorker(t)
	var self, doomed *ecs.System
	self = w.AddSystem("setup", func(w *ecs.World) {
		d.note("setup")
		d.system(w.Root(), "added")
		doomed.Remove()
		self.Remove()
	})
	doomed = d.system(w.Root(), "doomed")
	d.system(w.Root(), "kept")
	before := w.ScheduleVersion()
	update(t, w, frame, frame)
	d.expect(t, "setup kept kept added")
	if w.ScheduleVersion() != before+3 {
		t.Errorf("the version went from %d to %d", before, w.ScheduleVersion())
	}
}

func TestConcurrentJobMayNot(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		var s *ecs.System
		var attempt func()
		s = w.AddSystem("meddler", do(func() { attempt() }))
		for _, attempt = range []func(){
			func() { s.SetEnabled(false) }, func() { s.Remove() }, func() { w.AddSync() },
			func() { w.AddSystem("more") }, func() { w.Spawn(A{}) }, func() { update(t, s) },
		} {
			mustPanic(t, func() { update(t, w) }, "inside a running job", "meddler", "*ecs.World field")
		}
	})
}

func TestUpdateOfItselfIsRefused(t *testing.T) {
	w := ecstest.NewWorld(t)
	group := w.AddGroup("group")
	var target updater
	s := group.AddSystem("recursive", func(*ecs.World) { update(t, target) })
	for _, target = range []updater{w, w.Root(), group, s} {
		mustPanic(t, func() { update(t, w) }, "Update", "recursive")
	}
}
