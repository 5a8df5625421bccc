package scene_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type (
	Route struct {
		ecs.Element `ecs:"inline=128"`
		At          [3]float32
	}
	Scratch struct {
		Pad [1 << 14]byte `scene:"-"`
	}
	Scratches struct {
		List []Scratch
		Map  map[uint8]Scratch
	}
	Wire struct {
		ecs.Relation
		Scratch
	}
)

var roomyTypes = scene.Types{"Route": Route{}, "Scratch": Scratch{}, "Scratches": Scratches{}, "Wire": Wire{}}

func TestWhatSavesAlsoLoads(t *testing.T) {
	longNames := scene.Types{strings.Repeat("t", 255): Tag{}, strings.Repeat("b", 255): Bounds{}}
	for name, fill := range map[string]func(*ecs.World){
		"inline buffers":  func(w *ecs.World) { w.SpawnN(50_000, []Route{}) },
		"fields left out": func(w *ecs.World) { w.SpawnN(2000, Scratch{}) },
		"lists and maps":  func(w *ecs.World) { w.Spawn(Scratches{make([]Scratch, 2000), map[uint8]Scratch{1: {}}}) },
		"long JSON":       func(w *ecs.World) { w.SpawnN(70_000, Tag{}, Bounds{}) },
		"links": func(w *ecs.World) {
			entities := w.SpawnN(1500)
			for _, e := range entities {
				ecs.Relate(w, e, entities[0], Wire{})
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			saved, types := newWorld(t), roomyTypes.With(longNames)
			fill(saved)
			s := capture(t, saved, types)
			for _, data := range [][]byte{s.Bytes(), must(s.JSON())} {
				w := newWorld(t)
				must(must(scene.Parse(data)).Load(w, types))
				equal(t, "the number of entities", w.Len(), saved.Len())
			}
			_, err := s.Stage(types, scene.MaxMemory(1<<20))
			wantError(t, err, "allow more with MaxMemory")
		})
	}
}

func TestASmallFileCannotClaimManyRoomyValues(t *testing.T) {
	for _, entities := range []string{
		strings.Repeat(`{"components": {"Scratch": {}}}, `, 100_000) + "{}",
		`{"components": {"Scratches": {"List": [` + strings.Repeat("{},", 100_000) + `{}]}}}`,
	} {
		s := must(scene.Parse(fmt.Appendf(nil, `{"weft": 1, "entities": [%s], "types": {
			"Scratch": {"shape": "{}"}, "Scratches": {"shape": "{List []{}, Map []{Key uint8}}"}}}`, entities)))
		used := allocated(func() {
			_, err := s.Stage(roomyTypes)
			wantError(t, err, "more memory than its size warrants")
		})
		if used > 10<<20 {
			t.Errorf("the refusal came after %d bytes were allocated", used)
		}
	}
}

// The entities share one list, so loading would take a gigabyte that the test does not.
func TestASceneThatNeedsMoreIsPadded(t *testing.T) {
	const lists, each = 256, 256
	w, list := newWorld(t), make([]Scratch, each)
	for range lists {
		w.Spawn(Scratches{List: list})
	}
	s := capture(t, w, roomyTypes)
	for _, data := range [][]byte{s.Bytes(), must(s.JSON())} {
		if allowed := 528<<20 + 512*int64(len(data)); allowed < lists*each<<14 {
			t.Errorf("a file of %d bytes is allowed only %d", len(data), allowed)
		}
	}
}

func heapInUse() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestLoadingAgainAndAgainKeepsNoMemory(t *testing.T) {
	for rows, rounds := range map[int]int{1000: 500, 50_000: 30} {
		saved := newWorld(t)
		saved.SpawnN(rows, Position{}, Score{})
		s := capture(t, saved, types)
		for name, drop := range map[string]func(*ecs.World, *scene.Instance, ecs.Snapshot){
			"Reset":   func(w *ecs.World, _ *scene.Instance, _ ecs.Snapshot) { w.Reset(1) },
			"Restore": func(w *ecs.World, _ *scene.Instance, empty ecs.Snapshot) { w.Restore(empty) },
			"Unload":  func(_ *ecs.World, in *scene.Instance, _ ecs.Snapshot) { in.Unload() },
		} {
			w := newWorld(t)
			empty, before := must(w.Snapshot()), heapInUse()
			for range rounds {
				drop(w, must(s.Load(w, types)), empty)
			}
			if grown := heapInUse() - before; grown > 4<<20 {
				t.Errorf("%d loads of %d entities, each undone by %s, leave %d bytes", rounds, rows, name, grown)
			}
		}
	}
}

func TestManySmallLoadsTakeNoMoreThanTheirEntities(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	saved.SpawnN(70, Position{}, Score{})
	s, before := capture(t, saved, types), heapInUse()
	for range 2000 {
		must(s.Load(w, types))
	}
	const rowBytes = 8 + 8 + 8 + 16 + 8 // the handle, the components, the ticks and the slot
	if grown := heapInUse() - before; grown > int64(2*rowBytes*w.Len()) {
		t.Errorf("%d entities take %d bytes", w.Len(), grown)
	}
}
