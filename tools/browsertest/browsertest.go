//go:build !js

// Package browsertest drives headless Chromium for tests of our web pages.
package browsertest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience bounds each action. It is there to end a hang, so no busy machine should come near it.
const patience = 3 * time.Minute

// Tab is the one tab of a browser. Its methods end the test if they fail.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

// Start opens a browser with WebGL2 that can reach 127.0.0.1 alone, and closes
// it when the test ends. The test fails if a page throws, breaks its security
// policy or opens a dialog. It is skipped if there is no Chromium, which the
// variable CHROMIUM may name.
func Start(t testing.TB) *Tab {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil || testing.Short() {
		t.Skip("this test drives a browser: put chromium on the PATH or name it in CHROMIUM, and leave out -short")
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WindowSize(1280, 800), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-gpu-compositing", true), // on an emulated GPU it takes several times as long
	})...)
	ctx, closeTab := chromedp.NewContext(allocator)
	tab := &Tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stop()
		tab.mu.Lock()
		defer tab.mu.Unlock()
		for _, fault := range tab.faults {
			t.Errorf("in the browser: %s", fault)
		}
	})
	tab.must("starting "+path, chromedp.Listen(ctx, tab.note))
	// A window that has yet to get the focus sends no focus events.
	Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return tab
}

func (tab *Tab) note(event any) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text = thrown.Description
		}
		tab.faults = append(tab.faults, text)
	case *page.EventJavascriptDialogOpening:
		tab.faults = append(tab.faults, "a dialog opened: "+e.Message)
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" && e.Entry.Level == "error" {
			tab.faults = append(tab.faults, e.Entry.Text)
		}
	}
}

func (tab *Tab) must(doing string, err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("%s: %v", doing, err)
	}
}

// Run runs an action and returns its result.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := try(tab, action)
	tab.must("driving the browser", err)
	return result
}

// Call sends a command of the DevTools protocol and returns its result.
func Call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	return Run(tab, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

func try[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Eval returns the value of a JavaScript expression, once it is settled if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	result, err := try(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	tab.must(expression, err)
	return result
}

// Open loads a page.
func (tab *Tab) Open(url string) {
	tab.t.Helper()
	Run(tab, chromedp.Navigate(url))
}

// Press types keys into whatever has the focus. Package kb of chromedp names the special ones.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		for _, event := range keystroke(key) {
			Call(tab, input.DispatchKeyEvent, *event)
		}
	}
}

// keystroke returns a key's way down and up. Its character goes with the keydown, so that a page which
// cancels that gets none, as from a keyboard. Sent apart, it would be typed into whatever had the focus by then.
func keystroke(key rune) []*input.DispatchKeyEventParams {
	events := kb.Encode(key)
	if down, char := events[0], events[1]; char.Type == kb.KeyChar {
		down.Text, down.UnmodifiedText = char.Text, char.UnmodifiedText
		return slices.Delete(events, 1, 2)
	}
	return events
}

// Wait returns once a JavaScript expression is true. It gives up after a number
// of tries and not at a time, so a machine that stalls fails no test.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	for range 1000 {
		if Eval[bool](tab, "Boolean("+expression+")") {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	tab.t.Fatalf("%s never came true; the page says:\n%s", expression, Eval[string](tab, "document.body.innerText"))
}

// AwaitAnswers returns once the page has had n more answers from addresses with this ending.
func (tab *Tab) AwaitAnswers(ending string, n int) {
	tab.t.Helper()
	Eval[bool](tab, `performance.clearResourceTimings(), performance.setResourceTimingBufferSize(1e5), true`)
	tab.Wait(fmt.Sprintf(`performance.getEntriesByType("resource").filter(r => r.name.endsWith(%q)).length >= %d`, ending, n))
}

// Screenshot saves the window as NAME.png, if the variable SCREENSHOTS names a folder for it.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		tab.must("saving a screenshot", os.WriteFile(filepath.Join(dir, name+".png"), Run(tab, chromedp.CaptureScreenshot()), 0o644))
	}
}
