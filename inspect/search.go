package inspect

import (
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
)

const (
	defaultPage = 50
	maxPage     = 1000
)

// entityPage is part of the entities that a search finds, in the order of storage.
type entityPage struct {
	Total    int         `json:"total"`
	Offset   int         `json:"offset"`
	Entities []entityRow `json:"entities"`
	// Hints has a sentence for each component of the search that the world does not know.
	Hints []string `json:"hints"`

	limit int
}

type entityRow struct {
	ID         ecs.Entity `json:"id"`
	Name       string     `json:"name"`
	Components []string   `json:"components"`
}

// search is a parsed query. All its parts must hold.
type search struct {
	with, without []string
	words         []string // in the name, whatever their case
	entity        ecs.Entity
	exact         bool // no component besides those in with
}

// parseSearch reads words such as "+Position -Frozen rocket", or an entity such as "41:3".
func parseSearch(text string) (q search) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		switch {
		case word == "-*":
			q.exact = true
		case len(word) > 1 && word[0] == '+':
			q.with = append(q.with, word[1:])
		case len(word) > 1 && word[0] == '-':
			q.without = append(q.without, word[1:])
		case word != "none" && q.entity.UnmarshalText([]byte(word)) == nil:
		default:
			q.words = append(q.words, word)
		}
	}
	return q
}

// wordFor returns a component's name as a search has it. That of a generic type may have spaces.
func wordFor(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

// terms returns the search's conditions on components, and a column for the names. It
// returns false if no entity can match. A word stands for every type of that name.
func (q *search) terms(w *ecs.World) (terms ecs.Terms, names ecs.Column, ok bool) {
	missing := slices.Clone(q.with)
	for _, c := range w.ComponentTypes() {
		word := wordFor(c.Name())
		switch t := c.Type(); {
		case view.Of(w).IsRelation(t):
			continue
		case t == reflect.TypeFor[ecs.Name]():
			names = terms.Read(c, "optional")
		case t == reflect.TypeFor[ecs.Prefab]() || t == reflect.TypeFor[ecs.Inactive]():
			terms.With(c, "optional")
		}
		if slices.Contains(q.with, word) {
			terms.With(c, "present", "any="+word)
			missing = slices.DeleteFunc(missing, func(other string) bool { return other == word })
		}
		if slices.Contains(q.without, word) {
			terms.Without(c, "present")
		}
	}
	return terms, names, len(missing) == 0
}

// allows reports whether an entity has no component that "-*" rules out.
func (q *search) allows(w *ecs.World, e ecs.Entity) bool {
	return !q.exact || !slices.ContainsFunc(w.Components(e), func(c ecs.Component) bool { return !slices.Contains(q.with, wordFor(c.Name())) })
}

// hints offers, for each unknown component, the one whose name begins most like it.
func (q *search) hints(w *ecs.World) []string {
	hints, known := []string{}, mapped(w.ComponentTypes(), ecs.Component.Name)
	for _, word := range slices.Concat(q.with, q.without) {
		if slices.ContainsFunc(known, func(name string) bool { return wordFor(name) == word }) {
			continue
		}
		offer, longest := "", 0
		for _, name := range known {
			if n := commonPrefix(wordFor(name), word); n > longest {
				offer, longest = " Did you mean "+name+"?", n
			}
		}
		hints = append(hints, fmt.Sprintf("No component is named %q.%s", word, offer))
	}
	return hints
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func (q *search) matches(name string) bool {
	for _, word := range q.words {
		if !containsFolded(name, word) {
			return false
		}
	}
	return true
}

// containsFolded looks for a lower-case word. It copies no ASCII text, as it may be asked of a million names.
func containsFolded(text, word string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return strings.Contains(strings.ToLower(text), word)
		}
		if text[i]|' ' == word[0]|' ' && len(text)-i >= len(word) && strings.EqualFold(text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

func (s *server) getEntities(r request) (any, error) {
	asked, err := r.window()
	if err != nil {
		return nil, err
	}
	page := &entityPage{Offset: asked.offset, Entities: []entityRow{}, limit: asked.limit}
	q := parseSearch(asked.search)
	page.Hints = q.hints(s.host)
	terms, names, ok := q.terms(s.host)
	if !ok {
		return page, nil
	}
	matching := terms.NewQuery(s.host)
	if q.entity != 0 {
		if _, alive := s.world.Find(q.entity); alive && matching.Contains(q.entity) && q.allows(s.host, q.entity) && q.matches(s.nameOf(q.entity)) {
			s.found(page, q.entity)
		}
		return page, nil
	}
	for c := range matching.Chunks() {
		if !q.allows(s.host, c.Entities()[0]) {
			continue
		}
		if len(q.words) == 0 {
			s.foundAll(page, c.Entities())
		} else if names.Has(c) {
			s.searchNames(page, &q, c.Entities(), names.Read(c))
		}
	}
	return page, nil
}

func (s *server) searchNames(page *entityPage, q *search, entities []ecs.Entity, column reflect.Value) {
	names, _ := reflect.TypeAssert[[]ecs.Name](column)
	for i, name := range names {
		if q.matches(string(name)) {
			s.found(page, entities[i])
		}
	}
}

// foundAll is found for many entities, and looks only at those on the page.
func (s *server) foundAll(page *entityPage, entities []ecs.Entity) {
	end := page.Total + len(entities)
	first := min(max(page.Offset-page.Total, 0), len(entities))
	page.Total += first
	for i := first; i < len(entities) && len(page.Entities) < page.limit; i++ {
		s.found(page, entities[i])
	}
	page.Total = end
}

// found counts an entity, and lists it if it falls on the page.
func (s *server) found(page *entityPage, e ecs.Entity) {
	if page.Total >= page.Offset && len(page.Entities) < page.limit {
		page.Entities = append(page.Entities, entityRow{e, s.nameOf(e), mapped(s.host.Components(e), ecs.Component.Name)})
	}
	page.Total++
}

func (s *server) nameOf(e ecs.Entity) string { return clip(s.world.Name(e)) }

// window is the part of a list that a request asks for.
type window struct {
	search        string
	offset, limit int
}

func (r request) window() (window, error) {
	offset, err := r.number("offset", 0, math.MaxInt32)
	if err != nil {
		return window{}, err
	}
	limit, err := r.number("limit", defaultPage, maxPage)
	return window{r.URL.Query().Get("q"), offset, limit}, err
}

func (r request) number(name string, otherwise, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > most {
		return 0, refuse(http.StatusBadRequest, "%s is %q; give a whole number from 0 to %d", name, text, most)
	}
	return n, nil
}
