package inspect

import (
	"math"
	"net/http"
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
}

// parseSearch reads words such as "+Position -Frozen rocket", or an entity such as "41:3".
func parseSearch(text string) (q search) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		switch {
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

func (q *search) admits(t view.Table) bool {
	has := func(name string) bool {
		for col := range t.Columns {
			if strings.EqualFold(col.Type().Name(), name) {
				return true
			}
		}
		return false
	}
	return !slices.ContainsFunc(q.without, has) && !slices.ContainsFunc(q.with, func(name string) bool { return !has(name) })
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
	offset, err := r.number("offset", 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	limit, err := r.number("limit", defaultPage, maxPage)
	if err != nil {
		return nil, err
	}
	page := &entityPage{Offset: offset, Entities: []entityRow{}, limit: limit}
	q := parseSearch(r.URL.Query().Get("q"))
	if q.entity != 0 {
		if row, alive := s.world.Find(q.entity); alive && q.admits(row.Chunk().Table()) && q.matches(s.nameOf(q.entity)) {
			s.found(page, row)
		}
		return page, nil
	}
	for t := range s.world.Tables {
		if q.admits(t) {
			s.searchTable(page, &q, t)
		}
	}
	return page, nil
}

// searchTable takes chunks whole, unless it has to read names.
func (s *server) searchTable(page *entityPage, q *search, t view.Table) {
	for c := range t.Chunks {
		if len(q.words) > 0 {
			s.world.EachName(c, func(row int, name string) {
				if q.matches(name) {
					s.found(page, c.Row(row))
				}
			})
			continue
		}
		end := page.Total + c.Len()
		first := min(max(page.Offset-page.Total, 0), c.Len())
		page.Total += first
		for row := first; row < c.Len() && len(page.Entities) < page.limit; row++ {
			s.found(page, c.Row(row))
		}
		page.Total = end
	}
}

// found counts an entity, and lists it if it falls on the page.
func (s *server) found(page *entityPage, row view.Row) {
	if page.Total >= page.Offset && len(page.Entities) < page.limit {
		page.Entities = append(page.Entities, entityRow{row.Entity(), s.nameOf(row.Entity()), row.Chunk().Table().Names()})
	}
	page.Total++
}

func (s *server) nameOf(e ecs.Entity) string { return clip(s.world.Name(e)) }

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
