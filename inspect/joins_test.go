package inspect_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type pursue struct {
	ecs.Query
	_      ecs.Changed[Velocity]
	Leader ecs.Join[Follows, struct {
		ecs.Query
		_ ecs.With[Burning]
	}] `ecs:"up"`
	ByHealth ecs.Index[Health, int8]
}

func (j *pursue) Update() { j.ByHealth.Get(int8(j.Count())) }

func TestJoinsAndIndexesAreShownAsTheyAreNow(t *testing.T) {
	w, d := watched(t, inspect.Full)
	w.AddSystem("pursue", &pursue{})
	ecs.NewIndex[Team, int](w)
	leader, followers := w.Spawn(Health{2}), w.SpawnN(3, Velocity{}, Health{1})
	ecs.Relate(w, followers[0], leader, Follows{})
	ecs.Relate(w, followers[1], followers[0], Follows{})
	update(t, w, 2)

	ecs.Add(w, leader, Burning{})
	ecs.Set(w, followers[2], Health{3})
	same(t, d.Joins(), []inspect.Join{{Field: "inspect_test.pursue.Leader", Link: "Follows", Up: true, Matches: 2}})
	same(t, d.Indexes(), []inspect.Index{
		{Key: "Health.Points", Built: true, Entities: 4, Keys: 3, Shared: 1, Readers: []string{"inspect_test.pursue"}},
		{Key: "Team.Number"},
	})
	update(t, w, 1)
	wakes := whyRan(t, d, "pursue")
	same(t, []any{len(wakes), wakes[0].Cause}, []any{1, "link or target changed"})
}
