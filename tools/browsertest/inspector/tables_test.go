//go:build !js

package inspector_test

import (
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/tools/browsertest"
)

type breed struct {
	Cmd    ecs.Commands
	wanted func() int32
}

func (b *breed) Update() {
	for range b.wanted() {
		b.Cmd.Spawn(Health{})
	}
}

func TestTablesSortAndHoldStillUnderThePointer(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	w.SpawnN(1200, Position{})
	w.SpawnN(30, Health{})
	w.SpawnN(200, Velocity{})
	var wanted atomic.Int32
	w.AddSystem("breed", &breed{wanted: func() int32 { return wanted.Swap(0) }})
	h, _ := live(t, w)
	v := open(t, h, "archetypes")
	counts := func(want string) {
		t.Helper()
		v.Wait(`[...document.querySelectorAll("td:nth-child(2)")].map(td => td.textContent).join(" ") === "` + want + `"`)
	}
	v.click("th:nth-child(2) button")
	v.click("th[aria-sort=descending] button")
	counts("30 200 1,200")
	v.Screenshot("sorted")

	v.pointAt("tbody")
	wanted.Store(300)
	counts("330 200 1,200")
	v.pointAt("header")
	counts("200 330 1,200")
}

func TestARowThatGoesLeavesItsPlaceUnderThePointer(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	first := w.SpawnN(3, Health{})[0]
	var doomed atomic.Bool
	w.AddSystem("reap", func(w *ecs.World) {
		if doomed.Swap(false) {
			w.Destroy(first)
		}
	})
	h, _ := live(t, w)
	v := open(t, h, "entities")
	v.pointAt("tbody")
	doomed.Store(true)
	v.sees("#range", "of 2")
	v.Wait(`[...document.querySelectorAll("tbody tr")].map(tr => tr.cells[0].textContent + tr.className).join() === "0:1gone,1:1,2:1"`)
	v.Screenshot("gone")
	v.pointAt("header")
	v.Wait(`document.querySelectorAll("tbody tr").length === 2`)
}

func TestDetailsComeIntoViewInANarrowWindow(t *testing.T) {
	h, _ := live(t, town(t))
	v := open(t, h, "entities")
	browsertest.Run(v.Tab, chromedp.EmulateViewport(600, 700))
	v.click("tbody tr:nth-child(2) a")
	v.sees("#entity h2", "scout")
	v.Wait(`document.querySelector("#entity").getBoundingClientRect().top < innerHeight - 100`)
	v.Screenshot("narrow")
}
