package ecs

import "github.com/weft/weft/internal/engine/schedule"

// An Edge says that one job waits for another, and why.
type Edge struct {
	From, To JobName
	Reasons  []Reason
}

// A JobName identifies a job by its system's name and its Go type, as in "game.Move".
type JobName struct{ System, Job string }

// A Reason is a piece of data that two jobs both touch, and at least one writes.
type Reason struct {
	// Archetype has the sorted names of its components, if the data is one of those.
	Archetype []string
	// Data is a component's name, or describes a resource, events or plain fields.
	Data                 string
	FromWrites, ToWrites bool
}

// Graph returns every conflict between jobs that no sync point separates, for
// the archetypes that exist now. Jobs with no path between them may run at once.
func (w *World) Graph() []Edge {
	root := w.core().Scheduler.Root
	root.MustBeIdle("Graph")
	name := func(j *schedule.Job) JobName { return JobName{j.System.Name, j.Name} }
	var edges []Edge
	for _, e := range root.Edges() {
		edge := Edge{From: name(e.From), To: name(e.To)}
		for _, r := range e.Reasons {
			reason := Reason{Data: r.Data, FromWrites: r.FromWrites, ToWrites: r.ToWrites}
			if r.Table != nil {
				reason.Archetype = r.Table.Names()
			}
			edge.Reasons = append(edge.Reasons, reason)
		}
		edges = append(edges, edge)
	}
	return edges
}
