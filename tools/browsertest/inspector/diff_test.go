//go:build !js

package inspector_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

type Sprite struct{ Image *int }

func TestDiffBetweenTwoMoments(t *testing.T) {
	w, chores := town(t), make(chan func(*ecs.World), 1)
	victim := w.Spawn(ecs.Name("victim"), Health{})
	w.AddSystem("chores", func(w *ecs.World) {
		for range len(chores) {
			(<-chores)(w)
		}
	})
	h, _ := live(t, w, inspect.Editable())
	v := open(t, h, "diff")
	v.click("[data-post=pause]")
	v.sees(".state", "paused")
	v.click("[data-post=mark]")
	v.click("[data-post=compare]")
	v.sees("#diff", "Nothing differs")

	chores <- func(w *ecs.World) {
		ecs.Set(w, ecs.Entity(1), Health{9})
		w.Spawn(ecs.Name("newcomer"), Sprite{new(1)})
		w.Destroy(victim)
	}
	v.step()
	v.click("[data-post=compare]")
	v.sees("#range", "1–100 of 2,0")
	v.sees("tr", "0:1 "+markup+"inspector_test.HealthPoints59", "1:1 scout 0inspector_test.PositionX")
	v.Screenshot("diff")
	v.Press(kb.ArrowRight)
	v.sees("#range", "101–200 of")
	v.Press("/+Helth")
	v.sees(".note", "Did you mean Health?")
	v.Press(kb.Escape + "/-Position")
	v.sees("tr", "victimdestroyed", "newcomerspawned")

	v.click("[data-post=mark]")
	v.sees("#refusal", "cannot be marked", "Sprite.Image")
	v.Screenshot("unmarkable")
	v.click("[data-post=unmark]")
	v.sees("#diff", "No moment is marked")
}

func TestADiffAcrossAResetWarnsOfItsIds(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	w.Spawn(Health{1})
	h, stop := live(t, w)
	v := open(t, h, "diff")
	v.click("[data-post=mark]")
	v.sees("#diff", "Marked at tick")
	stop()
	w.Reset(0)
	w.Spawn(Health{2})
	live(t, w) // the first handler shares its gate
	v.click("[data-post=compare]")
	v.sees(".note", "reset or restored")
	v.Screenshot("rewound")
}
