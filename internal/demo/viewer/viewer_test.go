package viewer_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/internal/demo/viewer"
	"github.com/weft/weft/internal/webguard"
)

// A show is a dressed crowd that is being served.
type show struct {
	*demo.Crowd
	view *viewer.Viewer
	url  string
}

func newShow(t *testing.T, characters int) *show {
	t.Helper()
	w := ecs.NewWorld(ecs.Workers(1))
	t.Cleanup(w.Close)
	prefab, err := gltf.Bake(w, figure.New())
	must(t, err)
	crowd, err := demo.NewCrowd(w, prefab, demo.Options{Characters: characters, Outfits: true})
	must(t, err)
	s := &show{Crowd: crowd, view: viewer.New(crowd)}
	server := httptest.NewServer(webguard.Guard{}.Wrap(s.view))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.url = server.URL
	return s
}

// run runs the crowd until the function that it returns is called.
func (s *show) run(t *testing.T) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := s.view.Run(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *show) request(t *testing.T, method, path string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
	must(t, err)
	response, err := (&http.Client{Timeout: 20 * time.Second}).Do(request)
	must(t, err)
	defer func() { must(t, response.Body.Close()) }()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

func TestStalledBrowserHoldsUpNoOne(t *testing.T) {
	s := newShow(t, 60)
	stalled, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer func() { must(t, stalled.Close()) }()
	// It asks for far more than a socket holds, and reads none of it.
	_, err = fmt.Fprint(stalled, strings.Repeat("GET /crowd/frame HTTP/1.1\r\nHost: localhost\r\n\r\n", 100))
	must(t, err)

	s.run(t)
	var last string
	for range 50 {
		status, frame := s.request(t, http.MethodGet, "/crowd/frame")
		if status != http.StatusOK || frame == last {
			t.Fatalf("status %d, and the frame is the same as the last: %v", status, frame == last)
		}
		last = frame
	}
}

func TestOnlyWhatExistsIsServed(t *testing.T) {
	s := newShow(t, 1)
	for path, want := range map[string]int{
		"/":                    http.StatusOK,
		"/main.js":             http.StatusOK,
		"/viewer.go":           http.StatusNotFound,
		"/crowd/assets/absent": http.StatusNotFound,
		"/crowd/pause":         http.StatusMethodNotAllowed,
	} {
		if status, body := s.request(t, http.MethodGet, path); status != want || strings.Contains(body, "://") {
			t.Errorf("%s: status %d, want %d, and no address of another site in\n%s", path, status, want, body)
		}
	}
}
