//go:build !js

package viewer_test

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/tools/browsertest"
)

// extent is the box around the colourful pixels, which are the crowd's, in shares of the canvas.
type extent struct{ Left, Right, Top, Bottom float64 }

func crowdExtent(tab *browsertest.Tab) extent {
	return browsertest.Eval[extent](tab, `(async () => {
		dispatchEvent(new Event("resize"));
		await new Promise(requestAnimationFrame);
		await null;
		const {width, height} = view, copy = new OffscreenCanvas(width, height).getContext("2d");
		const box = {Left: 1, Right: 0, Top: 1, Bottom: 0};
		copy.drawImage(view, 0, 0);
		new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer).forEach((p, i) => {
			const rgb = [p & 255, p >> 8 & 255, p >> 16 & 255], [x, y] = [i % width / width, Math.floor(i / width) / height];
			if (Math.max(...rgb) - Math.min(...rgb) < 45) return;
			Object.assign(box, {Left: Math.min(box.Left, x), Right: Math.max(box.Right, x), Top: Math.min(box.Top, y), Bottom: Math.max(box.Bottom, y)});
		});
		return box;
	})()`)
}

// twoFingers moves two fingers along a line across the window, each from one x to another.
func twoFingers(tab *browsertest.Tab, from, to [2]float64) {
	touch := func(kind input.DispatchTouchEventType, xs ...float64) {
		points := []*input.TouchPoint{}
		for i, x := range xs {
			points = append(points, &input.TouchPoint{X: x, Y: 350, ID: new(float64(i))})
		}
		browsertest.Call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	}
	browsertest.Eval[bool](tab, `window.lifted = 0, view.onpointerup = () => lifted++, true`)
	touch(input.DispatchTouchEventTypeTouchStart, from[:]...)
	touch(input.DispatchTouchEventTypeTouchMove, to[:]...)
	touch(input.DispatchTouchEventTypeTouchEnd)
	tab.Wait(`lifted == 2`)
}

func TestAPhoneSeesTheWholeCrowdAndCanPinchAndPan(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShow(t, figure.New(), 18)
	s.pause(t)
	s.run(t)
	browsertest.Run(tab, chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch))
	tab.Open(s.url)
	tab.Wait(`counts.textContent.startsWith("18 characters")`)
	tab.Screenshot("phone")
	first := crowdExtent(tab)
	width := first.Right - first.Left
	if first.Left < 0.01 || first.Right > 0.99 || width < 0.7 {
		t.Fatalf("the crowd covers %+v", first)
	}
	twoFingers(tab, [2]float64{100, 300}, [2]float64{150, 250})
	small := crowdExtent(tab)
	if ratio := (small.Right - small.Left) / width; ratio < 0.4 || ratio > 0.6 {
		t.Errorf("a pinch to half has scaled the crowd by %.2f", ratio)
	}
	twoFingers(tab, [2]float64{100, 300}, [2]float64{160, 360})
	if moved := 375 * (crowdExtent(tab).Left - small.Left); moved < 45 || moved > 75 {
		t.Errorf("a drag of 60 pixels has moved the crowd by %.0f", moved)
	}
	browsertest.Eval[bool](tab, `fit.click(), true`)
	if again := crowdExtent(tab); again != first {
		t.Errorf("fitted again, the crowd covers %+v and not %+v", again, first)
	}
}

func TestEveryClickOnPauseCounts(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShowOf(t, figure.New(), demo.Options{Characters: 1})
	s.run(t)
	tab.Open(s.url)
	tab.Wait(`counts.textContent.startsWith("1 character")`)
	for _, c := range []struct {
		clicks string
		paused bool
	}{{"2", false}, {"3", true}, {"2", true}, {"1", false}} {
		paused := browsertest.Eval[[2]bool](tab, `(async () => {
			const button = document.getElementById("pause"), posts = () => performance.getEntriesByType("resource").filter(r => /pause$|resume$/.test(r.name));
			performance.clearResourceTimings();
			performance.setResourceTimingBufferSize(1e5);
			for (let i = 0; i < `+c.clicks+`; i++) button.click();
			while (posts().length < `+c.clicks+`) await new Promise(r => setTimeout(r, 10));
			const frame = await (await import("/data.js")).fetchFrame();
			return [frame.paused, button.textContent == "Resume"];
		})()`)
		if paused != [2]bool{c.paused, c.paused} {
			t.Fatalf("after %s clicks, the server and the button are paused: %v", c.clicks, paused)
		}
	}
}

func TestThePageFollowsAStopAndARestart(t *testing.T) {
	tab := browsertest.Start(t)
	s, other := newShow(t, figure.New(), 2), newShowOf(t, figure.New(), demo.Options{Characters: 3})
	stop := s.run(t)
	other.run(t)
	tab.Open(s.url)
	tab.Wait(`counts.textContent.startsWith("2 characters") && undressed.hidden`)
	browsertest.Eval[bool](tab, `removed.click(), true`)
	stop()
	tab.Wait(`!problem.hidden && problem.textContent.includes("stopped")`)

	s.serving.Store(other.view)
	s.run(t) // it answers the request that is waiting
	tab.Wait(`counts.textContent.startsWith("3 characters") && problem.hidden`)
	tab.Wait(`removed.disabled && !removed.checked && outfits.disabled && undressed.checkVisibility() && !replay.checkVisibility()`)
	tab.Screenshot("undressed")
}

func TestRagdollsFallOnceTheyAreSeenAndAgainOnRequest(t *testing.T) {
	tab := browsertest.Start(t)
	s := newShowOf(t, figure.New(), demo.Options{Characters: 1, Ragdolls: demo.Limp})
	standsAfter := func(frames int) bool {
		for range frames {
			must(t, s.view.Step())
		}
		doll, _ := ecs.Get[physics.Ragdoll](s.World, s.Characters[0])
		return doll.Drive > 0
	}
	if !standsAfter(90) {
		t.Fatal("it has fallen unseen")
	}
	stop := s.run(t)
	tab.Open(s.url)
	tab.Wait(`replay.checkVisibility()`)
	stop()
	if standsAfter(90) {
		t.Fatal("it has not fallen")
	}
	tab.Screenshot("fall")
	browsertest.Eval[bool](tab, `performance.clearResourceTimings(), replay.click(), true`)
	tab.Wait(`performance.getEntriesByType("resource").some(r => r.name.endsWith("replay"))`)
	if !standsAfter(10) || standsAfter(80) {
		t.Error("it has not stood and fallen again")
	}
}
