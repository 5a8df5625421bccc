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
	system := w.AddSystem("pursue", &pursue{})
	ecs.NewIndex[Team, int](w)
	leader, followers := w.Spawn(Health{2}), w.SpawnN(3, Velocity{}, Health{1})
	ecs.Relate(w, followers[0], leader, Follows{})
	ecs.Relate(w, followers[1], followers[0], Follows{})
	update(t, w, 2)

	ecs.Add(w, leader, Burning{})
	update(t, w, 1)
	wakes := whyRan(t, d, "pursue")
	same(t, []any{len(wakes), wakes[0].Cause}, []any{1, "link or target changed"})

	ecs.Set(w, followers[2], Health{3})
	system.SetEnabled(false) // so only the request can bring the index up to date
	h, _ := live(t, w)
	same(t, call(h, "GET /api/joins", "").Body.String(),
		`[{"field":"inspect_test.pursue.Leader","link":"Follows","up":true,"optional":false,"without":false,"matches":2}]`+"\n")
	same(t, call(h, "GET /api/indexes", "").Body.String(),
		`[{"key":"Health.Points","built":true,"entities":4,"keys":3,"shared":1,"readers":["inspect_test.pursue"]},`+
			`{"key":"Team.Number","built":false,"entities":0,"keys":0,"shared":0,"readers":[]}]`+"\n")
}
