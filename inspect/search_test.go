package inspect_test

import (
	"image"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/menagerie"
)

// Point has the name of a type in package image.
type Point struct{ X int }

func TestEachArchetypeOpensJustItsEntitiesAndEachOfThoseOpens(t *testing.T) {
	type (
		Grave      struct{ ecs.Cleanup }
		health     struct{ Points int }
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
	w.Spawn(Box[map[string]func(int, int)]{})
	w.Spawn(health{})
	w.Spawn(Point{})
	w.Spawn(image.Point{})
	w.Spawn(Point{}, image.Point{})
	w.Destroy(w.Spawn(Grave{}))
	update(t, w, 5)
	h, _ := live(t, w)
	ask[any](t, h, "POST /api/pause", "")
	for _, a := range ask[[]struct {
		Labels   []string
		Entities int
	}](t, h, "GET /api/archetypes", "") {
		search := "-*"
		for _, name := range a.Labels {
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

func TestNamesakesAreFoundAndEditedByTheirLabels(t *testing.T) {
	type Likes struct{ ecs.Relation }
	w, _ := watched(t, inspect.Off)
	both := w.Spawn(Point{}, image.Point{}, Health{})
	w.SpawnN(2, Point{})
	ecs.Relate(w, both, w.SpawnN(4, image.Point{})[0], Likes{})
	h, stop := live(t, w, inspect.Editable())
	type found struct {
		Total int
		Hints []string
	}
	for search, want := range map[string]found{
		"+Point":                      {7, []string{`"Point" stands for inspect_test.Point and image.Point.`}},
		"+image.Point":                {5, nil},
		"+IMAGE.point +image.Point":   {5, nil},
		"+inspect_test.Point":         {3, nil},
		"+inspect_test.Point -health": {2, nil},
		"-image.Point":                {2, nil},
		"+image.Pont":                 {0, []string{`No component is named "image.Pont". Did you mean image.Point?`}},
		"-Likes":                      {7, []string{`"Likes" is a relation, and a search goes by components alone.`}},
	} {
		same(t, ask[found](t, h, "GET /api/entities?q="+url.QueryEscape(search), ""), want)
	}
	const edit = `{"path": "X", "value": "3"}`
	same(t, call(h, "PUT /api/entities/0:1/Point", edit).Code, http.StatusNotFound)
	type named struct{ Name, Label string }
	entity := ask[struct{ Components []named }](t, h, "PUT /api/entities/0:1/image.Point", edit)
	same(t, entity.Components, []named{{"Health", "Health"}, {"Point", "inspect_test.Point"}, {"Point", "image.Point"}})
	stop()
	edited, _ := ecs.Get[image.Point](w, both)
	same(t, edited, image.Pt(3, 0))
}
