package inspect

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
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

func (q *search) admits(t *store.Table) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(t.Cols, func(col store.Column) bool { return strings.EqualFold(col.Type.Name, name) })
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
	q, st := parseSearch(r.URL.Query().Get("q")), s.core.Store
	if q.entity != 0 {
		if at := st.Find(q.entity); at.Table != nil && q.admits(at.Table) && q.matches(s.nameOf(q.entity)) {
			s.found(page, at.Table, []ecs.Entity{q.entity})
		}
		return page, nil
	}
	for t := range s.occupied {
		if q.admits(t) {
			s.searchTable(page, &q, t)
		}
	}
	return page, nil
}

// searchTable takes chunks whole, unless it has to read names.
func (s *server) searchTable(page *entityPage, q *search, t *store.Table) {
	names := t.Column(s.core.Store.Types.Name)
	for i := range t.Chunks {
		entities := t.Chunks[i].Entities()
		if len(q.words) == 0 {
			s.found(page, t, entities)
		} else if names != nil {
			for row, name := range mem.Slice[string](names.Cell(i, 0), len(entities)) {
				if q.matches(name) {
					s.found(page, t, entities[row:row+1])
				}
			}
		}
	}
}

// found counts entities of one table, and lists those that fall on the page.
func (s *server) found(page *entityPage, t *store.Table, entities []ecs.Entity) {
	for i := max(page.Offset-page.Total, 0); i < len(entities) && len(page.Entities) < page.limit; i++ {
		page.Entities = append(page.Entities, entityRow{entities[i], s.nameOf(entities[i]), append([]string{}, t.Names()...)})
	}
	page.Total += len(entities)
}

func (s *server) nameOf(e ecs.Entity) string {
	st := s.core.Store
	at := st.Find(e)
	if names := at.Table.Column(st.Types.Name); names != nil {
		return clip(*mem.As[string](names.Cell(at.Chunk, at.Row)))
	}
	return ""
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
