package schedule

import (
	"slices"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Claim is a job's access to a resource or a channel of events.
type Claim struct {
	Key            any // identifies the data
	Name           string
	Writes, Events bool
}

// Edge says that one job waits for another, and why.
type Edge struct {
	From, To *Job
	Reasons  []Reason
}

// Reason is one piece of data that two jobs both touch and at least one writes.
type Reason struct {
	// Table is nil unless the data is a component.
	Table                *store.Table
	Data                 string
	FromWrites, ToWrites bool
}

// Edges returns every conflict between jobs that no sync point separates, as
// the tables stand now. That includes the edges that others imply.
func (n *Node) Edges() []Edge {
	var edges []Edge
	for _, s := range n.compiled() {
		if s.fixed != nil {
			edges = append(edges, s.fixed.Edges()...)
			continue
		}
		var c conflicts
		c.update(n.scheduler.Store, s.stage.jobs, true)
		for i, to := range s.stage.jobs {
			for _, k := range c.before(i) {
				from := s.stage.jobs[k]
				edges = append(edges, Edge{from, to, append(tableReasons(from, to), fixedReasons(from, to)...)})
			}
		}
	}
	return edges
}

// Stages returns the jobs between each pair of sync points, in order.
func (n *Node) Stages() [][]*Job {
	var stages [][]*Job
	for _, s := range n.compiled() {
		if s.fixed != nil {
			stages = append(stages, s.fixed.Stages()...)
		} else {
			stages = append(stages, s.stage.jobs)
		}
	}
	return stages
}

func tableReasons(from, to *Job) []Reason {
	var reasons []Reason
	named := map[string]bool{} // tables that differ only in shared values are one archetype
	for _, t := range from.System.scheduler.Store.Tables {
		if t.Retired() || !from.matches(t) || !to.matches(t) {
			continue
		}
		if name := t.String(); !named[name] {
			named[name] = true
			for _, col := range t.Components() {
				a, b := from.access(t, col.Type), to.access(t, col.Type)
				if a != none && b != none && (a == writes || b == writes) {
					reasons = append(reasons, Reason{t, col.Type.Name, a == writes, b == writes})
				}
			}
		}
	}
	return reasons
}

type access uint8

const (
	none access = iota
	reads
	writes
)

func (j *Job) matches(t *store.Table) bool {
	return slices.ContainsFunc(j.Owner.Queries, func(q *query.Query) bool { return q.MatchOf(t) != nil })
}

func (j *Job) access(t *store.Table, typ *store.Type) access {
	most := none
	for _, q := range j.Owner.Queries {
		for _, f := range q.Fields {
			if f.Type == typ && touchesData(&f.Term) && q.MatchOf(t) != nil {
				most = reads
				if f.Role == query.Write {
					return writes
				}
			}
		}
	}
	return most
}

// fixedReasons returns the conflicts that do not depend on the tables.
func fixedReasons(from, to *Job) []Reason {
	var reasons []Reason
	for _, a := range from.Claims {
		for _, b := range to.Claims {
			if a.Key == b.Key && (a.Writes || b.Writes) {
				reasons = append(reasons, Reason{Data: a.Name, FromWrites: a.Writes, ToWrites: b.Writes})
			}
		}
	}
	return append(reasons, from.Fields.overlaps(&to.Fields)...)
}
