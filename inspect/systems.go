package inspect

import (
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/view"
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
	for system := range d.world.Systems {
		s := System{Name: system.Name(), Group: system.Group(), Enabled: system.Enabled(), Jobs: []Job{}}
		for t, rowBytes := range system.Footprint() {
			s.add(t, rowBytes)
		}
		for _, scheduled := range system.Jobs() {
			j := d.job(scheduled).describe()
			s.Jobs = append(s.Jobs, j)
			s.Times = Times{max(s.Runs, j.Runs), s.Elapsed + j.Elapsed, s.Busy + j.Busy}
			s.Skipped += scheduled.Commands().Skipped()
		}
		systems = append(systems, s)
	}
	return systems
}

// systemRow adds the number of updates in which a system ran. A fixed-step one may have several runs in each.
type systemRow struct {
	System
	Updates int `json:"updates"`
}

func (s *server) systemRows() []systemRow {
	updates := map[int]int{}
	for _, j := range s.scheduled() {
		updates[j.id] = j.updates
	}
	return mapped(s.Systems(), func(system System) systemRow {
		row := systemRow{System: system}
		for _, j := range system.Jobs {
			row.Updates = max(row.Updates, updates[j.ID])
		}
		return row
	})
}

func (j *job) describe() Job {
	out := Job{ID: j.id, System: j.System().Name(), Name: j.name, Mode: "serial", Times: Times{j.runs, j.elapsed, j.busy}}
	if j.Exclusive() {
		out.Mode = "exclusive"
	} else if j.Parallel() {
		out.Mode = "parallel"
	}
	var data [view.Watches + 1][]string
	for _, term := range j.Terms() {
		data[term.Use] = append(data[term.Use], term.Data)
	}
	out.Reads, out.Writes, out.Watches = distinct(data[view.Reads]), distinct(data[view.Writes]), distinct(data[view.Watches])
	return out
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
func (s *Storage) add(t view.Table, rowBytes uintptr) {
	chunks, rows := t.Size()
	s.Entities += t.Len()
	s.Chunks += chunks
	s.Bytes += rows * int(rowBytes)
	s.Utilisation = float64(s.Entities) / float64(s.Chunks*view.ChunkRows)
}
