//go:build !js

package inspector_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

type flock struct {
	ecs.Query
	Near     ecs.Neighbours[Position]
	ByHealth ecs.Index[Health, int8]
	Leader   ecs.Join[Follows, struct{ ecs.Query }]
}

func (f *flock) Update() {
	f.ByHealth.Get(5)
	for range f.Near.Within(Position{}, 1) {
		break
	}
}

func TestIndexesAndJoinsAreListed(t *testing.T) {
	w := town(t)
	w.AddSystem("flock", &flock{Near: ecs.Neighbours[Position]{Cell: 2.5}})
	h, _ := live(t, w)
	v := open(t, h, "indexes")
	v.sees("tr", "flock.NearPosition22.5", "flock.LeaderFollowsnone2", "Health.Pointsinspector_test.flock110")
	v.Screenshot("indexes")
}
