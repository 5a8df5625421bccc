package view_test

import (
	"reflect"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/misuse"
)

type changedCargo struct {
	ecs.Query
	_    ecs.ChangedEntity[Cargo]
	Seen []ecs.Entity
}

func (j *changedCargo) Update() {
	j.Seen = nil
	for c := range j.Chunks() {
		j.Seen = append(j.Seen, c.Entities()...)
	}
}

func TestAnEditStampsItsRowAlone(t *testing.T) {
	w, v := newWorld(t)
	e, job := w.SpawnN(3, Cargo{})[1], &changedCargo{}
	w.AddSystem("watch", job)
	for range 2 {
		v.Edit(e, components(v, e)[0].Type(), []int{0, 2, 1, 0}, reflect.ValueOf(float32(1.5)))
		if err := w.Update(0); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := ecs.Get[Cargo](w, e); got.Slots[1].Weight != 1.5 || len(job.Seen) != 1 || job.Seen[0] != e {
		t.Errorf("the slots are %v, and the filter passed %v", got.Slots, job.Seen)
	}
}

func TestABadEditIsRefusedAndChangesNothing(t *testing.T) {
	w, v := newWorld(t)
	e, other := w.Spawn(Cargo{List: []int{1}}, Team{}), w.Spawn()
	cargo, team, one := components(v, e)[0].Type(), components(v, e)[1].Type(), reflect.ValueOf(1)
	placeholder, hash := ecs.NewCommands(w).Spawn(), w.Hash()
	w.AddSystem("meddle", &meddler{func() { v.Edit(e, cargo, []int{0, 1}, one) }})
	for name, edit := range map[string]func(){
		"absent":      func() { v.Edit(other, cargo, []int{0, 1}, one) },
		"shared":      func() { v.Edit(e, team, []int{0, 1}, one) },
		"no path":     func() { v.Edit(e, cargo, nil, one) },
		"element":     func() { v.Edit(e, cargo, []int{1, 1}, one) },
		"field":       func() { v.Edit(e, cargo, []int{0, 99}, one) },
		"type":        func() { v.Edit(e, cargo, []int{0, 1}, reflect.ValueOf("one")) },
		"in a slice":  func() { v.Edit(e, cargo, []int{0, 3, 0}, one) },
		"a slice":     func() { v.Edit(e, cargo, []int{0, 3}, reflect.ValueOf([]int{2})) },
		"placeholder": func() { v.Edit(e, cargo, []int{0, 6}, reflect.ValueOf(placeholder)) },
		"unexported":  func() { v.Edit(e, cargo, []int{0, 7}, one) },
	} {
		if _, refused := panics(edit).(*misuse.Error); !refused {
			t.Errorf("%s: not refused", name)
		}
	}
	if panics(func() { _ = w.Update(0) }) == nil {
		t.Error("an edit inside a job was not refused")
	}
	if got, _ := ecs.Get[Cargo](w, e); w.Hash() != hash || got.secret != 0 {
		t.Error("the world has changed")
	}
}

type meddler struct{ Do func() }

func (m *meddler) Update() { m.Do() }
