//go:build !js

// These tests drive the pages of package inspect.
package inspector_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
	"github.com/weft/weft/tools/browsertest"
)

// TestPagesFromTheKeyboard never touches the mouse. A dialog or an exception fails it.
func TestPagesFromTheKeyboard(t *testing.T) {
	tab, w := start(t), town(t)
	h, stop := live(t, w, inspect.Editable(), inspect.Token("key"))
	server := httptest.NewServer(http.StripPrefix("/inspect", h))
	defer server.Close()
	sees := func(selector string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			tab.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%s))", selector, strconv.Quote(text)))
		}
		if browsertest.Eval[int](tab, `document.querySelectorAll("main img").length`) > 0 {
			t.Errorf("beside %s, a name was taken for markup", selector)
		}
	}
	tabTo := func(selector string) {
		t.Helper()
		for i := 0; !browsertest.Eval[bool](tab, fmt.Sprintf("document.activeElement.matches(%q)", selector)); i++ {
			tab.Press(kb.Tab)
			if i > 99 {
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
	tick := browsertest.Eval[int](tab, `fetch("/inspect/api/status?token=key").then(r => r.json()).then(status => status.tick)`)
	for range 3 {
		sees("#step:enabled", "Step")
		tab.Press("s")
		tick++
		tab.Wait(fmt.Sprintf(`document.querySelector("#world").textContent.replaceAll(",", "").includes("tick %d ")`, tick))
	}
	tab.Press(kb.ArrowLeft)
	tab.Wait(fmt.Sprintf(`document.querySelector(".tiles dt").textContent.replaceAll(",", "").endsWith("tick %d")`, tick-2))
	tab.Screenshot("timeline")

	tab.Press("2")
	sees("#graph svg", "move", "Health", "sync point")
	tab.Press("k" + kb.Enter)
	sees(".details", "alarm", "events inspector_test.Bang", markup)
	tab.Screenshot("graph")

	tab.Press("3")
	sees("#systems", "Health written by "+markup+" at inspector/town_test.go:", "Add[Burning]", "observer")
	tab.Screenshot("systems")

	tab.Press("4")
	sees("#archetypes", "in 20 parts", "39%", "shared, 20 values")
	tab.Screenshot("archetypes")
	tab.Press("j" + kb.Enter)
	sees("#range", "1–50 of 2,000")
	tab.Press(kb.ArrowRight)
	sees("#range", "51–100 of 2,000")

	tab.Press("6")
	sees("#events", "inspector_test.Bang", "OnAdd[Burning]", "Follows", markup)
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
	if health, _ := ecs.Get[Health](w, ecs.Entity(1)); health.Points != 30 {
		t.Errorf("the edit left %d points, want 30", health.Points)
	}
	sees("#banner", "not updating")
	tab.Screenshot("idle")
}
