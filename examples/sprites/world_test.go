package main

import (
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

const testMotes = 20_000

// played returns a world in which the stick has been held for two seconds.
func played(t *testing.T, stick Stick) *ecs.World {
	t.Helper()
	w := newWorld(testMotes)
	t.Cleanup(w.Close)
	*ecs.Resource[Stick](w) = stick
	for range 120 {
		if err := w.Update(time.Second / 60); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func TestTheShipStopsAtTheEdge(t *testing.T) {
	if ship := ecs.Resource[Field](played(t, Stick{Y: -1})).Ship; ship.Position != (Position{200, 0}) {
		t.Errorf("the ship is at %v", ship.Position)
	}
}

func TestCollectedGoldIsScoredAndReplaced(t *testing.T) {
	w := played(t, Stick{X: 1})
	if score := ecs.Resource[Field](w).Score; score == 0 || w.Len() != testMotes {
		t.Errorf("the score is %d, with %d motes left of %d", score, w.Len(), testMotes)
	}
}

func TestNothingEntersARock(t *testing.T) {
	w := played(t, Stick{X: 0.4, Y: -0.3}) // at the first rock
	field := ecs.Resource[Field](w)
	places := ecs.NewQuery[sprites](w).Pos.AppendTo([]Position{field.Ship.Position})
	for _, rock := range field.Rocks {
		rock.Radius -= 0.01 // for rounding
		for _, place := range places {
			if rock.contains(place) {
				t.Fatalf("%v is inside the rock at %v", place, rock.Position)
			}
		}
	}
}
