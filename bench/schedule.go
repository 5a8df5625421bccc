package main

import (
	"reflect"
	"slices"
	"time"

	"github.com/weft/weft/ecs"
)

const scheduleSystems, scheduleArchetypes = 200, 1000

// schedValue and schedTag give a distinct component type for each N.
type (
	schedValue[N any] struct{ V float64 }
	schedTag[N any]   struct{}
)

// schedTerms writes one component and reads another, where there is a tag.
type schedTerms struct {
	ecs.Query
	Terms ecs.Terms
	runs  uint64
}

// The jobs do nothing but count, so a frame is all overhead.
type (
	schedSerial   struct{ schedTerms }
	schedParallel struct{ schedTerms }
)

func (j *schedSerial) Update()                  { j.runs++ }
func (*schedParallel) UpdateParallel(ecs.Chunk) {}
func (j *schedParallel) EndParallel()           { j.runs++ }

func newSchedJob(parallel bool) (job any, terms *schedTerms) {
	if parallel {
		j := new(schedParallel)
		return j, &j.schedTerms
	}
	j := new(schedSerial)
	return j, &j.schedTerms
}

// A family is a part of a game, with a tag and jobs of its own. All families use the same
// components: schedAccess has the one that each job writes, and the one that it reads.
var (
	schedAccess   = [][2]int{{0, 1}, {2, 3}, {1, 4}, {3, 0}}
	schedFamilies = []any{
		schedTag[[0]int]{}, schedTag[[1]int]{}, schedTag[[2]int]{}, schedTag[[3]int]{}, schedTag[[4]int]{},
		schedTag[[5]int]{}, schedTag[[6]int]{}, schedTag[[7]int]{}, schedTag[[8]int]{}, schedTag[[9]int]{},
	}
	schedValues = []any{
		schedValue[[0]int]{}, schedValue[[1]int]{}, schedValue[[2]int]{}, schedValue[[3]int]{},
		schedValue[[4]int]{}, schedValue[[5]int]{}, schedValue[[6]int]{}, schedValue[[7]int]{},
	}
)

// schedArchetype returns the values that the bits of mask pick, and the tags of the families.
func schedArchetype(mask int, families ...int) (components []any) {
	for i, v := range schedValues {
		if mask>>i&1 != 0 {
			components = append(components, v)
		}
	}
	for _, f := range families {
		components = append(components, schedFamilies[f])
	}
	return components
}

// A schedWorld has ten families of 20 systems and 100 archetypes. Each job
// matches about 25 archetypes of one entity.
type schedWorld struct {
	*ecs.World
	jobs []*schedTerms
}

func newSchedWorld(b *bench, workers int, parallel bool) schedWorld {
	w := schedWorld{World: ecs.NewWorld(ecs.Workers(workers))}
	n := len(schedFamilies)
	for i := range scheduleArchetypes {
		w.Spawn(schedArchetype(i/n, i%n)...)
	}
	for i := range scheduleSystems {
		job, terms := newSchedJob(parallel)
		access := schedAccess[i/n%len(schedAccess)]
		terms.Terms.Write(w.component(b, schedValues[access[0]]))
		terms.Terms.Read(w.component(b, schedValues[access[1]]))
		terms.Terms.With(w.component(b, schedFamilies[i%n]))
		w.jobs = append(w.jobs, terms)
		w.AddSystem("system", job)
	}
	w.frame(b)
	return w
}

func (w schedWorld) component(b *bench, value any) ecs.Component {
	c, err := w.ComponentOf(reflect.TypeOf(value))
	b.must(err)
	return c
}

func (w schedWorld) frame(b *bench) time.Duration {
	start := time.Now()
	b.must(w.Update(time.Millisecond))
	return time.Since(start)
}

func (w schedWorld) close(b *bench) {
	b.check(!slices.ContainsFunc(w.jobs, func(j *schedTerms) bool { return j.runs != w.Tick() }), "a job did not run once a frame")
	w.Close()
}

func benchSchedule(b *bench) {
	perJob := func(name string, w schedWorld, t target) timing {
		return timing{name: name, run: func() { w.frame(b) }, per: scheduleSystems, unit: "job", target: t}
	}
	worlds := []schedWorld{newSchedWorld(b, 2, false), newSchedWorld(b, 1, false), newSchedWorld(b, 2, true), newSchedWorld(b, 1, true)}
	b.compare(timing{name: "start and join a goroutine", run: forkJoin},
		perJob("", worlds[0], atMost(1)), perJob("1-worker", worlds[1], target{}),
		// These include the visits to a job's 25 chunks.
		perJob("chunk-jobs", worlds[2], target{}), perJob("chunk-jobs-1-worker", worlds[3], target{}))
	for _, w := range worlds {
		w.close(b)
	}

	// An archetype can be new only once, so these take fresh worlds. Its cost
	// is what the next frame takes beyond a steady one.
	var steady, plain, joining []float64
	for range 5 {
		w := newSchedWorld(b, 2, false)
		for i := range len(schedFamilies) - 1 {
			for range 50 {
				steady = append(steady, float64(w.frame(b)))
			}
			w.Spawn(schedArchetype(255, i)...)
			plain = append(plain, float64(w.frame(b)))
			w.Spawn(schedArchetype(255, i, i+1)...) // two families now conflict
			joining = append(joining, float64(w.frame(b)))
		}
		w.close(b)
	}
	frame := median(steady)
	b.report(timing{name: "new-archetype", target: atMost(10)}, median(plain)-frame, "a frame", frame)
	b.report(timing{name: "new-archetype-with-edges", target: atMost(10)}, median(joining)-frame, "a frame", frame)
}
