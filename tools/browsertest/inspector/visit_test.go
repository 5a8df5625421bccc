//go:build !js

package inspector_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/weft/weft/tools/browsertest"
)

// visit is a browser on the pages of one handler.
type visit struct {
	*browsertest.Tab
	t *testing.T
}

// heldTimers keeps a page's long timers from running out until expire is called. Otherwise a
// machine that stalls would disable the controls, as for a stopped program, or take a notice away unseen.
const heldTimers = `{
	const [set, clear] = [setTimeout, clearTimeout];
	let last = 0;
	window.held = new Map();
	window.setTimeout = (run, delay) => (delay < 1000 ? set(run, delay) : (held.set(--last, run), last));
	window.clearTimeout = (id) => held.delete(id) || clear(id);
	window.expire = (ids = [...held.keys()]) => ids.forEach((id) => (held.get(id)?.(), held.delete(id)));
}`

func start(t *testing.T) *browsertest.Tab {
	tab := browsertest.Start(t)
	browsertest.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: heldTimers})
	return tab
}

func open(t *testing.T, h http.Handler, fragment string) visit {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	v := visit{start(t), t}
	v.Open(server.URL + "/#" + fragment)
	return v
}

// sees waits until each text is in some element that the selector matches.
func (v visit) sees(selector string, texts ...string) {
	v.t.Helper()
	for _, text := range texts {
		v.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, text))
	}
}

// call waits for an element that is not disabled, and calls its methods before the page can be drawn again.
func (v visit) call(selector string, methods ...string) {
	v.t.Helper()
	calls := ""
	for _, method := range methods {
		calls += "e." + method + "(), "
	}
	v.Wait(fmt.Sprintf("(e => e && !e.disabled && (%strue))(document.querySelector(%q))", calls, selector))
}

func (v visit) click(selector string) {
	v.t.Helper()
	v.call(selector, "click")
}

// pointAt moves the mouse to the top left of an element.
func (v visit) pointAt(selector string) {
	v.t.Helper()
	v.call(selector)
	box := browsertest.Eval[struct{ X, Y float64 }](v.Tab, fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector))
	browsertest.Run(v.Tab, chromedp.MouseEvent("mouseMoved", box.X+10, box.Y+10))
	v.call(selector + ":hover")
}

// enter types over the text of a field.
func (v visit) enter(selector, keys string) {
	v.t.Helper()
	v.call(selector, "focus", "select")
	v.Press(keys)
}

// step runs one update of a paused world.
func (v visit) step() {
	v.t.Helper()
	before := browsertest.Eval[string](v.Tab, "world.textContent")
	v.click("#step")
	v.Wait(fmt.Sprintf("world.textContent !== %q", before))
}
