//go:build !js

package viewer_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/viewer"
	"github.com/weft/weft/internal/webguard"
)

// A show is a crowd that is being served.
type show struct {
	*demo.Crowd
	view *viewer.Viewer
	url  string
	// serving is what answers at the URL, which after a restart is another show's viewer.
	serving atomic.Pointer[viewer.Viewer]
}

func newShow(t *testing.T, model *gltf.Model, characters int) *show {
	t.Helper()
	return newShowOf(t, model, demo.Options{Characters: characters, Outfits: true})
}

func newShowOf(t *testing.T, model *gltf.Model, options demo.Options) *show {
	t.Helper()
	w := ecs.NewWorld(ecs.Workers(1))
	t.Cleanup(w.Close)
	prefab, err := gltf.Bake(w, model)
	must(t, err)
	crowd, err := demo.NewCrowd(w, prefab, options)
	must(t, err)
	s := &show{Crowd: crowd, view: viewer.New(crowd)}
	s.serving.Store(s.view)
	server := httptest.NewUnstartedServer(webguard.Guard{}.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.serving.Load().ServeHTTP(w, r)
	})))
	// Requests end with the test. Cutting their connections is not enough: the browser asks again, and Close would wait for that frame.
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(server.Close)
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

func (s *show) pause(t *testing.T) {
	t.Helper()
	response, err := http.Post(s.url+"/crowd/pause", "", nil)
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode >= http.StatusBadRequest {
		t.Fatalf("pausing: %s", response.Status)
	}
}
