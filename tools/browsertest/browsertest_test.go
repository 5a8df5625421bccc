//go:build !js

package browsertest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weft/weft/internal/webguard"
	"github.com/weft/weft/tools/browsertest"
)

// complaints collects what would fail a test.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestFaultsOfAPageFailTheTest(t *testing.T) {
	server := httptest.NewServer(webguard.Guard{}.Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><script>document.title = 'inline'</script>")
	})))
	t.Cleanup(server.Close)
	c := &complaints{TB: t}
	t.Cleanup(func() {
		if !t.Skipped() && (!strings.Contains(c.text, "Content Security Policy") || !strings.Contains(c.text, "planted")) {
			t.Errorf("the complaints were %q", c.text)
		}
	})
	tab := browsertest.Start(c)
	tab.Open(server.URL)
	browsertest.Eval[bool](tab, "new Promise(done => { setTimeout(() => { setTimeout(done, 0, true); throw new Error('planted') }) })")
}
