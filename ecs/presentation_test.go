package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

// news is what a reader of Score has been told.
type news struct{ Removed, Added, Changed []ecs.Entity }

type scoreboard struct {
	ecs.Query
	_       ecs.Added[Score]
	Removed ecs.Removed[Score]
	Changed struct {
		ecs.Query
		_ ecs.ChangedEntity[Score]
	}
	last news
}

func (s *scoreboard) Update() {
	s.last = news{sorted(s.Removed.All()...), sorted(s.AppendEntities(nil)...), sorted(s.Changed.AppendEntities(nil)...)}
}

// asPresenters runs a test with a presentation system, and again with a query outside systems.
func asPresenters(t *testing.T, test func(t *testing.T, w *ecs.World, look func() news)) {
	t.Helper()
	t.Run("system", func(t *testing.T) {
		w, board := newWorld(t), &scoreboard{}
		w.AddSystem("board", board).SetPresentation(true)
		test(t, w, func() news { step(t, w); return board.last })
	})
	t.Run("query", func(t *testing.T) {
		w := newWorld(t)
		board := ecs.NewQuery[scoreboard](w)
		test(t, w, func() news { board.Update(); board.Advance(); return board.last })
	})
}

func TestAPresenterHearsJustWhatARestoreAlters(t *testing.T) {
	asPresenters(t, func(t *testing.T, w *ecs.World, look func() news) {
		all := w.SpawnN(3, Score{})
		written, killed := all[1], all[2]
		look()
		saved := snapshot(t, w)
		born := w.Spawn(Score{})
		ecs.Set(w, written, Score{N: 1})
		w.Destroy(killed)
		look()
		later := snapshot(t, w)
		w.Restore(saved)
		same(t, look(), news{sorted(born), sorted(killed), sorted(written, killed)})
		w.Restore(later)
		same(t, look(), news{sorted(killed), sorted(born), sorted(written, born)})
		same(t, look(), news{})
	})
}

func TestAPresenterKeepsItsUnseenRemovalsOverARestore(t *testing.T) {
	asPresenters(t, func(t *testing.T, w *ecs.World, look func() news) {
		saved := snapshot(t, w)
		bullet := w.Spawn(Score{})
		look()
		w.Destroy(bullet)
		w.Restore(saved)
		same(t, look(), news{Removed: sorted(bullet)})
	})
}

func TestAPresenterTellsTwoLivesOfOneIdApart(t *testing.T) {
	asPresenters(t, func(t *testing.T, w *ecs.World, look func() news) {
		empty := snapshot(t, w)
		e := sorted(w.Spawn(Score{}))
		look()
		for _, undo := range []func(){func() { w.Restore(empty) }, func() { w.Reset(0) }} {
			undo()
			same(t, w.Spawn(Score{}), e[0])
			same(t, look(), news{e, e, e})
		}
	})
}

func TestAFilterByEntityPassesARowThatMatchesLate(t *testing.T) {
	asPresenters(t, func(t *testing.T, w *ecs.World, look func() news) {
		e := sorted(w.Spawn(Score{}, ecs.Inactive{}))
		same(t, look(), news{})
		ecs.SetActive(w, true, e...)
		same(t, look(), news{Added: e, Changed: e})
		ecs.SetActive(w, false, e...)
		ecs.Set(w, e[0], Score{N: 1})
		same(t, look(), news{})
		ecs.SetActive(w, true, e...)
		same(t, look(), news{Changed: e})
		ecs.Add(w, e[0], Tag{})
		same(t, look(), news{})
	})
}

func TestReplacingATrackedComponentIsALossAndAGain(t *testing.T) {
	replace := ecs.Change{Remove: []any{Score{}}, Add: []any{Score{N: 1}}}
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e, board, scored := sorted(w.Spawn(Score{})), ecs.NewQuery[scoreboard](w), ecs.NewQuery[having[Score]](w)
		for _, call := range []func(){
			func() { ecs.Remove[Score](to, e[0]); ecs.Add(to, e[0], Score{}) },
			func() { ecs.Apply(to, replace, e...) },
			func() { ecs.ApplyAll(to, replace, scored) },
		} {
			board.Advance()
			call()
			flush()
			board.Update()
			same(t, board.last, news{e, e, e})
		}
	})
}

func TestMergeAndImportTellBothWorlds(t *testing.T) {
	for _, whole := range []bool{true, false} {
		src, dst := newWorld(t), newWorld(t)
		left, arrived := &scoreboard{}, &scoreboard{}
		src.AddSystem("board", left)
		dst.AddSystem("board", arrived)
		_, removed := ears[Score](src, false)
		added, _ := ears[Score](dst, false)
		all := src.SpawnN(3, Score{N: 1})
		dst.SpawnN(5)
		step(t, src)
		step(t, dst)
		src.Destroy(all[0]) // as yet unseen
		move := func() (func(ecs.Entity) ecs.Entity, error) { return dst.Import(src, all[1:]...) }
		if whole {
			move = func() (func(ecs.Entity) ecs.Entity, error) { return dst.Merge(src) }
		}
		remap, err := move()
		must(t, err)
		step(t, src)
		step(t, dst)
		moved := sorted(remap(all[1]), remap(all[2]))
		same(t, left.last, news{Removed: all})
		same(t, arrived.last, news{Added: moved, Changed: moved})
		same(t, []int{len(removed.heard), len(added.heard)}, []int{3, 2})
	}
}
