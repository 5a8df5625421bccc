package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// The kinds of unit, as they are stored.
const (
	kindGroup  = "group"
	kindSystem = "system"
	kindSync   = "sync"
)

var nodeKinds = map[schedule.Kind]string{schedule.Group: kindGroup, schedule.System: kindSystem, schedule.Sync: kindSync}

// liveUnit is a unit of a world. Its node is nil if it is an observer.
type liveUnit struct {
	Setup
	node *schedule.Node
	jobs []*schedule.Job
}

// units returns those that take part in snapshots, as a Record lists them.
func (w *World) units() (units []liveUnit) {
	for n := range w.core().Scheduler.Root.All {
		if !n.Presents() {
			units = append(units, liveUnit{Setup{pathOf(n), nodeKinds[n.Kind], n.Manual, n.Step, n.MaxSteps}, n, n.Jobs})
		}
	}
	for _, o := range w.core().Observers() {
		if !o.Job.Owner.Presents {
			units = append(units, liveUnit{Setup: Setup{Path: o.Name, Kind: o.Occasion.String()}, jobs: []*schedule.Job{o.Job}})
		}
	}
	return units
}

func pathOf(n *schedule.Node) string {
	switch {
	case n.Kind == schedule.Sync:
		return pathOf(n.Parent)
	case n.Parent == nil || n.Parent.Parent == nil:
		return n.Name
	}
	return pathOf(n.Parent) + "/" + n.Name
}

func readersOf(j *schedule.Job) (readers []*event.Reader) {
	for _, o := range j.Openers {
		if r, ok := o.(*event.Reader); ok {
			readers = append(readers, r)
		}
	}
	return readers
}

func linkJoinsOf(j *schedule.Job) (joins []*query.Join) {
	for _, q := range j.Owner.Queries {
		for _, join := range q.Joins {
			if join.Links != nil {
				joins = append(joins, join)
			}
		}
	}
	return joins
}

// A Mismatch is a difference between the units of a world and those of a record.
type Mismatch struct{ Path, Reason string }

// pairing is a unit of a world with its record. jobs has the record of each of its jobs, or nil.
type pairing struct {
	liveUnit
	record *Unit
	jobs   []*Job
}

// pair finds the record of each unit that has one. Units with one path and kind pair up in order.
func pair(live []liveUnit, records []Unit) (pairs []pairing, mismatches []Mismatch) {
	differ := func(s Setup, format string, args ...any) {
		mismatches = append(mismatches, Mismatch{s.Path, fmt.Sprintf(format, args...)})
	}
	waiting := map[[2]string][]int{}
	for i, u := range records {
		key := [2]string{u.Path, u.Kind}
		waiting[key] = append(waiting[key], i)
	}
	paired, latest := make([]bool, len(records)), 0
	var misplaced []Mismatch
	for _, u := range live {
		key := [2]string{u.Path, u.Kind}
		if len(waiting[key]) == 0 {
			differ(u.Setup, "the world has the %v, and the checkpoint does not", u.Setup)
			continue
		}
		i := waiting[key][0]
		waiting[key] = waiting[key][1:]
		paired[i] = true
		if i < latest {
			reason := fmt.Sprintf("the %v comes after the %v in the world, and before it in the checkpoint", u.Setup, records[latest].Setup)
			misplaced = append(misplaced, Mismatch{u.Path, reason})
		}
		latest = max(latest, i)
		if u.Setup != records[i].Setup {
			differ(u.Setup, "the %v %s in the world, and %s in the checkpoint", u.Setup, u.timing(), records[i].timing())
		}
		jobs, reason := pairJobs(u.jobs, records[i].Jobs)
		if reason != "" {
			differ(u.Setup, "the %v %s", u.Setup, reason)
		}
		pairs = append(pairs, pairing{u, &records[i], jobs})
	}
	for i, u := range records {
		if !paired[i] {
			differ(u.Setup, "the checkpoint has the %v, and the world does not", u.Setup)
		}
	}
	return pairs, append(mismatches, misplaced...)
}

func (s Setup) timing() string {
	text := "runs once an update"
	if s.Step > 0 {
		text = fmt.Sprintf("takes steps of %v, at most %d at a time", s.Step, s.MaxSteps)
	}
	if s.Manual {
		text = "is manual and " + text
	}
	return text
}

// pairJobs returns the record of each job, or nil, and what differs if anything does.
func pairJobs(live []*schedule.Job, records []Job) (jobs []*Job, reason string) {
	var have, want []string
	for i := range records {
		want = append(want, records[i].Name)
	}
	for _, j := range live {
		have = append(have, j.Name)
	}
	if !slices.Equal(have, want) {
		reason = fmt.Sprintf("has the jobs [%s] in the world, and [%s] in the checkpoint", strings.Join(have, ", "), strings.Join(want, ", "))
	}
	jobs = make([]*Job, len(live))
	for i, j := range live {
		k := slices.Index(want, j.Name)
		if k < 0 {
			continue
		}
		want[k] = ""
		if records[k].suits(j) {
			jobs[i] = &records[k]
		} else {
			reason = cmp.Or(reason, fmt.Sprintf("has a job %s whose state, filters, joins or event readers are not those of the checkpoint", j.Name))
		}
	}
	return jobs, reason
}

// suits reports whether a job has the fields whose state the record holds.
func (j *Job) suits(live *schedule.Job) bool {
	progress := live.Owner.Save()
	_, saves := live.Owner.Holder.(schedule.Saver)
	same := saves == (j.State != 0) && len(progress.Trackers) == len(j.Trackers) &&
		len(readersOf(live)) == len(j.Readers) && len(progress.Filters) == len(j.Filters) && len(linkJoinsOf(live)) == len(j.Joins)
	for i := 0; same && i < len(j.Filters); i++ {
		same = len(progress.Filters[i].Types) == j.Filters[i].Terms
	}
	return same
}
