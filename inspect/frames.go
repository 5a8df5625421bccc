package inspect

import (
	"cmp"
	"slices"
	"time"
)

// A Frame is one call of Update. Times within it count from its start.
type Frame struct {
	// Number counts the recorded updates, from 0. Tick is the world's at the start.
	Number int    `json:"number"`
	Tick   uint64 `json:"tick"`
	// Group is "world", or the group or system whose own Update was called.
	Group    string        `json:"group"`
	Duration time.Duration `json:"durationNs"`
	// Runs is sorted by start. A job of a fixed-step group has one for each step.
	Runs  []Run  `json:"runs"`
	Syncs []Sync `json:"syncs"`
	// Help has the times when workers helped with a job's own loops on the pool.
	Help []Span `json:"help"`
	// Idle has each worker's time outside all of those. Worker 0 is the caller of Update.
	Idle []time.Duration `json:"idleNs"`
}

// A Run is one run of a job.
type Run struct {
	// Job is an ID.
	Job    int    `json:"job"`
	System string `json:"system"`
	Name   string `json:"name"`
	// Stage counts the frame's stages as they began.
	Stage int           `json:"stage"`
	Start time.Duration `json:"startNs"`
	End   time.Duration `json:"endNs"`
	// WaitedFor is the ID of the last to finish of the jobs that it has an edge
	// from, or 0, and Ready is when that was. From then on it waited for a worker.
	WaitedFor int           `json:"waitedFor"`
	Ready     time.Duration `json:"readyNs"`
	// Critical is set for the longest chain of dependent runs in each stage.
	Critical bool   `json:"critical"`
	Spans    []Span `json:"spans"`
}

// A Span is one worker's stay in a run.
type Span struct {
	Worker int           `json:"worker"`
	Start  time.Duration `json:"startNs"`
	End    time.Duration `json:"endNs"`
	// Chunks is how many a parallel job did in that time.
	Chunks int `json:"chunks"`
}

// A Sync is the sync point that ends a stage. It costs its own time, in which
// the caller plays commands and the other workers wait, and its Stall.
type Sync struct {
	Stage    int           `json:"stage"`
	Start    time.Duration `json:"startNs"`
	End      time.Duration `json:"endNs"`
	Commands int           `json:"commands"`
	// Stall adds up each worker's wait from its last work in the stage until the stage was done.
	Stall time.Duration `json:"stallNs"`
}

// CriticalPath returns the critical runs, in order. More workers cannot shorten it unless its jobs are parallel.
func (f Frame) CriticalPath() []Run {
	return slices.DeleteFunc(slices.Clone(f.Runs), func(r Run) bool { return !r.Critical })
}

// Frames returns the last frames recorded, up to 120, oldest first. Their waits
// and critical paths are worked out from the graph as it is now.
func (d *Diagnostics) Frames() []Frame {
	d.ready("Frames")
	lo, hi := d.timeline.kept()
	frames, leaders := make([]Frame, 0, hi-lo), d.leaders()
	for n := lo; n < hi; n++ {
		frames = append(frames, d.frame(n, leaders))
	}
	return frames
}

// leaders returns the IDs of the jobs that each job waits for.
func (d *Diagnostics) leaders() map[int][]int {
	leaders := map[int][]int{}
	for _, e := range d.world.Edges() {
		to := d.job(e.To).id
		leaders[to] = append(leaders[to], d.job(e.From).id)
	}
	return leaders
}

func (d *Diagnostics) frame(n int, leaders map[int][]int) Frame {
	recorded := d.timeline.frame(n)
	f := Frame{Number: n, Tick: recorded.tick, Group: recorded.group, Duration: recorded.end - recorded.start, Runs: []Run{}, Syncs: []Sync{}, Help: []Span{}}
	spans, workers := d.timeline.spansOf(recorded), len(d.timeline.lanes)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	f.Idle = idle(spans, workers, f.Duration)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.stage, b.stage) })
	for ; len(spans) > 0 && spans[0].stage == noStage; spans = spans[1:] {
		f.Help = append(f.Help, Span{Worker: int(spans[0].worker), Start: spans[0].start, End: spans[0].end})
	}
	for len(spans) > 0 {
		n := 1
		for n < len(spans) && spans[n].stage == spans[0].stage {
			n++
		}
		f.addStage(spans[:n], workers, leaders)
		spans = spans[n:]
	}
	slices.SortStableFunc(f.Runs, func(a, b Run) int { return cmp.Compare(a.Start, b.Start) })
	return f
}

// idle takes spans by start. Those of a worker overlap if, say, an exclusive job updates a group.
func idle(spans []span, workers int, duration time.Duration) []time.Duration {
	left, reached := slices.Repeat([]time.Duration{duration}, workers), make([]time.Duration, workers)
	for _, s := range spans {
		left[s.worker] -= max(s.end-max(s.start, reached[s.worker]), 0)
		reached[s.worker] = max(reached[s.worker], s.end)
	}
	return left
}

// addStage takes the spans of one stage, by start.
func (f *Frame) addStage(spans []span, workers int, leaders map[int][]int) {
	var runs []Run
	index, began := map[int]int{}, spans[0].start
	done := slices.Repeat([]time.Duration{began}, workers)
	for _, s := range spans {
		if s.job == nil {
			sync := Sync{Stage: int(s.stage), Start: s.start, End: s.end, Commands: int(s.count)}
			for _, help := range f.Help {
				if help.End <= s.start {
					done[help.Worker] = max(done[help.Worker], help.End)
				}
			}
			for _, at := range done {
				sync.Stall += s.start - at
			}
			f.Syncs = append(f.Syncs, sync)
			continue
		}
		i, known := index[s.job.id]
		if !known {
			i, index[s.job.id] = len(runs), len(runs)
			runs = append(runs, Run{Job: s.job.id, System: s.job.System().Name(), Name: s.job.name, Stage: int(s.stage), Start: s.start, Ready: began})
		}
		r := &runs[i]
		r.End, r.Spans, done[s.worker] = max(r.End, s.end), append(r.Spans, Span{int(s.worker), s.start, s.end, int(s.count)}), s.end
	}
	chain(runs, index, leaders)
	f.Runs = append(f.Runs, runs...)
}

// chain finds what each run of a stage waited for, and the critical path.
func chain(runs []Run, index map[int]int, leaders map[int][]int) {
	length, previous := make([]time.Duration, len(runs)), slices.Repeat([]int{-1}, len(runs))
	last := -1
	for i := range runs {
		r := &runs[i]
		for _, leader := range leaders[r.Job] {
			k, ran := index[leader]
			if !ran || k > i || runs[k].End > r.Start { // the edge is newer than the frame
				continue
			}
			if runs[k].End >= r.Ready {
				r.WaitedFor, r.Ready = leader, runs[k].End
			}
			if length[k] >= length[i] {
				length[i], previous[i] = length[k], k
			}
		}
		length[i] += r.End - r.Start
		if last < 0 || length[i] >= length[last] {
			last = i
		}
	}
	for ; last >= 0; last = previous[last] {
		runs[last].Critical = true
	}
}
