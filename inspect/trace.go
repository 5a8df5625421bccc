package inspect

import (
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// traceEvent is an event of the Chrome trace format, whose times are in microseconds.
type traceEvent struct {
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Phase    string         `json:"ph"`
	Start    float64        `json:"ts"`
	Duration float64        `json:"dur"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Args     map[string]any `json:"args"`
}

// WriteTrace writes what [Diagnostics.Frames] returns as Chrome trace JSON, which
// Perfetto opens: a track of frames, and one for each worker.
func (d *Diagnostics) WriteTrace(w io.Writer) error {
	const framesTrack, firstWorker = 1, 2
	var events []traceEvent
	name := func(track int, name string) {
		events = append(events, traceEvent{Name: "thread_name", Phase: "M", Process: 1, Thread: track, Args: map[string]any{"name": name}})
	}
	name(framesTrack, "frames")
	for worker := range d.timeline.lanes {
		name(firstWorker+worker, fmt.Sprint("worker ", worker))
	}
	for _, f := range d.Frames() {
		origin := d.timeline.frame(f.Number).start
		add := func(name, category string, track int, start, end time.Duration, args map[string]any) {
			events = append(events, traceEvent{name, category, "X", float64(origin+start) / 1e3, float64(end-start) / 1e3, 1, track, args})
		}
		add(f.Group, "frame", framesTrack, 0, f.Duration, map[string]any{"tick": f.Tick})
		for _, r := range f.Runs {
			for _, s := range r.Spans {
				add(r.System, "job", firstWorker+s.Worker, s.Start, s.End, map[string]any{"job": r.Name, "chunks": s.Chunks, "critical": r.Critical})
			}
		}
		for _, s := range f.Help {
			add("help with a loop", "help", firstWorker+s.Worker, s.Start, s.End, map[string]any{})
		}
		for _, s := range f.Syncs {
			add("sync", "sync", firstWorker, s.Start, s.End, map[string]any{"commands": s.Commands})
		}
	}
	return json.NewEncoder(w).Encode(map[string]any{"traceEvents": events, "displayTimeUnit": "ns"})
}
