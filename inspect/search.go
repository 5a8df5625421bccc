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
	// Hints has a sentence for each component of the search that the world does not know, or has several of.
	Hints []string `json:"hints"`

	limit  int
	labels labels
}

type entityRow struct {
	ID         ecs.Entity `json:"id"`
	Name       string     `json:"name"`
	Components []string   `json:"components"`
	Labels     []string   `json:"labels"`
}

// search is a parsed query. All its parts must hold.
type search struct {
	with, without []string
	words         []string // in the name, whatever their case
	entity        ecs.Entity
	exact         bool // no component besides those in with

	// wanted has the types that with stands for, once terms has been called.
	wanted []ecs.Component
}

// parseSearch reads words such as "+Position -Frozen rocket", or an entity such as "41:3".
func parseSearch(text string) (q search) {
	for word := range strings.FieldsSeq(text) {
		switch {
		case word == "-*":
			q.exact = true
		case len(word) > 1 && word[0] == '+':
			q.with = append(q.with, word[1:])
		case len(word) > 1 && word[0] == '-':
			q.without = append(q.without, word[1:])
		case !strings.EqualFold(word, "none") && q.entity.UnmarshalText([]byte(word)) == nil:
		default:
			q.words = append(q.words, strings.ToLower(word))
		}
	}
	return q
}

// componentsOf returns a world's types without its relations.
func componentsOf(w *ecs.World) []ecs.Component {
	return slices.DeleteFunc(w.ComponentTypes(), func(c ecs.Component) bool { return view.Of(w).IsRelation(c.Type()) })
}

// terms returns the search's conditions on components, and a column for the names. It
// returns false if no entity can match. A word stands for every type that it spells.
func (q *search) terms(w *ecs.World) (terms ecs.Terms, names ecs.Column, ok bool) {
	components := componentsOf(w)
	for _, c := range components {
		switch c.Type() {
		case reflect.TypeFor[ecs.Name]():
			names = terms.Read(c, "optional")
		case reflect.TypeFor[ecs.Prefab](), reflect.TypeFor[ecs.Inactive]():
			terms.With(c, "optional")
		}
	}
	for i, word := range q.with {
		named := typesNamed(word, components)
		if named == nil {
			return terms, names, false
		}
		for _, c := range named {
			terms.With(c, "present", "any="+strconv.Itoa(i))
		}
		q.wanted = append(q.wanted, named...)
	}
	for _, word := range q.without {
		for _, c := range typesNamed(word, components) {
			terms.Without(c, "present")
		}
	}
	return terms, names, true
}

// allows reports whether an entity has no component that "-*" rules out.
func (q *search) allows(w *ecs.World, e ecs.Entity) bool {
	return !q.exact || !slices.ContainsFunc(w.Components(e), func(c ecs.Component) bool { return !slices.Contains(q.wanted, c) })
}

// hints has a sentence for each word that does not stand for exactly one of the types that are searched.
func (q *search) hints(w *ecs.World, searched []ecs.Component) []string {
	hints := []string{}
	for _, word := range slices.Concat(q.with, q.without) {
		switch named := typesNamed(word, searched); {
		case len(named) > 1:
			hints = append(hints, fmt.Sprintf("%q stands for %s.", word, strings.Join(mapped(named, labelsOf(w).ofComponent), " and ")))
		case len(named) == 1:
		case typesNamed(word, w.ComponentTypes()) != nil:
			hints = append(hints, fmt.Sprintf("%q is a relation, and a search goes by components alone.", word))
		default:
			hints = append(hints, fmt.Sprintf("No component is named %q.%s", word, offerFor(word, searched)))
		}
	}
	return hints
}

// offerFor suggests the name that begins most like a word.
func offerFor(word string, types []ecs.Component) (offer string) {
	longest := 0
	for _, c := range types {
		name := c.Name()
		if strings.Contains(word, ".") {
			name = c.String()
		}
		if n := commonPrefix(strings.ToLower(wordFor(name)), strings.ToLower(word)); n > longest {
			offer, longest = " Did you mean "+name+"?", n
		}
	}
	return offer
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
	page := &entityPage{Offset: asked.offset, Entities: []entityRow{}, limit: asked.limit, labels: labelsOf(s.host)}
	q := parseSearch(asked.search)
	page.Hints = q.hints(s.host, componentsOf(s.host))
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
		components := s.host.Components(e)
		page.Entities = append(page.Entities, entityRow{e, s.nameOf(e), mapped(components, ecs.Component.Name), mapped(components, page.labels.ofComponent)})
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
