package inspect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const maxBody = 1 << 20

// refusal is an error with a status.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

// request is what an endpoint is asked. The body has been read, so that a slow client cannot hold the world up.
type request struct {
	*http.Request
	body []byte
}

// An endpoint runs on the world's goroutine, and returns a value that shares nothing with the world.
type endpoint func(request) (any, error)

// sequel is a result that has yet to be worked out, which needs the world no more.
type sequel func() (any, error)

// file is a result that is not JSON.
type file struct {
	contentType string
	content     []byte
}

func (s *server) routes(mux *http.ServeMux) {
	for pattern, e := range map[string]endpoint{
		"GET /api/systems":     plain(s.systemRows),
		"GET /api/archetypes":  plain(s.archetypeRows),
		"GET /api/fragmenters": plain(s.fragmenterRows),
		"GET /api/graph":       plain(s.drawnGraph),
		"GET /api/findings":    plain(s.Findings),
		"GET /api/changes":     plain(s.Changes),
		"GET /api/relations":   plain(s.Relations),
		"GET /api/indexes":     plain(s.keyIndexes),
		"GET /api/neighbours":  plain(s.spatialIndexes),
		"GET /api/joins":       plain(s.joins),
		"GET /api/observers":   plain(s.Observers),
		"GET /api/events":      plain(s.Events),
		"GET /api/errors":      plain(s.failures.clone),
		"GET /api/wakes":       s.getWakes,
		"GET /api/frames":      plain(s.frameList),
		"GET /api/frames/{n}":  s.getFrame,
		"GET /api/graph.dot":   download("text/vnd.graphviz; charset=utf-8", s.WriteDOT),
		"GET /api/trace.json":  download("application/json", s.WriteTrace),

		"GET /api/entities":                      s.getEntities,
		"GET /api/entities/{entity}":             s.getEntity,
		"PUT /api/entities/{entity}/{component}": s.putComponent,

		"GET /api/diff":     s.getDiff,
		"POST /api/mark":    s.postMark,
		"POST /api/compare": s.postCompare,
		"POST /api/unmark":  s.control(func() { s.moments = moments{} }),

		"POST /api/pause":   s.control(func() { s.gate.pausedUntil = s.until }),
		"POST /api/step":    s.control(func() { s.gate.pausedUntil, s.gate.stepping = s.until, true }),
		"POST /api/resume":  s.control(func() { s.gate.pausedUntil, s.gate.stepping = nil, false }),
		"POST /api/reset":   s.control(s.Reset),
		"POST /api/dismiss": s.control(s.failures.clear),
		"PUT /api/level":    s.putLevel,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			result, err := s.ask(w, r, e)
			respond(w, result, err)
		})
	}
	mux.HandleFunc("GET /api/status", func(w http.ResponseWriter, r *http.Request) {
		result, err := s.ask(w, r, plain(s.status))
		if errors.Is(err, errNotUpdating) {
			result, err = map[string]string{"state": "idle"}, nil
		}
		respond(w, result, err)
	})
}

func (s *server) ask(w http.ResponseWriter, r *http.Request, e endpoint) (any, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the body could not be read, and may have at most %d bytes: %v", maxBody, err)
	}
	result, err := s.gate.do(r.Context(), func() (any, error) { return e(request{r, body}) })
	if rest, unfinished := result.(sequel); unfinished {
		return rest()
	}
	return result, err
}

func respond(w http.ResponseWriter, result any, err error) {
	w.Header().Set("Cache-Control", "no-store")
	if f, isFile := result.(file); isFile && err == nil {
		w.Header().Set("Content-Type", f.contentType)
		_, _ = w.Write(f.content) // a client that has gone needs no answer
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		r := refusal{status: http.StatusInternalServerError}
		errors.As(err, &r)
		w.WriteHeader(r.status)
		result = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(result) // likewise
}

func plain[T any](get func() T) endpoint {
	return func(request) (any, error) { return get(), nil }
}

func download(contentType string, write func(io.Writer) error) endpoint {
	return func(request) (any, error) {
		var b bytes.Buffer
		err := write(&b)
		return file{contentType, b.Bytes()}, err
	}
}

type status struct {
	State    string    `json:"state"`
	Tick     uint64    `json:"tick"`
	Entities int       `json:"entities"`
	Workers  int       `json:"workers"`
	Level    Level     `json:"level"`
	Editable bool      `json:"editable"`
	Started  time.Time `json:"started"`
}

func (s *server) status() status {
	state := "running"
	if s.gate.pausedUntil != nil {
		state = "paused"
	}
	return status{state, s.world.Tick(), s.world.Len(), s.world.Workers(), s.level, s.editable, s.started}
}

func (s *server) control(act func()) endpoint {
	return plain(func() status { act(); return s.status() })
}

func (s *server) putLevel(r request) (any, error) {
	var level *Level
	if json.Unmarshal(r.body, &level) != nil || level == nil {
		return nil, refuse(http.StatusBadRequest, `the body must be "off", "timing" or "full", with the quotes`)
	}
	s.setLevel(*level)
	return s.status(), nil
}

func (s *server) getWakes(r request) (any, error) {
	wakes, err := s.WhyRan(r.URL.Query().Get("system"))
	if err != nil {
		return nil, refuse(http.StatusNotFound, "%v", err)
	}
	return wakes, nil
}

type frameSummary struct {
	Number   int           `json:"number"`
	Tick     uint64        `json:"tick"`
	Group    string        `json:"group"`
	Duration time.Duration `json:"durationNs"`
}

func (s *server) frameList() []frameSummary {
	list := []frameSummary{}
	for n, end := s.timeline.kept(); n < end; n++ {
		f := s.timeline.frame(n)
		list = append(list, frameSummary{n, f.tick, f.group, f.end - f.start})
	}
	return list
}

func (s *server) getFrame(r request) (any, error) {
	lo, hi := s.timeline.kept()
	n, err := strconv.Atoi(r.PathValue("n"))
	if r.PathValue("n") == "last" {
		n, err = hi-1, nil
	}
	if err != nil || n < lo || n >= hi {
		return nil, refuse(http.StatusNotFound, "frame %q is not among those kept; /api/frames lists them", r.PathValue("n"))
	}
	return s.frame(n, s.leaders()), nil
}
