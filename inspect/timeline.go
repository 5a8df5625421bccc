package inspect

import (
	"sync"
	"time"

	"github.com/weft/weft/internal/engine/view"
)

const (
	keptFrames = 120
	keptSpans  = 1 << 14 // to begin with; more if one frame needs it
	// seam is the longest gap across which a worker's stays in one job count as one.
	seam = 2 * time.Microsecond
)

// timeline records who ran what and when. Each worker writes to a lane of its
// own, and the end of the frame moves the lanes to a ring.
type timeline struct {
	epoch time.Time
	lanes []lane
	open  []openStage // more than one while an exclusive job updates a group
	stage int32       // how many the frame in progress has opened

	// Workers help with loops at any time, also for others who share the pool, so these need a lock.
	mu      sync.Mutex
	helps   []span
	helping bool // a frame is in progress

	// Frame n is frames[n%keptFrames], and likewise for spans.
	frames  []frame
	spans   []span
	updates int
	used    int64
	oldest  int // the first frame since the last reset
}

type lane struct {
	spans []span
	_     [64]byte // keeps two workers off one cache line
}

// span is a worker's stay in a job. If job is nil it is a sync point, or help with a loop.
type span struct {
	job           *job
	start, end    time.Duration
	worker, stage int32
	count         int32 // of chunks, or a sync point's commands
}

// noStage is the stage of help with a loop, since a helper does not know whose loop it is.
const noStage = -1

type frame struct {
	group      string
	tick       uint64
	start, end time.Duration
	lo, hi     int64 // of its spans
}

type openStage struct {
	jobs    view.Stage
	sync    span
	syncing bool // false until the jobs are done, and for good if the pool panics
}

func (t *timeline) prepare(workers int) {
	if t.lanes != nil {
		return
	}
	t.epoch, t.lanes, t.open = time.Now(), make([]lane, workers), make([]openStage, 0, 4)
	t.frames, t.spans = make([]frame, keptFrames), make([]span, keptSpans)
	t.helps = make([]span, 0, 128*workers)
	for i := range t.lanes {
		t.lanes[i].spans = make([]span, 0, 256)
	}
}

func (t *timeline) reset() { t.oldest = t.updates }

func (t *timeline) now() time.Duration { return time.Since(t.epoch) }

func (t *timeline) frame(n int) *frame { return &t.frames[n%keptFrames] }

func (t *timeline) span(n int64) *span { return &t.spans[n%int64(len(t.spans))] }

func (t *timeline) beginFrame(group string, tick uint64) {
	*t.frame(t.updates), t.stage = frame{group: group, tick: tick, start: t.now()}, 0
	t.mu.Lock()
	t.helping = true
	t.mu.Unlock()
}

func (t *timeline) help(worker int, start, end time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.helping {
		t.helps = append(t.helps, span{worker: int32(worker), stage: noStage, start: start.Sub(t.epoch), end: end.Sub(t.epoch)})
	}
}

func (t *timeline) openStage(jobs view.Stage) {
	t.open = append(t.open, openStage{jobs: jobs, sync: span{stage: t.stage}})
	t.stage++
}

func (t *timeline) innermost() *openStage { return &t.open[len(t.open)-1] }

func (t *timeline) beginSync() {
	stage := t.innermost()
	stage.sync.count = int32(stage.jobs.Commands())
	stage.sync.start, stage.syncing = t.now(), true
}

func (t *timeline) closeStage() {
	if stage := t.innermost(); stage.syncing {
		stage.sync.end = t.now()
		t.add(stage.sync)
	}
	t.open = t.open[:len(t.open)-1]
}

func (t *timeline) add(s span) {
	s.stage = t.innermost().sync.stage
	l := &t.lanes[s.worker]
	if n := len(l.spans); n > 0 {
		if last := &l.spans[n-1]; last.job == s.job && last.stage == s.stage && s.start-last.end < seam {
			last.end, last.count = s.end, last.count+s.count
			return
		}
	}
	l.spans = append(l.spans, s)
}

func (t *timeline) endFrame() {
	f, n := t.frame(t.updates), 0
	t.mu.Lock()
	for _, s := range t.helps {
		s.start, s.end = max(s.start, f.start), max(s.end, f.start)
		t.lanes[s.worker].spans = append(t.lanes[s.worker].spans, s)
	}
	t.helps, t.helping = t.helps[:0], false
	t.mu.Unlock()
	for i := range t.lanes {
		n += len(t.lanes[i].spans)
	}
	if 4*n > len(t.spans) {
		t.spans, t.oldest = make([]span, 8*n), t.updates
	}
	f.lo, f.hi = t.used, t.used+int64(n)
	for i := range t.lanes {
		l := &t.lanes[i]
		for _, s := range l.spans {
			*t.span(t.used) = s
			t.used++
			if s.job != nil {
				s.job.busy += s.end - s.start
			}
		}
		l.spans = l.spans[:0]
	}
	f.end = t.now()
	t.updates++
}

// kept returns the range of the frames that are still whole.
func (t *timeline) kept() (lo, hi int) {
	lo = max(t.oldest, t.updates-keptFrames)
	for lo < t.updates && t.frame(lo).lo < t.used-int64(len(t.spans)) {
		lo++
	}
	return lo, t.updates
}

// spansOf returns a copy of a frame's spans, worker by worker, timed from its start.
func (t *timeline) spansOf(f *frame) []span {
	spans := make([]span, f.hi-f.lo)
	for i := range spans {
		s := &spans[i]
		*s = *t.span(f.lo + int64(i))
		s.start, s.end = s.start-f.start, s.end-f.start
	}
	return spans
}
