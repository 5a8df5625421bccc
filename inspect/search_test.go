package inspect_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/menagerie"
)

func TestEachArchetypeOpensJustItsEntitiesAndEachOfThoseOpens(t *testing.T) {
	type (
		Grave      struct{ ecs.Cleanup }
		Box[T any] struct{ Value T }
	)
	w, _ := watched(t, inspect.Off)
	menagerie.AddSystems(w, 60)
	menagerie.Populate(w, 60)
	w.Spawn()
	w.Spawn(Health{}, ecs.Prefab{})
	w.Spawn(Health{}, ecs.Inactive{})
	w.Spawn(Box[struct{ A, B int }]{})
	w.Spawn(Box[Health]{})
	w.Destroy(w.Spawn(Grave{}))
	update(t, w, 5)
	h, _ := live(t, w)
	ask[any](t, h, "POST /api/pause", "")
	for _, a := range ask[[]inspect.Archetype](t, h, "GET /api/archetypes", "") {
		search := "-*"
		for _, name := range a.Components {
			search += " +" + strings.ReplaceAll(name, " ", "")
		}
		page := ask[struct {
			Total    int
			Entities []struct{ ID string }
		}](t, h, "GET /api/entities?q="+url.QueryEscape(search), "")
		if page.Total != a.Entities {
			t.Errorf("%s finds %d entities, want %d", search, page.Total, a.Entities)
		}
		for _, e := range page.Entities {
			ask[any](t, h, "GET /api/entities/"+e.ID, "")
		}
	}
}
