//go:build !js

package inspector_test

import (
	"strconv"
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

func TestOnAPhoneThePagesFitAndDetailsOpenAtTheirTop(t *testing.T) {
	w := town(t)
	w.SpawnN(50, ecs.Name("tall"), Ledger{})
	h, _ := live(t, w)
	v := open(t, h, "entities?q=tall")
	browsertest.Run(v.Tab, chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch))
	v.Wait(`document.documentElement.clientWidth === 375`)
	v.click("tbody tr:nth-child(2) a")
	v.Wait(`document.querySelector("tbody tr:nth-child(2) [aria-current]")`)
	v.Wait(`(top => top >= 0 && top < 100)(entity.getBoundingClientRect().top)`)
	v.Screenshot("narrow")
	for i, page := range browsertest.Eval[[]string](v.Tab, `[...document.querySelectorAll("nav a")].map(a => a.textContent)`) {
		v.Press(strconv.Itoa(i + 1))
		v.Wait(`document.getElementById("` + page + `") && scrollY === 0 && document.documentElement.scrollWidth === 375`)
		v.Screenshot("narrow-" + page)
	}
}
