package inspect

import (
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
)

// A Wake is one reason why chunks passed a job's change filter.
type Wake struct {
	Job string `json:"job"`
	// Tick is the world's when the job ran.
	Tick uint64 `json:"tick"`
	// Cause is "written" or "switched" for a Component, or else "first run",
	// "rows arrived", "rows moved", "link or target changed" or "restored".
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
	names := map[view.Table]string{}
	for _, j := range d.scheduled() {
		if j.System().Name() != system {
			continue
		}
		found = true
		index := map[cause]int{}
		for _, w := range j.wakes {
			i, known := index[w.cause]
			if !known {
				i, index[w.cause] = len(wakes), len(wakes)
				wakes = append(wakes, Wake{
					Job: j.name, Tick: j.wokenAt, Cause: causeNames[w.what], Component: w.typ.Name(),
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

var causeNames = [...]string{
	view.FirstRun: "first run", view.Written: "written", view.Switched: "switched",
	view.Arrived: "rows arrived", view.Moved: "rows moved", view.Restored: "restored", view.Linked: "link or target changed",
}

// wake is one cause in one chunk.
type wake struct {
	cause
	table    view.Table
	first    ecs.Entity
	entities int
}

type cause struct {
	what view.Cause
	typ  view.Type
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
	for c, reasons := range j.Passing {
		if !woken {
			woken, j.wakes, j.wokenAt = true, j.wakes[:0], t.world.Tick()
		}
		t.explainChunk(j, c, reasons)
	}
	return woken
}

// explainChunk finds who is behind each reason. If that is nobody known, the last reason stands for all.
func (t *tracer) explainChunk(j *job, c view.Chunk, reasons []view.Wake) {
	known := len(j.wakes)
	add := func(why cause) {
		w := wake{why, c.Table(), c.Row(0).Entity(), c.Len()}
		if !slices.Contains(j.wakes[known:], w) {
			j.wakes = append(j.wakes, w)
			j.wokenBy(why, t.frame)
		}
	}
	for _, r := range reasons {
		if r.Cause == view.FirstRun || r.Cause == view.Restored || r.Cause == view.Linked {
			add(cause{what: r.Cause})
			continue
		}
		found := false
		for _, w := range t.log[block{c.ID(), r.Type}] {
			if w.version >= r.First && w.version <= r.Last && (!r.Own || w.by.job == j) {
				add(cause{r.Cause, r.Type, w.by, w.site})
				found = true
			}
		}
		for _, w := range t.log[block{anyChunk, r.Type}] {
			if !found && w.version == r.Last && (!r.Own || w.by.job == j) {
				add(cause{r.Cause, r.Type, w.by, w.site})
			}
		}
	}
	if last := reasons[len(reasons)-1]; len(j.wakes) == known {
		add(cause{what: last.Cause, typ: last.Type})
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
