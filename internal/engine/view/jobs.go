package view

import (
	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// Job is a job of a system.
type Job struct{ job *schedule.Job }

func handles(jobs []*schedule.Job) []Job {
	out := make([]Job, len(jobs))
	for i, j := range jobs {
		out[i] = Job{j}
	}
	return out
}

// Jobs yields the jobs of all systems, in order.
func (w *World) Jobs(yield func(Job) bool) {
	w.parts().Scheduler.Root.AllJobs(func(j *schedule.Job) bool { return yield(Job{j}) })
}

// Name returns that of the job's Go type.
func (j Job) Name() string { return j.job.Name }

// System returns the system that has the job.
func (j Job) System() System { return System{j.job.System} }

// Exclusive reports whether the job has the world to itself.
func (j Job) Exclusive() bool { return j.job.Exclusive }

// Parallel reports whether workers share the job's chunks.
func (j Job) Parallel() bool { return j.job.UpdateParallel != nil }

// Run returns the version of the job's run in the present stage, or false if it sits this one out.
func (j Job) Run() (Version, bool) { return j.job.Run() }

// Use is what a job does with some data.
type Use uint8

// The uses.
const (
	Reads Use = iota
	Writes
	Watches // with a change filter
)

// Term is a component, a resource or a type of event that a job uses.
type Term struct {
	Use  Use
	Data string
	// Field declares it, as in "game.Move.Pos". It is empty unless the data is a component.
	Field string
}

// Terms returns what the job uses.
func (j Job) Terms() (terms []Term) {
	for _, q := range j.job.Owner.Queries {
		for _, f := range q.Fields {
			switch f.Role {
			case query.With, query.Without:
			case query.Read:
				terms = append(terms, Term{Reads, f.Type.Name, f.Name})
			case query.Write:
				terms = append(terms, Term{Writes, f.Type.Name, f.Name})
			default:
				terms = append(terms, Term{Watches, f.Type.Name, f.Name})
			}
		}
		for _, join := range q.Joins {
			if join.Links != nil && join.Watches {
				terms = append(terms, Term{Watches, join.Type.Name, join.Name})
			} else if join.Links != nil {
				terms = append(terms, Term{Reads, join.Type.Name, join.Name})
			}
		}
	}
	for _, claim := range j.job.Claims {
		term := Term{Use: Reads, Data: claim.Name}
		if claim.Writes {
			term.Use = Writes
		}
		terms = append(terms, term)
	}
	return terms
}

// queries yields the job's queries, up to date. Those of a job in a running
// stage are so already, and otherwise the caller has the world to itself.
func (j Job) queries(yield func(*query.Query) bool) {
	for _, q := range j.job.Owner.Queries {
		q.Refresh()
		if !yield(q) {
			return
		}
	}
}

// occupied yields the matches of the job's queries that have entities.
func (j Job) occupied(yield func(*query.Match) bool) {
	for q := range j.queries {
		for i := range q.Matches {
			if m := &q.Matches[i]; m.Table.Len > 0 && !yield(m) {
				return
			}
		}
	}
}

// HasWork reports whether the job has entities to run on that need no change to pass.
func (j Job) HasWork() bool {
	for _, q := range j.job.Owner.Queries {
		if q.FiltersChanges() {
			return false
		}
	}
	for range j.occupied {
		return true
	}
	return false
}

// Cause is a kind of reason why a chunk passes a change filter.
type Cause = query.Cause

// The causes.
const (
	FirstRun = query.FirstRun
	Written  = query.Written
	Switched = query.Switched
	Arrived  = query.Arrived
	Moved    = query.Moved
	Restored = query.Restored
	Linked   = query.Linked
)

// Wake is a reason why a chunk passes a change filter.
type Wake struct {
	Cause Cause
	// Type is what was written or switched.
	Type Type
	// The changes that count have stamps from First to Last.
	First, Last Version
	// Own is set if the job's own last run let rows in. Nothing else with that stamp is news to it.
	Own bool
}

// Passing yields the chunks that pass the change filters of a job that is about
// to run, each with at least one reason. Those last for one step of the loop.
func (j Job) Passing(yield func(Chunk, []Wake) bool) {
	var wakes []Wake
	for q := range j.queries {
		for c := range q.Passing {
			wakes = wakes[:0]
			c.Explain(func(r query.Reason) { wakes = append(wakes, Wake{r.Cause, Type{r.Type}, r.First, r.Last, r.Own}) })
			if !yield(Chunk{c.Match.Table, c.Index}, wakes) {
				return
			}
		}
	}
}

// Commands is a buffer of commands.
type Commands struct{ buffer *command.Buffer }

// Commands returns the job's buffer, which is zero if it has none.
func (j Job) Commands() Commands { return Commands{j.job.Commands} }

// Skipped counts the commands whose target had died.
func (c Commands) Skipped() int {
	if c.buffer == nil {
		return 0
	}
	return c.buffer.Skipped
}

// Recorder words who records there, as in `observer "name"`. It is empty for code outside systems.
func (c Commands) Recorder() string { return c.buffer.Owner.String() }

// Stage is the jobs between two sync points.
type Stage struct{ jobs []*schedule.Job }

// Jobs yields the jobs.
func (s Stage) Jobs(yield func(Job) bool) {
	for _, j := range s.jobs {
		if !yield(Job{j}) {
			return
		}
	}
}

// Commands returns the number of commands that they have recorded.
func (s Stage) Commands() (n int) {
	for _, j := range s.jobs {
		if j.Commands != nil {
			n += j.Commands.Len()
		}
	}
	return n
}
