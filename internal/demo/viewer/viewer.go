// Package viewer runs the demo's crowd in real time and shows it in a browser, which morphs
// and skins the vertices in WebGL2.
//
// The browser asks for each frame when it is ready for one. The simulation only ever copies
// its state, and only if someone is waiting; all encoding and sending happen on the server's
// goroutines. So a slow browser sees fewer frames, and nothing else notices.
package viewer

import (
	"context"
	"embed"
	"errors"
	"io"
	"net/http"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/demo"
)

//go:embed web
var pages embed.FS

// A Viewer is the handler of the page and its data.
type Viewer struct {
	http.Handler
	// Log, if set, is where [Viewer.Run] reports a frame that fails before it runs the next.
	Log io.Writer

	crowd  *demo.Crowd
	meshes *meshQuery
	assets assets
	fall   fall

	paused, restyle atomic.Bool

	mu     sync.Mutex
	wanted *promise // what those who are waiting will get, or nil if no one is
}

// A promise is a frame that is still to be captured.
type promise struct {
	ready chan struct{}
	frame *frame
}

// New returns a viewer of a crowd. It shows nothing until [Viewer.Run] is called.
func New(crowd *demo.Crowd) *Viewer {
	v := &Viewer{crowd: crowd, meshes: ecs.NewQuery[meshQuery](crowd.World)}
	v.fall.release = crowd.HoldFaints()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /{file}", servePage)
	mux.HandleFunc("GET /crowd/frame", v.serveFrame)
	mux.HandleFunc("GET /crowd/assets/{id}", v.assets.serve)
	mux.HandleFunc("POST /crowd/pause", sets(&v.paused, true))
	mux.HandleFunc("POST /crowd/resume", sets(&v.paused, false))
	mux.HandleFunc("POST /crowd/outfits", sets(&v.restyle, true))
	mux.HandleFunc("POST /crowd/seen", sets(&v.fall.seen, true))
	mux.HandleFunc("POST /crowd/replay", sets(&v.fall.replay, true))
	v.Handler = mux
	return v
}

// Run steps the crowd 60 times a second until ctx is done. A machine that cannot keep up
// runs it more slowly. A frame that fails ends it, unless Log is set.
func (v *Viewer) Run(ctx context.Context) error {
	ticker := time.NewTicker(demo.FrameTime)
	defer ticker.Stop()
	var failures failureLog
	for {
		err := v.Step()
		if err != nil && v.Log == nil {
			return err
		}
		failures.report(v.Log, err)
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// Step runs one frame, and hands it to those who are waiting.
func (v *Viewer) Step() error {
	// Taken first, so that a frame reflects all that was asked for before it was.
	v.mu.Lock()
	wanted := v.wanted
	v.wanted = nil
	v.mu.Unlock()

	fallErr := survive(func() error { return v.fall.step(v.crowd.World) })
	restyle := v.restyle.Swap(false)
	// A pause is updates of no length, so outfits still change and the inspector still answers.
	dt, paused := demo.FrameTime, v.paused.Load()
	if paused {
		dt = 0
	}
	err := survive(func() error {
		if restyle {
			v.crowd.ChangeOutfits()
		}
		return v.crowd.World.Update(dt)
	})
	if wanted != nil {
		wanted.frame = capture(v.crowd, v.meshes, paused, v.fall.state())
		close(wanted.ready)
	}
	return errors.Join(fallErr, err)
}

func (v *Viewer) serveFrame(w http.ResponseWriter, r *http.Request) {
	v.mu.Lock()
	if v.wanted == nil {
		v.wanted = &promise{ready: make(chan struct{})}
	}
	next := v.wanted
	v.mu.Unlock()
	select {
	case <-next.ready:
		w.Header().Set("Cache-Control", "no-store")
		send(w, next.frame.encode(&v.assets))
	case <-r.Context().Done():
		http.Error(w, "the demo has stopped", http.StatusServiceUnavailable)
	}
}

func sets(flag *atomic.Bool, to bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		flag.Store(to)
		w.WriteHeader(http.StatusNoContent)
	}
}

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	if path.Ext(r.URL.Path) == ".js" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8") // some systems' tables say otherwise
	}
	http.ServeFileFS(w, r, pages, path.Join("web", r.PathValue("file")))
}
