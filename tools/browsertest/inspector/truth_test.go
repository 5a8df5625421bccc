//go:build !js

package inspector_test

import (
	"image"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/tools/browsertest"
)

type (
	Letter struct{ Text string }
	Ledger struct{ Lines [257]int8 }
	// Point has the name of a type in package image.
	Point struct{ X int }
)

type cure struct {
	ecs.Query
	Health ecs.Write[Health]
}

func (c *cure) Update() {
	for health := range ecs.Each(c.Health) {
		health.Points = 7
	}
}

func TestSearchesAndDetailsAreTrue(t *testing.T) {
	w := town(t)
	spine := w.Spawn(ecs.Name("spine"), Health{}, Letter{"a\nb"}, Ledger{})
	for _, e := range w.SpawnN(101, Position{}) {
		ecs.Relate(w, e, spine, Follows{})
	}
	w.AddSystem("cure", &cure{})
	h, stop := live(t, w, inspect.Editable())
	v := open(t, h, "archetypes")
	v.click("tbody tr:nth-child(2) a")
	v.sees("#range", "of 101")
	v.click("tbody tr:nth-child(2) a")
	v.Wait(`document.activeElement.matches(".details")`)
	v.enter("[type=search]", "+Helth")
	v.sees(".note", "Did you mean Health?")
	v.Wait(`!document.querySelector("#entity")`)
	v.Wait(`(history.back(), true)`)
	v.Wait(`document.activeElement.value === "+Position -*"`)

	v.Press(kb.Escape + "1")
	v.sees("#timeline", "Worker")
	v.Press("/spine")
	v.sees("#entity", "spine", "first 256 fields", "first 100 links of Follows from others")
	v.sees(".state", "running")
	v.enter("[data-path=Points]", "9"+kb.Enter)
	v.sees("#notice", "Health Points was set to 9")
	v.Wait(`document.activeElement.value === "7"`)
	v.Screenshot("edited")
	v.enter("[data-path=Text]", kb.End+kb.ArrowLeft+"c"+kb.Enter)
	v.sees("#notice", "Letter Text")
	stop()
	if letter, _ := ecs.Get[Letter](w, spine); letter.Text != "a\nbc" {
		t.Errorf("the edit left %q", letter.Text)
	}
}

func TestNamesakesAreToldApart(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	w.SpawnN(3, Point{})
	w.SpawnN(2, image.Point{})
	w.Spawn(Point{}, image.Point{})
	h, _ := live(t, w, inspect.Editable())
	v := open(t, h, "archetypes")
	v.click("tbody tr:nth-child(2) a")
	v.sees("#range", "of 2")
	v.enter("[type=search]", "+Point +inspect")
	v.sees(".note", `"Point" stands for`)
	v.Press("or_test.Point +image.Point")
	v.Wait(`document.activeElement.defaultValue.endsWith("image.Point")`)
	v.enter(`[aria-label="image.Point X"]`, "4"+kb.Enter)
	v.sees("#notice", "image.Point X was set to 4")
	v.Wait(`[...entity.querySelectorAll("[data-path=X]")].map(input => input.defaultValue).join() === "0,4"`)
	v.Screenshot("namesakes")
}

func TestASearchTypedInOneGoFiresNoShortcut(t *testing.T) {
	h, _ := live(t, town(t))
	var held sync.RWMutex
	v := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held.RLock()
		defer held.RUnlock()
		h.ServeHTTP(w, r)
	}), "entities?q=onerror")
	searches := func(text string) {
		t.Helper()
		v.Wait(`document.activeElement.defaultValue === "` + text + `" && location.hash === "#entities?q=` + text + `"`)
		v.sees(".state", "running")
	}
	v.sees("#range", "of 1")
	v.Press("/spine") // over the old search
	searches("spine")
	func() {
		held.Lock()
		defer held.Unlock()
		v.Press(kb.Escape + "1/spit" + kb.Backspace + "re") // while the page that was left is still drawn
	}()
	searches("spire")
}

func TestAnEditKeepsItsEntityAndASlowAnswerIsNoStop(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	first := w.SpawnN(2, Health{})[0]
	var ignited atomic.Bool
	w.AddSystem("ignite", func(w *ecs.World) {
		if ignited.Swap(false) {
			ecs.Add(w, first, Burning{})
		}
	})
	h, _ := live(t, w, inspect.Editable())
	v := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/diff" {
			<-r.Context().Done()
			return
		}
		h.ServeHTTP(w, r)
	}), "entities?q=-Burning")
	v.enter("[data-path=Points]", "4")
	ignited.Store(true)
	v.sees("#range", "of 1")
	v.Press("2" + kb.Enter)
	v.sees("#entity", first.String())
	v.Wait(`document.activeElement.defaultValue === "42"`)

	v.Press(kb.Escape + "9")
	v.sees("nav [aria-current]", "diff")
	v.Wait(`window.earlier = [...held.keys()]`)
	v.AwaitAnswers("status", 3)
	if state := browsertest.Eval[string](v.Tab, `expire(earlier), document.querySelector(".state").textContent`); state != "running" {
		t.Errorf("a program that answers for its status shows as %s", state)
	}
}

func TestAStopADroppedConnectionAndARestart(t *testing.T) {
	first, _ := live(t, town(t), inspect.Editable())
	var (
		current atomic.Pointer[http.Handler] // nil while the program is down
		stopped sync.RWMutex
	)
	current.Store(&first)
	v := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stopped.RLock()
		h := current.Load()
		stopped.RUnlock()
		if h == nil {
			panic(http.ErrAbortHandler)
		}
		(*h).ServeHTTP(w, r)
	}), "entities?q=onerror")
	v.sees(".state", "running")
	func() {
		stopped.Lock()
		defer stopped.Unlock()
		v.Wait(`(expire(), document.querySelector(".state").textContent === "stopped")`)
	}()
	v.sees(".state", "running")

	current.Store(nil)
	v.enter("[data-path=Points]", "9"+kb.Enter)
	v.Wait(`document.activeElement.validationMessage.includes("try again")`)
	current.Store(&first)
	v.Press(kb.Enter)
	v.sees("#notice", "set to 9")

	v.Press(kb.Escape + "1")
	v.click(".history a:last-child")
	v.Wait(`location.hash.includes("frame=")`)
	second, _ := live(t, town(t))
	current.Store(&second)
	v.Wait(`location.hash === "#timeline"`)
}

func TestManualAndFixedStepGroups(t *testing.T) {
	w := ecs.NewWorld()
	t.Cleanup(w.Close)
	w.Spawn(Health{})
	w.AddGroup("fixed", ecs.FixedStep(time.Second/240, 8)).AddSystem("cure", &cure{})
	w.AddGroup("draw", ecs.Manual()).AddSystem("move", &move{})
	h, _ := live(t, w)
	v := open(t, h, "graph")
	v.sees("#graph svg", "world/draw: manual")
	v.Wait(`!document.querySelector("#graph svg").textContent.includes("sync point")`)
	v.Screenshot("manual")
	v.Press("p")
	v.sees(".state", "paused")
	cost := browsertest.Eval[string](v.Tab, `document.querySelector(".node text:last-child").textContent`)
	v.Press("3")
	v.sees("td:nth-child(3)", "4.0")
	v.Wait(`document.querySelector("tbody .bar").textContent === "` + cost + `"`)
}
