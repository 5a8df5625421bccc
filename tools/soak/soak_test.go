package main

import (
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
)

func soaked(t *testing.T, workers int) *soak {
	t.Helper()
	s := newSoak(options{entities: 40, workers: workers, seed: 7}, t.TempDir())
	t.Cleanup(s.world.Close)
	for s.frames < 300 {
		if err := s.step(); err != nil {
			t.Fatalf("frame %d: %v", s.frames, err)
		}
	}
	return s
}

func TestASeedGivesOneRun(t *testing.T) {
	if one, three := soaked(t, 1).world.Hash(), soaked(t, 3).world.Hash(); one != three {
		t.Errorf("the hash is %x with one worker and %x with three", one, three)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	s := soaked(t, 1)
	r := &s.records[0]
	s.kinds[heavyKind].add(s.world, []ecs.Entity{r.entity}, 5)
	r.slots[heavyKind] = filled(5)
	if err := s.verify(); err != nil {
		t.Fatal(err)
	}
	value, _ := ecs.Get[heavy](s.world, r.entity)
	value.List[1]++
	if err := s.verify(); err == nil || !strings.Contains(err.Error(), "its heavy should be") {
		t.Errorf("verify returned %v", err)
	}
}

func TestAGhostOnDisplayIsNoticed(t *testing.T) {
	s := soaked(t, 1)
	ghost := s.world.Spawn()
	s.world.Destroy(ghost)
	s.display.polled.enter([]ecs.Entity{ghost})
	if err := s.updateAndVerify(); err == nil || !strings.Contains(err.Error(), "1 ghosts") {
		t.Errorf("verify returned %v", err)
	}
}

func TestGrowthIsNoticed(t *testing.T) {
	var flat, leaking []uint64
	for i := range uint64(100) {
		flat = append(flat, min(i, 10)<<20+i%3<<20)
		leaking = append(leaking, 4<<20+i<<17)
	}
	if err := checkFlat(flat); err != nil {
		t.Errorf("a heap that only warms up: %v", err)
	}
	if checkFlat(leaking) == nil {
		t.Error("a steady leak passed")
	}
}
