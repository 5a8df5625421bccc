package inspect_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

// live returns the handler of a world that updates until stop is called or the test ends.
func live(t *testing.T, w *ecs.World, options ...inspect.Option) (h http.Handler, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	h = inspect.Handler(w, append(options, inspect.Until(ctx))...)
	var loop sync.WaitGroup
	loop.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(4 * time.Millisecond) {
			if err := w.Update(time.Second / 60); err != nil {
				t.Error(err)
			}
		}
	})
	stop = func() { cancel(); loop.Wait() }
	t.Cleanup(stop)
	return h, stop
}

// call hands a request such as "GET /api/status" to a handler, as from its own machine.
func call(h http.Handler, request, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)), httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:1"
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	h.ServeHTTP(w, r)
	return w
}

func ask[T any](t *testing.T, h http.Handler, request, body string) (answer T) {
	t.Helper()
	w := call(h, request, body)
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != http.StatusOK {
		t.Errorf("%s: status %d, %v: %s", request, w.Code, err, w.Body)
	}
	return answer
}

type status struct {
	State, Level string
	Tick         uint64
}

var lists = strings.Fields("systems archetypes fragmenters graph findings changes relations indexes neighbours joins observers events errors frames entities diff trace.json")

func TestEmptyWorldHasEmptyListsNotNull(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	h, _ := live(t, w)
	for _, name := range lists {
		if text := ask[json.RawMessage](t, h, "GET /api/"+name, ""); strings.Contains(string(text), "null") {
			t.Errorf("%s: %s", name, text)
		}
	}
}

// The race detector is the judge of most of this.
func TestReadingWhileTheWorldChurns(t *testing.T) {
	w, _ := watched(t, inspect.Full)
	w.SpawnN(2000, Position{}, Velocity{X: 1})
	w.AddSystem("move", &move{}, &churn{}, &watcher[Position]{})
	h, _ := live(t, w)
	var clients sync.WaitGroup
	for _, level := range []string{"off", "timing", "full"} {
		clients.Go(func() {
			for _, name := range append(lists[:len(lists):len(lists)], "wakes?system=move") {
				ask[any](t, h, "GET /api/"+name, "")
				same(t, ask[status](t, h, "PUT /api/level", `"`+level+`"`).Level, level)
			}
		})
	}
	clients.Wait()
	same(t, ask[[]inspect.System](t, h, "GET /api/systems", "")[0].Name, "move")
}

func TestPauseStepAndResume(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	h, stop := live(t, w)
	tick := ask[status](t, h, "POST /api/pause", "").Tick
	for step := range uint64(20) {
		same(t, ask[status](t, h, "GET /api/status", ""), status{"paused", "timing", tick + step})
		ask[status](t, h, "POST /api/step", "")
	}
	same(t, ask[inspect.Frame](t, h, "GET /api/frames/last", "").Tick, tick+19)
	same(t, ask[status](t, h, "POST /api/resume", "").State, "running")
	for ask[status](t, h, "GET /api/status", "").Tick < tick+23 {
		time.Sleep(time.Millisecond)
	}
	ask[status](t, h, "POST /api/pause", "")
	stop() // returns only if the end of the context ends the pause
}

func TestWorldThatIsNotUpdatingSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := ecs.NewWorld(ecs.Workers(1))
		defer w.Close()
		h := inspect.Handler(w)
		same(t, ask[status](t, h, "GET /api/status", "").State, "idle")
		if got := call(h, "POST /api/pause", ""); got.Code != http.StatusServiceUnavailable || !strings.Contains(got.Body.String(), "not updating") {
			t.Errorf("status %d: %s", got.Code, got.Body)
		}
		update(t, w, 1) // the refused pause has left nothing behind
	})
}

func TestHandlerIsGuarded(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	open, keyed := inspect.Handler(w), inspect.Handler(w, inspect.Token("k"), inspect.Hosts("rig.test"))
	for _, request := range []string{"GET /", "GET /api/systems", "POST /api/pause"} {
		same(t, call(open, request, "", "Host", "other.test").Code, 403)
		same(t, call(open, request, "", "Origin", "http://other.test").Code, 403)
		same(t, call(keyed, request, "").Code, 401)
	}
	same(t, call(keyed, "GET /", "", "Host", "rig.test", "Authorization", "Bearer k").Code, 200)
	if _, pattern := http.DefaultServeMux.Handler(httptest.NewRequest(http.MethodGet, "/debug/pprof/", nil)); pattern != "" {
		t.Errorf("%s is registered globally", pattern)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	w.Spawn(Health{})
	h, _ := live(t, w)
	for _, c := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"GET /api/entities?limit=1001", "", 400, "from 0 to 1000"},
		{"GET /api/entities?offset=-1", "", 400, "offset"},
		{"GET /api/entities/seven", "", 400, "index:generation"},
		{"GET /api/entities/0:2", "", 404, "not alive"},
		{"GET /api/entities/none", "", 404, "not alive"},
		{"GET /api/frames/-1", "", 404, "/api/frames lists"},
		{"GET /api/wakes?system=ghost", "", 404, "ghost"},
		{"PUT /api/level", `"loud"`, 400, "timing"},
		{"PUT /api/level", "null", 400, "timing"},
		{"PUT /api/level", strings.Repeat(" ", 1<<20+1), 413, "at most"},
		{"PUT /api/entities/0:1/Health", `{"path": "Points", "value": "1"}`, 403, "inspect.Editable()"},
		{"GET /api/pause", "", 405, ""},
		{"GET /nothing.js", "", 404, ""},
	} {
		if got := call(h, c.request, c.body); got.Code != c.status || !strings.Contains(got.Body.String(), c.says) {
			t.Errorf("%s: status %d: %s", c.request, got.Code, got.Body)
		}
	}
}

func TestSearchAndPaging(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	for i, e := range w.SpawnN(600, Position{}) {
		ecs.Add(w, e, ecs.Name(fmt.Sprint("Rocket ", i)))
	}
	w.Spawn(ecs.Name("Große ÉCLUSE"), Health{})
	w.SpawnN(10, Health{})
	h, _ := live(t, w)
	type row struct{ ID string }
	type page struct {
		Total    int
		Entities []row
	}
	for query, want := range map[string]page{
		"limit=2&offset=255":               {611, []row{{"255:1"}, {"256:1"}}},
		"offset=611":                       {611, nil},
		"q=rocket+59&offset=5&limit=2":     {16, []row{{"559:1"}, {"590:1"}}},
		"q=%2Bhealth+-Name&limit=1":        {10, []row{{"601:1"}}},
		"q=%C3%A9cluse":                    {1, []row{{"600:1"}}},
		"q=7:1":                            {1, []row{{"7:1"}}},
		"q=7:2":                            {0, nil},
		"q=%2BPosition+%2BHealth&limit=10": {0, nil},
	} {
		t.Run(query, func(t *testing.T) { same(t, ask[page](t, h, "GET /api/entities?"+query, ""), want) })
	}
}

type Odd struct {
	Float  float32
	Big    uint64
	Other  ecs.Entity
	Pair   [2]bool
	List   []string
	Self   *Odd
	Table  map[int]int
	hidden int
}

type (
	field struct {
		Path, Value string
		Editable    bool
	}
	component struct {
		Name, Kind string
		Enabled    bool
		Fields     []field
	}
	link struct {
		Relation, Role, Entity string
		Fields                 []field
	}
	entity struct {
		Components []component
		Links      []link
	}
)

func TestEntityShowsEveryKindOfValue(t *testing.T) {
	w, _ := watched(t, inspect.Off)
	leader, odd := w.Spawn(), &Odd{}
	*odd = Odd{Float: float32(math.NaN()), Big: math.MaxUint64, Other: leader, List: []string{"a"}, Self: odd, hidden: 4}
	e := w.Spawn(*odd, Frozen{}, Team{Number: 3}, []Waypoint{{X: 1.5}, {X: 0.1}})
	ecs.SetEnabled[Frozen](w, e, false)
	ecs.Relate(w, e, leader, Follows{Distance: 2})
	h, _ := live(t, w, inspect.Editable())
	same(t, ask[entity](t, h, "GET /api/entities/1:1", ""), entity{[]component{
		{"Frozen", "tag", false, nil},
		{"Odd", "data", true, []field{
			{"Float", "NaN", true}, {"Big", "18446744073709551615", true}, {"Other", "0:1", true}, {"Pair[0]", "false", true}, {"Pair[1]", "false", true},
			{"List[0]", "a", false}, {"Self", "…", false}, {"Table", "nil", false}, {"hidden", "4", false},
		}},
		{"Team", "shared", true, []field{{"Number", "3", false}}},
		{"Waypoint", "buffer", true, []field{{"[0].X", "1.5", true}, {"[1].X", "0.1", true}}},
	}, []link{{"Follows", "target", "0:1", []field{{"Distance", "2", false}}}}})
	same(t, ask[entity](t, h, "GET /api/entities/0:1", "").Links[0].Role, "source")
}

func TestEditIsWholeOrNothingAndWakesWatchers(t *testing.T) {
	w, d := watched(t, inspect.Full)
	e := w.Spawn(Health{5}, Odd{}, Team{Number: 3}, []Waypoint{{X: 1}})
	w.AddSystem("watch", &watcher[Health]{})
	update(t, w, 1)
	h, stop := live(t, w, inspect.Editable())
	for _, c := range []struct {
		component, path, value string
		status                 int
	}{
		{"Health", "Points", " -7", 200}, {"Waypoint", "[0].X", "2.5", 200}, {"Odd", "Other", "0:1", 200},
		{"Health", "Points", "300", 400}, {"Health", "Points", "x", 400}, {"Health", "Pints", "1", 400}, {"Odd", "Other", "12", 400},
		{"Odd", "hidden", "1", 400}, {"Team", "Number", "1", 400}, {"Position", "X", "1", 404},
	} {
		if got := call(h, "PUT /api/entities/0:1/"+c.component, fmt.Sprintf(`{"path": %q, "value": %q}`, c.path, c.value)); got.Code != c.status {
			t.Errorf("%+v: status %d: %s", c, got.Code, got.Body)
		}
	}
	stop()
	health, _ := ecs.Get[Health](w, e)
	odd, _ := ecs.Get[Odd](w, e)
	same(t, []any{health.Points, odd.Other, odd.hidden, ecs.Elements[Waypoint](w, e)[0].X}, []any{int8(-7), e, 0, float32(2.5)})
	same(t, whyRan(t, d, "watch")[0].Writer, "(the inspector)")
}
