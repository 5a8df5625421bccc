//go:build !js

package inspector_test

import (
	"errors"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

var errNegative = errors.New("negative health " + markup)

type checkHealth struct {
	ecs.Query
	Health ecs.Read[Health]
}

func (c *checkHealth) Update() error {
	for health := range ecs.Each(c.Health) {
		if health.Points < 0 {
			return errNegative
		}
	}
	return nil
}

func TestAnErrorFromUpdateIsShownUntilDismissed(t *testing.T) {
	w := town(t)
	w.Spawn(ecs.Name("patient"), Health{1})
	w.AddSystem("check", &checkHealth{})
	h, _ := live(t, w, inspect.Editable())
	v := open(t, h, "entities?q=patient")
	v.enter("[data-path=Points]", "-1"+kb.Enter)
	v.sees("#failures", errNegative.Error(), "times, last at tick")
	v.Screenshot("failures")
	v.enter("[data-path=Points]", "2"+kb.Enter)
	v.Wait(`document.activeElement.defaultValue === "2"`)
	v.click("#failures button")
	v.Wait(`document.querySelector("#failures").textContent === ""`)
}
