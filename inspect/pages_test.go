//go:build !js

package inspect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/browsertest"
)

const markup = "<img src=x onerror=alert(1)>"

// town has something for every page, and markup wherever a name can go.
func town(t *testing.T) *ecs.World {
	w, _ := watched(t, inspect.Timing)
	rogue := w.Spawn(ecs.Name(markup), Health{5}, Position{X: 1}, Frozen{}, []Waypoint{{X: 1}, {X: 2}})
	ecs.SetEnabled[Frozen](w, rogue, false)
	for team := range 20 {
		for i, e := range w.SpawnN(100, Position{}, Velocity{X: 1}, Team{Number: team}) {
			if ecs.Add(w, e, ecs.Name(fmt.Sprint("scout ", 100*team+i))); i == 0 && team < 2 {
				ecs.Relate(w, e, rogue, Follows{Distance: 3})
			}
		}
	}
	w.AddObserver(markup, ecs.OnAdd[Burning](), &douse{})
	w.AddSystem("move", &move{})
	w.AddSystem(markup, each(func(*Health) {}), &alarm{})
	w.AddSystem("watch", &watcher[Health]{}, &listener{})
	w.AddSync()
	w.AddSystem("ignite", &commander{Do: func(cmd ecs.Commands) { ecs.Add(cmd, rogue, Burning{}) }})
	return w
}

// TestPagesFromTheKeyboard never touches the mouse. A dialog or an exception fails it.
func TestPagesFromTheKeyboard(t *testing.T) {
	tab, w := browsertest.Start(t), town(t)
	h, stop := live(t, w, inspect.Editable(), inspect.Token("key"))
	server := httptest.NewServer(http.StripPrefix("/inspect", h))
	defer server.Close()
	sees := func(selector string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			tab.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%s))", selector, strconv.Quote(text)))
		}
		same(t, browsertest.Eval[int](tab, `document.querySelectorAll("main img").length`), 0)
	}
	tabTo := func(selector string) {
		t.Helper()
		for i := 0; !browsertest.Eval[bool](tab, fmt.Sprintf("document.activeElement.matches(%q)", selector)); i++ {
			if tab.Press(kb.Tab); i > 99 {
				t.Fatalf("Tab does not reach %s", selector)
			}
		}
	}

	tab.Open(server.URL + "/inspect/?token=key")
	sees("#timeline", "Worker 2", "Critical path", markup, "ignite")
	tabTo("[data-level=full]")
	tab.Press(kb.Enter)
	sees("[aria-pressed=true]", "full")
	tab.Press("p")
	sees(".state", "paused")
	paused := ask[status](t, h, "GET /api/status?token=key", "")
	for range 3 {
		tab.Press("s")
		paused.Tick++
		tab.Wait(fmt.Sprintf(`document.querySelector("#world").textContent.replaceAll(",", "").includes("tick %d ")`, paused.Tick))
	}
	tab.Press(kb.ArrowLeft)
	tab.Wait(fmt.Sprintf(`document.querySelector(".tiles dt").textContent.replaceAll(",", "").endsWith("tick %d")`, paused.Tick-2))
	tab.Screenshot("timeline")

	tab.Press("2")
	sees("#graph svg", "move", "Health", "sync point")
	tab.Press("k" + kb.Enter)
	sees(".details", "alarm", "events inspect_test.Bang", markup)
	tab.Screenshot("graph")

	tab.Press("3")
	sees("#systems", "Health written by "+markup+" at inspect/findings_test.go:", "Add[Burning]", "observer")
	tab.Screenshot("systems")

	tab.Press("4")
	sees("#archetypes", "in 20 parts", "39%", "shared, 20 values")
	tab.Screenshot("archetypes")
	tab.Press("j" + kb.Enter)
	sees("#range", "1–50 of 2,000")
	tab.Press(kb.ArrowRight)
	sees("#range", "51–100 of 2,000")

	tab.Press("6")
	sees("#events", "inspect_test.Bang", "OnAdd[Burning]", "Follows", markup)
	tab.Screenshot("events")

	tab.Press("7")
	sees("#findings", "phantom write", markup, "fragmentation")
	tab.Screenshot("findings")

	tab.Press("p/")
	tab.Wait(`document.activeElement.type === "search"`)
	tab.Press("onerror")
	sees("#range", "of 1")
	sees("#entity", markup, "switched off", "buffer of 2 elements", "Follows from 1:1 scout 0")
	tabTo("[data-path=Points]")
	tab.Press("300" + kb.Enter)
	tab.Wait(`document.activeElement.validationMessage.includes("int8")`)
	tab.Press(kb.Backspace + kb.Enter)
	tab.Wait(`document.activeElement.defaultValue === "30"`)
	tab.Screenshot("entities")

	stop()
	health, _ := ecs.Get[Health](w, ecs.Entity(1))
	same(t, health, Health{30})
	sees("#banner", "not updating")
	tab.Screenshot("idle")
}
