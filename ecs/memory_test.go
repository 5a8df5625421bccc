package ecs_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/weft/weft/ecs"
)

// Each burst takes several megabytes, and then has no more use for them.
func TestMemoryComesBackAfterABurst(t *testing.T) {
	const n = 100_000
	type wide struct{ Bytes [64]byte }
	for name, prepare := range map[string]func(w *ecs.World) (burst func()){
		"entities": func(w *ecs.World) func() {
			return func() { w.Destroy(w.SpawnN(n, wide{}, Score{})...) }
		},
		"few entities of many wide archetypes": func(w *ecs.World) func() {
			type tile struct{ Bytes [4096]byte }
			return func() {
				for team := range 100 {
					w.SpawnN(10, Team{N: team}, tile{})
				}
				w.DestroyAll(ecs.NewQuery[having[tile]](w))
			}
		},
		"entities, by Reset": func(w *ecs.World) func() {
			return func() { w.SpawnN(n, wide{}); w.Reset(0) }
		},
		"entities, by Restore": func(w *ecs.World) func() {
			empty := snapshot(t, w)
			return func() { w.SpawnN(n, wide{}); w.Restore(empty) }
		},
		"entities, by Merge": func(w *ecs.World) func() {
			return func() {
				other := ecs.NewWorld(ecs.Workers(1))
				defer other.Close()
				w.SpawnN(n, wide{})
				_, err := other.Merge(w)
				must(t, err)
			}
		},
		"observed entities": func(w *ecs.World) func() {
			w.AddObserver("tag", ecs.OnSpawn(), observer(func(f *commanding, c ecs.Chunk) { f.Cmd.Destroy(c.Entities()...) }))
			w.AddObserver("idle", ecs.OnDestroy(), &able{})
			return func() { w.SpawnN(n, Tag{}) }
		},
		"links": func(w *ecs.World) func() {
			return func() {
				all := w.SpawnN(n)
				for i, e := range all {
					ecs.Relate(w, e, all[i/2], ChildOf{})
				}
				w.Destroy(all[0])
			}
		},
		"commands": func(w *ecs.World) func() {
			e, cmd := w.Spawn(), ecs.NewCommands(w)
			return func() {
				for range n {
					ecs.Add(cmd, e, wide{})
					ecs.Remove[wide](cmd, e)
				}
				must(t, cmd.Playback())
			}
		},
		"a job's events and commands": func(w *ecs.World) func() {
			e, group := w.Spawn(wide{}), w.AddGroup("manual", ecs.Manual())
			group.AddSystem("send", job(func(f *struct {
				Out ecs.Send[wide]
				Cmd ecs.Commands
			}) {
				for range n {
					f.Out.Send(wide{})
					ecs.Set(f.Cmd, e, wide{})
				}
			}), job(func(f *ecs.Receive[wide]) { same(t, len(f.All()), n) }))
			return func() { must(t, group.Update(0)) }
		},
		"a dropped snapshot": func(w *ecs.World) func() {
			w.SpawnN(n, wide{})
			return func() { w.Restore(snapshot(t, w)) }
		},
		"dropped queries": func(w *ecs.World) func() {
			out := ecs.NewSend[wide](w)
			return func() {
				ecs.NewQuery[scoreboard](w)
				ecs.NewQuery[teller[ecs.Receive[wide]]](w)
				for range 1000 {
					w.Destroy(w.SpawnN(500, Score{})...)
					for range 100 {
						out.Send(wide{})
					}
				}
				must(t, w.AddGroup("manual", ecs.Manual()).Update(0))
			}
		},
		"filters by entity": func(w *ecs.World) func() {
			board := ecs.NewQuery[scoreboard](w)
			return func() {
				all := w.SpawnN(n, Score{})
				board.Advance()
				w.Destroy(all...)
				board.Advance()
			}
		},
	} {
		for _, ticks := range []int{0, 70} {
			t.Run(fmt.Sprint(name, "/", ticks, " ticks"), func(t *testing.T) {
				w := ecs.NewWorld(ecs.Workers(1))
				defer w.Close()
				// The entity table keeps every index's generation, so it is grown beforehand.
				w.Destroy(w.SpawnN(n)...)
				burst := prepare(w)
				before := settledHeap()
				burst()
				for range ticks {
					step(t, w)
				}
				if after := settledHeap(); after > before+1<<20 {
					t.Errorf("%d KiB are still held", (after-before)>>10)
				}
				runtime.KeepAlive(burst)
			})
		}
	}
}

// Empty tables go by the tick, since that decides the order of rows.
func TestMemoryComesBackAfterABurstOfSharedValues(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	members, before := ecs.NewQuery[teams](w), settledHeap()
	for i := range 5000 {
		w.Spawn(Team{N: i})
	}
	w.DestroyAll(members)
	for range 70 {
		step(t, w)
		same(t, members.Count(), 0)
	}
	if after := settledHeap(); after > before+1<<20 {
		t.Errorf("%d KiB are still held", (after-before)>>10)
	}
	runtime.KeepAlive(members)
}

// settledHeap collects twice, since spare memory outlasts one collection.
func settledHeap() uint64 {
	runtime.GC()
	return heapInUse()
}
