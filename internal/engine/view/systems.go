package view

import (
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
)

// System is a system.
type System struct{ node *schedule.Node }

// Systems yields the systems, in the order in which they run.
func (w *World) Systems(yield func(System) bool) {
	for n := range w.parts().Scheduler.Root.All {
		if n.Kind == schedule.System && !yield(System{n}) {
			return
		}
	}
}

// Name returns the system's name.
func (s System) Name() string { return s.node.Name }

// Group returns the path of the group that holds it, as in "world/physics".
func (s System) Group() string { return pathOf(s.node.Parent) }

func pathOf(group *schedule.Node) string {
	if group.Parent == nil {
		return group.Name
	}
	return pathOf(group.Parent) + "/" + group.Name
}

// Origin returns the call stack that added the system.
func (s System) Origin() [12]uintptr { return s.node.Origin }

// Enabled reports whether the system itself is switched on.
func (s System) Enabled() bool { return !s.node.Disabled }

// Jobs returns the system's jobs.
func (s System) Jobs() []Job { return handles(s.node.Jobs) }

// Footprint returns the tables with entities that the system's queries match,
// each with the bytes of a row that they read or write.
func (s System) Footprint() map[Table]uintptr {
	rowBytes, counted := map[Table]uintptr{}, map[*store.Column]bool{}
	for _, j := range s.node.Jobs {
		for m := range (Job{j}).occupied {
			size := rowBytes[Table{m.Table}]
			for slot, col := range m.Cols {
				if role := m.Query.Fields[slot].Role; col != nil && !counted[col] && (role == query.Read || role == query.Write) {
					size += col.Stride
					counted[col] = true
				}
			}
			rowBytes[Table{m.Table}] = size
		}
	}
	return rowBytes
}

// programs yields the groups that no other group updates.
func (w *World) programs(yield func(*schedule.Node) bool) {
	for n := range w.parts().Scheduler.Root.All {
		if (n.Parent == nil || n.Manual) && !yield(n) {
			return
		}
	}
}

// Stages returns the jobs between each pair of sync points, in order. Those of manual groups come last.
func (w *World) Stages() (stages [][]Job) {
	for group := range w.programs {
		for _, stage := range group.Stages() {
			stages = append(stages, handles(stage))
		}
	}
	return stages
}

// ManualStarts returns the path of each manual group, by the index in Stages of its first stage.
func (w *World) ManualStarts() map[int]string {
	starts, next := map[int]string{}, 0
	for group := range w.programs {
		stages := len(group.Stages())
		if group.Manual && stages > 0 {
			starts[next] = pathOf(group)
		}
		next += stages
	}
	return starts
}

// Edge says that one job waits for another, and why.
type Edge struct {
	From, To Job
	Reasons  []Reason
}

// Reason is a piece of data that two jobs both touch and at least one writes.
type Reason struct {
	// Table is zero unless the data is a component.
	Table                Table
	Data                 string
	FromWrites, ToWrites bool
}

// Edges returns every edge, in the order of the jobs that wait.
func (w *World) Edges() (edges []Edge) {
	for group := range w.programs {
		for _, e := range group.Edges() {
			reasons := make([]Reason, len(e.Reasons))
			for i, r := range e.Reasons {
				reasons[i] = Reason{Table{r.Table}, r.Data, r.FromWrites, r.ToWrites}
			}
			edges = append(edges, Edge{Job{e.From}, Job{e.To}, reasons})
		}
	}
	return edges
}
