package inspect

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
	"github.com/weft/weft/scene"
)

// maxDiffText bounds each value of a difference, which may be a whole component.
const maxDiffText = 256

// moments is the mark that a user has set, and the last comparison with it.
type moments struct {
	mark       *ecs.Snapshot
	moment     view.Mark
	comparison *comparison
}

// comparison is what differs between two moments. It shares nothing with the
// world, so requests go through it on their own goroutines and hold up no frame.
type comparison struct {
	tick        uint64
	rewound     bool
	differences iter.Seq[scene.Difference]

	mu sync.Mutex
	// last answered the window asked. A page asks for the same one twice a second.
	asked window
	last  *differenceList
}

type diffPage struct {
	// Marked and Compared are the ticks of the two moments, once there are such.
	Marked   *uint64 `json:"marked,omitempty"`
	Compared *uint64 `json:"compared,omitempty"`
	// Rewound is set if a reset or a restore has taken the world off the mark's history, so that one id may mean two entities.
	Rewound bool `json:"rewound"`
	// Hints is as for a search of the entities.
	Hints []string `json:"hints"`
	differenceList
}

type differenceList struct {
	Total       int          `json:"total"`
	Differences []difference `json:"differences"`
}

type difference struct {
	Entity ecs.Entity `json:"entity"`
	Name   string     `json:"name"`
	Type   string     `json:"type"`
	Field  string     `json:"field"`
	Before string     `json:"before"`
	After  string     `json:"after"`
}

func (s *server) postMark(request) (any, error) {
	mark, err := s.host.Snapshot()
	if err != nil {
		return nil, refuse(http.StatusConflict, "this moment cannot be marked, since a mark is a snapshot: %v", err)
	}
	s.moments = moments{mark: &mark, moment: s.world.Mark()}
	return s.status(), nil
}

func (s *server) postCompare(request) (any, error) {
	if s.moments.mark == nil {
		return nil, refuse(http.StatusConflict, "no moment is marked; mark one first, with POST /api/mark")
	}
	differences, err := scene.Diff(*s.moments.mark, s.host, nil)
	if err != nil {
		return nil, refuse(http.StatusConflict, "the world cannot be compared with the mark: %v", err)
	}
	s.moments.comparison = &comparison{tick: s.world.Tick(), rewound: !s.world.Happened(s.moments.moment), differences: differences}
	return s.status(), nil
}

func (s *server) getDiff(r request) (any, error) {
	asked, err := r.window()
	if err != nil {
		return nil, err
	}
	q := parseSearch(asked.search)
	page := diffPage{Hints: q.hints(s.host, s.host.ComponentTypes()), differenceList: differenceList{Differences: []difference{}}}
	if s.moments.mark != nil {
		page.Marked = new(s.moments.mark.Tick())
	}
	c := s.moments.comparison
	if c == nil {
		return page, nil
	}
	page.Compared, page.Rewound = &c.tick, c.rewound
	return sequel(func() (_ any, err error) {
		page.differenceList, err = c.list(r.Context(), asked)
		return page, err
	}), nil
}

// list counts the differences that a search finds, and describes those in the window.
func (c *comparison) list(ctx context.Context, asked window) (differenceList, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != nil && c.asked == asked {
		return *c.last, nil
	}
	list, q := differenceList{Differences: []difference{}}, parseSearch(asked.search)
	for d := range c.differences {
		if err := ctx.Err(); err != nil {
			return list, err
		}
		if !q.finds(d) {
			continue
		}
		if list.Total >= asked.offset && len(list.Differences) < asked.limit {
			before, after := excerpts(spell(d.A), spell(d.B))
			list.Differences = append(list.Differences, difference{d.Entity, clip(d.Name), d.Type, clip(d.Field), before, after})
		}
		list.Total++
	}
	c.asked, c.last = asked, &list
	return list, nil
}

// finds reports whether a difference meets a search. Its words may be in the name, the type or the field.
func (q *search) finds(d scene.Difference) bool {
	for _, word := range q.words {
		if !containsFolded(d.Name, word) && !containsFolded(d.Type, word) && !containsFolded(d.Field, word) {
			return false
		}
	}
	isType := func(word string) bool {
		name := wordFor(d.Type)
		_, bare, _ := strings.Cut(name, ".")
		return strings.EqualFold(word, bare) || strings.EqualFold(word, name)
	}
	return (q.entity == 0 || q.entity == d.Entity) &&
		(len(q.with) == 0 || slices.ContainsFunc(q.with, isType)) && !slices.ContainsFunc(q.without, isType)
}

// spell words one side of a difference as package scene does.
func spell(value any) string {
	return strings.TrimSuffix(scene.Difference{A: value}.String(), " != absent")
}

// excerpts cuts two values to size. If they first differ near the cut or beyond it, both lose their start.
func excerpts(a, b string) (string, string) {
	const lead = 32 // bytes kept before the difference
	if same := commonPrefix(a, b); same > maxDiffText-lead && max(len(a), len(b)) > maxDiffText {
		a, b = "…"+strings.ToValidUTF8(a[same-lead:], ""), "…"+strings.ToValidUTF8(b[same-lead:], "")
	}
	return clipTo(a, maxDiffText), clipTo(b, maxDiffText)
}
