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
	share  int8
}

func (c *checkHealth) Update() error {
	for health := range ecs.Each(c.Health) {
		if health.Points < 0 {
			return errNegative
		}
		c.share = 100 / health.Points
	}
	return nil
}

func TestErrorsAndPanicsFromUpdateAreShownUntilDismissed(t *testing.T) {
	w := town(t)
	patient := w.Spawn(ecs.Name("patient"), Health{1})
	w.SpawnN(50, ecs.Name("patient's visitor"))
	w.AddSystem("check", &checkHealth{})
	h, _ := live(t, w, inspect.Editable())
	v := open(t, h, "entities?q=patient&id="+patient.String())
	v.enter("[data-path=Points]", "-1"+kb.Enter)
	v.sees("#failures", errNegative.Error(), "times, last at tick")
	v.Wait(`(scrollTo(0, 1000), failures.getBoundingClientRect().bottom < 0)`)
	v.sees("#alarm", "1 error from Update")
	v.Screenshot("alarm")
	v.click("#alarm button")
	v.Wait(`scrollY === 0`)
	v.Screenshot("failures")
	v.enter("[data-path=Points]", "0"+kb.Enter)
	v.sees("#failures", "divide by zero")
	v.enter("[data-path=Points]", "2"+kb.Enter)
	v.Wait(`document.activeElement.defaultValue === "2"`)
	v.click("#failures button")
	v.Wait(`document.querySelector("#failures").textContent === ""`)
}
