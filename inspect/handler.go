package inspect

import (
	"context"
	"embed"
	"net/http"
	"path"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/webguard"
)

//go:embed web
var pages embed.FS

// An Option sets up a [Handler].
type Option struct{ apply func(*server) }

// Editable lets the pages and the API change the values of components.
func Editable() Option { return Option{func(s *server) { s.editable = true }} }

// Token makes the handler answer whoever has the token, on any machine, and
// nobody else. It is sent as "Authorization: Bearer TOKEN", or once in a page's
// address as ?token=TOKEN. An empty token is none.
func Token(token string) Option { return Option{func(s *server) { s.guard.Token = token }} }

// Hosts lets the handler be called by these host names, besides localhost.
func Hosts(names ...string) Option {
	return Option{func(s *server) { s.guard.Hosts = append(s.guard.Hosts, names...) }}
}

// Until makes a pause end when ctx does, so that a program can shut down while it is paused.
func Until(ctx context.Context) Option { return Option{func(s *server) { s.until = ctx }} }

type server struct {
	*Diagnostics
	host     *ecs.World
	guard    webguard.Guard
	until    context.Context
	editable bool
	started  time.Time
	moments  moments
}

// Handler returns the web inspector of a world: pages at / and a JSON API under
// /api/. To mount it elsewhere, use [http.StripPrefix]. Call it between updates.
// It sets level Timing at least; [Watch] and the pages can set another.
//
// The handler never touches the world itself. A request waits for the start of
// the next Update, which answers it; if none comes in a second and a half, the
// status is 503. While the world is paused, its Update does not return.
//
// Without a [Token], it answers only its own machine. A request under a foreign
// host name, or from another site's page, gets status 403.
func Handler(w *ecs.World, options ...Option) http.Handler {
	s := &server{Diagnostics: attached(w, "inspect.Handler"), host: w, until: context.Background(), started: time.Now()}
	for _, o := range options {
		o.apply(s)
	}
	if s.gate == nil {
		s.gate = &gate{tasks: make(chan func())}
	}
	s.setLevel(max(s.level, Timing))
	mux := http.NewServeMux()
	s.routes(mux)
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /{file}", servePage)
	return s.guard.Wrap(mux)
}

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	if path.Ext(r.URL.Path) == ".js" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8") // some systems' tables say otherwise
	}
	http.ServeFileFS(w, r, pages, path.Join("web", r.PathValue("file")))
}
