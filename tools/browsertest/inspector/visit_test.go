//go:build !js

package inspector_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/weft/weft/tools/browsertest"
)

// visit is a browser on the pages of one handler.
type visit struct {
	*browsertest.Tab
	t *testing.T
}

func open(t *testing.T, h http.Handler, page string) visit {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	v := visit{browsertest.Start(t), t}
	v.Open(server.URL + "/#" + page)
	return v
}

// sees waits until each text is in some element that the selector matches.
func (v visit) sees(selector string, texts ...string) {
	v.t.Helper()
	for _, text := range texts {
		v.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, text))
	}
}

// call waits for an element, and calls its methods.
func (v visit) call(selector string, methods ...string) {
	v.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	v.Wait(element)
	for _, method := range methods {
		v.Wait(fmt.Sprintf("(%s.%s(), true)", element, method))
	}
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
