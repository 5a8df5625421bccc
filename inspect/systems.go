package inspect

import (
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
)

// A System describes one system, and adds up its jobs.
type System struct {
	Name string `json:"name"`
	// Group is the path of the group that holds it, as in "world/physics".
	Group   string `json:"group"`
	Enabled bool   `json:"enabled"`
	Jobs    []Job  `json:"jobs"`
	Times
	// Storage covers the chunks that its queries match, filters aside, and the components that they read or write.
	Storage
	// Skipped counts its commands whose target had died, at any level and since it was added.
	Skipped int `json:"skipped"`
}

// Times are totals since the world was first watched, or since Reset.
type Times struct {
	Runs int `json:"runs"`
	// Elapsed goes from the start of each run to its end, and Busy adds up the
	// workers' time in it, without their help with its own loops on the pool.
	Elapsed time.Duration `json:"elapsedNs"`
	Busy    time.Duration `json:"busyNs"`
}

// A Job describes one job of a system.
type Job struct {
	// ID stands for the job in a [Graph] and a [Frame].
	ID     int    `json:"id"`
	System string `json:"system"`
	// Name is the job's Go type, as in "game.Move".
	Name string `json:"name"`
	// Mode is "serial", "parallel", or "exclusive" if it has the world to itself.
	Mode string `json:"mode"`
	// Reads and Writes name components, resources and events; Watches, the components of its change filters.
	Reads   []string `json:"reads"`
	Writes  []string `json:"writes"`
	Watches []string `json:"watches"`
	Times
}

// Systems returns the world's systems, in the order in which they run.
func (d *Diagnostics) Systems() []System {
	d.ready("Systems")
	systems := []System{}
	for n := range d.core.Scheduler.Root.All {
		if n.Kind != schedule.System {
			continue
		}
		s := System{Name: n.Name, Group: pathOf(n.Parent), Enabled: !n.Disabled, Jobs: []Job{}, Storage: storageOf(n)}
		for _, scheduled := range n.Jobs {
			j := d.job(scheduled).describe()
			s.Jobs = append(s.Jobs, j)
			s.Times = Times{max(s.Runs, j.Runs), s.Elapsed + j.Elapsed, s.Busy + j.Busy}
			if scheduled.Commands != nil {
				s.Skipped += scheduled.Commands.Skipped
			}
		}
		systems = append(systems, s)
	}
	return systems
}

func pathOf(group *schedule.Node) string {
	if group.Parent == nil {
		return group.Name
	}
	return pathOf(group.Parent) + "/" + group.Name
}

func (j *job) describe() Job {
	out := Job{ID: j.id, System: j.System.Name, Name: j.name, Mode: "serial", Times: Times{j.runs, j.elapsed, j.busy}}
	if j.Exclusive {
		out.Mode = "exclusive"
	} else if j.UpdateParallel != nil {
		out.Mode = "parallel"
	}
	for f := range j.terms {
		switch f.Role {
		case query.With, query.Without:
		case query.Read:
			out.Reads = append(out.Reads, f.Type.Name)
		case query.Write:
			out.Writes = append(out.Writes, f.Type.Name)
		default:
			out.Watches = append(out.Watches, f.Type.Name)
		}
	}
	for _, claim := range j.Claims {
		if claim.Writes {
			out.Writes = append(out.Writes, claim.Name)
		} else {
			out.Reads = append(out.Reads, claim.Name)
		}
	}
	out.Reads, out.Writes, out.Watches = distinct(out.Reads), distinct(out.Writes), distinct(out.Watches)
	return out
}

func (j *job) terms(yield func(*query.Field) bool) {
	for _, q := range j.Owner.Queries {
		for _, f := range q.Fields {
			if !yield(f) {
				return
			}
		}
	}
}

func distinct(names []string) []string {
	slices.Sort(names)
	return append([]string{}, slices.Compact(names)...)
}

// Storage describes a set of chunks.
type Storage struct {
	Entities int `json:"entities"`
	Chunks   int `json:"chunks"`
	// Utilisation is the entities as a part of what that many full chunks hold. It is zero if there are none.
	Utilisation float64 `json:"utilisation"`
	// Bytes is the memory of the chunks, spare rows included, without what components point to.
	Bytes int `json:"bytes"`
}

// add counts a table, of which each row takes the given bytes.
func (s *Storage) add(t *store.Table, rowBytes uintptr) {
	if t.Len == 0 {
		return
	}
	s.Entities, s.Chunks = s.Entities+t.Len, s.Chunks+len(t.Chunks)
	s.Utilisation = float64(s.Entities) / float64(s.Chunks*store.Rows)
	for i := range t.Chunks {
		s.Bytes += int(t.Chunks[i].Cap) * int(rowBytes)
	}
}

func storageOf(system *schedule.Node) (s Storage) {
	rowBytes, counted := map[*store.Table]uintptr{}, map[*store.Column]bool{}
	for _, j := range system.Jobs {
		for _, q := range j.Owner.Queries {
			for _, m := range q.Matches {
				size := rowBytes[m.Table]
				for slot, col := range m.Cols {
					if role := q.Fields[slot].Role; col != nil && !counted[col] && (role == query.Read || role == query.Write) {
						size, counted[col] = size+col.Stride, true
					}
				}
				rowBytes[m.Table] = size
			}
		}
	}
	for t, size := range rowBytes {
		s.add(t, size)
	}
	return s
}
