package view

import (
	"slices"

	"github.com/weft/weft/internal/engine/index"
)

// Index describes an index of keys.
type Index struct {
	index.Summary
	// Readers names the jobs and observers that use it.
	Readers []string
}

// Indexes returns the world's indexes. Those that anyone has asked are up to date, and the others empty. No job may be running.
func (w *World) Indexes() (all []Index) {
	core := w.parts()
	for _, x := range core.Indexes.All {
		if x.Summary().Built {
			x.Refresh(core.Store.Clock())
		}
		described := Index{Summary: x.Summary()}
		for job := range core.Scheduler.Everyone {
			if slices.Contains(job.Indexes, x) {
				described.Readers = append(described.Readers, job.Name)
			}
		}
		all = append(all, described)
	}
	return all
}

// Join describes a join, or a term on a relation.
type Join struct {
	// Field declares it, as in "game.Flee.Enemy".
	Field                 string
	Link                  Type
	Up, Optional, Without bool
	// Sources is how many entities its query matches, change filters aside.
	Sources int
}

// Joins returns those of the systems' jobs, in order, and then those of the observers. No job may be running.
func (w *World) Joins() (all []Join) {
	for job := range w.parts().Scheduler.Everyone {
		for _, q := range job.Owner.Queries {
			for _, j := range q.Joins {
				all = append(all, Join{j.Name, Type{j.Type}, j.Up, j.Optional, j.Without, q.Standing()})
			}
		}
	}
	return all
}
