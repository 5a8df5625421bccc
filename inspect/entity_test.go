package inspect_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type Owner ecs.Entity

func (Owner) IsEntity() {}

type (
	serial uint64
	inner  struct{ Count int }
	Pet    struct {
		Owner Owner
		serial
		inner
	}
)

type shownField struct {
	Path, Type, Value string
	Editable          bool
}

func TestANamedEntityTypeIsShownAndEditedAsAnEntity(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	first, second := w.Spawn(), w.Spawn()
	pet := w.Spawn(Pet{Owner: Owner(first), serial: 7})
	h, stop := live(t, w, inspect.Editable())
	type detail struct {
		Components []struct{ Fields []shownField }
	}
	same(t, ask[detail](t, h, fmt.Sprint("GET /api/entities/", pet), "").Components[0].Fields, []shownField{
		{"Owner", "ecs.Entity", first.String(), true}, {"serial", "inspect_test.serial", "7", false}, {"inner.Count", "int", "0", true},
	})
	put := fmt.Sprintf("PUT /api/entities/%v/Pet", pet)
	same(t, call(h, put, `{"path": "Owner", "value": "12"}`).Code, http.StatusBadRequest)
	ask[detail](t, h, put, fmt.Sprintf(`{"path": "Owner", "value": "%v"}`, second))
	ask[detail](t, h, put, `{"path": "inner.Count", "value": "3"}`)
	stop()
	if got, _ := ecs.Get[Pet](w, pet); got != (Pet{Owner(second), 7, inner{3}}) {
		t.Errorf("the edits gave %v", got)
	}
}

func TestADefinedTypeIsFoundShownAndEdited(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	pet, err := w.Define("mod.Pet", "struct{ ecs.Enableable; Tricks int }")
	if err != nil {
		t.Fatal(err)
	}
	modded, native, other := w.Spawn(ecs.Off(pet.New().Interface()), ecs.Inactive{}), w.Spawn(Pet{}, ecs.Prefab{}), w.Spawn()
	h, stop := live(t, w, inspect.Editable())
	type row struct{ ID ecs.Entity }
	type found struct{ Entities []row }
	same(t, ask[found](t, h, "GET /api/entities?q=%2Bpet", "").Entities, []row{{modded}, {native}})
	same(t, ask[found](t, h, "GET /api/entities?q=-pet+-unheard", "").Entities, []row{{other}})
	type detail struct {
		Components []struct{ Fields []shownField }
	}
	edited := ask[detail](t, h, fmt.Sprintf("PUT /api/entities/%v/Pet", modded), `{"path": "Tricks", "value": "3"}`)
	same(t, edited.Components[1].Fields, []shownField{{"Tricks", "int", "3", true}})
	stop()
	value, _ := pet.Get(w, modded)
	same(t, value.FieldByName("Tricks").Int(), 3)
}
