package inspect

import (
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// A Wake is one reason why chunks passed a job's change filter.
type Wake struct {
	Job string `json:"job"`
	// Tick is the world's when the job ran.
	Tick uint64 `json:"tick"`
	// Cause is "written" or "switched" for a Component, or else "first run",
	// "rows arrived", "rows moved" or "restored".
	Cause     string `json:"cause"`
	Component string `json:"component"`
	// Writer is the system that did it, [Outside], or an observer as in
	// `observer "name"`. Line is "file:line". Either is empty if it is not known,
	// as when the write came before level Full.
	Writer string  `json:"writer"`
	Line   string  `json:"line"`
	Chunks []Chunk `json:"chunks"`
}

// A Chunk identifies a chunk as it was at some moment.
type Chunk struct {
	// Archetype is as in "{Position, Velocity}".
	Archetype string     `json:"archetype"`
	First     ecs.Entity `json:"first"`
	Entities  int        `json:"entities"`
}

// WhyRan returns, for each job of a system, why chunks passed its change
// filters in the last run in which any did. A chunk is listed under each of its
// reasons. It needs level Full, and is an error if no system has that name.
func (d *Diagnostics) WhyRan(system string) ([]Wake, error) {
	d.ready("WhyRan")
	wakes, found := []Wake{}, false
	names := map[*store.Table]string{}
	for _, j := range d.scheduled() {
		if j.System.Name != system {
			continue
		}
		found = true
		index := map[cause]int{}
		for _, w := range j.wakes {
			i, known := index[w.cause]
			if !known {
				i, index[w.cause] = len(wakes), len(wakes)
				wakes = append(wakes, Wake{
					Job: j.name, Tick: j.wokenAt, Cause: w.what, Component: nameOf(w.typ),
					Writer: w.by.system(), Line: d.tracer.sites.line(w.site),
				})
			}
			if names[w.table] == "" {
				names[w.table] = w.table.String()
			}
			wakes[i].Chunks = append(wakes[i].Chunks, Chunk{names[w.table], w.first, w.entities})
		}
	}
	if !found {
		return nil, fmt.Errorf("inspect: no system with jobs is named %q; Systems lists them", system)
	}
	return wakes, nil
}

func nameOf(t *store.Type) string {
	if t == nil {
		return ""
	}
	return t.Name
}

// wake is one cause in one chunk.
type wake struct {
	cause
	table    *store.Table
	first    ecs.Entity
	entities int
}

type cause struct {
	what string
	typ  *store.Type
	by   actor
	site uintptr
}

// waker is a job that has woken another.
type waker struct {
	cause
	frames uint32 // a bit for each update in which it did, the latest lowest
	latest int    // the update that the lowest bit stands for
}

// explain records why the chunks that a job is about to see have passed its filters, and reports whether any have.
func (t *tracer) explain(j *job) (woken bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, q := range j.Owner.Queries {
		for c := range q.Passing {
			if !woken {
				woken, j.wakes, j.wokenAt = true, j.wakes[:0], t.core.Scheduler.Clock.Tick
			}
			t.explainChunk(j, c)
		}
	}
	return woken
}

func (t *tracer) explainChunk(j *job, c *query.Cursor) {
	table, since := c.Match.Table, j.Owner.Last
	header, known := &table.Chunks[c.Index], len(j.wakes)
	add := func(why cause) {
		w := wake{why, table, header.Entities()[0], int(header.Len)}
		if !slices.Contains(j.wakes[known:], w) {
			j.wakes = append(j.wakes, w)
			j.wokenBy(why, t.frame)
		}
	}
	blame := func(what string, typ *store.Type, stamp store.Version) {
		found := false
		for _, w := range t.log[block{header.ID, typ}] {
			if w.version > since && w.version <= stamp {
				add(cause{what, typ, w.by, w.site})
				found = true
			}
		}
		for _, w := range t.log[block{anyChunk, typ}] {
			if !found && w.version == stamp {
				add(cause{what, typ, w.by, w.site})
			}
		}
	}
	if since == 0 {
		add(cause{what: "first run"})
		return
	}
	unexplained := cause{what: "restored"}
	for slot, f := range c.Match.Query.Fields {
		if col := c.Match.Cols[slot]; f.Role >= query.Changed && col != nil && col.Blocks[c.Index].Version() > since {
			blame("written", f.Type, col.Blocks[c.Index].Version())
			unexplained = cause{what: "written", typ: f.Type}
		}
	}
	if col := c.Switched(); col != nil {
		blame("switched", col.Type, col.Switched(c.Index))
		unexplained = cause{what: "switched", typ: col.Type}
	}
	if header.Arrived() > since {
		blame("rows arrived", nil, header.Arrived())
		unexplained = cause{what: "rows arrived"}
	} else if c.Match.Query.OrderChanged && header.Order() > since {
		blame("rows moved", nil, header.Order())
		unexplained = cause{what: "rows moved"}
	}
	if len(j.wakes) == known {
		add(unexplained)
	}
}

func (j *job) wokenBy(why cause, frame int) {
	if why.by.job == nil {
		return
	}
	i := slices.IndexFunc(j.wakers, func(w waker) bool { return w.by == why.by })
	if i < 0 {
		i, j.wakers = len(j.wakers), append(j.wakers, waker{latest: frame})
	}
	w := &j.wakers[i]
	w.cause, w.frames, w.latest = why, w.frames<<(frame-w.latest)|1, frame
}
